// Meshes one leaf of the k-d tree, from its cell alone.
#ifndef SKULK_MESH_LEAF_H
#define SKULK_MESH_LEAF_H

#include "mesh/cell.h"

/// Gives the new node `id` its faces and its totals. The cell must be on top of the stacks, unless it has no
/// segments, and more may be left above it. False if memory or work runs out, and then the node keeps the
/// faces that were made.
bool leaf_build(mesh_builder *builder, uint32_t id, kd_cell cell);

#endif
