// Archives the planner: who waits, and the job that each lane has in hand. Of a job it keeps only the query,
// the level as the job sees it, and how much work has been done. A load does that work again.
#include "base/error.h"
#include "brain/core_fields.h"
#include "planner/planner.h"
#include "save/archive_snapshot.h"
#include "save/archive_steering.h"
#include "save/members.h"

// The queues.

/// A client's rest matters only until it is over.
static void archive_rests(archive *archive, crowd *crowd, plan_queues *queues) {
    for (uint32_t slot = 0; slot < crowd->capacity; slot++) {
        if (!crowd_has(crowd, slot)) continue;

        plan_client *client = &queues->clients.items[slot];
        archive_bool(archive, &client->has_changed);
        if (client->has_changed) archive_u32(archive, &client->changed_at);
    }
}

/// A list is its clients, each with its need, and then NONE.
static void write_clients(archive *archive, const plan_queues *queues, client_list list) {
    uint32_t slot = list.first;
    for (; slot != NONE; slot = queues->clients.items[slot].next) {
        archive_u32(archive, &slot);
        archive_u8(archive, &queues->clients.items[slot].need);
    }
    archive_u32(archive, &slot);
}

static void read_clients(archive *archive, const crowd *crowd, plan_queues *queues, bool are_resting) {
    for (;;) {
        uint32_t slot = 0;
        archive_u32(archive, &slot);
        if (slot == NONE) return;

        uint8_t need = 0;
        archive_u8(archive, &need);
        if (!archive_check(archive, crowd_has(crowd, slot) && need < PLAN_NEEDS)) return;

        const plan_client *client = &queues->clients.items[slot];
        if (!archive_check(archive, !client->is_waiting)) return;
        if (are_resting)
            queues_rest(queues, slot, (plan_need)need, client->changed_at);
        else
            queues_join(queues, slot, (plan_need)need);
    }
}

static void archive_queues(archive *archive, crowd *crowd, plan_queues *queues) {
    archive_u32(archive, &queues->now);
    archive_rests(archive, crowd, queues);

    for (int need = 0; need <= PLAN_NEEDS; need++) {
        bool are_resting = need == PLAN_NEEDS;
        if (archive_is_reading(archive))
            read_clients(archive, crowd, queues, are_resting);
        else
            write_clients(archive, queues, are_resting ? queues->resting : queues->waiting[need]);
    }
}

// Jobs.

/// `prices` has room for MOST_PRICES, and is the query's once this returns.
static void archive_prices(archive *archive, const nav *nav, plan_query *query, nav_price *prices) {
    archive_count(archive, &query->price_count, PRICE_BYTES);
    if (!archive_check(archive, query->price_count <= MOST_PRICES)) return;

    for (uint32_t i = 0; i < query->price_count; i++) {
        if (!archive_is_reading(archive)) prices[i] = query->prices[i];
        archive_u32(archive, &prices[i].name);
        archive_cost(archive, &prices[i].cost);
        archive_check(archive, nav_has_price_name(nav, prices[i].name));
    }
    query->prices = prices;
}

static void archive_discs(archive *archive, plan_query *query) {
    archive_u32(archive, &query->disc_count);
    if (!archive_check(archive, query->disc_count <= PLAN_MOST_DISCS)) return;

    for (uint32_t i = 0; i < query->disc_count; i++) {
        plan_disc *disc = &query->discs[i];
        archive_vec3(archive, &disc->centre);
        archive_double(archive, &disc->radius);
        archive_cost(archive, &disc->toll);
        archive_check(archive, disc->radius >= 0);
    }
}

/// Each of these has a bit of one byte, from the lowest up.
static void archive_wishes(archive *archive, plan_query *query) {
    edited_guidance *edited = &query->edited;
    bool *wishes[] = {&query->must_reach,       &query->may_break,       &edited->has_labels,
                      &edited->has_base_bounds, &edited->has_own_bounds, &edited->accepts_stale_guide};

    uint8_t bits = 0;
    for (size_t i = 0; i < COUNT_OF(wishes); i++) bits |= (uint8_t)(*wishes[i] << i);
    archive_u8(archive, &bits);
    for (size_t i = 0; i < COUNT_OF(wishes); i++) *wishes[i] = bits >> i & 1;
}

static void archive_query(archive *archive, const nav *nav, plan_query *query, nav_price *prices) {
    archive_point(archive, &query->from);
    archive_point(archive, &query->to);
    archive_cost(archive, &query->radius);
    archive_check(archive, isfinite(query->radius));

    uint8_t effort = (uint8_t)query->effort;
    archive_u8(archive, &effort);
    if (archive_check(archive, effort < PLAN_UNBOUNDED)) query->effort = (plan_effort)effort;

    // Only a body flies.
    enum { FOR_NO_BODY, FOR_WALKER, FOR_FLYER };
    uint8_t asker = query->flies ? FOR_FLYER : query->is_for_body ? FOR_WALKER : FOR_NO_BODY;
    archive_u8(archive, &asker);
    query->is_for_body = asker != FOR_NO_BODY;
    query->flies = asker == FOR_FLYER;

    archive_bool(archive, &query->is_common_radius);
    archive_bool(archive, &query->accepts_obstructed);

    archive_wishes(archive, query);
    archive_prices(archive, nav, query, prices);
    archive_discs(archive, query);
}

static bool archive_job(archive *archive, planner *planner, plan_lane *lane) {
    plan_job *job = &lane->job;

    // The next step would stop a job that is outdated.
    bool is_under_way = job->stage != JOB_IDLE && !plan_job_is_outdated(job);
    archive_bool(archive, &is_under_way);
    if (!is_under_way) return true;

    plan_query query = job->query;
    nav_price prices[MOST_PRICES];
    job_progress progress = {job->bare_work, plan_job_work(job), job->began_with_repair};
    archive_query(archive, planner->nav, &query, prices);
    archive_u64(archive, &progress.bare_work);
    archive_u64(archive, &progress.work);
    archive_bool(archive, &progress.began_with_repair);

    job_site site;
    if (planner_find_site(planner, lane, &query, &site, NULL) != SKULK_OK) return false;
    if (!archive_snapshot(archive, planner->memory, site.nav, site.snapshot)) return false;
    if (!archive_is_reading(archive) || !archive_check(archive, progress.bare_work <= progress.work))
        return true;

    return plan_job_resume(job, &site, &query, progress, NULL) == SKULK_OK;
}

static bool is_owner_saved(const planner *planner, const plan_lane *lane) {
    return lane->owner != OWNER_REQUEST || request_is_saved(requests_find(&planner->requests, lane->request));
}

static bool archive_lane_owner(archive *archive, const crowd *crowd, plan_lane *lane, lane_owner owner) {
    if (owner == OWNER_REQUEST) {
        archive_u64(archive, &lane->request);
        const plan_request *request = requests_find(&crowd->planner->requests, lane->request);
        bool is_exact_lane = lane == &crowd->planner->lanes[LANE_EXACT];
        return archive_check(archive, is_exact_lane && request && request->state == REQUEST_WAITING);
    }

    uint8_t need = (uint8_t)lane->need;
    archive_u32(archive, &lane->client);
    archive_u8(archive, &need);
    lane->need = (plan_need)need;
    return archive_check(archive, crowd_has(crowd, lane->client) && need < PLAN_NEEDS);
}

static bool archive_plan_lane(archive *archive, crowd *crowd, plan_lane *lane) {
    uint8_t owner = is_owner_saved(crowd->planner, lane) ? (uint8_t)lane->owner : OWNER_NONE;
    archive_u8(archive, &owner);
    if (!archive_check(archive, owner <= OWNER_REQUEST) || owner == OWNER_NONE) return true;
    if (!archive_lane_owner(archive, crowd, lane, (lane_owner)owner)) return true;

    lane->owner = (lane_owner)owner;
    return archive_job(archive, crowd->planner, lane);
}

// Goal trees.

static bool archive_goal_tree(archive *archive, planner *planner, goal_tree *tree) {
    uint8_t stage = (uint8_t)tree->stage;
    archive_u8(archive, &stage);
    if (!archive_check(archive, stage < TREE_STAGES) || stage == TREE_UNUSED) return true;

    plan_query query = tree->query;
    nav_price prices[MOST_PRICES];
    uint64_t work = goal_tree_work(tree);
    archive_query(archive, planner->nav, &query, prices);
    archive_u64(archive, &work);
    archive_u32(archive, &tree->ready_at);
    archive_u32(archive, &tree->used_at);

    if (!archive_snapshot(archive, planner->memory, planner->nav, &tree->snapshot)) return false;
    if (!archive_is_reading(archive) || !archive_check(archive, tree->snapshot.carved != NULL)) return true;

    job_site site = {planner->memory, planner->nav, &tree->snapshot};
    if (!goal_tree_plant(tree, &site, &query)) return false;
    return tree->stage != TREE_GROWING ||
           goal_tree_grow(tree, stage == TREE_READY ? MOST_GOAL_TREE_WORK : work);
}

/// The highest bit of the stored turn says whether the trees follow the lanes. Returns that.
static bool archive_turn(archive *archive, planner *planner) {
    enum { HAS_TREES = 0x80 };
    uint8_t stored = planner->turn;
    for (int i = 0; i < GOAL_TREES; i++)
        if (planner->trees[i].stage != TREE_UNUSED) stored |= HAS_TREES;

    archive_u8(archive, &stored);
    planner->turn = stored & (HAS_TREES - 1);
    return stored & HAS_TREES;
}

bool archive_planner(archive *archive, crowd *crowd) {
    planner *planner = crowd->planner;
    archive_u64(archive, &planner->debt);
    archive_u64(archive, &planner->leisure_debt);
    bool has_trees = archive_turn(archive, planner);
    archive_u8(archive, &planner->catching_up_steps);
    archive_bool(archive, &planner->was_requests_turn);
    archive_check(archive,
                  planner->debt <= MOST_PLANNING_DEBT && planner->leisure_debt <= MOST_PLANNING_DEBT);

    archive_queues(archive, crowd, &planner->queues);
    archive_escape(archive, crowd);
    for (int kind = 0; kind < LANE_KINDS; kind++)
        if (!archive_plan_lane(archive, crowd, &planner->lanes[kind])) return false;
    for (int i = 0; has_trees && i < GOAL_TREES; i++)
        if (!archive_goal_tree(archive, planner, &planner->trees[i])) return false;
    return true;
}
