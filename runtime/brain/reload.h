// Defines behaviours, and restarts the agents whose code that replaces.
#ifndef SKULK_BRAIN_RELOAD_H
#define SKULK_BRAIN_RELOAD_H

#include "brain/handover.h"

/// Does what skulk_world_define promises, once the arguments have been checked.
skulk_status reload_define(brain *brain, const skulk_behaviour *sources, size_t count);

/// Restarts every agent that has a behaviour, after a load.
void reload_restart_all(brain *brain);

/// In place of that, after the load of a save with tracks: restarts only those that cannot go on.
void reload_hand_over_all(brain *brain, handover *handover, bool is_edited);

/// At the start of the first step after a load, revives the agents that have faulted, and starts again the
/// links that the host was playing. Until then the world is just what was saved, and has the same hash.
void reload_resume_after_load(brain *brain);

#endif
