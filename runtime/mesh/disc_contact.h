// Finds the walls that a disc touches, at rest or on a straight move. All lengths are in lattice units.
//
// A wall counts only if a flood reaches it. The flood starts under the disc's centre, and crosses only those
// edges that are within reach and that lead away from the centre. So it never winds round a post to the floor
// above, and yet finds every wall that the centre can see.
#ifndef SKULK_MESH_DISC_CONTACT_H
#define SKULK_MESH_DISC_CONTACT_H

#include "mesh/locate.h"
#include "mesh/offset.h"

/// The share of its radius by which a disc keeps off the walls.
#define DISC_CLEARANCE OFFSET_CLEARANCE

/// Questions about one disc, and the work that they have taken.
typedef struct disc_probe {
    const nav_mesh *mesh;
    /// The disc stops at this distance from a wall. It is 0 for a radius too small for the lattice.
    double clearance;
    /// A wall is in the way only if it would come nearer than this, which is a little less than `clearance`.
    /// The difference lets a disc follow a line that grazes a wall, in spite of rounding.
    double least;
    uint64_t work; ///< In about nanoseconds. History does not change it.
} disc_probe;

/// `radius` is in the level's units.
disc_probe disc_probe_for(const nav_mesh *mesh, double radius);

/// A piece of a straight line.
typedef struct disc_ray {
    vec2 from;
    vec2 direction; ///< A unit vector.
    double length;
} disc_ray;

disc_ray disc_ray_between(vec2 from, vec2 to);

static inline vec2 disc_ray_point(disc_ray ray, double distance) {
    return vec2_add(ray.from, vec2_scale(ray.direction, distance));
}

/// The point of an edge that is nearest to `point`.
static inline vec2 nearest_on_edge(const nav_mesh *mesh, uint32_t edge, vec2 point) {
    vec2 from = ipoint_to_vec2(mesh->edges.items[edge].at);
    return nearest_on_segment(from, ipoint_to_vec2(edge_end(mesh, edge)), point);
}

/// Distances along a line. It is empty if `enter` is above `leave`.
typedef struct disc_interval {
    double enter, leave;
} disc_interval;

/// Where the whole line of `ray` is within `reach` of an edge.
disc_interval disc_interval_near_edge(const nav_mesh *mesh, uint32_t edge, disc_ray ray, double reach);

/// Is shown an edge that is a wall, or that has another area beyond it. It may be shown one twice. Returns
/// false to see no more.
typedef bool disc_border_visitor(void *user, uint32_t edge);

/// Shows the borders within `reach` of `centre`, which rounds to `origin`.
void disc_visit_borders(disc_probe *probe, mesh_point origin, vec2 centre, double reach,
                        disc_border_visitor *visit, void *user);

/// The distance from `centre` to the nearest border that can be walked to within `reach`, or less. Unlike
/// disc_visit_borders, it counts those that face away. Where floors overlap by steps, such a wall may have
/// none that faces the other way, and yet be in the disc's way a little further on.
double disc_distance_to_any_border(const nav_mesh *mesh, mesh_point origin, vec2 centre, double reach);

/// Some wall that is nearer than `reach` to `centre`, which rounds to `origin`; or NONE.
uint32_t disc_wall_within(disc_probe *probe, mesh_point origin, vec2 centre, double reach);

/// Where a moving disc first touches a wall.
typedef struct disc_contact {
    uint32_t wall;   ///< NONE if the way is clear.
    double distance; ///< How far the disc gets.
    vec2 normal;     ///< The unit vector from the wall to the centre.
} disc_contact;

/// Sweeps the disc along `ray`, whose start rounds to `origin`. A disc that starts too near a wall may move
/// along it or away from it.
disc_contact disc_first_contact(disc_probe *probe, mesh_point origin, disc_ray ray);

#endif
