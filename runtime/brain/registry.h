// The world's behaviours, by name. Each keeps its index when it is replaced.
#ifndef SKULK_BRAIN_REGISTRY_H
#define SKULK_BRAIN_REGISTRY_H

#include "brain/types.h"

/// The index of the behaviour with this interned name, or NONE.
uint32_t registry_find(const brain *brain, uint32_t name);

/// Gives the index of a behaviour, and asks the engine to load it if it is not there yet. Fails as the engine
/// does, or with SKULK_NOT_FOUND.
skulk_status registry_require(brain *brain, const char *name, uint32_t *index);

void registry_free(brain *brain);

// A load stages the behaviours of its new simulation beside those in use, so that it can still fail.

/// Stages those of the world's behaviours that the engine will not make afresh.
skulk_status registry_begin_staging(brain *brain);

/// As registry_require, for the staged behaviours.
skulk_status registry_require_staged(brain *brain, const char *name);

/// Compiles and stages `count` behaviours. One whose name is staged already is dropped.
skulk_status registry_stage(brain *brain, const skulk_behaviour *sources, size_t count);

/// Exchanges the staged behaviours with those in use.
void registry_swap_staged(brain *brain);

/// Frees the staged behaviours, except for those that are in use too.
void registry_end_staging(brain *brain);

#endif
