// Links the faces on either side of the seams between leaves, splitting edges until they match one to one.
#ifndef SKULK_MESH_STITCH_H
#define SKULK_MESH_STITCH_H

#include "mesh/mesh.h"

/// An edge on a seam, with the stretch of the seam that it covers.
typedef struct loose_edge {
    uint32_t edge;
    int32_t low, high;
    bool rising;
    double lowest, highest; ///< From surface_reach.
} loose_edge;

typedef struct stitcher {
    ARRAY(loose_edge) loose;
    sort_array order;
} stitcher;

/// Makes the room that stitching any part of `mesh` can need.
bool stitch_reserve(const skulk_allocator *memory, stitcher *needle, nav_mesh *mesh);
/// Stitches every loose edge that meets `box`.
void stitch(stitcher *needle, nav_mesh *mesh, ibox box);
void stitcher_free(const skulk_allocator *memory, stitcher *needle);

#endif
