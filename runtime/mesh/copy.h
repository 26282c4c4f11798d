// Copies of a mesh, which obstacles can then be carved out of while the original stays as it is.
#ifndef SKULK_MESH_COPY_H
#define SKULK_MESH_COPY_H

#include "mesh/mesh.h"

/// Fills `copy`, whose edges, faces and nodes get the indices that they have in `mesh`. False if memory runs
/// out; free the copy even then.
bool mesh_copy(nav_mesh *copy, const nav_mesh *mesh);

/// One of `count` equal parts of a mesh.
typedef struct copy_part {
    uint32_t index, count;
} copy_part;

/// The same a little at a time: begin, and then continue with each part. The mesh must not change meanwhile.
bool mesh_begin_copy(nav_mesh *copy, const nav_mesh *mesh);
void mesh_continue_copy(nav_mesh *copy, const nav_mesh *mesh, copy_part part);

/// Frees what a copy holds, but not the struct.
void mesh_free_copy(nav_mesh *copy);

#endif
