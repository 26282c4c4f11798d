// The stored form is the obstacles that differ, each as its id and its points, of which one that the snapshot
// lacks has none; then an id of 0; and then the snapshot's cost for every name. If the level has ever been
// edited, the patches that differ come last.
#include "save/archive_snapshot.h"

#include "base/error.h"
#include "save/edits.h"
#include "save/members.h"
#include "save/obstacle_traits.h"

/// This is set in the stored id of an obstacle that is not plain. Its traits then follow its points.
#define HAS_TRAITS (UINT64_C(1) << 63)

static void write_snapshot(writer *out, const nav *nav, const level_snapshot *snapshot) {
    obstacle_difference difference = {.id = 0};
    while (
        obstacle_lists_differ(snapshot_obstacles(snapshot), nav_obstacles(nav), difference.id, &difference)) {
        uint32_t count = difference.held ? difference.held->obstacle.point_count : 0;
        obstacle_traits traits = difference.held ? difference.held->obstacle.traits : PLAIN_OBSTACLE;
        bool is_plain = obstacle_traits_are_equal(&traits, &PLAIN_OBSTACLE);
        write_u64(out, is_plain ? difference.id : difference.id | HAS_TRAITS);
        write_u32(out, count);
        for (uint32_t i = 0; i < count; i++) write_vec3(out, difference.held->obstacle.points[i]);
        if (!is_plain) write_obstacle_traits(out, traits);
    }
    write_u64(out, 0);

    // A name that has come since the snapshot was taken has the level's own cost there.
    for (uint32_t name = 0; name < nav_name_count(nav); name++)
        write_f64(out, name < snapshot->name_costs.count ? snapshot->name_costs.items[name] : -1);
    if (nav_edits(nav)->has_had_any)
        write_patches(out, nav, snapshot_patches(snapshot), &nav_edits(nav)->patches);
}

/// Reads an obstacle's points. `record` becomes NULL if it has none.
static skulk_status read_record(archive *archive, const skulk_allocator *memory, const nav *nav, uint64_t id,
                                obstacle_record **record) {
    *record = NULL;
    uint32_t count = read_count(archive->in, POINT_BYTES);
    if (count == 0) return SKULK_OK;

    vec3 *points = memory_take(memory, count, sizeof *points);
    if (!points) return SKULK_NO_MEMORY;
    for (uint32_t i = 0; i < count; i++) archive_point(archive, &points[i]);

    obstacle_traits traits = id & HAS_TRAITS ? read_obstacle_traits(archive->in) : PLAIN_OBSTACLE;
    skulk_status status =
        obstacle_record_create(nav_bare_mesh(nav), id & ~HAS_TRAITS, points, count, traits, record, NULL);
    memory_free(memory, points);
    return status;
}

static skulk_status read_obstacles(archive *archive, const skulk_allocator *memory, const nav *nav,
                                   obstacle_list *list) {
    if (!obstacle_list_copy(memory, list, nav_obstacles(nav))) return SKULK_NO_MEMORY;

    uint64_t previous = 0;
    for (uint64_t stored = read_u64(archive->in); stored != 0; stored = read_u64(archive->in)) {
        uint64_t id = stored & ~HAS_TRAITS;
        if (id <= previous || list->count > MOST_OBSTACLES) return SKULK_BAD_DATA;
        if (!array_reserve(memory, list, list->count + 1)) return SKULK_NO_MEMORY;

        obstacle_record *record;
        TRY(read_record(archive, memory, nav, stored, &record));
        obstacle_list_put(memory, list, id, record);
        obstacle_record_release(memory, record);
        previous = id;
    }
    return SKULK_OK;
}

static skulk_status read_snapshot(archive *archive, const skulk_allocator *memory, nav *nav,
                                  level_snapshot *snapshot) {
    uint32_t name_count = nav_name_count(nav);
    double *costs = memory_take(memory, name_count, sizeof *costs);
    if (!costs) return SKULK_NO_MEMORY;

    saved_level saved = {.name_costs = costs};
    skulk_status status = read_obstacles(archive, memory, nav, &saved.obstacles);
    for (uint32_t name = 0; name < name_count; name++) {
        costs[name] = read_f64(archive->in);
        archive_check(archive, !isnan(costs[name]));
    }
    if (status == SKULK_OK && nav_edits(nav)->has_had_any)
        status = read_patches(archive->in, memory, nav, &saved.patches, NULL);
    if (status == SKULK_OK && !archive->in->failed)
        status = snapshot_restore(snapshot, memory, nav, &saved, NULL);

    obstacle_list_free(memory, &saved.obstacles);
    patch_list_free(memory, &saved.patches);
    memory_free(memory, costs);
    return status;
}

bool archive_snapshot(archive *archive, const skulk_allocator *memory, nav *nav, level_snapshot *snapshot) {
    if (!archive_is_reading(archive)) {
        write_snapshot(archive->out, nav, snapshot);
        return true;
    }

    skulk_status status = read_snapshot(archive, memory, nav, snapshot);
    archive_check(archive, status == SKULK_OK);
    return status != SKULK_NO_MEMORY;
}
