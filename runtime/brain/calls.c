#include "brain/calls.h"

#include "brain/agents.h"

static uint64_t left_of(uint64_t budget, uint64_t spent) { return spent < budget ? budget - spent : 0; }

static uint64_t budget_for(const brain *mind, const call *made) {
    uint64_t budget = left_of(mind->engine.agent_budget, made->who->head->work);
    // Tidying up is owed even to an agent that has just run out.
    if (call_is_tidying(made) && budget < mind->engine.agent_budget / 64)
        budget = mind->engine.agent_budget / 64;
    // Turns stop at the step's budget. This stops what one turn can set off: exits that spawn and remove
    // others.
    uint64_t round = left_of(mind->engine.step_budget * 2 + mind->engine.agent_budget, mind->round_work);
    return budget < round ? budget : round;
}

void calls_make(brain *mind, call *made, const skulk_code *code) {
    calls_renew(mind, made->who);
    made->view.world = mind->world;
    made->view.agent = agent_id(mind, made->who);
    made->view.user = code->user;
    uint64_t budget = made->view.budget = budget_for(mind, made);
    made->where = code->where;
    made->next_state = NONE;

    mind->running = made;
    mind->busy++;
    code->function(&made->view);
    mind->busy--;
    mind->running = NULL;

    // Work that was refused, however much was asked for, is not held against the others.
    uint64_t work = made->view.work < budget ? made->view.work : budget;
    made->who->head->work += work;
    mind->round_work += work;
}
