// An incremental solver for the half-planes that bound a body's velocity.
#include "crowd/solver.h"

#include "base/memory.h"

/// Edges that cross at a smaller sine are taken as parallel.
static const double PARALLEL = 1e-9;
/// The shares of each bound below 0 that are tried in turn. Standing still meets the last.
static const double EASINGS[] = {1, 0.55, 0.25, 0.08, 0};

typedef struct problem {
    const half_plane *planes;
    vec2 wanted;
    double speed;
    double easing;
} problem;

static double eased_bound(const problem *problem, uint32_t index) {
    double most = problem->planes[index].most;
    return most < 0 ? most * problem->easing : most;
}

/// Finds the best velocity on the edge of half-plane `last` that is within all before it. False if there is
/// none.
static bool solve_on_edge(const problem *problem, uint32_t last, vec2 *out) {
    const half_plane *planes = problem->planes;
    double speed = problem->speed;
    double most = greater(eased_bound(problem, last), -speed);
    vec2 foot = vec2_scale(planes[last].normal, most);
    vec2 along = vec2_left(planes[last].normal);

    // The edge starts as a chord of the circle of all velocities, and each half-plane cuts it shorter.
    double high = sqrt(greater(speed * speed - most * most, 0));
    double low = -high;
    double slack = PARALLEL * speed;
    for (uint32_t i = 0; i < last; i++) {
        double rate = vec2_dot(planes[i].normal, along);
        double spare = eased_bound(problem, i) - vec2_dot(planes[i].normal, foot);
        if (rate > PARALLEL)
            high = lesser(high, spare / rate);
        else if (rate < -PARALLEL)
            low = greater(low, spare / rate);
        else if (spare < -slack)
            return false;
    }
    if (low > high + slack) return false;

    *out = vec2_along(foot, along, clamp(vec2_dot(problem->wanted, along), low, high));
    return true;
}

vec2 solver_nearest(const half_plane *planes, uint32_t count, vec2 wanted, double speed) {
    vec2 start = vec2_at_most(wanted, speed);
    for (size_t attempt = 0; attempt < COUNT_OF(EASINGS); attempt++) {
        problem problem = {planes, wanted, speed, EASINGS[attempt]};
        vec2 best = start;
        uint32_t met = 0;
        for (; met < count; met++) {
            bool is_within = vec2_dot(best, planes[met].normal) <= eased_bound(&problem, met);
            if (!is_within && !solve_on_edge(&problem, met, &best)) break;
        }
        if (met == count) return best;
    }
    return (vec2){0, 0};
}
