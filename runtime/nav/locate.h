// Finds points of a mesh.
#ifndef SKULK_NAV_LOCATE_H
#define SKULK_NAV_LOCATE_H

#include "nav/mesh.h"

/// Points nearer than this, in lattice units, differ only by rounding.
#define ROUNDING 2.5

typedef struct face_filter {
    bool (*allows)(const void *user, uint32_t face);
    const void *user;
} face_filter;

bool face_holds(const nav_mesh *mesh, uint32_t face, ipoint at);
/// Whether a place is on the border of its face.
bool is_on_edge(const nav_mesh *mesh, place where);

/// A lattice point of a face, close to `at`, which is on the face or all but.
ipoint settle(const nav_mesh *mesh, uint32_t face, vec2 at);

/// The nearest floor to a point of the level, among the faces that `filter`, if not NULL, allows.
bool locate(const nav_mesh *mesh, vec3 point, const face_filter *filter, place *out);

/// The place of a spot, found anew if its face is stale. False only if the mesh is empty.
bool place_of(const nav_mesh *mesh, nav_spot spot, place *out);

static inline vec3 point_of(const nav_mesh *mesh, place where) {
    vec2 at = from_lattice(&mesh->ground->grid, where.at);
    return (vec3){at.x, at.y, face_height(mesh, where.face, real(where.at))};
}

/// Whether two places at one point of the plan are on the same floor.
static inline bool same_floor(const nav_mesh *mesh, place a, place b) {
    return !mesh->ground->stacked || surfaces_join(mesh->ground, mesh->faces.items[a.face].surface,
                                                   mesh->faces.items[b.face].surface, a.at, a.at);
}

/// The spot at a place; with the very numbers of `wanted`, if those round to it.
static inline nav_spot spot_of(const nav_mesh *mesh, place where, vec2 wanted) {
    const lattice *grid = &mesh->ground->grid;
    vec2 exact = to_lattice(grid, wanted);
    if (!same_point(nearest_point(exact), where.at)) return (nav_spot){point_of(mesh, where), where.face};
    return (nav_spot){{wanted.x, wanted.y, face_height(mesh, where.face, exact)}, where.face};
}

#endif
