// Joins the layers of a leaf's triangles into convex faces (Hertel and Mehlhorn, 1983), and adds them to a
// mesh.
#ifndef SKULK_MESH_FACES_H
#define SKULK_MESH_FACES_H

#include "mesh/layers.h"

/// A side of one layer of one triangle; later, of a face. `next` is NONE once it is gone.
typedef struct face_side {
    ipoint at;
    uint32_t next, previous, twin;
    uint32_t layer;
    uint32_t edge; ///< What it became in the mesh.
} face_side;

typedef struct face_maker {
    ARRAY(face_side) sides;
    index_array first_side; ///< For each half.
    sort_array diagonals;
} face_maker;

/// Gives `leaf` its faces, not yet stitched to those of other leaves. On failure the mesh is as it was.
bool make_faces(const skulk_allocator *memory, face_maker *maker, nav_mesh *mesh, mesh_node *leaf,
                const triangulation *triangles, const layering *found);

/// Frees a leaf's faces, and unlinks their neighbours from them.
void remove_faces(nav_mesh *mesh, const mesh_node *leaf);

/// The pool must have room.
uint32_t take_edge(nav_mesh *mesh);
void give_back_edge(nav_mesh *mesh, uint32_t e);
void link_edges(nav_mesh *mesh, uint32_t a, uint32_t b);

void face_maker_free(const skulk_allocator *memory, face_maker *maker);

#endif
