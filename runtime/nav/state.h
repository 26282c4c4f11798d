// What a nav holds.
#ifndef SKULK_NAV_STATE_H
#define SKULK_NAV_STATE_H

#include "nav/nav.h"
#include "path/bends.h"
#include "path/search.h"

enum { EXACT_RADII = 16 };
#define LEASE_SECONDS 60.0

/// A radius that was taken up during a step counts as in use for a while, whoever holds it.
typedef struct radius_lease {
    double radius, seconds_left;
} radius_lease;

struct nav {
    const skulk_allocator *memory;
    prepared_level *level;
    mesh_builder *builder;
    ARRAY(nav_mesh *) meshes; ///< By rising radius, from 0. Changes are listed in this order.
    uint64_t acquisitions;
    radius_lease leases[EXACT_RADII];
    uint32_t lease_count;
    bool is_stepping;
    obstacle_array obstacles; ///< By rising id.
    uint64_t last_obstacle;
    uint32_t obstacle_points; ///< Of them all.
    double *name_costs;
    uint64_t cost_version;
    bool has_shortcuts;
    ARRAY(nav_change) changes;
    landmark_cache landmarks;
    search query;
    bend_array bends;
};

/// Adds to nav_changes, which always has room: when it is full, the last entry grows.
void nav_note_change(nav *nav, ibox box, bool opened);
/// Takes a mesh out of the list, and frees it with its graphs.
void nav_drop_mesh(nav *nav, uint32_t at);
/// Each idle mesh makes a change of obstacles slower.
void radii_keep_few_idle(nav *nav);
/// Call it whenever `name_costs` has been written to.
void costs_changed(nav *nav);
/// Appends an obstacle to the list, and leaves the meshes as they are.
skulk_status obstacles_append(nav *nav, uint64_t id, const vec3 *points, size_t count, skulk_error *error);
/// Carves all the obstacles of a nav that had none, at once.
skulk_status obstacles_carve_all(nav *nav, skulk_error *error);
void obstacle_free(const skulk_allocator *memory, obstacle *shape);

#endif
