// Sweeps a disc straight ahead, up to the first wall or barred area.
#include "mesh/disc_sweep.h"

#include "mesh/locate.h"
#include "mesh/walk.h"

/// How far short of a barred area the centre stops, in lattice units.
#define BORDER_GAP 64

bool disc_sweep(const disc *disc, nav_spot *spot, vec2 to) {
    const nav_mesh *mesh = disc->mesh;
    nav_spot start = *spot;
    bool is_clear = disc_walk(disc, spot, to);

    // Areas do not grow by the radius, so it is the centre's line that a barred one cuts short.
    mesh_point point;
    bool has_areas = mesh->level->areas.count > 1;
    if (!has_areas || !mesh_point_of_spot(mesh, start, &point)) return is_clear;

    tracer tracer = {
        .mesh = mesh, .rule = WALK_ALLOWED, .prices = disc->prices, .price_count = disc->price_count};
    if (mesh_walk(&tracer, &point, to_lattice(&mesh->level->lattice, plan(spot->at)))) return is_clear;

    // A point on the very border might be taken for one inside the area, so the disc stops a little short.
    vec2 way = vec2_sub(from_lattice(&mesh->level->lattice, point.at), plan(start.at));
    double length = vec2_length(way);
    double kept = length - BORDER_GAP / mesh->level->lattice.scale;

    *spot = start;
    if (kept > 0) nav_walk(mesh, spot, vec2_add(plan(start.at), vec2_scale(way, kept / length)));
    return false;
}
