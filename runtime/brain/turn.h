// One agent's turn to think.
//
// A turn is made of passes over the agent's active states, from the outside in. A change of state, a fault or
// a removal interrupts a pass: its pointers to tracks and states are then stale, and it must return at once.
// On its way, a pass gathers how long the agent can sleep afterwards.
#ifndef SKULK_BRAIN_TURN_H
#define SKULK_BRAIN_TURN_H

#include "brain/agents.h"
#include "crowd/crowd.h"

typedef struct turn {
    brain *brain;
    agent *agent;
    double time; ///< The world's.

    // These tell whether `agent` is still there, and whether the pass has been interrupted.
    uint64_t serial;
    uint32_t slot;
    uint32_t epoch; ///< The machine's, at the start of the pass.

    uint32_t depth; ///< Of the state that the pass has come to.

    // Handlers and rules see the messages between these two cursors. In edition 1 those are all of the
    // step's. In edition 2 each message has passes of its own, in the order of sending.
    uint64_t first_message, message_end;

    /// The message that the pass is for, if later ones are to come; else NULL. Such a pass runs only what
    /// that message can set off. So no timer ends a state or a wait until every message has been taken.
    const message *early_message;
    uint32_t message_names; ///< In such a pass: the name_bit of each of the step's messages.

    // An agent checks range and sight only once in each `think` seconds.
    bool senses_now;
    double next_sensing;

    /// Only a track's timer has woken the agent, so what its rules found last time still stands.
    bool skips_rules;

    // What is to wake the agent.
    double wake_time;
    double slack;          ///< How far two bodies may move, together, before a range could be crossed.
    uint32_t watched_tags; ///< The name_bit of each tag that it looks for.
} turn;

/// Has the agent wake at `time`, if not before.
static inline void turn_wake_at(turn *turn, double time) { turn->wake_time = lesser(turn->wake_time, time); }

/// Whether `time` has come. NaN never does.
static inline bool turn_is_due(const turn *turn, double time) { return time <= turn->time + TIME_TOLERANCE; }

/// When an agent checks range and sight.
typedef struct sensing_times {
    bool is_now; ///< In the step from `previous_time` to `time`.
    double next;
} sensing_times;

sensing_times turn_sensing_times(const agent *agent, double previous_time, double time);

/// The reading of the odometer at which two bodies may have moved `slack` between them.
double turn_odometer_alarm(crowd *crowd, double slack);

/// Settles what the last callback asked for. True if the pass has been interrupted.
bool turn_settle(turn *turn);

/// The same after the call of a track or a handler, and then goes to the state that the call named. `message`
/// is the one that led to the call, or NULL.
bool turn_finish_call(turn *turn, const call *call, message *message);

#endif
