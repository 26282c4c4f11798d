// Defines behaviours, and restarts the agents whose code that replaces.
#ifndef SKULK_BRAIN_RELOAD_H
#define SKULK_BRAIN_RELOAD_H

#include "brain/types.h"

/// Does what skulk_world_define promises, once the arguments have been checked.
skulk_status reload_define(brain *brain, const skulk_behaviour *sources, size_t count);

/// Restarts every agent that has a behaviour, after a load, and revives those that have faulted.
void reload_restart_all(brain *brain);

#endif
