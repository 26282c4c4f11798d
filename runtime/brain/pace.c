// Keeps the paces that are not 1, and moves their agents' timers.
#include "brain/pace.h"

#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/internal.h"
#include "brain/track.h"
#include "crowd/slides.h"

static const pace_record USUAL_PACE = {.pace = 1, .lasting_pace = 1};

static pace_record record_of(const brain *brain, const agent *agent) {
    const pace_record *record = side_table_find(&brain->sim.tactics.paces, agent->slot);
    return record ? *record : USUAL_PACE;
}

double pace_of(const brain *brain, const agent *agent) { return record_of(brain, agent).pace; }

skulk_status pace_set(brain *brain, agent *agent, double pace, double seconds) {
    ASSERT(pace >= 0 && pace <= HIGHEST_PACE);
    side_table *paces = &brain->sim.tactics.paces;
    pace_record old = record_of(brain, agent);
    pace_record *record = side_table_obtain(brain_pool(brain), paces, agent->slot, sizeof *record);
    if (!record) return error_no_memory(brain->error);

    *record = (pace_record){pace, seconds, seconds > 0 ? old.lasting_pace : pace};
    bool changes_body = agent->has_body && pace != old.pace;
    skulk_status status = changes_body ? bodies_refresh_traits(brain, agent) : SKULK_OK;
    if (status != SKULK_OK) *record = old;
    if (record->pace == 1 && record->lasting_pace == 1)
        side_table_remove(brain_pool(brain), paces, agent->slot);
    TRY(status);

    if (changes_body) crowd_change_pace(brain->sim.crowd, agent->slot, old.pace, pace);
    return SKULK_OK;
}

void pace_end_turns(brain *brain, double dt) {
    const side_table *paces = &brain->sim.tactics.paces;
    for (uint32_t i = paces->count; i-- > 0;) {
        pace_record *record = paces->items[i].record;
        if (record->seconds_left == 0) continue;

        // The step to come uses up its time. Without memory, the pace holds for one more.
        if (record->seconds_left > TIME_TOLERANCE)
            record->seconds_left = greater(record->seconds_left - dt, TIME_TOLERANCE);
        else
            (void)pace_set(brain, agent_in_slot(brain, paces->items[i].slot), record->lasting_pace, 0);
    }
}

void pace_adjust_traits(const brain *brain, const agent *agent, body_traits *traits) {
    double pace = pace_of(brain, agent);
    traits->frozen = pace == 0;
    if (traits->frozen) return;

    traits->speed *= pace;
    traits->acceleration *= pace * pace;
    traits->turn_rate *= pace;
}

double pace_step_start(const brain *brain, const agent *agent) {
    const simulation *sim = &brain->sim;
    double pace = pace_of(brain, agent);
    return pace > 1 ? sim->time - pace * (sim->time - sim->previous_time) : sim->previous_time;
}

// Moving timers. One that is not running holds NaN or infinity, which stay as they are.

typedef struct delay {
    double seconds; // Below zero for an agent that gains time.
    bool is_frozen;
    uint32_t step;
} delay;

static void delay_condition(awaited_condition *condition, double seconds) {
    condition->since += seconds;

    double *timers = awaited_timers(condition);
    const condition_node *root = condition->nodes;
    for (const condition_node *node = root; node < condition_end(root); node++)
        if (condition_has_timer(node)) timers[node->timer] += seconds;
}

static void delay_tracks(track *list, const delay *delay) {
    for (track *track = list; track; track = track->next) {
        track->clock += delay->seconds;
        track->due += delay->seconds;
        if (track->wait == WAIT_CONDITION) delay_condition(track->on.condition, delay->seconds);
        if (track_has_branches(track)) delay_tracks(track->on.branches, delay);

        // No step passes for an agent that is frozen.
        if (track->wait == WAIT_STEP && delay->is_frozen) track->wait_step = delay->step;
    }
}

static void delay_agent(brain *brain, agent *agent, const delay *delay) {
    const behaviour *behaviour = agent_behaviour(brain, agent);
    for (uint32_t depth = 0; depth < agent->depth; depth++) {
        active_state *active = agent_state_at(agent, depth);
        active->since += delay->seconds;
        delay_tracks(active->tracks, delay);
        if (agent->is_faulted) continue;

        index_range timers = behaviour_timers(behaviour, behaviour_state(behaviour, active->index));
        for (uint32_t i = timers.first; i < timers.end; i++) agent->machine->timers[i] += delay->seconds;
    }

    // An alarm that rings early does no harm, so only those of an agent that gains time are moved.
    if (delay->seconds >= 0) return;
    alarm_set *alarms = &brain->sim.time_alarms;
    agent->machine->rules_due += delay->seconds;
    alarms_set(alarms, agent->slot, alarms_get(alarms, agent->slot) + delay->seconds);
}

void pace_begin_step(brain *brain, double dt) {
    const side_table *paces = &brain->sim.tactics.paces;
    for (uint32_t i = 0; i < paces->count; i++) {
        agent *agent = agent_in_slot(brain, paces->items[i].slot);
        double pace = ((const pace_record *)paces->items[i].record)->pace;
        if (agent_has_behaviour(agent))
            delay_agent(brain, agent,
                        &(delay){.seconds = (1 - pace) * dt, .is_frozen = pace == 0, .step = brain->step});
    }
}
