// Prepares a scene's paths while it loads, so that no step of it has to.
#ifndef SKULK_SESSION_PREPARE_H
#define SKULK_SESSION_PREPARE_H

#include <skulk/world.h>

/// Prepares what the agents that are there now would use. It changes no result, so a failure only leaves the
/// work to the steps.
void prepare_for_agents(skulk_world *world);

#endif
