// What patches add to the cells of a mesh's k-d tree.
//
// At radius 0 their segments go beside the level's. With a radius, a cell that is near a patch leaves the
// level's segments aside, and is built from the ground: the mesh of radius 0 with the same patches and no
// obstacles. See ground_leaf.h.
#ifndef SKULK_MESH_PATCH_LEAF_H
#define SKULK_MESH_PATCH_LEAF_H

#include "mesh/cell.h"

/// Whether a patch comes within the mesh's radius of a box.
bool patches_reach(const mesh_builder *builder, ibox box);

/// Counts the corners of patches in a box of the tree, for radius 0. It may stop at `enough`.
uint32_t patches_count_corners(const mesh_builder *builder, ibox box, uint32_t enough);

/// Adds to the segments of a cell that is on top those of the patches in it, and tells the builder's layering
/// of their shapes. False if memory or work runs out.
bool patches_add_segments(mesh_builder *builder, kd_cell *cell);

#endif
