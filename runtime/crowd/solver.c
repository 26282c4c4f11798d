#include "crowd/solver.h"

/// Limits whose edges cross at a smaller sine are taken as parallel.
static const double PARALLEL = 1e-9;
/// The shares of the limits below 0 that are tried in turn. Standing still meets the last.
static const double EASINGS[] = {1, 0.55, 0.25, 0.08, 0};

static double eased(const limit *limit, double easing) {
    return limit->most < 0 ? limit->most * easing : limit->most;
}

/// The best velocity on the edge of the last limit that meets the others. False if there is none.
static bool solve_on_edge(const limit *limits, uint32_t last, double easing, vec2 wanted, double speed,
                          vec2 *out) {
    double most = greater(eased(&limits[last], easing), -speed);
    vec2 foot = vec2_scale(limits[last].normal, most), along = vec2_left(limits[last].normal);
    double high = sqrt(greater(speed * speed - most * most, 0)), low = -high, slack = PARALLEL * speed;
    for (uint32_t i = 0; i < last; i++) {
        double rate = vec2_dot(limits[i].normal, along);
        double spare = eased(&limits[i], easing) - vec2_dot(limits[i].normal, foot);
        if (rate > PARALLEL)
            high = lesser(high, spare / rate);
        else if (rate < -PARALLEL)
            low = greater(low, spare / rate);
        else if (spare < -slack)
            return false;
    }
    if (low > high + slack) return false;
    *out = vec2_along(foot, along, clamp(vec2_dot(wanted, along), low, high));
    return true;
}

vec2 solver_nearest(const limit *limits, uint32_t count, vec2 wanted, double speed) {
    vec2 start = vec2_at_most(wanted, speed);
    for (size_t attempt = 0; attempt < sizeof EASINGS / sizeof EASINGS[0]; attempt++) {
        vec2 best = start;
        uint32_t met = 0;
        while (met < count && (vec2_dot(best, limits[met].normal) <= eased(&limits[met], EASINGS[attempt]) ||
                               solve_on_edge(limits, met, EASINGS[attempt], wanted, speed, &best)))
            met++;
        if (met == count) return best;
    }
    return (vec2){0, 0};
}
