// Prefetches agents for a loop over many. An agent that has slept is in no cache, and is a chain of pointers.
// So each part of the chain is asked for some turns before the next is needed.
#ifndef SKULK_BRAIN_PREFETCH_H
#define SKULK_BRAIN_PREFETCH_H

#include "brain/types.h"

/// Gives the agent that the loop comes to at `index`, or NULL. The index may be past the loop's end.
typedef agent *agent_sequence(const brain *brain, uint32_t index);

/// Call it at each `index` of the loop.
void prefetch_agents_after(const brain *brain, agent_sequence *agent_at, uint32_t index);

#endif
