// Finds the bodies that a body must walk round, because they have stopped it and will not move.
#ifndef SKULK_CROWD_DETOUR_H
#define SKULK_CROWD_DETOUR_H

#include "crowd/state.h"
#include "planner/query.h"

/// Gives a query that has no discs one for each of those that have stopped the body, now or when its detour
/// began.
void detour_add_blockers(const crowd *crowd, uint32_t slot, plan_query *query);

#endif
