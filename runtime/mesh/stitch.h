// Links the faces on either side of the seams between leaves. Each leaf is meshed alone, so the edges on the
// two sides of a seam end at different points. Stitching splits them until they match one to one.
#ifndef SKULK_MESH_STITCH_H
#define SKULK_MESH_STITCH_H

#include "mesh/mesh.h"

/// An edge on a seam that has no twin yet.
typedef struct loose_edge {
    uint32_t edge;
    int32_t low, high; ///< The interval of the seam that it covers: of y if the seam is vertical, or of x.
    bool is_rising;    ///< It runs from `low` to `high`. Edges on the other side run the other way.
    double lowest, highest; ///< The heights at which it can join another, from surface_reach.
} loose_edge;

/// Working memory. A zeroed one is ready.
typedef struct stitcher {
    ARRAY(loose_edge) loose;
    sort_array order; ///< The loose edges by seam, and then by `low`. Its count is that of `loose`.
} stitcher;

/// The most edges that stitching can add: each end of an edge on a seam can split one on the other side.
static inline uint32_t stitch_most_splits(const nav_mesh *mesh) { return 2 * mesh->seam_count; }

/// Makes all the room that stitching any part of `mesh` can need, so that committing a change cannot fail.
/// False if memory runs out.
bool stitch_reserve(const skulk_allocator *memory, stitcher *stitcher, nav_mesh *mesh);

/// Stitches every loose edge that meets `box`. Call stitch_reserve first, after the last face is added.
void stitch_box(stitcher *stitcher, nav_mesh *mesh, ibox box);

void stitcher_free(const skulk_allocator *memory, stitcher *stitcher);

#endif
