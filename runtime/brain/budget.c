// Works out how much work and memory the engine's budgets leave.
#include "brain/budget.h"

#include "brain/internal.h"

enum {
    AGENT_BYTES = 1024,   // About what a record and a body take.
    CLEANUP_DIVISOR = 64, // A cleanup gets at least the agent's budget divided by this.
    KIB = 1024
};

static uint64_t remaining(uint64_t total, uint64_t spent) { return spent < total ? total - spent : 0; }

// Work.

void budget_begin_period(brain *brain) {
    brain->budget_period++;
    brain->period_work = 0;
    brain->entries_copied = 0;
}

void budget_renew(const brain *brain, agent *agent) {
    ASSERT(agent_has_behaviour(agent));
    machine *machine = agent->machine;
    if (machine->budget_period == brain->budget_period) return;

    machine->budget_period = brain->budget_period;
    machine->change_count = 0;
    machine->work = 0;
}

uint64_t budget_for_call(const brain *brain, agent *agent, bool is_cleanup) {
    const skulk_engine *engine = &brain->engine;
    budget_renew(brain, agent);
    uint64_t for_agent = remaining(engine->agent_budget, agent->machine->work);

    // A cleanup is owed even to an agent that has just run out.
    uint64_t least_for_cleanup = engine->agent_budget / CLEANUP_DIVISOR;
    if (is_cleanup && for_agent < least_for_cleanup) for_agent = least_for_cleanup;

    // No turn begins once the step's budget is spent. This second limit stops what one turn can set off, such
    // as exits that spawn and remove other agents.
    uint64_t for_period = remaining(engine->step_budget * 2 + engine->agent_budget, brain->period_work);
    return for_agent < for_period ? for_agent : for_period;
}

// Memory.

// Events and messages are left out, since they have limits of their own.
static uint64_t bytes_held(const brain *brain) {
    size_t in_transit = brain->events.bytes + brain->sim.outbox_bytes + brain->sim.inbox_bytes;
    return remaining(brain->pool.used_bytes, in_transit);
}

bool budget_has_memory(const brain *brain) { return bytes_held(brain) <= brain->engine.memory_budget; }

static skulk_status check_bytes(brain *brain, uint64_t bytes, const char *what) {
    if (!brain->running || bytes <= brain->engine.memory_budget) return SKULK_OK;
    return error_set(
        brain->error, SKULK_LIMIT,
        "out of memory: no room for %s in the %zu KiB that scripts may fill with agents and their fields",
        what, brain->engine.memory_budget / KIB);
}

skulk_status budget_check_memory(brain *brain) { return check_bytes(brain, bytes_held(brain), "more"); }

skulk_status budget_check_memory_for_field(brain *brain) {
    // Fields may go a quarter over the budget, so that other scripts can still set theirs beside one that has
    // run away.
    return check_bytes(brain, bytes_held(brain) / 5 * 4, "another field");
}

skulk_status budget_check_memory_for_agent(brain *brain) {
    const simulation *sim = &brain->sim;
    uint64_t record_count = sim->slots.count - sim->free_slots.count + sim->tombstones.count;
    return check_bytes(brain, bytes_held(brain) + record_count * AGENT_BYTES, "another agent");
}
