// One agent's thinking: its handlers, rules and tracks, and the alarms that it sets before it sleeps.
#ifndef SKULK_BRAIN_THINK_H
#define SKULK_BRAIN_THINK_H

#include "brain/types.h"

/// Whether the agent, which may be NULL, has a behaviour that is running.
bool think_can_take_turn(const agent *agent);

/// Gives the agent its turn. Its record may have been freed by the time that this returns.
void think_take_turn(brain *brain, agent *agent);

#endif
