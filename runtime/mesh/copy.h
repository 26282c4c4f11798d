// Copies of a mesh, which obstacles can then be carved out of while the original stays as it is.
#ifndef SKULK_MESH_COPY_H
#define SKULK_MESH_COPY_H

#include "mesh/mesh.h"

/// Fills `copy`, whose edges, faces and nodes get the indices that they have in `mesh`. False if memory runs
/// out; free the copy even then.
bool mesh_copy(nav_mesh *copy, const nav_mesh *mesh);
/// Frees what a copy holds, but not the struct.
void mesh_free_copy(nav_mesh *copy);

#endif
