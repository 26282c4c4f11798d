// Marks agents as going, faulted, final or removed, and queues them to be settled.
#include "brain/lifecycle.h"

#include "brain/actions.h"
#include "brain/active_states.h"
#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/core_fields.h"
#include "brain/events.h"
#include "brain/internal.h"
#include "brain/moves.h"
#include "brain/status.h"
#include "brain/targets.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

// The queue to settle.

static void queue_to_settle(brain *brain, agent *agent) {
    if (agent->is_queued) return;
    agent->is_queued = true;
    agent->next = NULL;

    simulation *sim = &brain->sim;
    if (sim->last_queued)
        sim->last_queued->next = agent;
    else
        sim->first_queued = agent;
    sim->last_queued = agent;
}

agent *lifecycle_next_to_settle(brain *brain) {
    simulation *sim = &brain->sim;
    agent *agent = sim->first_queued;
    if (!agent) return NULL;
    ASSERT(agent->is_queued);

    sim->first_queued = agent->next;
    if (!sim->first_queued) sim->last_queued = NULL;
    agent->is_queued = false;
    return agent;
}

// Going to a state.

skulk_status lifecycle_go(brain *brain, agent *agent, const char *name) {
    const behaviour *behaviour = agent_behaviour(brain, agent);
    if (!behaviour)
        return error_set(brain->error, SKULK_NOT_FOUND,
                         "agent #%" PRIu64 " has no behaviour, so no state \"%s\"", agent->serial, name);

    uint32_t state_name = names_find(&brain->names, name);
    if (behaviour_find_state(behaviour, state_name) == NONE) {
        phrase missing = {0};
        behaviour_explain_missing(&brain->names, behaviour, name, &missing);
        return error_set(brain->error, SKULK_NOT_FOUND, "%s cannot go to the state %s",
                         name_text(brain, behaviour->name), missing.text);
    }

    if (agent->is_faulted)
        return error_set(brain->error, SKULK_GONE, "agent #%" PRIu64 " has faulted", agent->serial);
    TRY(agents_check_authority(brain, agent));

    // An agent's first turn starts its senses only if it has entered no state by then.
    if (agent->depth == 0) awareness_wake(brain, agent);

    agent->pending_state = state_name;
    queue_to_settle(brain, agent);
    return SKULK_OK;
}

// Faults.

static void report_fault(brain *brain, const agent *agent, const char *text) {
    const char *behaviour_name = name_text(brain, agent_behaviour(brain, agent)->name);
    const char *state_name = name_text(brain, agent->state);
    phrase culprit = {0};
    phrase_add(&culprit, " (%s #%" PRIu64, behaviour_name, agent->serial);
    if (state_name) phrase_add(&culprit, ", in state \"%s\"", state_name);
    phrase_add(&culprit, ")");

    // The agent is named at the end of the first line, ahead of any traceback. If there is no memory for
    // that, the text goes out as it is.
    size_t size = strlen(text) + culprit.length + 1;
    size_t first_line = strcspn(text, "\n");
    char *whole = size <= INT32_MAX ? memory_take(brain->memory, size, 1) : NULL;
    if (whole) snprintf(whole, size, "%.*s%s%s", (int)first_line, text, culprit.text, text + first_line);

    skulk_event event = {.kind = SKULK_EVENT_ERROR, .from = state_name, .message = whole ? whole : text};
    events_notify(brain, agent, event);
    memory_free(brain->memory, whole);
}

void lifecycle_fault(brain *brain, agent *agent, const char *text) {
    if (agent->is_faulted || !agent_has_behaviour(agent)) return;

    report_fault(brain, agent, text);
    agent->is_faulted = true;
    agent->pending_state = NONE;
    if (!agent->exists) return;

    (void)status_record_fault(brain, agent, text);
    monitor_notify(brain, SKULK_MILESTONE_FAULT, agent, text, NULL);
    targets_release_claim(brain, agent);
    moves_stop(brain, agent, OUTCOME_REPLACED);
    queue_to_settle(brain, agent);
}

// Final states and removal.

// The first of the agents that refer to this one in this way, or NULL.
static agent *first_referrer(const brain *brain, const agent *agent, reference_kind kind) {
    uint32_t slot = agent->references[kind].first_referrer;
    return slot == NONE ? NULL : agent_in_slot(brain, slot);
}

// Ends the claims, moves and named slots that the agent has any part in, and wakes those whose target it is.
static void leave_play(brain *brain, agent *agent) {
    targets_release_claim(brain, agent);
    senses_set_claimant(&brain->sim.senses, agent->slot, NONE);

    // Stopping a move takes the mover off the list.
    for (struct agent *mover; (mover = first_referrer(brain, agent, REFERENCE_MOVE_GOAL));)
        moves_end(brain, mover, OUTCOME_GONE);
    moves_stop(brain, agent, OUTCOME_GONE);
    tactics_leave_play(brain, agent);

    targets_wake_pursuers(brain, agent);
}

bool lifecycle_set_final(brain *brain, agent *agent, bool is_final) {
    if (is_final == agent->is_final || !agent->exists) return true;

    agent->is_final = is_final;
    if (is_final)
        leave_play(brain, agent);
    else
        targets_wake_pursuers(brain, agent);

    memories_prune(brain, agent);
    awareness_wake(brain, agent);
    if (agent->has_body) crowd_retire(brain->sim.crowd, agent->slot, is_final);

    // This hides its tag from the senses, or shows it again.
    return agents_set_tag(brain, agent, agent->tag);
}

// Records the values that can no longer be worked out once the agent is removed.
static void record_last_values(brain *brain, agent *agent) {
    for (uint32_t name = NAME_POSITION; name_is_pose(name); name++)
        field_list_record(brain, &agent->fields, name, bodies_pose(brain, agent, name));
    field_list_record(brain, &agent->fields, NAME_STATE_TIME, skulk_number(active_states_time(brain, agent)));
}

void lifecycle_remove(brain *brain, agent *agent) {
    if (!agent->exists) return;

    record_last_values(brain, agent);
    leave_play(brain, agent);
    actions_abort_all(brain, agent);

    // Its pursuers keep its id as their `target`, which from now on leads to its tombstone.
    for (struct agent *pursuer; (pursuer = first_referrer(brain, agent, REFERENCE_TARGET));)
        agents_refer_to_target(brain, pursuer, NULL);

    agents_unregister(brain, agent);
    queue_to_settle(brain, agent);
}
