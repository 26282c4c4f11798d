// A mesh of floor that points can be put into. Each is followed by the edge flips of a Delaunay
// triangulation, in plan, so that the triangles around it stay well shaped. Outlines never move.
#ifndef SKULK_LEVELS_FLOOR_MESH_H
#define SKULK_LEVELS_FLOOR_MESH_H

#include "levels/solid/surface_index.h"

/// Twins that are no half-edge: that of one on the outline, and that of one where triangles fold over each
/// other. The second kind cannot be split.
enum { EDGE_OPEN = -1, EDGE_FOLDED = -2 };

/// Half-edge `3 t + k` runs from corner `k` of triangle `t` to the next. Every triangle faces up.
typedef struct floor_mesh {
    const skulk_allocator *memory;
    face_list *faces; ///< Borrowed. Its indices are the half-edges' origins.
    ARRAY(int32_t) twins;

    index_array changed;           ///< Triangles that are new or have changed, for the caller to take.
    ARRAY(bool) is_in_changed;     ///< For each triangle.
    index_array edges_to_legalise; ///< Half-edges that may have to be flipped.
} floor_mesh;

static inline uint32_t next_edge(uint32_t edge) { return edge % 3 == 2 ? edge - 2 : edge + 1; }

static inline skulk_vec edge_start(const floor_mesh *mesh, uint32_t edge) {
    return array_at(&mesh->faces->vertices, array_at(&mesh->faces->indices, edge));
}

static inline skulk_vec edge_end(const floor_mesh *mesh, uint32_t edge) {
    return edge_start(mesh, next_edge(edge));
}

// A call that returns a bool gives false if memory runs out. The mesh is then only to be freed.

/// Finds how the triangles of `faces` adjoin, and counts all of them as changed.
bool floor_mesh_init(floor_mesh *mesh, const skulk_allocator *memory, face_list *faces);
void floor_mesh_free(floor_mesh *mesh);

/// Takes a triangle that has changed. NONE if there is none.
uint32_t floor_mesh_take_changed(floor_mesh *mesh);

/// These add a vertex: inside a triangle, and on an edge that is not folded.
bool floor_mesh_split_triangle(floor_mesh *mesh, uint32_t triangle, skulk_vec point);
bool floor_mesh_split_edge(floor_mesh *mesh, uint32_t edge, skulk_vec point);

#endif
