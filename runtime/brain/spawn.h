// Makes agents, and frees their records.
//
// A spawn may have the engine load a behaviour, which runs code. So the caller must settle afterwards, even
// after a failure.
#ifndef SKULK_BRAIN_SPAWN_H
#define SKULK_BRAIN_SPAWN_H

#include "brain/types.h"

/// Makes an agent, and tells the host. After a failure there is no trace of it. `out` may be NULL.
skulk_status spawn_agent(brain *brain, const skulk_spawn *spawn, skulk_agent *out);

/// The same for the spawns of a level: all of them, or none.
skulk_status spawn_from_level(brain *brain, const skulk_level *level);

/// Frees a record, which may be NULL, and all that it owns. It runs none of the agent's code.
void spawn_free_agent(brain *brain, agent *agent);

#endif
