// Allocates an agent's active states, and answers questions about them.
#include "brain/active_states.h"

#include "brain/internal.h"

static uint32_t larger(uint32_t a, uint32_t b) { return a > b ? a : b; }

skulk_status active_states_reserve(brain *brain, agent *agent, const behaviour *other, uint32_t least_depth) {
    ASSERT(agent_has_behaviour(agent));
    const behaviour *own = agent_behaviour(brain, agent);
    machine *machine = agent->machine;

    uint32_t state_count = larger(least_depth, larger(other->most_active_states, own->most_active_states));
    active_state *states = memory_resize(brain->memory, machine->states, state_count, sizeof *states);
    if (!states) return error_no_memory(brain->error);
    machine->states = states;

    uint32_t timer_count = larger(other->timer_count, own->timer_count);
    if (timer_count == 0) return SKULK_OK;

    double *timers = memory_resize(brain_pool(brain), machine->timers, timer_count, sizeof *timers);
    if (!timers) return error_no_memory(brain->error);
    machine->timers = timers;
    return SKULK_OK;
}

void active_states_free(brain *brain, agent *agent) {
    if (!agent_has_behaviour(agent)) return;

    machine *machine = agent->machine;
    memory_free(brain->memory, machine->states);
    memory_free(brain_pool(brain), machine->timers);
    array_free(brain_pool(brain), &machine->memories);
    noise_release(brain, machine->heard.noise);
    machine->heard = (heard_noise){0};
    machine->states = NULL;
    machine->timers = NULL;
    agent->depth = 0;
}

uint32_t active_states_pending(const brain *brain, const agent *agent) {
    if (agent->pending_state == NONE) return NONE;
    return behaviour_find_state(agent_behaviour(brain, agent), agent->pending_state);
}

uint32_t active_states_count_kept(const agent *agent, const state *destination, const state_chain *chain) {
    uint32_t most = agent->depth < destination->depth ? agent->depth : destination->depth;

    uint32_t kept = 0;
    while (kept < most && agent_state_at(agent, kept)->index == chain->states[kept]) kept++;
    return kept;
}

uint32_t active_states_innermost(const brain *brain, const agent *agent) {
    uint32_t pending = active_states_pending(brain, agent);
    if (pending == NONE) return agent->state;

    const behaviour *behaviour = agent_behaviour(brain, agent);
    state_chain chain = behaviour_chain(behaviour, pending);
    return behaviour_state(behaviour, chain.states[chain.count - 1])->name;
}

uint32_t active_states_previous(const brain *brain, const agent *agent) {
    if (agent->depth == 0) return NONE;

    // The root is never entered from another state, so its code reads what the host does: the answer of the
    // innermost state.
    const call *running = brain->running;
    bool is_own_code = running && running->agent == agent;
    bool has_own_answer = is_own_code && running->depth > 0 && running->depth < agent->depth;
    return agent_state_at(agent, has_own_answer ? running->depth : agent->depth - 1U)->previous;
}

double active_states_time(const brain *brain, const agent *agent) {
    if (agent->depth == 0 || agent->pending_state != NONE) return 0;
    return brain->sim.time - agent_state_at(agent, agent->depth - 1U)->since;
}

bool active_states_is_leaving(const brain *brain, const agent *agent, uint32_t depth) {
    uint32_t pending = active_states_pending(brain, agent);
    if (pending == NONE) return !agent_is_running(agent);

    const behaviour *behaviour = agent_behaviour(brain, agent);
    state_chain chain = behaviour_chain(behaviour, pending);
    uint32_t kept = active_states_count_kept(agent, behaviour_state(behaviour, pending), &chain);

    bool is_outside_final_state = depth < chain.first_live;
    return is_outside_final_state || depth >= kept;
}
