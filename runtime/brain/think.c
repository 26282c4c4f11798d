// Runs an agent's turn. The functions of a pass give true if it has been interrupted.
#include "brain/think.h"

#include "brain/calls.h"
#include "brain/edition.h"
#include "brain/evaluate.h"
#include "brain/internal.h"
#include "brain/messages.h"
#include "brain/replies.h"
#include "brain/resume.h"
#include "brain/states.h"
#include "brain/targets.h"

// Handlers.

static bool handle_message(turn *turn, const behaviour *behaviour, const state *state, message *message) {
    for (uint32_t i = state->handlers.first; i < state->handlers.end; i++) {
        const handler *handler = &behaviour->handlers.items[i];
        if (handler->event != message->name) continue;

        call call = {.view = {.kind = SKULK_CALL_HANDLER, .value = message->data, .sender = message->from},
                     .agent = turn->agent,
                     .depth = turn->depth};
        messages_mark_seen(message, turn->agent, turn->depth);
        calls_run(turn->brain, &call, &handler->code);
        if (turn_finish_call(turn, &call, message)) return true;
    }
    return false;
}

static bool run_handlers(turn *turn, const behaviour *behaviour, const state *state) {
    if (state->handlers.first == state->handlers.end) return false;

    uint64_t *cursor = &agent_state_at(turn->agent, turn->depth)->message_cursor;
    if (*cursor < turn->first_message) *cursor = turn->first_message;

    for (message *message; (message = messages_next(turn->brain, turn->agent, cursor, turn->message_end));) {
        if (message->is_noise) continue;
        if (handle_message(turn, behaviour, state, message)) return true;
    }
    return false;
}

// Rules.

static bool check_rule(turn *turn, const behaviour *behaviour, const rule *rule) {
    agent *agent = turn->agent;
    const condition_node *root = behaviour_condition(behaviour, rule);

    const message *early = turn->early_message;
    if (early && !root->contains_field && !evaluate_mentions(root, early)) return false;

    // A rule that leads to an active state cannot fire, but a `held` in it must go on keeping time.
    bool may_fire = !agent_is_in_state(agent, behaviour, rule->next_state);
    if (!may_fire && !root->contains_held) return false;

    double *timers = agent->machine->timers;
    condition_use use = {.root = root,
                         .timers = timers ? timers + rule->first_timer : NULL,
                         .since = agent_state_at(agent, turn->depth)->since,
                         .first_message = turn->first_message,
                         .answers = &agent->machine->test_answers,
                         .first_answer = rule->first_timer};
    condition_match match;
    bool holds = evaluate_condition(turn, &use, &match);
    if (turn_settle(turn)) return true;
    if (!holds || !may_fire) return false;

    evaluate_accept(turn, &match);
    transition transition = {
        .cause = match.value, .explanation = rule->explanation, .due = match.due, .message = match.message};
    states_change(turn->brain, agent, rule->next_state, &transition);
    turn_settle(turn);
    return true;
}

static bool run_rules(turn *turn, const behaviour *behaviour, const state *state) {
    machine *machine = turn->agent->machine;
    if (turn->skips_rules && !machine->rules_are_dirty) return false;

    // The rules keep their own time to wake, apart from the tracks', so that a later turn can skip them.
    double tracks_due = turn->wake_time;
    turn->wake_time = machine->rules_due;

    for (uint32_t i = state->rules.first; i < state->rules.end; i++)
        if (check_rule(turn, behaviour, &behaviour->rules.items[i])) return true;

    machine->rules_due = turn->wake_time;
    turn->wake_time = tracks_due;
    return false;
}

// A pass.

static void begin_pass(turn *turn) {
    machine *machine = turn->agent->machine;
    turn->epoch = machine->epoch;
    turn->wake_time = INFINITY;
    turn->slack = INFINITY;

    turn->skips_rules = !machine->rules_are_dirty && !turn_is_due(turn, machine->rules_due);
    machine->rules_are_dirty = false;

    // What the rules watch is gathered afresh if they are checked, and else carried over.
    if (turn->skips_rules) {
        turn->watched_tags = turn->brain->sim.watched_tags.items[turn->slot];
    } else {
        turn->watched_tags = 0;
        machine->watched_fields = 0;
        machine->rules_due = INFINITY;
    }
}

static bool run_pass(turn *turn) {
    agent *agent = turn->agent;
    begin_pass(turn);

    // An agent's first turn enters its start states.
    if (agent->depth == 0) {
        states_change(turn->brain, agent, ROOT_STATE, &(transition){.explanation = "start"});
        awareness_start(turn->brain, agent);
        turn_settle(turn);
        return true;
    }

    const behaviour *behaviour = agent_behaviour(turn->brain, agent);
    for (turn->depth = agent->machine->first_live; turn->depth < agent->depth; turn->depth++) {
        const state *state = behaviour_state(behaviour, agent_state_at(agent, turn->depth)->index);
        if (run_handlers(turn, behaviour, state)) return true;
        if (run_rules(turn, behaviour, state)) return true;
        if (resume_tracks(turn)) return true;
    }
    return false;
}

// The turn.

bool think_can_take_turn(const agent *agent) {
    if (!agent || !agent_has_behaviour(agent)) return false;
    return agent_is_running(agent);
}

static void schedule_sensing(turn *turn) {
    sensing_times times = turn_sensing_times(turn->agent, turn->brain->sim.previous_time, turn->time);

    // An agent whose turn was deferred may have missed its time.
    turn->senses_now = times.is_now || turn->agent->is_deferred;
    turn->next_sensing = times.next;
}

// Runs passes until one gets to its end. False if the agent has stopped running instead.
static bool run_passes(turn *turn) {
    while (run_pass(turn)) {
        agent *agent = agent_in_slot(turn->brain, turn->slot);
        if (!think_can_take_turn(agent) || agent->serial != turn->serial) return false;
        agent->machine->rules_are_dirty = true;
    }
    return true;
}

// Gives each message but the last its passes, and leaves the turn set for the last. False if the agent has
// stopped running.
static bool take_early_messages(turn *turn) {
    brain *brain = turn->brain;
    agent *agent = turn->agent;
    uint64_t cursor = 0;
    for (const message *message; (message = messages_next(brain, agent, &cursor, UINT64_MAX));)
        turn->message_names |= name_bit(brain, message->name);

    cursor = 0;
    for (const message *message; (message = messages_next(brain, agent, &cursor, UINT64_MAX));) {
        turn->first_message = cursor - 1;
        turn->message_end = cursor;

        uint64_t further = cursor;
        if (!messages_next(brain, agent, &further, UINT64_MAX)) break;

        turn->early_message = message;
        if (!run_passes(turn)) return false;
        turn->early_message = NULL;

        // Messages run out, so the changes that they have driven are no cycle.
        agent->machine->change_count = 0;
        agent->machine->rules_are_dirty = true;
    }
    return true;
}

static bool has_ordered_messages(const brain *brain, const agent *agent) {
    const machine *machine = agent->machine;
    return machine->inbox_end - machine->inbox_first > 1 && edition_of_agent(brain, agent) >= EDITION_2;
}

static void refresh_last_seen(turn *turn) {
    brain *brain = turn->brain;
    agent *agent = turn->agent;
    const struct agent *target = agent_target(brain, agent);
    if (!agent_is_in_play(target)) return;
    if (!agent->target_was_seen && !agent_behaviour(brain, agent)->keeps_sight) return;
    if (!agent->has_body || !target->has_body) return;

    // A horde is mostly behind walls from its target, and sleeps while it is sure to be.
    double slack = 0;
    if (turn->senses_now &&
        senses_watch(&brain->sim.senses, agent->slot, agent->fov_cosine, target->slot, &slack))
        targets_record_sighting(brain, agent, target);

    if (slack > 0)
        turn->slack = lesser(turn->slack, slack);
    else
        turn_wake_at(turn, turn->next_sensing);
}

static void set_alarms(const turn *turn) {
    simulation *sim = &turn->brain->sim;
    const machine *machine = turn->agent->machine;
    sim->watched_tags.items[turn->slot] = turn->watched_tags;
    sim->any_watched_tags |= turn->watched_tags;

    double wake_time = machine->rules_are_dirty ? NEXT_STEP : lesser(turn->wake_time, machine->rules_due);
    alarms_set(&sim->time_alarms, turn->slot, wake_time);

    // If the rules were skipped, the odometer alarm that they set stands, unless a track needs an earlier
    // one.
    if (turn->skips_rules && turn->slack == INFINITY) return;

    double reading = turn_odometer_alarm(sim->crowd, turn->slack);
    if (turn->skips_rules) reading = lesser(reading, alarms_get(&sim->odometer_alarms, turn->slot));
    alarms_set(&sim->odometer_alarms, turn->slot, reading);
}

void think_take_turn(brain *brain, agent *agent) {
    ASSERT(think_can_take_turn(agent));
    behaviour *behaviour = agent_behaviour(brain, agent);
    double started_at = read_clock(brain);

    turn turn = {.brain = brain,
                 .agent = agent,
                 .time = brain->sim.time,
                 .serial = agent->serial,
                 .slot = agent->slot,
                 .message_end = UINT64_MAX};
    schedule_sensing(&turn);
    agent->is_deferred = false;

    bool is_running = !has_ordered_messages(brain, agent) || take_early_messages(&turn);
    if (is_running && run_passes(&turn)) {
        refresh_last_seen(&turn);
        set_alarms(&turn);
    }
    if (brain->test_results.count > 0) replies_release_results(brain);

    behaviour->turns++;
    behaviour->seconds += read_clock(brain) - started_at;
}
