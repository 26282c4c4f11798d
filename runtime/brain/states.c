// Leaves and enters states.
#include "brain/states.h"

#include "brain/active_states.h"
#include "brain/agents.h"
#include "brain/budget.h"
#include "brain/calls.h"
#include "brain/core_fields.h"
#include "brain/events.h"
#include "brain/internal.h"
#include "brain/lifecycle.h"
#include "brain/pace.h"
#include "brain/state_params.h"
#include "brain/tombstones.h"
#include "brain/tracks.h"

#include <string.h>

// An agent that changes state more often than this in one budget period is taken to be in a cycle.
enum { MOST_CHANGES = 16 };

// Leaving and entering.

static void run_exit(brain *brain, agent *agent, uint32_t depth, const behaviour *behaviour,
                     const char *reason) {
    // A state from a save has no index if the behaviour has lost it since.
    active_state *active = agent_state_at(agent, depth);
    bool owes_exit = active->is_entered && active->index != NONE;
    active->is_entered = false;
    if (!owes_exit) return;

    const skulk_code *code = &behaviour_state(behaviour, active->index)->exit;
    if (!code->function) return;

    call call = {.view = {.kind = SKULK_CALL_EXIT, .reason = reason}, .agent = agent, .depth = depth};
    calls_run(brain, &call, code);
}

// Cancels the tracks of the state at `depth`, runs the `exit` that it has in `behaviour`, and ends its
// leases.
static void leave_state(brain *brain, agent *agent, uint32_t depth, const behaviour *behaviour,
                        const char *reason) {
    tracks_cancel_state(brain, agent, depth, CANCEL_FOR_GOOD);
    run_exit(brain, agent, depth, behaviour, reason);
    leases_expire(brain, agent, depth);
}

static void reset_timers(agent *agent, const behaviour *behaviour, const state *state) {
    index_range timers = behaviour_timers(behaviour, state);
    for (uint32_t i = timers.first; i < timers.end; i++) agent->machine->timers[i] = NAN;
}

// Enters those of the agent's active states that are not entered yet. `chain` lists all of them.
static void enter_states(brain *brain, agent *agent, const state_chain *chain) {
    ASSERT(agent->depth == chain->count);
    const behaviour *behaviour = agent_behaviour(brain, agent);

    // A final state stops the states outside it, before any `enter` runs.
    agent->machine->first_live = (uint8_t)chain->first_live;
    for (uint32_t depth = chain->first_live; depth-- > 0;) {
        tracks_cancel_state(brain, agent, depth, CANCEL_FOR_GOOD);
        leases_expire(brain, agent, depth);
    }
    if (!lifecycle_set_final(brain, agent, chain->is_final)) lifecycle_fault(brain, agent, "out of memory");

    for (uint32_t depth = 0; depth < agent->depth && agent_is_running(agent); depth++) {
        active_state *active = agent_state_at(agent, depth);
        if (active->is_entered) continue;
        active->is_entered = true;

        const state *state = behaviour_state(behaviour, chain->states[depth]);
        reset_timers(agent, behaviour, state);
        monitor_notify(brain, SKULK_MILESTONE_STATE, agent, name_text(brain, state->name), state->where);
        if (!state->enter.function || !agent_is_running(agent)) continue;

        call call = {.view.kind = SKULK_CALL_ENTER, .agent = agent, .depth = depth};
        calls_run(brain, &call, &state->enter);
    }
    agents_wake(brain, agent);
}

// A new stay in the state at `index`, which is not entered yet.
static active_state begin_stay(const brain *brain, agent *agent, uint32_t index) {
    return (active_state){.index = index,
                          .name = behaviour_state(agent_behaviour(brain, agent), index)->name,
                          .previous = agent->state,
                          .entry_epoch = ++agent->machine->epoch,
                          .since = brain->sim.time};
}

// The name of the innermost active state. The root does not count as one.
static uint32_t innermost_name(const agent *agent) {
    return agent->depth > 1 ? agent_state_at(agent, agent->depth - 1U)->name : NONE;
}

// Brings the agent's `state` up to date, with the params that go by it, and tells the host.
static void announce_state(brain *brain, agent *agent, const char *explanation) {
    uint32_t from = agent->state;
    agent->state = innermost_name(agent);
    if (from == NONE && agent->state == NONE) return;

    // The new state's params may change the numbers of its body and its senses.
    state_params_apply(brain, agent);
    if (agent_behaviour(brain, agent)->has_state_params) awareness_wake(brain, agent);

    skulk_event event = {.kind = SKULK_EVENT_STATE,
                         .from = name_text(brain, from),
                         .to = name_text(brain, agent->state),
                         .message = explanation};
    events_notify(brain, agent, event);
}

// Cycles of states that never wait.

static void fault_for_cycle(brain *brain, agent *agent, const state *destination) {
    // Go back through the agent's recent changes, as far as its last visit to the destination.
    uint32_t cycle[MOST_CHANGES];
    uint32_t count = 0;
    for (uint32_t age = 1; age <= RECENT_CHANGE_COUNT && count < MOST_CHANGES; age++) {
        const state_change *change =
            &brain->recent_changes[(brain->total_changes - age) % RECENT_CHANGE_COUNT];
        if (change->serial != agent->serial) continue;

        cycle[count++] = change->state;
        if (change->state == destination->name) break;
    }

    phrase words = {0};
    phrase_add_where(&words, destination->where);
    phrase_add(&words, "changed state %d times without waiting, in a cycle: ", MOST_CHANGES);
    while (count > 0) phrase_add(&words, "%s -> ", name_text(brain, cycle[--count]));
    phrase_add(&words, "%s", name_text(brain, destination->name));
    lifecycle_fault(brain, agent, words.text);
}

void states_spend_message(agent *agent, message *message) {
    // Messages run out, so changes that each spend one are no cycle.
    message->is_spent = true;
    agent->machine->change_count = 0;
}

// False if this change is one too many, and has faulted the agent.
static bool count_change(brain *brain, agent *agent, const state *destination, message *message) {
    budget_renew(brain, agent);
    if (message) states_spend_message(agent, message);
    if (agent->depth == 0) return true;

    agent->machine->change_count++;
    if (agent->machine->change_count > MOST_CHANGES) {
        fault_for_cycle(brain, agent, destination);
        return false;
    }

    uint32_t place = brain->total_changes++ % RECENT_CHANGE_COUNT;
    brain->recent_changes[place] = (state_change){agent->serial, destination->name};
    return true;
}

// Changes.

// A state that a timer leads to is as old as that timer is overdue, so that cycles of states do not drift.
// Timers far shorter than a step lose the time instead, or catching up would pass for a cycle without a wait.
static double time_of_change(const brain *brain, const agent *agent, double due) {
    const simulation *sim = &brain->sim;
    bool is_overdue = due > pace_step_start(brain, agent) && due < sim->time - TIME_TOLERANCE;
    bool may_catch_up = agent->machine->change_count <= MOST_CHANGES / 2;
    return is_overdue && may_catch_up ? due : sim->time;
}

void states_change(brain *brain, agent *agent, uint32_t index, const transition *transition) {
    const behaviour *behaviour = agent_behaviour(brain, agent);
    const state *destination = behaviour_state(behaviour, index);
    state_chain chain = behaviour_chain(behaviour, index);
    uint32_t kept = active_states_count_kept(agent, destination, &chain);
    if (!count_change(brain, agent, destination, transition->message)) return;

    // Leave the old states from the inside out. An `exit` may remove or fault the agent.
    for (uint32_t depth = agent->depth; depth-- > kept && agent_is_running(agent);)
        leave_state(brain, agent, depth, behaviour, "change");
    if (!agent_is_running(agent)) return;

    // Put the new ones in their places. A state that is entered again keeps its `previous`.
    active_state *states = agent->machine->states;
    for (uint32_t depth = kept; depth < chain.count; depth++) {
        active_state stay = begin_stay(brain, agent, chain.states[depth]);
        stay.since = time_of_change(brain, agent, transition->due);

        bool is_entered_again = depth < agent->depth && states[depth].index == stay.index;
        if (is_entered_again) stay.previous = states[depth].previous;
        states[depth] = stay;
    }
    agent->depth = (uint8_t)chain.count;

    field_list_record(brain, &agent->fields, NAME_CAUSE, transition->cause);
    announce_state(brain, agent, transition->explanation);
    enter_states(brain, agent, &chain);
}

// Settling.

// Leaves all the states of an agent that has faulted or been removed, and buries a removed one.
static void unwind(brain *brain, agent *agent) {
    if (agent_has_behaviour(agent)) agent->machine->epoch++;
    for (uint32_t depth = agent->depth; depth-- > 0;)
        leave_state(brain, agent, depth, agent_behaviour(brain, agent), agent->exists ? "fault" : "removed");

    // An `exit` after a fault may remove the agent, which queues it again.
    if (agent->exists || agent->is_queued) return;

    agent->state = active_states_innermost(brain, agent);
    agent->pending_state = NONE;
    events_notify(brain, agent, (skulk_event){.kind = SKULK_EVENT_REMOVED});
    tactics_forget(brain, agent);
    tombstones_bury(brain, agent);
}

static void go_to_pending_state(brain *brain, agent *agent) {
    uint32_t index = active_states_pending(brain, agent);
    agent->pending_state = NONE;
    if (index != NONE) states_change(brain, agent, index, &(transition){.explanation = "go"});
}

void states_settle(brain *brain) {
    if (brain->busy_depth > 0 || !brain->sim.first_queued) return;
    if (!brain->is_stepping) budget_begin_period(brain);

    // The code that this runs may queue more agents.
    brain->busy_depth++;
    for (agent *agent; (agent = lifecycle_next_to_settle(brain));) {
        if (agent_is_running(agent))
            go_to_pending_state(brain, agent);
        else
            unwind(brain, agent);
    }
    brain->busy_depth--;
}

// Migrating to a new version of the behaviour. States are matched by name, and the roots always match.

// The depth of the state with this name, which is never the root. NONE if there is none.
static uint32_t depth_of_name(const active_state *states, uint32_t count, uint32_t name) {
    for (uint32_t depth = 1; depth < count; depth++)
        if (states[depth].name == name) return depth;
    return NONE;
}

// A state that is in both versions keeps its time, and is not entered again.
static void inherit_stay(const agent *agent, active_state *stay, bool is_root) {
    uint32_t old_depth = is_root ? 0 : depth_of_name(agent->machine->states, agent->depth, stay->name);
    if (old_depth == NONE) return;

    const active_state *old = agent_state_at(agent, old_depth);
    stay->is_entered = old->is_entered;
    stay->since = old->since;
    stay->previous = old->previous;
    stay->is_started = old->is_started;
    stay->tracks = old->tracks;
}

// A state that is gone is no place to return to, so the start takes its place.
static void repair_previous(const behaviour *behaviour, active_state *stay) {
    if (stay->previous == NONE || behaviour_find_state(behaviour, stay->previous) != NONE) return;

    uint32_t start = behaviour_state(behaviour, ROOT_STATE)->start;
    stay->previous = behaviour_state(behaviour, start)->name;
}

static void replace_active_states(brain *brain, agent *agent, const behaviour *old, const state_chain *chain,
                                  bool keeps_timers) {
    const behaviour *behaviour = agent_behaviour(brain, agent);
    active_state stays[MOST_STATE_DEPTH];
    for (uint32_t depth = 0; depth < chain->count; depth++)
        stays[depth] = begin_stay(brain, agent, chain->states[depth]);

    for (uint32_t depth = agent->depth; depth-- > 1;) {
        bool stays_active = depth_of_name(stays, chain->count, agent_state_at(agent, depth)->name) != NONE;
        if (!stays_active) leave_state(brain, agent, depth, old, "reload");
    }

    for (uint32_t depth = 0; depth < chain->count; depth++) {
        if (!keeps_timers) reset_timers(agent, behaviour, behaviour_state(behaviour, chain->states[depth]));
        inherit_stay(agent, &stays[depth], depth == 0);
        if (depth > 0) repair_previous(behaviour, &stays[depth]);
    }

    memcpy(agent->machine->states, stays, chain->count * sizeof *stays);
    agent->depth = (uint8_t)chain->count;
}

void states_migrate(brain *brain, agent *agent, const behaviour *old, uint32_t innermost, bool keeps_timers) {
    // An agent that has not had its first turn has no states yet.
    if (agent->depth == 0) return;

    const behaviour *behaviour = agent_behaviour(brain, agent);
    uint32_t index = behaviour_find_state(behaviour, innermost);
    state_chain chain = behaviour_chain(behaviour, index == NONE ? ROOT_STATE : index);
    replace_active_states(brain, agent, old, &chain, keeps_timers);

    if (agent->state != innermost_name(agent)) announce_state(brain, agent, "reload");
    enter_states(brain, agent, &chain);
}
