// A planner's life, and what its clients ask of it.
#include "planner/planner.h"

#include "base/error.h"
#include "mesh/prices.h"
#include "nav/airspace.h"

skulk_status planner_create(const skulk_allocator *memory, nav *nav, plan_service service, planner **out,
                            skulk_error *error) {
    planner *planner = memory_zeroed(memory, 1, sizeof *planner);
    if (!planner) return error_no_memory(error);

    planner->memory = memory;
    planner->nav = nav;
    planner->service = service;
    queues_init(&planner->queues);
    *out = planner;
    return SKULK_OK;
}

static void free_lane(plan_lane *lane, const skulk_allocator *memory) {
    plan_job_free(&lane->job, memory);
    snapshot_free(&lane->snapshot, memory);
    snapshot_free(&lane->air_snapshot, memory);
    *lane = (plan_lane){.owner = OWNER_NONE};
}

static void free_breaking(planner *planner) {
    for (int i = 0; i < GOAL_TREES; i++) goal_tree_free(&planner->trees[i], planner->memory);
    free_lane(&planner->at_once, planner->memory);
}

void planner_destroy(planner *planner) {
    if (!planner) return;

    const skulk_allocator *memory = planner->memory;
    for (int kind = 0; kind < LANE_KINDS; kind++) free_lane(&planner->lanes[kind], memory);
    free_breaking(planner);
    requests_free(&planner->requests, memory);
    queues_free(&planner->queues, memory);
    memory_free(memory, planner);
}

skulk_status planner_find_site(planner *planner, plan_lane *lane, const plan_query *query, job_site *out,
                               skulk_error *error) {
    nav *nav = planner->nav;
    if (query->flies) TRY(nav_open_airspace(planner->nav, &nav, error));

    level_snapshot *snapshot = nav == planner->nav ? &lane->snapshot : &lane->air_snapshot;
    *out = (job_site){planner->memory, nav, snapshot};
    return SKULK_OK;
}

bool planner_reserve(planner *planner, uint32_t count) {
    return queues_reserve(&planner->queues, planner->memory, count);
}

skulk_status planner_prepare(planner *planner, skulk_error *error) {
    planner->is_prepared = true;
    for (int kind = 0; kind < LANE_KINDS; kind++) {
        plan_lane *lane = &planner->lanes[kind];
        if (lane->job.stage != JOB_IDLE) continue;

        bool is_ready = snapshot_prepare(&lane->snapshot, planner->nav) &&
                        snapshot_take(&lane->snapshot, planner->memory, planner->nav) &&
                        reach_reserve(&lane->job.reach, planner->memory, &lane->snapshot.mesh);
        if (!is_ready) return error_no_memory(error);
    }
    return SKULK_OK;
}

/// Gives a request's prices the ids that their names have in another level, and drops those that it lacks.
static void carry_prices_over(plan_request *request, const nav *old, const nav *new) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < request->prices.count; i++) {
        nav_price price = request->prices.items[i];
        if (price.name != BREAKING_NAME) price.name = nav_find_name(new, nav_name(old, price.name));
        if (price.name != NONE) request->prices.items[kept++] = price;
    }
    request->prices.count = kept;
}

/// An answer names its links by their numbers, which mean nothing in another level.
static void forget_links(plan_request *request) {
    for (uint32_t i = 0; i < request->path.corners.count; i++) request->path.corners.items[i].link = NONE;
}

void planner_follow_nav(planner *planner, nav *nav) {
    free_breaking(planner);
    for (int kind = 0; kind < LANE_KINDS; kind++) {
        plan_lane *lane = &planner->lanes[kind];
        if (lane->owner == OWNER_CLIENT) queues_join(&planner->queues, lane->client, lane->need);
        free_lane(lane, planner->memory);
    }
    planner->nav = nav;
    planner->is_prepared = false;
}

void planner_change_nav(planner *planner, nav *nav) {
    for (uint32_t i = 0; i < planner->requests.requests.count; i++) {
        plan_request *request = &planner->requests.requests.items[i];
        carry_prices_over(request, planner->nav, nav);
        forget_links(request);
    }
    planner_follow_nav(planner, nav);
}

// Clients.

void planner_ask(planner *planner, uint32_t client, plan_need need) {
    queues_join(&planner->queues, client, need);
}

void planner_ask_after_change(planner *planner, uint32_t client, plan_need need) {
    // A client that cannot wait for the end of an exact job is served in the quick lane meanwhile.
    bool is_served = lane_serves(&planner->lanes[LANE_QUICK], client) ||
                     (lane_serves(&planner->lanes[LANE_EXACT], client) && need > NEED_RENEWAL);
    if (!is_served) queues_join_after_change(&planner->queues, client, need);
}

void planner_cancel(planner *planner, uint32_t client) {
    queues_leave(&planner->queues, client);
    for (int kind = 0; kind < LANE_KINDS; kind++)
        if (lane_serves(&planner->lanes[kind], client)) lane_release(&planner->lanes[kind], planner->memory);
}

void planner_forget(planner *planner, uint32_t client) {
    planner_cancel(planner, client);
    queues_forget(&planner->queues, client);
}

bool planner_is_renewing(const planner *planner, uint32_t client) {
    const plan_client *entry = &planner->queues.clients.items[client];
    bool is_queued = entry->is_waiting && !entry->is_resting && entry->need <= NEED_RENEWAL;
    return is_queued || lane_serves(&planner->lanes[LANE_QUICK], client);
}

// Requests.

skulk_status planner_request(planner *planner, const plan_query *query, uint64_t *id, skulk_error *error) {
    TRY(requests_add(&planner->requests, planner->memory, planner->requests.last_id + 1, query, error));
    *id = planner->requests.last_id;
    return SKULK_OK;
}

void planner_close_request(planner *planner, plan_request *request) {
    plan_lane *lane = &planner->lanes[LANE_EXACT];
    if (lane->owner == OWNER_REQUEST && lane->request == request->id) lane_release(lane, planner->memory);
    requests_close(&planner->requests, planner->memory, request);
}
