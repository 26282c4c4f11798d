// Wandering and fleeing: orders that choose where to go.
#include "base/error.h"
#include "crowd/goal.h"
#include "crowd/planner.h"

enum { WANDER_TRIES = 8, FLEE_WAYS = 12 };

/// A flight aims this many times as far as it must get, so that it does not end in a dead end.
static const double FLEE_BEYOND = 2.5;
static const double FLEE_ENOUGH = 1.15;
/// What it costs to come nearer to the threat than the body now is, and to end with nowhere further to run,
/// each for a unit of length.
static const double NEARING_COST = 4;
static const double CORNERED_COST = 2.5;

/// Strolls on roughly the way that it faces, along a clear line, and stops short of walls. Each try that
/// finds too little room turns further from straight ahead.
skulk_status roam_wander(crowd *crowd, body *body, skulk_error *error) {
    vec2 from = plan(body->spot.at);
    double range = lesser(body->order.distance, VAST), longest = -1;
    nav_spot best = body->spot;
    for (int i = 0; i < WANDER_TRIES; i++) {
        double spread = PI * lesser(0.6 + 0.3 * i, 2);
        double angle = random_unit(&crowd->random);
        angle = (angle - random_unit(&crowd->random)) * spread;
        vec2 way = vec2_turn(vec2_unpack(body->facing.now), vec2_from_angle(angle));
        double wanted = range * (0.4 + 0.6 * random_unit(&crowd->random));
        nav_spot spot = body->spot;
        bool clear = disc_walk(&body->build->disc, &spot, vec2_along(from, way, wanted));
        double length = vec2_distance(from, plan(spot.at));
        if (!clear) {
            length *= 0.75;
            spot = body->spot;
            disc_walk(&body->build->disc, &spot, vec2_along(from, way, length));
        }
        if (length > longest) longest = length, best = spot;
        if (length >= 0.35 * range) break;
    }
    TRY(planner_search(crowd, body, best.at, error));
    // The line may end in an area that is barred to this body.
    body->order.point = crowd->path.corners.items[crowd->path.corners.count - 1].at;
    body->flags |= POINT_CHOSEN;
    crowd->path.complete = true;
    return SKULK_OK;
}

static double distance_to_leg(vec2 point, vec2 from, vec2 to) {
    vec2 leg = vec2_sub(to, from), offset = vec2_sub(point, from);
    double square = vec2_square(leg);
    return vec2_distance(offset,
                         vec2_scale(leg, square > 0 ? clamp(vec2_dot(offset, leg) / square, 0, 1) : 0));
}

/// Lower is better. A path that ends too near to count is worse than any that gets away.
static double flight_cost(const nav_path *path, vec2 threat, double enough, double far) {
    const nav_corner *corners = path->corners.items;
    double start = vec2_distance(threat, plan(corners[0].at)), nearest = start;
    for (uint32_t i = 1; i < path->corners.count; i++)
        nearest = lesser(nearest, distance_to_leg(threat, plan(corners[i - 1].at), plan(corners[i].at)));
    double end = vec2_distance(threat, plan(corners[path->corners.count - 1].at));
    double cost = lesser(path->cost, 4 * far) + NEARING_COST * (start - nearest) +
                  CORNERED_COST * greater(far - end, 0);
    return end >= enough ? cost : cost + 20 * far + 10 * (enough - end);
}

skulk_status roam_flee(crowd *crowd, const body *body, skulk_error *error) {
    vec2 threat = plan(goal_point(crowd, body)), from = plan(body->spot.at);
    vec2 away = vec2_unit_or(vec2_sub(from, threat), vec2_unpack(body->facing.now));
    double enough = lesser(body->order.distance, VAST), far = enough * FLEE_BEYOND;
    nav_spot straight = body->spot;
    if (disc_walk(&body->build->disc, &straight, vec2_along(threat, away, far))) {
        TRY(planner_search(crowd, body, straight.at, error));
        if (crowd->path.complete) return SKULK_OK;
    }
    vec3 best = body->spot.at;
    double least = INFINITY;
    for (int i = 0; i < 2 * FLEE_WAYS; i++) {
        // A ring of far goals first; then, if none of them gets away, a ring of near ones.
        if (i == FLEE_WAYS && least < 20 * far) break;
        vec2 way = vec2_turn(away, vec2_from_angle(2 * PI * i / FLEE_WAYS));
        vec2 to = vec2_along(threat, way, i < FLEE_WAYS ? far : enough * FLEE_ENOUGH);
        TRY(planner_search(crowd, body, (vec3){to.x, to.y, body->spot.at.z}, error));
        double cost = flight_cost(&crowd->path, threat, enough, far);
        if (cost < least) least = cost, best = crowd->path.corners.items[crowd->path.corners.count - 1].at;
    }
    return planner_search(crowd, body, best, error);
}
