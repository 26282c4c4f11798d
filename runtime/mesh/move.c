// The walks and slides of queries.h. They convert between the level's units and the lattice for walk.c.
#include "mesh/locate.h"
#include "mesh/walk.h"

/// Makes the move if `to` is on the face that `spot` is on, as it is for most steps of a body. A face is
/// convex, so nothing can be in the way.
static inline bool move_within_face(const nav_mesh *mesh, nav_spot *spot, vec2 to) {
    vec2 target = to_lattice(&mesh->level->lattice, to);
    if (!mesh_has_floor_face(mesh, spot->face)) return false;
    if (!face_holds(mesh, spot->face, nearest_point(target))) return false;

    spot->at = (vec3){to.x, to.y, face_height(mesh, spot->face, target)};
    return true;
}

static bool walk(tracer *tracer, nav_spot *spot, vec2 to) {
    const nav_mesh *mesh = tracer->mesh;
    if (move_within_face(mesh, spot, to)) return true;

    mesh_point point;
    if (!mesh_point_of_spot(mesh, *spot, &point)) return false;
    bool arrived = mesh_walk(tracer, &point, to_lattice(&mesh->level->lattice, to));
    *spot = spot_of(mesh, point, to);
    return arrived;
}

static void slide(tracer *tracer, nav_spot *spot, vec2 to) {
    const nav_mesh *mesh = tracer->mesh;
    if (move_within_face(mesh, spot, to)) return;

    mesh_point point;
    if (!mesh_point_of_spot(mesh, *spot, &point)) return;
    mesh_slide(tracer, &point, to_lattice(&mesh->level->lattice, to));
    *spot = spot_of(mesh, point, to);
}

bool nav_walk(const nav_mesh *mesh, nav_spot *spot, vec2 to) {
    tracer tracer = {.mesh = mesh, .rule = WALK_FLOOR};
    return walk(&tracer, spot, to);
}

bool nav_walk_even(const nav_mesh *mesh, nav_spot *spot, vec2 to, const nav_price *prices, uint32_t count) {
    tracer tracer = {.mesh = mesh, .rule = WALK_EVEN, .prices = prices, .price_count = count};
    return walk(&tracer, spot, to);
}

void nav_slide(const nav_mesh *mesh, nav_spot *spot, vec2 to) {
    tracer tracer = {.mesh = mesh, .rule = WALK_FLOOR};
    slide(&tracer, spot, to);
}

void nav_slide_priced(const nav_mesh *mesh, nav_spot *spot, vec2 to, const nav_price *prices,
                      uint32_t count) {
    tracer tracer = {.mesh = mesh, .rule = WALK_ALLOWED, .prices = prices, .price_count = count};
    slide(&tracer, spot, to);
}
