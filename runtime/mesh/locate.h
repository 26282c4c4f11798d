// Finds points of a mesh.
#ifndef SKULK_MESH_LOCATE_H
#define SKULK_MESH_LOCATE_H

#include "mesh/mesh.h"

/// Points nearer than this, in lattice units, differ only by rounding.
#define ROUNDING 2.5

typedef struct face_filter {
    bool (*allows)(const void *user, uint32_t face);
    const void *user;
} face_filter;

bool face_holds(const nav_mesh *mesh, uint32_t face, ipoint at);
/// Whether a place is on the border of its face.
bool is_on_edge(const nav_mesh *mesh, mesh_point where);

/// A lattice point of a face, close to `at`, which is on the face or all but.
ipoint nearest_point_in_face(const nav_mesh *mesh, uint32_t face, vec2 at);

/// The nearest floor to a point of the level, among the faces that `filter`, if not NULL, allows.
bool mesh_locate(const nav_mesh *mesh, vec3 point, const face_filter *filter, mesh_point *out);

/// The place of a spot, found anew if its face is stale. False only if the mesh is empty.
bool mesh_point_of_spot(const nav_mesh *mesh, nav_spot spot, mesh_point *out);

static inline vec3 mesh_point_position(const nav_mesh *mesh, mesh_point where) {
    vec2 at = from_lattice(&mesh->level->lattice, where.at);
    return (vec3){at.x, at.y, face_height(mesh, where.face, ipoint_to_vec2(where.at))};
}

/// Whether two places at one point of the plan are on the same floor.
static inline bool same_floor(const nav_mesh *mesh, mesh_point a, mesh_point b) {
    return !mesh->level->stacked || surfaces_join(mesh->level, mesh->faces.items[a.face].surface,
                                                  mesh->faces.items[b.face].surface, a.at, a.at);
}

/// The spot at a place; with the very numbers of `wanted`, if those round to it.
static inline nav_spot spot_of(const nav_mesh *mesh, mesh_point where, vec2 wanted) {
    const lattice *lattice = &mesh->level->lattice;
    vec2 exact = to_lattice(lattice, wanted);
    if (!same_point(nearest_point(exact), where.at))
        return (nav_spot){mesh_point_position(mesh, where), where.face};
    return (nav_spot){{wanted.x, wanted.y, face_height(mesh, where.face, exact)}, where.face};
}

#endif
