// Where an order sends a body.
#ifndef SKULK_CROWD_GOAL_H
#define SKULK_CROWD_GOAL_H

#include "crowd/steering.h"

/// Whether the order's target has been removed or retired.
bool goal_is_gone(const crowd *crowd, const body *body);

/// Where the order's goal, or an escape's threat, is now.
vec3 goal_point(const crowd *crowd, const body *body);

/// How near to its goal the order takes the body.
double goal_reach(const crowd *crowd, const body *body);

#endif
