// Wakes sleeping agents, and orders their turns.
#include "brain/schedule.h"

#include "brain/agents.h"
#include "brain/budget.h"
#include "brain/condition.h"
#include "brain/internal.h"
#include "brain/messages.h"
#include "brain/moves.h"
#include "brain/path_requests.h"
#include "brain/prefetch.h"
#include "brain/reload.h"
#include "brain/states.h"
#include "brain/think.h"
#include "brain/tombstones.h"

// Kahan's sum, so that hours of steps add up to the exact time.
static void pass_time(simulation *sim, double dt) {
    sim->previous_time = sim->time;
    sim->dt = dt;
    if (dt == 0) return;

    double corrected = dt - sim->time_error;
    double sum = sim->time + corrected;
    sim->time_error = (sum - sim->time) - corrected;
    sim->time = sum;
}

// Waking.

// Wakes the agents that look for a tag that somebody has just been given.
static void wake_for_new_tags(brain *brain) {
    simulation *sim = &brain->sim;
    uint32_t tags = sim->new_tags & sim->any_watched_tags;
    sim->new_tags = 0;
    if (tags == 0) return;

    for (uint32_t slot = 0; slot < sim->watched_tags.count; slot++)
        if (sim->watched_tags.items[slot] & tags) agents_wake_slot(brain, slot);
}

// Wakes the agents for whom bodies have moved far enough to cross a range.
static void wake_for_movement(brain *brain) {
    simulation *sim = &brain->sim;
    uint64_t *slots = sim->due.items;
    uint32_t count = alarms_collect(&sim->odometer_alarms, crowd_odometer(sim->crowd), slots);
    for (uint32_t i = 0; i < count; i++) agents_wake_slot(brain, (uint32_t)slots[i]);
}

// The order of turns.

// Keys sort in the order of spawning, starting with `first_serial`: earlier serials wrap round to the end.
// The low SLOT_BITS of a key are the agent's slot.
static uint64_t turn_key(const agent *agent, uint64_t first_serial) {
    return (agent->serial - first_serial) << SLOT_BITS | agent->slot;
}

// Fills `due` with the sorted keys of the agents whose time has come.
static void list_due(simulation *sim, uint64_t first_serial) {
    // The slots that the alarms give are turned into keys in place.
    uint32_t count = alarms_collect(&sim->time_alarms, sim->time + TIME_TOLERANCE, sim->due.items);
    sim->due.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const agent *agent = sim->slots.items[sim->due.items[i]];
        if (agent) sim->due.items[sim->due.count++] = turn_key(agent, first_serial);
    }
    sort_keys(sim->due.items, sim->due.count);
}

// Whoever now has the slot of the key at `index`. NULL if nobody does, or the index is past the end.
static agent *due_agent(const brain *brain, uint32_t index) {
    const simulation *sim = &brain->sim;
    if (index >= sim->due.count) return NULL;
    return sim->slots.items[sim->due.items[index] % MOST_AGENTS];
}

// The step.

static void defer_turn(brain *brain, agent *agent) {
    if (brain->sim.first_deferred == 0) brain->sim.first_deferred = agent->serial;
    agent->is_deferred = true;
    agents_wake(brain, agent);
}

static void run_turns(brain *brain) {
    simulation *sim = &brain->sim;
    uint64_t first_serial = sim->first_deferred;
    sim->first_deferred = 0;
    list_due(sim, first_serial);

    for (uint32_t i = 0; i < sim->due.count; i++) {
        // An earlier turn may have stopped this agent, or given its slot to another.
        agent *agent = due_agent(brain, i);
        if (!agent || turn_key(agent, first_serial) != sim->due.items[i]) continue;
        if (!think_can_take_turn(agent)) continue;

        prefetch_agents_after(brain, due_agent, i);
        if (brain->period_work <= brain->engine.step_budget)
            think_take_turn(brain, agent);
        else
            defer_turn(brain, agent);
    }
}

void schedule_step(brain *brain, double dt) {
    ASSERT(brain->is_stepping);
    reload_resume_after_load(brain);
    brain->step++;
    budget_begin_period(brain);
    pass_time(&brain->sim, dt);
    tactics_begin_step(brain, dt);

    walked_ranges_begin_step(brain);
    path_noises_serve(brain, dt);
    messages_deliver(brain);

    // Awareness fills and fades, then rises with what is heard and told, and only then are rules checked.
    awareness_step(brain);
    noises_listen(brain);
    tellings_deliver(brain);
    states_settle(brain);

    wake_for_new_tags(brain);
    wake_for_movement(brain);
    path_requests_wake_waiters(brain);
    run_turns(brain);
    messages_clear_inboxes(brain);

    // Once no turn is left over, every restarted track has had its chance to take up its move.
    if (brain->sim.first_deferred == 0) {
        moves_stop_orphans(brain);
        tactics_end_orphans(brain);
    }
    tactics_end_turns(brain, dt);
    tombstones_collect(brain);
}
