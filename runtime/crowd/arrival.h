// Arriving where others already stand. From the goal, a body looks outward in every direction to see how near
// it could come from there, and walks round to the best. So groups settle in a disc, and attackers in a ring.
#ifndef SKULK_CROWD_ARRIVAL_H
#define SKULK_CROWD_ARRIVAL_H

#include "crowd/neighbours.h"

/// Within this many sizes of its goal, a body looks for a free place there.
#define ARRIVAL_SIZES 14

/// The body goes straight for its goal again.
static inline void arrival_resume(arrival *arrival) {
    *arrival = (struct arrival){.state = ARRIVAL_APPROACHING, .wedges = arrival->wedges};
}

/// Whether the body in slot `stander` has stopped at the goal that the one in slot `comer` is bound for.
bool arrival_has_taken_goal(const crowd *crowd, uint32_t stander, uint32_t comer);

/// Whether the other body is a walker near the same goal.
bool arrival_shares_goal(const steering *steering, uint32_t other);

/// Whether the body is within `slack` of the point that its order names, or as near as the order asks.
bool arrival_is_on_goal(const steering *steering, double slack);

/// Stops here, as near as the body can get. That ends any order but a pursuit.
void arrival_settle(steering *steering);

/// Whether the body has settled, and its target, which is `distance` away, has not drawn off since.
bool arrival_stays_settled(steering *steering, double distance);

/// Counts the time for which the body has been settled. It is called at each look that is due.
void arrival_wait(steering *steering);

/// Finds a free place among those who are already at the goal.
void arrival_review(steering *steering, const view *view);

#endif
