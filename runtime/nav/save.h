// What a save takes from a nav, and gives back to a new one: obstacles, costs, and the radii that count as in
// use. The format is the business of runtime/save.
#ifndef SKULK_NAV_SAVE_H
#define SKULK_NAV_SAVE_H

#include "nav/nav.h"

enum { NAV_SNAPSHOT_LEASES = 16 };

typedef struct nav_saved_obstacle {
    uint64_t id;
    const vec3 *points;
    uint32_t point_count;
    obstacle_traits traits;
} nav_saved_obstacle;

/// A radius that was first used during a step counts as in use for a while, whoever holds it.
typedef struct nav_saved_lease {
    double radius;
    double seconds_left;
} nav_saved_lease;

/// All that has changed in a nav during play, but for the obstacles' shapes.
typedef struct nav_snapshot {
    uint64_t last_obstacle_id;
    uint32_t obstacle_count;
    const double *costs; ///< By name, as nav_set_cost takes them, with -1 for the level's own cost.
    uint32_t cost_count;
    nav_saved_lease leases[NAV_SNAPSHOT_LEASES];
    uint32_t lease_count;
} nav_snapshot;

/// These two point into the nav, and last until it changes. Obstacles are listed by rising id.
nav_snapshot nav_take_snapshot(const nav *nav);
nav_saved_obstacle nav_saved_obstacle_at(const nav *nav, uint32_t index);

/// Copies an obstacle into a nav from nav_create_successor. Ids must rise. Fails as nav_obstacle_add does.
skulk_status nav_restore_obstacle(nav *nav, const nav_saved_obstacle *saved, skulk_error *error);

/// Copies in the rest, once the nav has all its obstacles, and builds its mesh. The snapshot must have a cost
/// for each of the level's names. On failure, destroy the nav.
skulk_status nav_restore_snapshot(nav *nav, const nav_snapshot *snapshot, skulk_error *error);

/// Builds the mesh of a nav whose save has no snapshot.
skulk_status nav_restore_nothing(nav *nav, skulk_error *error);

#endif
