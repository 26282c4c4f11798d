// The world's behaviours, by name. Each keeps its index when it is replaced.
#ifndef SKULK_BRAIN_REGISTRY_H
#define SKULK_BRAIN_REGISTRY_H

#include "brain/brain.h"

/// NONE if it is not there.
uint32_t registry_index(const brain *mind, const char *name);
/// Asks the engine for a behaviour that is not there yet.
skulk_status registry_find(brain *mind, const char *name, uint32_t *kind);

/// Restarts the agents whose behaviour has a replaced version in `old`, by index, or all of them if that is
/// NULL; and revives those that have faulted.
void registry_restart(brain *mind, behaviour *const *old);

/// As skulk_world_define, whose arguments have been checked.
skulk_status registry_define(brain *mind, const skulk_behaviour *given, size_t count);

// A load gathers the behaviours of its new cast beside the old ones, as recruits.

/// Starts with those that the engine will not make afresh.
skulk_status registry_begin_recruiting(brain *mind);
skulk_status registry_recruit(brain *mind, const char *name);
void registry_swap_recruits(brain *mind);
/// Frees those that are not the world's own too.
void registry_dismiss_recruits(brain *mind);

#endif
