// A ray in space, and the tests that may stop it. A place along it is a share of its length, from 0 at its
// start to 1 at its end. Each test lowers `clear` to the first place at which it stops the ray, so they can
// come in any order.
#ifndef SKULK_NAV_RAY_H
#define SKULK_NAV_RAY_H

#include "nav/state.h"

/// The `clear` of a ray that nothing has stopped. Any share above 1 means the same.
#define RAY_UNSTOPPED 2.0

typedef struct ray {
    const nav_mesh *mesh;
    bool has_solids; ///< The level's solid geometry stops it, and its floors do not.
    vec3 from, to;   ///< In the level's units.
    double clear;    ///< Nothing that has been found so far stops it before this share.

    // As seen from above, on the lattice. ray_put_on_lattice sets these.
    vec2 start, along;
    double slack; ///< The share that rounding can explain.
} ray;

static inline vec3 ray_point(const ray *ray, double share) {
    vec3 along = vec3_sub(ray->to, ray->from);
    return (vec3){ray->from.x + along.x * share, ray->from.y + along.y * share,
                  ray->from.z + along.z * share};
}

/// Call it before any test but that of solids.
void ray_put_on_lattice(ray *ray);

/// Stops the ray at the solid triangles of a level whose origin is at `offset`.
void ray_hit_solids(ray *ray, const prepared_level *level, vec3 offset);

/// Stops it where it has no face under it, since all that is not floor is wall.
void ray_hit_void(ray *ray);

/// Stops it where it goes through a floor, or comes over a wall or an obstacle.
void ray_hit_faces(ray *ray);

/// Stops it in smoke and at low obstacles, but for those that belong to the agent at either end.
void ray_hit_screens(ray *ray, const obstacle_tree *screens, uint64_t viewer, uint64_t seen);

#endif
