#include "crowd/solver.h"

/// Limits whose edges cross at a smaller sine are taken as parallel.
static const double PARALLEL = 1e-9;
enum { EASINGS = 3 };

/// The best velocity on the edge of the last limit that meets the others. False if there is none.
static bool solve_on_edge(const limit *limits, uint32_t last, vec2 wanted, double speed, vec2 *out) {
    const limit *edge = &limits[last];
    double room = speed * speed - edge->most * edge->most;
    if (room < 0) return false;
    vec2 foot = vec2_scale(edge->normal, edge->most), along = vec2_left(edge->normal);
    double high = sqrt(room), low = -high, slack = PARALLEL * speed;
    for (uint32_t i = 0; i < last; i++) {
        double rate = vec2_dot(limits[i].normal, along);
        double spare = limits[i].most - vec2_dot(limits[i].normal, foot);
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

vec2 solver_nearest(limit *limits, uint32_t count, vec2 wanted, double speed) {
    vec2 best = vec2_at_most(wanted, speed);
    for (uint32_t i = 0; i < count; i++) {
        double reached = vec2_dot(best, limits[i].normal);
        for (int easing = 0; reached > limits[i].most; easing++) {
            if (solve_on_edge(limits, i, wanted, speed, &best)) break;
            if (limits[i].most >= 0) {
                // Standing still meets every limit of 0 or more, so only rounding, or an earlier limit that
                // asks for retreat, leads here.
                best = (vec2){0, 0};
                for (uint32_t j = 0; j < i; j++) limits[j].most = greater(limits[j].most, 0);
                break;
            }
            limits[i].most = easing < EASINGS ? (limits[i].most + lesser(reached, 0)) / 2 : reached;
        }
    }
    return best;
}
