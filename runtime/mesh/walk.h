// Straight lines across a mesh, followed from face to face. Everything here is in lattice units.
#ifndef SKULK_MESH_WALK_H
#define SKULK_MESH_WALK_H

#include "mesh/mesh.h"

/// What stops a line.
typedef enum walk_rule {
    WALK_FLOOR,   ///< Only the end of the floor.
    WALK_EYE,     ///< The same, but the line passes over pits and fences.
    WALK_ALLOWED, ///< The end of the floor, and barred areas unless the line is already in one.
    WALK_EVEN     ///< The end of the floor, and any change of cost.
} walk_rule;

/// The settings for following lines, and the results of the last one. Only `mesh` must be set.
typedef struct tracer {
    const nav_mesh *mesh;
    walk_rule rule;
    const nav_price *prices;
    uint32_t price_count;
    bool sums_cost;

    double cost; ///< The length of the last trace, weighted by the costs of its faces, if `sums_cost`.
    /// What stopped the last trace: one edge and NONE, or the two edges that meet at a corner.
    uint32_t walls[2];
    uint32_t faces_crossed; ///< By all traces so far, for those who count their work.
} tracer;

/// Moves `point` along the exact line to `to`. False if something stopped it first, and then `point` is where
/// it stopped. A line that only touches a wall goes on.
bool mesh_trace(tracer *tracer, mesh_point *point, ipoint to);

/// Whether a straight line joins two points. It must arrive on the floor that `to` is on, and on the same
/// side of any gap of no width.
bool mesh_trace_between(tracer *tracer, mesh_point from, mesh_point to);

/// As mesh_trace, but `to` may be any distance away, and a wall that crosses the line only by rounding does
/// not stop it.
bool mesh_walk(tracer *tracer, mesh_point *point, vec2 to);

/// Moves `point` toward `to`, which may be any distance away, and slides along the walls that it meets.
void mesh_slide(tracer *tracer, mesh_point *point, vec2 to);

#endif
