// Straight lines across a mesh.
#ifndef SKULK_MESH_WALK_H
#define SKULK_MESH_WALK_H

#include "mesh/mesh.h"

typedef enum walk_rule {
    WALK_FLOOR,   ///< Only the mesh's own walls stop it.
    WALK_EYE,     ///< It also passes over pits.
    WALK_ALLOWED, ///< Barred areas stop it too, unless it is in one.
    WALK_EVEN     ///< Any change of cost stops it.
} walk_rule;

typedef struct tracer {
    const nav_mesh *mesh;
    walk_rule rule;
    const nav_price *prices;
    uint32_t price_count;
    bool sums_cost;
    double cost; ///< Of the last trace, in lattice units, if `sums_cost`.
    /// What stopped the last trace: one edge, or the two that meet at a corner. Else NONE.
    uint32_t walls[2];
} tracer;

/// Moves `where` along the exact line to `to`, until something stops it. Touching a wall does not.
bool mesh_trace(tracer *tracer, mesh_point *where, ipoint to);

/// Whether a straight line joins two places: on their floors, and on their sides of any gap of no width.
bool mesh_trace_between(tracer *tracer, mesh_point from, mesh_point to);

/// As trace, but `to` may be anywhere, and a wall that crosses the line only by rounding does not stop it.
bool mesh_walk(tracer *tracer, mesh_point *where, vec2 to);

#endif
