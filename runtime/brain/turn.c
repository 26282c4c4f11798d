// Times the senses of a turn, and settles the scheduler between its callbacks.
#include "brain/turn.h"

#include "brain/internal.h"
#include "brain/states.h"
#include "brain/track.h"

// 2^32 divided by the golden ratio. Its multiples spread evenly round 2^32, however many there are.
#define GOLDEN_STEP 0x9e3779b9U

// An odometer alarm is set early by this share of its distance, so that rounding never makes it late.
#define ODOMETER_MARGIN 1e-6

// Each agent senses at multiples of its `think` interval. Its serial shifts those, so that the agents of a
// crowd are staggered.
sensing_times turn_sensing_times(const agent *agent, double previous_time, double time) {
    double interval = agent->machine->think_interval;
    if (interval <= TIME_TOLERANCE) return (sensing_times){.is_now = true, .next = NEXT_STEP};

    double phase = (double)(uint32_t)(agent->serial * GOLDEN_STEP) * 0x1p-32;
    double offset = phase * interval;
    double latest = floor((time + TIME_TOLERANCE - offset) / interval) * interval + offset;
    return (sensing_times){.is_now = latest > previous_time + TIME_TOLERANCE, .next = latest + interval};
}

// Both bodies may move, so each gets half of the slack.
double turn_odometer_alarm(crowd *crowd, double slack) {
    return crowd_odometer(crowd) + slack / 2 * (1 - ODOMETER_MARGIN);
}

bool turn_settle(turn *turn) {
    brain *brain = turn->brain;
    if (brain->sim.first_queued) states_settle(brain);

    // The turn's own pointer may have been freed, so the agent is looked up again.
    const agent *agent = agent_in_slot(brain, turn->slot);
    if (!agent || agent->serial != turn->serial) return true;
    return agent->machine->epoch != turn->epoch;
}

static void go_to_named_state(turn *turn, const call *call, message *message) {
    phrase explanation = {0};
    phrase_add_where(&explanation, call->where);
    phrase_add(&explanation, "%s", call->track ? "track" : "handler");
    if (message) phrase_add(&explanation, ", on \"%s\"", name_text(turn->brain, message->name));

    transition transition = {
        .explanation = explanation.text, .due = call->track ? call->track->clock : 0, .message = message};
    states_change(turn->brain, turn->agent, call->next_state, &transition);
}

bool turn_finish_call(turn *turn, const call *call, message *message) {
    if (message && turn->agent->pending_state != NONE) states_spend_message(turn->agent, message);

    // An earlier `go` wins over the state that the call named, even if the call's own state outlives it.
    if (turn_settle(turn)) return true;
    if (call->next_state == NONE) return false;

    go_to_named_state(turn, call, message);
    turn_settle(turn);
    return true;
}
