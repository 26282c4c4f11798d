// Points on one known face, and their conversion from the lattice to the level's units.
#ifndef SKULK_MESH_POINT_H
#define SKULK_MESH_POINT_H

#include "mesh/mesh.h"

/// Points that are nearer together than this, in lattice units, differ only by rounding.
#define ROUNDING 2.5

/// Whether `at` is inside a face or on its boundary. The test is exact.
static inline bool face_holds(const nav_mesh *mesh, uint32_t face, ipoint at) {
    const mesh_edge *edges = mesh->edges.items;
    uint32_t first = mesh->faces.items[face].edge;

    // A convex face holds the points that are to the right of none of its edges.
    uint32_t edge = first;
    ipoint from = ipoint_sub(edges[edge].at, at);
    do {
        edge = edges[edge].next;
        ipoint to = ipoint_sub(edges[edge].at, at);
        if (cross(from, to) < 0) return false;
        from = to;
    } while (edge != first);
    return true;
}

/// Starts a cursor for next_floor_at_point.
static inline void faces_at_point(face_cursor *cursor, const nav_mesh *mesh, ipoint at) {
    faces_in_box(cursor, mesh, (ibox){at, at});
}

/// The next floor face that holds the cursor's point, on any storey; NONE when there are no more.
uint32_t next_floor_at_point(face_cursor *cursor);

/// Whether a point is on the boundary of its face.
bool is_on_edge(const nav_mesh *mesh, mesh_point point);

/// How far into its face a place is moved, in lattice units, to be sure which side of a wall it is on.
#define INSET 32.0

/// Moves a place into its face by INSET, before it is looked up in another mesh of the level. Each mesh
/// rounds its walls in its own way, so there a place that is on a wall, or next to one, may lie beyond it.
/// False if the face is too thin.
bool step_into_face(const nav_mesh *mesh, mesh_point *place);

/// A lattice point that `face` holds, close to `at`. `at` is in lattice units, and on the face or nearly so.
ipoint nearest_point_in_face(const nav_mesh *mesh, uint32_t face, vec2 at);

/// Whether two points at the same position, seen from above, are on the same floor.
static inline bool same_floor(const nav_mesh *mesh, mesh_point a, mesh_point b) {
    if (!mesh->level->stacked) return true;
    const mesh_face *faces = mesh->faces.items;
    return surfaces_join(mesh->level, faces[a.face].surface, faces[b.face].surface, a.at, a.at);
}

/// A point's position in the level's units, with its height.
static inline vec3 mesh_point_position(const nav_mesh *mesh, mesh_point point) {
    vec2 at = from_lattice(&mesh->level->lattice, point.at);
    return (vec3){at.x, at.y, face_height(mesh, point.face, ipoint_to_vec2(point.at))};
}

/// Converts a point to the level's units. If `wanted` rounds to that point, the result has exactly the x and
/// y of `wanted`, so that a caller gets back the numbers that it asked for.
static inline nav_spot spot_of(const nav_mesh *mesh, mesh_point point, vec2 wanted) {
    vec2 unrounded = to_lattice(&mesh->level->lattice, wanted);
    if (!same_point(nearest_point(unrounded), point.at))
        return (nav_spot){mesh_point_position(mesh, point), point.face};
    return (nav_spot){{wanted.x, wanted.y, face_height(mesh, point.face, unrounded)}, point.face};
}

#endif
