// Copies a part of one mesh's tree into another mesh, which is far quicker than building it again.
#ifndef SKULK_MESH_GRAFT_H
#define SKULK_MESH_GRAFT_H

#include "mesh/builder.h"

/// Fills a new node of the builder's mesh with a copy of the node `original` of `model`, and of all below it.
/// It comes out as it would from subdivide_cell: not stitched, and not marked as a tile. False if memory runs
/// out.
bool graft_node(mesh_builder *builder, uint32_t id, const nav_mesh *model, uint32_t original);

#endif
