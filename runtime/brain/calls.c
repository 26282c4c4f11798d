// Runs a behaviour's code, and charges its work.
#include "brain/calls.h"

#include "brain/budget.h"
#include "brain/internal.h"

static bool is_cleanup(const call *call) {
    return call->view.kind == SKULK_CALL_EXIT || call->view.kind == SKULK_CALL_CANCEL;
}

void calls_run(brain *brain, call *call, const skulk_code *code) {
    ASSERT(code->function);

    uint64_t budget = budget_for_call(brain, call->agent, is_cleanup(call));
    call->view.world = brain->world;
    call->view.agent = agent_id(brain, call->agent);
    call->view.user = code->user;
    call->view.budget = budget;
    call->where = code->where;
    call->next_state = NONE;

    brain->running = call;
    brain->busy_depth++;
    code->function(&call->view);
    brain->busy_depth--;
    brain->running = NULL;

    // Work that was refused, however much was asked for, is not held against the other agents.
    uint64_t work = call->view.work < budget ? call->view.work : budget;
    call->agent->machine->work += work;
    brain->period_work += work;
}

skulk_status calls_find(brain *brain, const skulk_call *view, call **out) {
    *out = brain->running;
    if (*out && &(*out)->view == view) return SKULK_OK;
    return error_set(brain->error, SKULK_INVALID, "this is not the call that is running");
}

bool calls_any_running(const brain *brain) { return brain->running != NULL; }

bool calls_is_cleaning_up(const brain *brain, const agent *agent) {
    const call *running = brain->running;
    return running && running->agent == agent && is_cleanup(running);
}
