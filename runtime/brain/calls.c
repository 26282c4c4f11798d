#include "brain/calls.h"

#include "brain/agents.h"

// About what a record and a body take.
enum { AGENT_BYTES = 1024 };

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

// Events and messages have limits of their own.
static uint64_t bytes_held(const brain *mind) {
    return left_of(mind->small.used_bytes,
                   mind->events.bytes + mind->cast.sent_bytes + mind->cast.inbox_bytes);
}

bool calls_have_room(const brain *mind) { return bytes_held(mind) <= mind->engine.memory_budget; }

static skulk_status no_room(brain *mind, const char *what) {
    return error_set(
        mind->error, SKULK_LIMIT,
        "out of memory: no room for %s in the %zu KiB that scripts may fill with agents and their fields",
        what, mind->engine.memory_budget >> 10);
}

skulk_status calls_check_room(brain *mind) {
    return !mind->running || calls_have_room(mind) ? SKULK_OK : no_room(mind, "more");
}

// The quarter more is for the innocent, who go on setting fields beside a script that has run away.
skulk_status calls_check_room_for_field(brain *mind) {
    bool has_room = bytes_held(mind) / 5 * 4 <= mind->engine.memory_budget;
    return !mind->running || has_room ? SKULK_OK : no_room(mind, "another field");
}

skulk_status calls_check_room_for_agent(brain *mind) {
    const cast *all = &mind->cast;
    uint64_t agents = all->slots.count - all->free_slots.count + all->remains.count;
    bool has_room = bytes_held(mind) + agents * AGENT_BYTES <= mind->engine.memory_budget;
    return !mind->running || has_room ? SKULK_OK : no_room(mind, "another agent");
}
