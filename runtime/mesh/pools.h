// Adds and removes the edges, faces and nodes of a mesh.
//
// Each kind lives in a pool whose unused items form a free list: edges and faces are chained through `next`,
// and nodes through `low`. Taking an edge or a face never allocates, so the caller reserves room first.
#ifndef SKULK_MESH_POOLS_H
#define SKULK_MESH_POOLS_H

#include "mesh/mesh.h"

/// The index of an edge for the caller to fill.
uint32_t mesh_take_edge(nav_mesh *mesh);
/// Returns an edge to the pool. The caller takes it out of its face.
void mesh_free_edge(nav_mesh *mesh, uint32_t edge);
/// Makes twins of two edges that have none. Their faces must have been filled.
void mesh_link_edges(nav_mesh *mesh, uint32_t one, uint32_t other);

/// The index of a face for the caller to fill.
uint32_t mesh_take_face(nav_mesh *mesh);

/// Adds a leaf with no faces and no parent. NONE if memory runs out. It may move the other nodes in memory.
uint32_t mesh_add_node(const skulk_allocator *memory, nav_mesh *mesh, ibox box);
/// Frees a node with all the nodes and faces below it, and unlinks their neighbours. Accepts NONE.
void mesh_remove_node(nav_mesh *mesh, uint32_t id);
/// Sets the totals of a node from those of its two children.
void mesh_sum_children(nav_mesh *mesh, uint32_t id);

#endif
