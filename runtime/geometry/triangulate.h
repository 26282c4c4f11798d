// The constrained Delaunay triangulation of an arrangement (Lawson, 1977; Sloan, 1993). Its triangles fill
// the arrangement's box, and every fragment lies along their edges.
#ifndef SKULK_GEOMETRY_TRIANGULATE_H
#define SKULK_GEOMETRY_TRIANGULATE_H

#include "geometry/snap_rounding.h"

/// One direction of an edge. Its triangle is on its left, so a triangle's half-edges run anticlockwise.
typedef struct half_edge {
    uint32_t origin;     ///< The point where it starts.
    uint32_t next;       ///< Around its triangle.
    uint32_t constraint; ///< The first in its list of constraints, or NONE.
    bool is_outside;     ///< It has no triangle, and `next` runs around the outside of the box.
} half_edge;

/// The two directions of an edge are stored side by side, from an even index.
static inline uint32_t half_edge_twin(uint32_t edge) { return edge ^ 1; }

/// A fragment that lies along a half-edge. Crossing that half-edge into its triangle adds `weight` to the
/// winding number of `shape`.
typedef struct edge_constraint {
    uint32_t shape;
    uint32_t next; ///< On the same half-edge, or NONE.
    int32_t weight;
} edge_constraint;

/// Zero it, but for `work`. Its memory is reused from call to call.
typedef struct triangulation {
    budget *work;

    // The result.
    const ipoint *points; ///< The arrangement's.
    ARRAY(half_edge) half_edges;
    ARRAY(edge_constraint) constraints;

    // Working memory.
    index_array outgoing;  ///< For each point, a half-edge that starts there; NONE until it is inserted.
    index_array unchecked; ///< A stack of half-edges that may not be Delaunay.
    index_array crossing;  ///< The half-edges that cross the fragment which is being inserted.
} triangulation;

/// Replaces the triangulation with that of `arrangement`, which must stay as it is while the result is in
/// use. False if memory or work runs out.
bool triangulate(const skulk_allocator *memory, triangulation *triangulation, const arrangement *arrangement);

/// Frees its arrays. It can be used again afterwards.
void triangulation_free(const skulk_allocator *memory, triangulation *triangulation);

#endif
