// Restores a nav from a v1_nav.
#include "nav/save.h"
#include "save/file.h"
#include "save/obstacle_traits.h"
#include "save/restore.h"

_Static_assert((int)V1_MOST_LEASES <= (int)NAV_SNAPSHOT_LEASES, "a nav must hold every saved lease");

static skulk_status restore_obstacle(const skulk_allocator *memory, nav *nav, const v1_obstacle *saved,
                                     obstacle_traits traits, skulk_error *error) {
    v1_list outline = saved->outline;
    vec3 *points = memory_take(memory, outline.count, sizeof *points);
    if (!points) return error_no_memory(error);

    nav_saved_obstacle obstacle = {.id = saved->id, .points = points, .traits = traits};
    for (v1_point point; v1_next_point(&outline, &point);)
        points[obstacle.point_count++] = (vec3){point.x, point.y, point.z};

    skulk_status status = nav_restore_obstacle(nav, &obstacle, error);
    memory_free(memory, points);
    if (status == SKULK_OK || status == SKULK_NO_MEMORY) return status;
    return error_damaged_nav(error);
}

skulk_status restore_nav(const skulk_allocator *memory, nav *nav, const v1_nav *saved, reader traits,
                         skulk_error *error) {
    if (saved->costs.count != nav_take_snapshot(nav).cost_count) return error_damaged_nav(error);

    v1_list obstacles = saved->obstacles;
    for (v1_obstacle obstacle; v1_next_obstacle(&obstacles, &obstacle);)
        TRY(restore_obstacle(memory, nav, &obstacle, read_traits_of_obstacle(&traits, obstacle.id), error));
    if (traits.failed || traits.left > 0) return error_damaged_nav(error);

    nav_snapshot snapshot = {.last_obstacle_id = saved->last_obstacle_id,
                             .obstacle_count = saved->obstacles.count,
                             .lease_count = saved->lease_count};
    for (uint32_t i = 0; i < saved->lease_count; i++) {
        snapshot.leases[i].radius = saved->leases[i].radius;
        snapshot.leases[i].seconds_left = saved->leases[i].seconds_left;
    }

    v1_list saved_costs = saved->costs;
    double *costs = memory_take(memory, saved_costs.count, sizeof *costs);
    if (!costs) return error_no_memory(error);
    for (double cost; v1_next_cost(&saved_costs, &cost);) costs[snapshot.cost_count++] = cost;
    snapshot.costs = costs;

    skulk_status status = nav_restore_snapshot(nav, &snapshot, error);
    memory_free(memory, costs);
    return status;
}
