// What a job and a goal tree share, to find the cheapest way through breakable obstacles.
//
// The search runs on the mesh without them. Their corners are pivots, and a leg pays for each that the disc
// would touch. The ends of the path are first placed on the whole mesh, so that standing beside an obstacle
// costs nothing.
#ifndef SKULK_PLANNER_BREAKING_H
#define SKULK_PLANNER_BREAKING_H

#include "planner/breakables.h"
#include "planner/snapshot.h"
#include "planner/space.h"

/// The query that is searched in place of one that `may_break`.
plan_query breaking_query(const plan_query *query, const level_snapshot *snapshot);

/// Finishes a path that path_write has given for `query`: adds the cost of each obstacle that it goes
/// through. `breaches` is scratch. False if memory runs out.
bool breaking_finish_path(const skulk_allocator *memory, const level_snapshot *snapshot,
                          const plan_query *query, breach_array *breaches, nav_path *path);

#endif
