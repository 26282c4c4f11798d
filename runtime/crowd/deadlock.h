// Finds bodies that the right of way alone will never get past each other, and decides which of them yields.
// Each stuck body knows its blocker. Those links make a wait-for graph, in which a deadlock is a cycle, or a
// chain that ends at a body that stands.
#ifndef SKULK_CROWD_DEADLOCK_H
#define SKULK_CROWD_DEADLOCK_H

#include "crowd/steering.h"

/// Has the body ask for its way to be cleared, if it needs that. It is called at each look that is due.
void deadlock_watch(steering *steering);

/// Answers that request, between steps.
void deadlock_resolve(crowd *crowd, uint32_t slot);

#endif
