// A constrained Delaunay triangulation of an arrangement, by insertion and flips (Lawson, 1977; Sloan, 1993).
#ifndef SKULK_GEOMETRY_TRIANGULATE_H
#define SKULK_GEOMETRY_TRIANGULATE_H

#include "geometry/snap_rounding.h"

/// Half of an edge, with its triangle on its left. Halves come in pairs: the other of `e` is `e ^ 1`.
typedef struct half_edge {
    uint32_t origin, next;
    uint32_t constraint; ///< The first of the marks on this half, or NONE.
    bool is_outside;     ///< It runs round the outside of the box.
} half_edge;

static inline uint32_t half_edge_twin(uint32_t edge) { return edge ^ 1; }

/// Stepping onto a half's triangle, across that half, changes a channel's winding by `weight`.
typedef struct edge_constraint {
    uint32_t shape, next;
    int32_t weight;
} edge_constraint;

typedef struct triangulation {
    const ipoint *points;
    ARRAY(half_edge) half_edges;
    ARRAY(edge_constraint) constraints;
    index_array leaving; ///< For each point, a half that starts there.
    index_array doubtful, crossing;
    budget *work;
} triangulation;

/// `arranged` must outlive the result. False if memory or `work` runs out.
bool triangulate(const skulk_allocator *memory, triangulation *out, const arrangement *arranged);
void triangulation_free(const skulk_allocator *memory, triangulation *mesh);

#endif
