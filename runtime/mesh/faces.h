// Merges the triangles of a leaf into convex faces (Hertel and Mehlhorn, 1983), and adds them to a mesh.
#ifndef SKULK_MESH_FACES_H
#define SKULK_MESH_FACES_H

#include "mesh/layers.h"

/// A half-edge of a polygon that is being merged. At first each layer of each triangle is one polygon.
typedef struct face_side {
    ipoint at;               ///< Where it starts.
    uint32_t next, previous; ///< Around its polygon. `next` is NONE once merging has removed the side.
    uint32_t twin;           ///< NONE if no layer joins it from the other side.
    uint32_t layer;          ///< In the layering.
    uint32_t edge;           ///< The edge of the mesh that it became, or NONE.
} face_side;

/// The extent of a layer, in lattice units, by which hairlines.c judges it.
typedef struct layer_size {
    int64_t twice_area;
    int64_t outline_walls; ///< The length of the sides on its own floor's outline that nothing joins.
    int64_t other_sides;   ///< The length of the rest of its boundary.
} layer_size;

/// Working memory, which is reused from leaf to leaf. A zeroed one is ready.
typedef struct face_merger {
    ARRAY(face_side) sides;
    index_array first_side; ///< For each half-edge of the triangulation. Its layers' sides follow in order.
    sort_array diagonals;   ///< One side of each pair of twins that merging may remove.
    ARRAY(layer_size) layer_sizes;
} face_merger;

/// Adds faces to `leaf`, and to its totals. They are linked to each other, and not yet stitched to those of
/// other leaves. False, with the mesh as it was, if memory or the layering's work runs out.
bool faces_add(const skulk_allocator *memory, face_merger *merger, nav_mesh *mesh, mesh_node *leaf,
               const triangulation *triangulation, const layering *layering);

/// Frees its arrays. It can be used again afterwards.
void face_merger_free(const skulk_allocator *memory, face_merger *merger);

#endif
