// The velocity nearest to a wanted one, within half-planes: a linear program in two dimensions, solved by
// adding one half-plane at a time (Seidel, 1991).
#ifndef SKULK_CROWD_SOLVER_H
#define SKULK_CROWD_SOLVER_H

#include "crowd/flat.h"

/// The velocities whose part along the unit vector `normal` is no more than `most`.
typedef struct half_plane {
    vec2 normal;
    double most;
} half_plane;

/// The velocity of at most `speed` that is nearest to `wanted`. If the half-planes that forbid standing still
/// cannot all be met, they are eased together until they can.
vec2 solver_nearest(const half_plane *planes, uint32_t count, vec2 wanted, double speed);

#endif
