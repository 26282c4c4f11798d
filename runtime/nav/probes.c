// Finds the floor under a point, and asks the mesh about it.
#include "nav/probes.h"

#include "mesh/disc_sweep.h"
#include "mesh/locate.h"
#include "nav/edits.h"
#include "nav/planning.h"

/// As mesh_locate, but false if the nearest floor is beside the point, and not under it or over it.
static bool locate_floor(const nav_mesh *mesh, vec3 point, mesh_point *out) {
    if (!mesh_locate(mesh, point, NULL, out)) return false;
    return vec2_distance(ipoint_to_vec2(out->at), to_lattice(&mesh->level->lattice, plan(point))) <= ROUNDING;
}

const char *nav_area_at(nav *nav, vec3 point) {
    const nav_mesh *mesh = nav_ground_mesh(nav);
    mesh_point floor;
    if (!locate_floor(mesh, point, &floor)) return NULL;

    const prepared_area *area = &mesh->level->areas.items[mesh->faces.items[floor.face].area];
    return prepared_name(mesh->level, area->name);
}

bool nav_sweep(const nav *nav, vec3 from, vec2 to, double radius, vec3 *end) {
    const nav_mesh *mesh = &nav_current_mesh(nav)->mesh;
    *end = (vec3){from.x, from.y, is_ground(from.z) ? mesh->level->bounds.low.z : from.z};

    mesh_point floor;
    if (!locate_floor(mesh, from, &floor)) return false;

    nav_spot spot = spot_of(mesh, floor, plan(from));
    bool is_clear = disc_sweep(&(disc){.mesh = mesh, .radius = radius}, &spot, to);
    *end = spot.at;
    return is_clear;
}
