// The turning points of an agent's life: a `go`, a fault, a final state, and removal.
//
// These count at once for everybody else, but run none of the agent's code and free nothing, so they are safe
// inside a callback. They queue the agent, and states_settle does the rest.
#ifndef SKULK_BRAIN_LIFECYCLE_H
#define SKULK_BRAIN_LIFECYCLE_H

#include "brain/types.h"

/// Asks for a change to the state `name`. Fails with SKULK_NOT_FOUND if there is no such state, and with
/// SKULK_GONE if the agent has faulted or takes no commands.
skulk_status lifecycle_go(brain *brain, agent *agent, const char *name);

/// Stops the agent's behaviour until a reload, and gives the host an error event with `text`. It does nothing
/// if the agent has faulted already, or has no behaviour.
void lifecycle_fault(brain *brain, agent *agent, const char *text);

/// The agent no longer exists, and those who target it or walk to it are told.
void lifecycle_remove(brain *brain, agent *agent);

/// Enters or leaves a final state, as far as the other agents can tell. False if memory ran out.
bool lifecycle_set_final(brain *brain, agent *agent, bool is_final);

/// Takes the first agent off the queue to settle. NULL if that is empty.
agent *lifecycle_next_to_settle(brain *brain);

#endif
