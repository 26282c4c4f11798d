// The velocity nearest to a wanted one, among straight limits: a linear program in two dimensions, solved by
// adding one limit at a time (Seidel, 1991).
#ifndef SKULK_CROWD_SOLVER_H
#define SKULK_CROWD_SOLVER_H

#include "crowd/flat.h"

/// The velocity along the unit vector `normal` may be no more than `most`.
typedef struct limit {
    vec2 normal;
    double most;
} limit;

/// The velocity of at most `speed` that is nearest to `wanted`. A limit below 0 that cannot be met along with
/// those before it is eased, in place, toward 0; so put those that matter most first.
vec2 solver_nearest(limit *limits, uint32_t count, vec2 wanted, double speed);

#endif
