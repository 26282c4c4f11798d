// Walks from corner to corner of a route.
#include "crowd/route_walk.h"

void route_walk_start(const crowd *crowd, const body *body, route_walk *walk) {
    following_way_ahead(crowd, body, &walk->way);
    walk->next = 1;
    walk->spot = body->spot;
    walk->heading = (vec2){1, 0};
}

bool route_walk_on(const body *body, route_walk *walk, double distance) {
    for (; walk->next < walk->way.count; walk->next++) {
        vec2 leg = vec2_sub(plan(walk->way.points[walk->next]), plan(walk->spot.at));
        double length = vec2_length(leg);
        if (length > 0) walk->heading = vec2_scale(leg, 1 / length);

        vec2 to = vec2_along(plan(walk->spot.at), walk->heading, lesser(length, distance));
        if (!nav_walk(body->build->mesh, &walk->spot, to)) return false;
        if (length >= distance) return true;
        distance -= length;
    }
    return false;
}
