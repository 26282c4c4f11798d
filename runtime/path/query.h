// What is asked of the pathfinder, and what it answers.
#ifndef SKULK_PATH_QUERY_H
#define SKULK_PATH_QUERY_H

#include "mesh/queries.h"

/// Queries with the same mesh, prices and goal share one search, so give a horde the very same `to`.
typedef struct nav_query {
    nav_mesh *mesh; ///< One that has been acquired; or NULL, and then `radius` says which.
    double radius;
    nav_spot from; ///< With NONE for its face, it need not be on the mesh, and is no body's.
    vec3 to;       ///< Need not be on the mesh.
    const nav_price *prices;
    uint32_t price_count;
} nav_query;

typedef struct nav_corner {
    vec3 at;
    uint32_t link; ///< The link that leads from this corner to the next, or NONE.
} nav_corner;

/// Keep one and pass it again, and searches stop allocating. Free it with array_free on `corners`.
typedef struct nav_path {
    ARRAY(nav_corner) corners; ///< From the start to the end, both included.
    double length, cost;
    /// It ends at the goal or, if the goal is on a floor but too near a wall for this radius, as near as
    /// fits. Otherwise it ends at the nearest point that can be reached.
    bool complete;
} nav_path;

/// Hands one path over to another without copying its corners. Each keeps an array to use again.
static inline void nav_path_swap(nav_path *one, nav_path *other) {
    nav_path spare = *one;
    *one = *other;
    *other = spare;
}

#endif
