// Checks what a track asks to wait for, and starts it.
#include "brain/waits.h"

#include "brain/actions.h"
#include "brain/active_states.h"
#include "brain/budget.h"
#include "brain/internal.h"
#include "brain/moves.h"
#include "brain/path_requests.h"
#include "brain/tracks.h"

// A condition of so few nodes takes less memory than the track that waits for it, so it is never refused.
enum { FEW_NODES = 16 };

static skulk_status check_may_wait(brain *brain, const call *call) {
    if (!call->track) return error_set(brain->error, SKULK_INVALID, "only a track can wait");
    if (call->track->wait != WAIT_NONE)
        return error_set(brain->error, SKULK_INVALID, "the track waits already");
    return SKULK_OK;
}

static void begin_wait(const brain *brain, track *track, wait_kind kind) {
    ASSERT(track->wait == WAIT_NONE);
    track->wait = (uint8_t)kind;
    track->wait_step = brain->step;
    track->has_outcome = false;
}

// Time.

skulk_status waits_for_time(brain *brain, call *call, double seconds) {
    TRY(check_may_wait(brain, call));
    if (!(isfinite(seconds) && seconds >= 0))
        return error_set(brain->error, SKULK_INVALID, "the wait is %s seconds; expected a number from 0 up",
                         DECIMAL(seconds));

    track *track = call->track;
    track->due = track->clock + seconds;
    begin_wait(brain, track, seconds > 0 ? WAIT_TIME : WAIT_STEP);
    return SKULK_OK;
}

// Conditions.

skulk_status waits_compile_condition(brain *brain, const skulk_condition *source, awaited_condition **out) {
    condition_size size;
    TRY(condition_measure(source, &size, brain->error));
    if (size.nodes > FEW_NODES) TRY(budget_check_memory(brain));

    size_t bytes =
        sizeof(awaited_condition) + size.nodes * sizeof(condition_node) + size.timers * sizeof(double);
    awaited_condition *condition = memory_take(brain_pool(brain), bytes, 1);
    if (!condition) return error_no_memory(brain->error);

    skulk_status status =
        condition_compile(&brain->names, source, condition->nodes, size.nodes, brain->error);
    if (status != SKULK_OK) {
        condition_release(&brain->names, condition->nodes, size.nodes);
        memory_free(brain_pool(brain), condition);
        return status;
    }

    condition->test_answers = (test_answers){0};
    double *timers = awaited_timers(condition);
    for (uint32_t i = 0; i < size.timers; i++) timers[i] = NAN;
    *out = condition;
    return SKULK_OK;
}

skulk_status waits_for_condition(brain *brain, call *call, const skulk_condition *source, double timeout) {
    TRY(check_may_wait(brain, call));
    if (!isfinite(timeout)) return error_set(brain->error, SKULK_INVALID, "the timeout is NaN or infinity");

    awaited_condition *condition;
    TRY(waits_compile_condition(brain, source, &condition));

    track *track = call->track;
    condition->since = track->clock;
    condition->senses_now = timeout == 0;
    track->on.condition = condition;
    track->due = timeout < 0 ? INFINITY : track->clock + timeout;
    begin_wait(brain, track, WAIT_CONDITION);
    return SKULK_OK;
}

// Moves and actions.

// Finds the agent that is to move or to act.
static skulk_status find_subject(brain *brain, const call *call, skulk_agent id, agent **out) {
    TRY(agents_get(brain, id, out));

    // A track that has just left its state, or removed its agent, starts nothing more.
    return active_states_is_leaving(brain, call->agent, call->depth) ? SKULK_GONE : SKULK_OK;
}

// `started` is the status of starting the move or the action.
static skulk_status await_outcome(brain *brain, track *track, wait_kind kind, skulk_status started) {
    if (started != SKULK_OK && started != SKULK_GONE) return started;

    begin_wait(brain, track, kind);
    if (started == SKULK_GONE) {
        track->has_outcome = true;
        track->outcome = OUTCOME_GONE;
    }
    return SKULK_OK;
}

static skulk_status start_move(brain *brain, call *call, skulk_agent id, const move_request *move) {
    track *track = call->track;
    TRY(find_subject(brain, call, id, &track->on.mover));
    if (track->link_role != LINK_ROLE_NONE && track->on.mover == call->agent)
        return error_set(
            brain->error, SKULK_INVALID,
            "a link's track cannot wait for a move of its own agent, which lands only when the track ends");
    return moves_start(brain, track->on.mover, move, track);
}

skulk_status waits_for_move(brain *brain, call *call, skulk_agent mover, const move_request *move) {
    TRY(check_may_wait(brain, call));

    skulk_status started = start_move(brain, call, mover, move);
    return await_outcome(brain, call->track, WAIT_MOVE, started);
}

static skulk_status start_action(brain *brain, call *call, skulk_agent id, const char *name,
                                 skulk_value data) {
    track *track = call->track;
    track->on.action = NULL;

    agent *actor;
    TRY(find_subject(brain, call, id, &actor));
    TRY(agents_check_authority(brain, actor));
    return actions_start(brain, actor, name, data, track, &track->on.action);
}

skulk_status waits_for_action(brain *brain, call *call, skulk_agent actor, const char *name,
                              skulk_value data) {
    TRY(check_may_wait(brain, call));

    skulk_status started = start_action(brain, call, actor, name, data);
    return await_outcome(brain, call->track, WAIT_ACTION, started);
}

// Named slots.

static skulk_status ask_for_slot(brain *brain, const call *call, skulk_agent id, skulk_agent owner,
                                 slot_request *request, occupancy **out) {
    TRY(find_subject(brain, call, id, &request->occupant));
    if (owner.serial == 0) return SKULK_GONE;

    TRY(agents_get(brain, owner, &request->owner));
    return occupancy_ask(brain, request, out);
}

skulk_status waits_for_slot(brain *brain, call *call, skulk_agent occupant, skulk_agent owner,
                            const char *name, double capacity) {
    TRY(check_may_wait(brain, call));

    occupancy *occupancy = NULL;
    slot_request request = {.name = name, .capacity = capacity};
    skulk_status asked = ask_for_slot(brain, call, occupant, owner, &request, &occupancy);
    TRY(await_outcome(brain, call->track, WAIT_SLOT, asked));

    call->track->on.occupancy = NULL;
    if (asked == SKULK_OK) occupancy_await(occupancy, call->track);
    return SKULK_OK;
}

// Paths.

skulk_status waits_for_path(brain *brain, call *call, const plan_query *query) {
    TRY(check_may_wait(brain, call));

    track *track = call->track;
    skulk_request request;
    TRY(path_requests_open(brain, query, track->slot, &request));
    track->on.request = request.serial;
    begin_wait(brain, track, WAIT_PATH);
    return SKULK_OK;
}

skulk_status waits_get_answer(brain *brain, const call *call, const plan_request **out) {
    if (call->request == 0)
        return error_set(brain->error, SKULK_INVALID, "the call does not resume from a request for a path");

    *out = path_requests_find(brain, call->request);
    if (*out) return SKULK_OK;
    return error_set(brain->error, SKULK_GONE, "the path was dropped, since %d later ones were not collected",
                     MOST_UNCOLLECTED_ANSWERS);
}

// Points.

skulk_status waits_for_point(brain *brain, call *call, skulk_agent seeker,
                             const skulk_point_options *options) {
    TRY(check_may_wait(brain, call));

    track *track = call->track;
    TRY(point_requests_open(brain, seeker, options, track->slot, &track->on.search));
    begin_wait(brain, track, WAIT_POINT);
    return SKULK_OK;
}

skulk_status waits_get_points(brain *brain, const call *call, const point_request **out) {
    *out = call->search;
    if (*out) return SKULK_OK;
    return error_set(brain->error, SKULK_INVALID, "the call does not resume from a search for a point");
}

// Branches.

static skulk_status check_branches(brain *brain, const track *parent, const skulk_code *codes, size_t count) {
    bool has_right_count = count >= 1 && count <= MOST_BRANCHES;
    if (!codes || !has_right_count)
        return error_set(brain->error, SKULK_INVALID, "a race needs 1 to %d branches", MOST_BRANCHES);
    if (parent->nesting >= MOST_BRANCH_NESTING)
        return error_set(brain->error, SKULK_LIMIT, "races are nested more than %d deep",
                         MOST_BRANCH_NESTING);

    for (size_t i = 0; i < count; i++)
        if (!codes[i].function)
            return error_set(brain->error, SKULK_INVALID, "branch %zu has no function", i + 1);
    return SKULK_OK;
}

skulk_status waits_for_branches(brain *brain, call *call, const skulk_code *codes, size_t count,
                                bool waits_for_all) {
    TRY(check_may_wait(brain, call));
    track *parent = call->track;
    TRY(check_branches(brain, parent, codes, count));

    track model = *parent;
    model.nesting++;
    TRY(tracks_create(brain, &model, codes, count, &parent->on.branches));

    // The branches' own `where` texts may not outlive this call, but the behaviour owns the parent's.
    for (track *branch = parent->on.branches; branch; branch = branch->next)
        branch->code.where = parent->code.where;

    begin_wait(brain, parent, waits_for_all ? WAIT_ALL : WAIT_RACE);
    return SKULK_OK;
}
