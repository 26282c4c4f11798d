// Tries a few random strolls, and takes the first that is long enough.
#include "crowd/wander.h"

enum { MOST_TRIES = 8 };

/// The first try turns at most this many half turns from straight ahead, and each later one so many more.
static const double FIRST_SPREAD = 0.6;
static const double SPREAD_GROWTH = 0.3;
static const double WIDEST_SPREAD = 2;

/// In shares of the order's distance: the shortest stroll that is tried, and the shortest that is good
/// enough.
static const double SHORTEST_TRY = 0.4;
static const double LONG_ENOUGH = 0.35;

/// A stroll that meets a wall goes only this share of the way to it.
static const double SHORT_OF_WALL = 0.75;

/// Where a stroll along `direction` ends.
static nav_spot stroll(const body *body, vec2 direction, double length) {
    vec2 from = plan(body->spot.at);
    nav_spot end = body->spot;
    if (disc_walk(&body->build->disc, &end, vec2_along(from, direction, length))) return end;

    length = SHORT_OF_WALL * vec2_distance(from, plan(end.at));
    end = body->spot;
    disc_walk(&body->build->disc, &end, vec2_along(from, direction, length));
    return end;
}

vec3 wander_choose(const body *body, random_stream *random) {
    double range = lesser(body->order.distance, VAST);
    vec3 best = body->spot.at;
    double longest = -1;

    // It goes on roughly the way that it faces. Each try that finds too little room turns further from that.
    for (int i = 0; i < MOST_TRIES && longest < LONG_ENOUGH * range; i++) {
        double spread = PI * lesser(FIRST_SPREAD + SPREAD_GROWTH * i, WIDEST_SPREAD);
        double first_draw = random_unit(random);
        double angle = (first_draw - random_unit(random)) * spread;
        vec2 direction = vec2_turn(vec2_unpack(body->facing.now), vec2_from_angle(angle));

        nav_spot end =
            stroll(body, direction, range * (SHORTEST_TRY + (1 - SHORTEST_TRY) * random_unit(random)));
        double length = vec2_distance(plan(body->spot.at), plan(end.at));
        if (length <= longest) continue;
        longest = length;
        best = end.at;
    }
    return best;
}
