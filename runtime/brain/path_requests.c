// Gives out and checks the ids of requests for paths, and wakes the tracks that wait for them.
#include "brain/path_requests.h"

#include "brain/agents.h"
#include "brain/handover.h"
#include "brain/internal.h"
#include "planner/planner.h"

#include <inttypes.h>

static planner *planner_of(const brain *brain) { return crowd_planner(brain->sim.crowd); }

plan_request *path_requests_find(const brain *brain, uint64_t serial) {
    return requests_find(&planner_of(brain)->requests, serial);
}

skulk_status path_requests_open(brain *brain, const plan_query *query, uint32_t waiter, skulk_request *out) {
    uint64_t serial;
    TRY(planner_request(planner_of(brain), query, &serial, brain->error));
    plan_request *request = path_requests_find(brain, serial);
    request->waiter = waiter;
    request->is_waiter_saved = waiter != NONE && handover_is_on(brain) &&
                               handover_covers(agent_behaviour(brain, agent_in_slot(brain, waiter)));

    id_generation *ids = &brain->sim.request_ids;
    ASSERT(serial == ids->next_serial);
    ids->next_serial++;
    *out = (skulk_request){serial, ids->stamp};
    return SKULK_OK;
}

void path_requests_close(brain *brain, uint64_t serial) {
    plan_request *request = path_requests_find(brain, serial);
    if (request) planner_close_request(planner_of(brain), request);
}

skulk_status path_requests_get(brain *brain, skulk_request id, plan_request **out) {
    id_validity validity =
        id_history_check(&brain->request_history, &brain->sim.request_ids, id.serial, id.world);
    if (validity == ID_FOREIGN)
        return error_set(brain->error, SKULK_INVALID, "the request's id is not from this world");
    if (validity == ID_ROLLED_BACK)
        return error_set(brain->error, SKULK_GONE, "request #%" PRIu64 " was not in the save", id.serial);

    *out = path_requests_find(brain, id.serial);
    if (*out && (*out)->waiter == NONE) return SKULK_OK;
    return error_set(brain->error, SKULK_GONE, "request #%" PRIu64 " has been collected or cancelled",
                     id.serial);
}

skulk_status path_requests_id_of_serial(brain *brain, uint64_t serial, skulk_request *out) {
    const id_generation *ids = &brain->sim.request_ids;
    if (serial == 0 || serial >= ids->next_serial)
        return error_set(brain->error, SKULK_NOT_FOUND, "the world has had no request #%" PRIu64, serial);

    *out = (skulk_request){serial, ids->stamp};
    return SKULK_OK;
}

// Requests are answered in the order of asking, so the first that is still waiting ends the search.
void path_requests_wake_waiters(brain *brain) {
    simulation *sim = &brain->sim;
    const request_list *requests = &planner_of(brain)->requests;

    for (;;) {
        const plan_request *request = requests_first_after(requests, sim->last_answered_request);
        if (!request || request->state == REQUEST_WAITING) return;

        sim->last_answered_request = request->id;
        if (request->state == REQUEST_ANSWERED && request->waiter != NONE)
            agents_wake_slot(brain, request->waiter);
    }
}
