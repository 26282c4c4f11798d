// Changes of state, faults, and the unwinding that callbacks leave for later.
#ifndef SKULK_BRAIN_STATES_H
#define SKULK_BRAIN_STATES_H

#include "brain/watch.h"

/// Gives the agent room for the states and memos of `kind` and of its present behaviour, and for `depth`
/// states.
skulk_status states_make_room(brain *mind, agent *who, const behaviour *kind, uint32_t depth);

/// Why a state is entered.
typedef struct motive {
    skulk_value cause;
    const char *explanation;
    double due;     ///< When the timer that causes it ran out; 0 if none does.
    message *event; ///< Used up by the change; may be NULL.
} motive;

/// Goes to `target`, an index in the agent's behaviour, now. No callback may be running.
void states_change(brain *mind, agent *who, uint32_t target, const motive *why);
/// After a call of a track or a handler: settles, and goes to the state that it named. True if the pass is
/// void.
bool states_follow(turn *now, const call *made, message *event);

/// These count at once, and leave the unwinding to states_settle.
skulk_status states_go(brain *mind, agent *who, const char *name);
void states_fault(brain *mind, agent *who, const char *text);
void states_queue(brain *mind, agent *who);
/// Unwinds the queued agents, unless a callback is running.
void states_settle(brain *mind);

/// Restarts the agent in the code that its behaviour has now, after a reload or a load; and revives it if
/// asked. `old` has the `exit` of each state that it must leave.
void states_resettle(brain *mind, agent *who, const behaviour *old, bool revive);

/// Names, or NONE. They take a `go` as done.
uint32_t states_innermost(const brain *mind, const agent *who);
uint32_t states_previous(const brain *mind, const agent *who);
double states_time(const brain *mind, const agent *who);
/// Whether the state at `depth` is as good as left.
bool states_is_leaving(const brain *mind, const agent *who, uint32_t depth);

#endif
