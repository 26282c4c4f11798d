// Hands what changes during play to a save, and takes it back from one.
#include "nav/save.h"

#include "nav/costs.h"
#include "nav/obstacles.h"

_Static_assert((int)NAV_SNAPSHOT_LEASES == (int)EXACT_RADII, "a snapshot holds as many leases as a nav");

nav_snapshot nav_take_snapshot(const nav *nav) {
    nav_snapshot snapshot = {.last_obstacle_id = nav->last_obstacle,
                             .obstacle_count = nav->obstacles.count,
                             .costs = nav->name_costs,
                             .cost_count = nav_name_count(nav),
                             .lease_count = nav->lease_count};
    for (uint32_t i = 0; i < nav->lease_count; i++)
        snapshot.leases[i] = (nav_saved_lease){nav->leases[i].radius, nav->leases[i].seconds_left};
    return snapshot;
}

nav_saved_obstacle nav_saved_obstacle_at(const nav *nav, uint32_t index) {
    ASSERT(index < nav->obstacles.count);
    const obstacle *obstacle = &nav->obstacles.items[index]->obstacle;
    return (nav_saved_obstacle){obstacle->id, obstacle->points, obstacle->point_count, obstacle->traits};
}

skulk_status nav_restore_obstacle(nav *nav, const nav_saved_obstacle *saved, skulk_error *error) {
    return obstacles_append(nav, saved->id, saved->points, saved->point_count, saved->traits, error);
}

skulk_status nav_restore_snapshot(nav *nav, const nav_snapshot *snapshot, skulk_error *error) {
    ASSERT(snapshot->obstacle_count == nav->obstacles.count);
    ASSERT(snapshot->cost_count == nav_name_count(nav));
    ASSERT(snapshot->lease_count <= NAV_SNAPSHOT_LEASES);

    nav->last_obstacle = snapshot->last_obstacle_id;
    for (uint32_t i = 0; i < snapshot->cost_count; i++) nav->name_costs[i] = snapshot->costs[i];
    costs_note_change(nav);

    nav->lease_count = snapshot->lease_count;
    for (uint32_t i = 0; i < snapshot->lease_count; i++) {
        nav->leases[i].radius = snapshot->leases[i].radius;
        nav->leases[i].seconds_left = snapshot->leases[i].seconds_left;
    }
    return obstacles_carve_all(nav, error);
}

skulk_status nav_restore_nothing(nav *nav, skulk_error *error) { return obstacles_carve_all(nav, error); }
