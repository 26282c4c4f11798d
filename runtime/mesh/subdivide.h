// Builds a subtree of the k-d tree, by halving a cell until each part is simple enough to be a leaf.
//
// This has two stages. The level's own corners divide a cell into tiles, and then the corners of obstacles
// may divide each tile further.
#ifndef SKULK_MESH_SUBDIVIDE_H
#define SKULK_MESH_SUBDIVIDE_H

#include "mesh/cell.h"

/// Builds everything below the new node `id` from `cell`, which must be on top of the stacks and is used up.
/// `in_tile` says that the first stage is over. False if memory or work runs out, and then the node holds
/// whatever was built, for mesh_remove_node to free.
bool subdivide_cell(mesh_builder *builder, uint32_t id, kd_cell cell, bool in_tile);

#endif
