// Adds, moves and removes obstacles. A change is carved at once out of the mesh of radius 0, and of no other.
#include "nav/obstacles.h"

#include "base/error.h"
#include "mesh/prices.h"
#include "nav/airspace.h"
#include "nav/changes.h"
#include "nav/radii.h"

static uint32_t point_count_of(const obstacle_record *record) {
    return record ? record->obstacle.point_count : 0;
}

/// Makes the record that is to be obstacle `id`, if the nav's limits allow it, and room for it in the list.
static skulk_status make_record(nav *nav, uint64_t id, const vec3 *points, size_t count,
                                obstacle_traits traits, obstacle_record **out, skulk_error *error) {
    const obstacle_record *old = obstacle_list_find(&nav->obstacles, id);
    if (!old && nav->obstacles.count == MOST_OBSTACLES)
        return error_set(error, SKULK_LIMIT, "a world may have %d obstacles", MOST_OBSTACLES);

    size_t other_points = nav->obstacle_points - point_count_of(old);
    if (count <= MOST_OBSTACLE_POINTS && other_points + count > MOST_POINTS_OF_ALL_OBSTACLES)
        return error_set(error, SKULK_LIMIT, "a world's obstacles may have %d points in all",
                         MOST_POINTS_OF_ALL_OBSTACLES);

    if (!array_reserve(nav->memory, &nav->obstacles, (size_t)nav->obstacles.count + 1) ||
        !obstacle_tree_reserve(nav->memory, &nav->screens, nav->screens.count + 1) ||
        !airspace_reserve_obstacle(nav))
        return error_no_memory(error);
    return obstacle_record_create(nav->bare->meshes.items[0]->mesh, id, points, count, traits, out, error);
}

static void put_in_list(nav *nav, uint64_t id, obstacle_record *record) {
    const obstacle_record *old = obstacle_list_find(&nav->obstacles, id);
    if (old && obstacle_is_screen(&old->obstacle)) obstacle_tree_remove(&nav->screens, &old->obstacle);
    if (record && obstacle_is_screen(&record->obstacle)) obstacle_tree_add(&nav->screens, &record->obstacle);

    nav->breakable_count -= old && obstacle_is_breakable(&old->obstacle);
    nav->breakable_count += record && obstacle_is_breakable(&record->obstacle);
    nav->obstacle_points -= point_count_of(old);
    nav->obstacle_points += point_count_of(record);
    obstacle_list_put(nav->memory, &nav->obstacles, id, record);
    nav->obstacle_version++;
}

/// Makes `record` obstacle `id`, or removes that if it is NULL. On failure nothing has changed.
static skulk_status change_obstacle(nav *nav, uint64_t id, obstacle_record *record, skulk_error *error) {
    radius_cache *base = &nav->radii.items[0];
    radius_cache_pass_on_changes(base);
    if (!carved_mesh_put(base->carved, nav->bare->builder, id, record, CARVE_WITHIN_BUDGET))
        return mesh_builder_failure(nav->bare->builder, error);

    changes_of_obstacle(nav, obstacle_list_find(&nav->obstacles, id), record, changes_lister(nav));
    changes_list_all_rebuilt(nav, &base->carved->rebuilt, CHANGE_REBUILT);

    put_in_list(nav, id, record);
    base->obstacle_version = nav->obstacle_version;
    airspace_put_obstacle(nav, id, record);
    return SKULK_OK;
}

/// Gives obstacle `id` an outline, whether or not it has one.
static skulk_status place_obstacle(nav *nav, uint64_t id, const vec3 *points, size_t count,
                                   obstacle_traits traits, skulk_error *error) {
    obstacle_record *record;
    TRY(make_record(nav, id, points, count, traits, &record, error));

    skulk_status status = SKULK_OK;
    if (!obstacle_records_are_alike(record, obstacle_list_find(&nav->obstacles, id)))
        status = change_obstacle(nav, id, record, error);
    obstacle_record_release(nav->memory, record);
    return status;
}

static skulk_status check_exists(const nav *nav, uint64_t id, skulk_error *error) {
    if (obstacle_list_find(&nav->obstacles, id)) return SKULK_OK;
    return error_set(error, SKULK_GONE, "the obstacle has been removed");
}

skulk_status nav_obstacle_add(nav *nav, const vec3 *points, size_t count, uint64_t *id, skulk_error *error) {
    return nav_obstacle_add_with(nav, points, count, PLAIN_OBSTACLE, id, error);
}

skulk_status nav_obstacle_add_with(nav *nav, const vec3 *points, size_t count, obstacle_traits traits,
                                   uint64_t *id, skulk_error *error) {
    TRY(place_obstacle(nav, nav->last_obstacle + 1, points, count, traits, error));
    *id = ++nav->last_obstacle;
    return SKULK_OK;
}

skulk_status nav_obstacle_move(nav *nav, uint64_t id, const vec3 *points, size_t count, skulk_error *error) {
    TRY(check_exists(nav, id, error));
    return place_obstacle(nav, id, points, count, nav_find_obstacle(nav, id)->traits, error);
}

skulk_status nav_obstacle_remove(nav *nav, uint64_t id, skulk_error *error) {
    TRY(check_exists(nav, id, error));
    return change_obstacle(nav, id, NULL, error);
}

const obstacle *nav_find_obstacle(const nav *nav, uint64_t id) {
    const obstacle_record *record = obstacle_list_find(&nav->obstacles, id);
    return record ? &record->obstacle : NULL;
}

bool nav_has_breakables(const nav *nav) { return nav->breakable_count > 0; }

bool nav_lets_break(const nav *nav, const nav_price *prices, uint32_t price_count) {
    return nav_has_breakables(nav) && !isinf(price_of_breaking(prices, price_count));
}

skulk_status obstacles_append(nav *nav, uint64_t id, const vec3 *points, size_t count, obstacle_traits traits,
                              skulk_error *error) {
    ASSERT(obstacle_list_position(&nav->obstacles, id) == nav->obstacles.count);
    obstacle_record *record;
    TRY(make_record(nav, id, points, count, traits, &record, error));

    // Lists compare fastest where they share their records.
    obstacle_record *carved = obstacle_list_find(&nav_carved_base(nav)->obstacles, id);
    put_in_list(nav, id, obstacle_records_are_alike(carved, record) ? carved : record);
    obstacle_record_release(nav->memory, record);
    return SKULK_OK;
}

skulk_status obstacles_carve_all(nav *nav, skulk_error *error) {
    // A save may claim that fewer ids have been given out than its edits have.
    uint32_t edit_count = patch_list_edit_count(&nav->edits->patches);
    uint64_t last_edit = edit_count > 0 ? nav->edits->patches.items[edit_count - 1]->plan.id : 0;
    if (last_edit > nav->last_obstacle) nav->last_obstacle = last_edit;

    nav->obstacle_version++;
    return radius_cache_catch_up(nav, &nav->radii.items[0], error);
}
