// Settles the scheduler between the callbacks of a turn.
#include "brain/turn.h"

#include "brain/internal.h"
#include "brain/states.h"
#include "brain/track.h"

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
