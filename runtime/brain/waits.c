// Starts the waits that tracks ask for. tracks.c ends them.
#include "brain/tracks.h"

#include "brain/agents.h"
#include "brain/states.h"

// A condition of so many takes less than the track that waits for it.
enum { FEW_NODES = 16 };

static skulk_status check_may_wait(brain *mind, const call *made) {
    if (!made->track) return error_set(mind->error, SKULK_INVALID, "only a track can wait");
    if (made->track->wait != WAIT_NONE)
        return error_set(mind->error, SKULK_INVALID, "the track waits already");
    return SKULK_OK;
}

static skulk_status begin(const brain *mind, track *running, wait_kind kind) {
    running->wait = (uint8_t)kind;
    running->step = mind->step;
    running->is_resolved = false;
    return SKULK_OK;
}

skulk_status waits_time(brain *mind, call *made, double seconds) {
    TRY(check_may_wait(mind, made));
    if (!(isfinite(seconds) && seconds >= 0))
        return error_set(mind->error, SKULK_INVALID, "the wait is %g seconds; expected a number from 0 up",
                         seconds);
    made->track->due = made->track->clock + seconds;
    return begin(mind, made->track, seconds > 0 ? WAIT_TIME : WAIT_STEP);
}

skulk_status waits_condition(brain *mind, call *made, const skulk_condition *condition, double timeout) {
    condition_size size;
    TRY(check_may_wait(mind, made));
    if (!isfinite(timeout)) return error_set(mind->error, SKULK_INVALID, "the timeout is NaN or infinity");
    TRY(condition_measure(condition, &size, mind->error));
    size_t bytes = sizeof(awaited) + size.nodes * sizeof(node) + size.memos * sizeof(double);
    if (size.nodes > FEW_NODES) TRY(calls_check_room(mind));
    awaited *own = memory_take(&mind->small.allocator, bytes, 1);
    if (!own) return error_no_memory(mind->error);
    skulk_status status = condition_compile(&mind->names, condition, own->nodes, size.nodes, mind->error);
    if (status != SKULK_OK) {
        condition_release(&mind->names, own->nodes, size.nodes);
        memory_free(&mind->small.allocator, own);
        return status;
    }
    double *memos = (double *)(own->nodes + size.nodes);
    for (uint32_t i = 0; i < size.memos; i++) memos[i] = NAN;
    track *running = made->track;
    own->since = running->clock;
    own->forced = timeout == 0;
    running->on.condition = own;
    running->due = timeout < 0 ? INFINITY : running->clock + timeout;
    return begin(mind, running, WAIT_CONDITION);
}

// A move or an action on somebody who is gone is no mistake: it fails, a step later.
static skulk_status begin_order(brain *mind, track *running, wait_kind kind, skulk_status started) {
    if (started != SKULK_OK && started != SKULK_GONE) return started;
    begin(mind, running, kind);
    if (started == SKULK_GONE) {
        running->is_resolved = true;
        running->outcome = OUTCOME_GONE;
    }
    return SKULK_OK;
}

// A track that has just left its state, or removed its agent, starts nothing more.
static skulk_status find_subject(brain *mind, const call *made, skulk_agent id, agent **out) {
    TRY(agents_get(mind, id, out));
    return states_is_leaving(mind, made->who, made->depth) ? SKULK_GONE : SKULK_OK;
}

skulk_status waits_move(brain *mind, call *made, skulk_agent id, const skulk_move *move) {
    TRY(check_may_wait(mind, made));
    skulk_status status = find_subject(mind, made, id, &made->track->on.mover);
    if (status == SKULK_OK) status = orders_move(mind, made->track->on.mover, move, made->track);
    return begin_order(mind, made->track, WAIT_MOVE, status);
}

skulk_status waits_action(brain *mind, call *made, skulk_agent id, const char *name, skulk_value data) {
    agent *actor;
    TRY(check_may_wait(mind, made));
    made->track->on.action = NULL;
    skulk_status status = find_subject(mind, made, id, &actor);
    if (status == SKULK_OK) status = orders_check_authority(mind, actor);
    if (status == SKULK_OK)
        status = orders_act(mind, actor, name, data, made->track, &made->track->on.action);
    return begin_order(mind, made->track, WAIT_ACTION, status);
}

skulk_status waits_branches(brain *mind, call *made, const skulk_code *codes, size_t count, bool all) {
    TRY(check_may_wait(mind, made));
    track *running = made->track, model = *running;
    if (!codes || count == 0 || count > MOST_BRANCHES)
        return error_set(mind->error, SKULK_INVALID, "a race needs 1 to %d branches", MOST_BRANCHES);
    if (++model.nesting > MOST_BRANCH_DEPTH)
        return error_set(mind->error, SKULK_LIMIT, "races are nested more than %d deep", MOST_BRANCH_DEPTH);
    for (size_t i = 0; i < count; i++)
        if (!codes[i].function)
            return error_set(mind->error, SKULK_INVALID, "branch %zu has no function", i + 1);
    TRY(tracks_make(mind, &model, codes, count, &running->on.branches));
    // The scheduler owns the parent's text, and not the branches'.
    for (track *branch = running->on.branches; branch; branch = branch->next)
        branch->code.where = running->code.where;
    return begin(mind, running, all ? WAIT_ALL : WAIT_RACE);
}
