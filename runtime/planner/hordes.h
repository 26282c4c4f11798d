// Decides which goals are worth a tree of their own, and answers the bodies that are bound for those.
#ifndef SKULK_PLANNER_HORDES_H
#define SKULK_PLANNER_HORDES_H

#include "planner/planner.h"

/// Gives a tree that is growing up to about `allowed` of work, and adds what it took to `spent`. It also
/// drops those that nobody has used for long.
skulk_status hordes_grow(planner *planner, uint64_t allowed, uint64_t *spent, skulk_error *error);

/// Ends the job of a lane's client at once, if a tree has the answer to its query. It may start a tree for
/// those who wait behind it. The work of a look that finds nothing is added to `spent`.
skulk_status hordes_answer(planner *planner, plan_lane *lane, const plan_query *query, uint64_t *spent,
                           skulk_error *error);

#endif
