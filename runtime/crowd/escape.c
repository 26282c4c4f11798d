// Scores the paths by which a body could get away, and keeps the best.
#include "crowd/escape.h"

#include "geometry/lattice.h"

/// The radii of the two rings, as multiples of the distance that the body must get. The far one keeps it from
/// running into a dead end that is just deep enough.
static const double FAR_RING = 2.5;
static const double NEAR_RING = 1.15;

// A path's score is its cost, and so much for each unit of length by which it:
static const double NEARING_PENALTY = 4;    // comes nearer to the threat than the body is now;
static const double CORNERED_PENALTY = 2.5; // ends inside the far ring;
static const double CAUGHT_PENALTY = 10;    // ends too near to count.

/// In radii of the far ring: the most that a path's cost counts for, and what a path adds that ends too near
/// to count, which makes it worse than any that gets away.
static const double MOST_COST = 4;
static const double FAILURE = 20;

static double distance_needed(const body *body) { return lesser(body->order.distance, VAST); }

/// Where the body gets to if it runs straight for the far ring. False if a wall stops it.
static bool run_straight(const escape *escape, const body *body, vec3 *end) {
    nav_spot spot = body->spot;
    vec2 goal = vec2_along(escape->threat, escape->away, FAR_RING * distance_needed(body));
    bool is_clear = disc_walk(&body->build->disc, &spot, goal);
    *end = spot.at;
    return is_clear;
}

void escape_start(escape *escape, uint32_t slot, const body *body, vec2 threat) {
    vec2 away = vec2_unit_or(vec2_sub(plan(body->spot.at), threat), vec2_unpack(body->facing.now));
    *escape = (struct escape){.slot = slot, .threat = threat, .away = away};
    escape->stage = run_straight(escape, body, &escape->best) ? ESCAPE_STRAIGHT : ESCAPE_WEIGHING;
}

vec3 escape_next_goal(const escape *escape, const body *body) {
    if (escape->stage != ESCAPE_WEIGHING) return escape->best;

    vec2 direction = vec2_turn(escape->away, vec2_from_angle(2 * PI * escape->tried / ESCAPE_RING));
    double radius = distance_needed(body) * (escape->tried < ESCAPE_RING ? FAR_RING : NEAR_RING);
    vec2 goal = vec2_along(escape->threat, direction, radius);
    return (vec3){goal.x, goal.y, body->spot.at.z};
}

static double score_of(const nav_path *path, vec2 threat, double needed) {
    const nav_corner *corners = path->corners.items;
    double start = vec2_distance(threat, plan(corners[0].at));
    double end = vec2_distance(threat, plan(corners[path->corners.count - 1].at));
    double nearest = start;
    for (uint32_t i = 1; i < path->corners.count; i++) {
        vec2 closest = nearest_on_segment(plan(corners[i - 1].at), plan(corners[i].at), threat);
        nearest = lesser(nearest, vec2_distance(threat, closest));
    }

    double far = FAR_RING * needed;
    double score = lesser(path->cost, MOST_COST * far) + NEARING_PENALTY * (start - nearest) +
                   CORNERED_PENALTY * greater(far - end, 0);
    return end >= needed ? score : score + FAILURE * far + CAUGHT_PENALTY * (needed - end);
}

bool escape_weigh(escape *escape, const body *body, const nav_path *path) {
    if (escape->stage == ESCAPE_CHOSEN || (escape->stage == ESCAPE_STRAIGHT && path->complete)) return true;
    if (escape->stage == ESCAPE_STRAIGHT) {
        escape->stage = ESCAPE_WEIGHING;
        return false;
    }

    double score = score_of(path, escape->threat, distance_needed(body));
    if (escape->tried == 0 || score < escape->best_score) {
        escape->best_score = score;
        escape->best = path->corners.items[path->corners.count - 1].at;
    }

    escape->tried++;
    bool gets_away = escape->best_score < FAILURE * FAR_RING * distance_needed(body);
    if (escape->tried == 2 * ESCAPE_RING || (escape->tried == ESCAPE_RING && gets_away))
        escape->stage = ESCAPE_CHOSEN;
    return false;
}
