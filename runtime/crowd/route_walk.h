// A walk along a body's route, over the mesh, to see what lies ahead.
#ifndef SKULK_CROWD_ROUTE_WALK_H
#define SKULK_CROWD_ROUTE_WALK_H

#include "crowd/following.h"

typedef struct route_walk {
    way way;
    uint32_t next; ///< The point of the way that is ahead.
    nav_spot spot;
    vec2 heading;
} route_walk;

void route_walk_start(const crowd *crowd, const body *body, route_walk *walk);

/// False if the route ends, or a wall is in the way, before it has gone `distance`.
bool route_walk_on(const body *body, route_walk *walk, double distance);

#endif
