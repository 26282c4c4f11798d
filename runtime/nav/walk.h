// Straight lines across a mesh.
#ifndef SKULK_NAV_WALK_H
#define SKULK_NAV_WALK_H

#include "nav/mesh.h"

typedef enum walk_rule {
    WALK_FLOOR,   ///< Only the mesh's own walls stop it.
    WALK_EYE,     ///< It also passes over pits.
    WALK_ALLOWED, ///< Barred areas stop it too, unless it is in one.
    WALK_EVEN     ///< Any change of cost stops it.
} walk_rule;

typedef struct walker {
    const nav_mesh *mesh;
    walk_rule rule;
    const nav_price *prices;
    uint32_t price_count;
    bool sums_cost;
    double cost; ///< Of the last trace, in lattice units, if `sums_cost`.
    /// What stopped the last trace: one edge, or the two that meet at a corner. Else NONE.
    uint32_t walls[2];
} walker;

/// Moves `where` along the exact line to `to`, until something stops it. Touching a wall does not.
bool trace(walker *how, place *where, ipoint to);

/// Whether a straight line joins two places: on their floors, and on their sides of any gap of no width.
bool trace_between(walker *how, place from, place to);

/// As trace, but `to` may be anywhere, and a wall that crosses the line only by rounding does not stop it.
bool walk(walker *how, place *where, vec2 to);

#endif
