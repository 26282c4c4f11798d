// Changes of state, with their `exit` and `enter` code, and the settling that callbacks leave for later.
#ifndef SKULK_BRAIN_STATES_H
#define SKULK_BRAIN_STATES_H

#include "brain/behaviour.h"

/// Why a state is entered.
typedef struct transition {
    skulk_value cause;       ///< What scripts read as `cause`.
    const char *explanation; ///< For the state event.
    double due;              ///< When the timer that causes it ran out, or 0 if no timer does.
    message *message;        ///< The one that causes it, and that it spends. May be NULL.
} transition;

/// Goes now to the state at `index` in the agent's behaviour. No callback may be running. An agent that
/// changes state over and over without waiting faults instead.
void states_change(brain *brain, agent *agent, uint32_t index, const transition *transition);

/// Records that `message` has caused a change of state.
void states_spend_message(agent *agent, message *message);

/// Does what lifecycle.h has queued: makes the changes that `go` asked for, and unwinds the agents that have
/// faulted or been removed. While the scheduler is busy, it does nothing.
void states_settle(brain *brain);

/// Moves the agent, whose tracks have been cancelled, to the same state in the code that its behaviour has
/// now, or else to the start. `old` has the `exit` of each state that it must leave.
/// `innermost` is the name that its innermost state now has. A state that stays keeps any tracks that it has.
void states_migrate(brain *brain, agent *agent, const behaviour *old, uint32_t innermost, bool keeps_timers);

#endif
