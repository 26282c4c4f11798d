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

/// The velocity of at most `speed` that is nearest to `wanted`. If the limits below 0 cannot all be met, they
/// are eased toward 0 together.
vec2 solver_nearest(const limit *limits, uint32_t count, vec2 wanted, double speed);

#endif
