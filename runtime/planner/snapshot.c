#include "planner/snapshot.h"

#include "base/error.h"
#include "nav/edits.h"

#define NO_VERSION UINT64_MAX

enum { CHANGES_A_STEP = 2 };

/// On an edited level a step copies LEAVES_A_STEP leaves, which is about what EDITS_A_STEP edits change.
enum { LEAVES_A_STEP = 16, EDITS_A_STEP = 12 };

/// Carving one obstacle takes about as long as copying a mesh of so many edges.
enum { EDGES_PER_CARVING = 8000 };

const obstacle_list *snapshot_obstacles(const level_snapshot *snapshot) {
    static const obstacle_list NO_OBSTACLES = {0};
    return snapshot->carved ? &snapshot->carved->obstacles : &NO_OBSTACLES;
}

const patch_list *snapshot_patches(const level_snapshot *snapshot) {
    static const patch_list NO_PATCHES = {0};
    return snapshot->carved ? &snapshot->carved->patches : &NO_PATCHES;
}

static bool copy_mesh(level_snapshot *snapshot, nav *nav) {
    carved_mesh *copy = carved_mesh_copy(nav_current_mesh(nav));
    if (!copy) return false;

    carved_mesh_destroy(snapshot->carved);
    snapshot->carved = copy;
    snapshot->obstacle_version = nav_obstacle_version(nav);
    return true;
}

bool snapshot_prepare(level_snapshot *snapshot, nav *nav) {
    return snapshot->carved || copy_mesh(snapshot, nav);
}

/// How many obstacles differ from the nav's. It stops counting above `enough`.
static uint32_t count_differences(const level_snapshot *snapshot, const nav *nav, uint32_t enough) {
    uint32_t count = 0;
    obstacle_difference difference = {.id = 0};
    while (count <= enough && obstacle_lists_differ(snapshot_obstacles(snapshot), nav_obstacles(nav),
                                                    difference.id, &difference))
        count++;
    return count;
}

/// Carves up to `most` of the obstacles that differ. False if memory runs out.
static bool carve_differences(level_snapshot *snapshot, nav *nav, uint32_t most) {
    carved_mesh *carved = snapshot->carved;
    obstacle_difference difference = {.id = 0};
    for (uint32_t count = 0;
         obstacle_lists_differ(&carved->obstacles, nav_obstacles(nav), difference.id, &difference); count++) {
        if (count == most) return true;
        if (!carved_mesh_put(carved, nav_builder(nav), difference.id, difference.wanted, CARVE_ANY_TANGLE))
            return false;
    }

    snapshot->obstacle_version = nav_obstacle_version(nav);
    return true;
}

/// Once a level has been edited, its snapshots copy the faces that change. False if memory runs out.
static bool mirror_mesh(level_snapshot *snapshot, nav *nav) {
    if (!carved_mesh_mirror(snapshot->carved, nav_builder(nav), nav_current_mesh(nav))) return false;
    snapshot->obstacle_version = nav_obstacle_version(nav);
    return true;
}

/// As mirror_mesh, but on a flat level it copies only a step's share.
static void mirror_some_of_mesh(level_snapshot *snapshot, nav *nav) {
    const carved_mesh *current = nav_current_mesh(nav);
    uint32_t most_leaves = current->mesh.level->flat ? LEAVES_A_STEP : UINT32_MAX;
    if (!carved_mesh_mirror_some(snapshot->carved, nav_builder(nav), current, most_leaves)) return;

    bool is_done = most_leaves == UINT32_MAX || carved_mesh_has_faces_of(snapshot->carved, current);
    snapshot->obstacle_version = is_done ? nav_obstacle_version(nav) : NO_VERSION;
}

static bool catch_up_with_obstacles(level_snapshot *snapshot, nav *nav) {
    if (!snapshot->carved) {
        snapshot->obstacle_version = nav_obstacle_version(nav);
        return (nav_obstacles(nav)->count == 0 && !nav_is_edited(nav)) || copy_mesh(snapshot, nav);
    }
    if (snapshot->obstacle_version == nav_obstacle_version(nav)) return true;
    if (nav_edits(nav)->has_had_any) return mirror_mesh(snapshot, nav);

    uint32_t worth_a_copy = CHANGES_A_STEP + snapshot->carved->mesh.edges.count / EDGES_PER_CARVING;
    if (count_differences(snapshot, nav, worth_a_copy) > worth_a_copy) return copy_mesh(snapshot, nav);
    return carve_differences(snapshot, nav, worth_a_copy);
}

static bool set_costs(level_snapshot *snapshot, const skulk_allocator *memory, const nav *nav,
                      const double *costs) {
    uint32_t count = nav_name_count(nav);
    if (!array_reserve(memory, &snapshot->name_costs, count)) return false;

    for (uint32_t name = 0; name < count; name++) snapshot->name_costs.items[name] = costs[name];
    snapshot->name_costs.count = count;
    return true;
}

static void point_at_mesh(level_snapshot *snapshot, const nav *nav) {
    snapshot->mesh = snapshot->carved ? snapshot->carved->mesh : *nav_bare_mesh(nav);
    snapshot->mesh.base = &snapshot->mesh;
    snapshot->mesh.name_costs = snapshot->name_costs.items;
}

bool snapshot_take(level_snapshot *snapshot, const skulk_allocator *memory, nav *nav) {
    if (!catch_up_with_obstacles(snapshot, nav)) return false;

    bool has_costs = snapshot->mesh.level && snapshot->cost_version == nav_cost_version(nav) &&
                     snapshot->name_costs.count == nav_name_count(nav);
    if (!has_costs && !set_costs(snapshot, memory, nav, nav_current_mesh(nav)->mesh.name_costs)) return false;
    snapshot->cost_version = nav_cost_version(nav);

    point_at_mesh(snapshot, nav);
    return true;
}

skulk_status snapshot_restore(level_snapshot *snapshot, const skulk_allocator *memory, nav *nav,
                              const saved_level *saved, skulk_error *error) {
    if (!set_costs(snapshot, memory, nav, saved->name_costs)) return error_no_memory(error);
    bool is_bare = saved->obstacles.count == 0 && saved->patches.count == 0;
    if (!is_bare && !snapshot_prepare(snapshot, nav)) return error_no_memory(error);

    snapshot->obstacle_version = snapshot->cost_version = NO_VERSION;
    mesh_builder *builder = nav_builder(nav);
    if (snapshot->carved && !(carved_mesh_set_patches(snapshot->carved, builder, &saved->patches) &&
                              carved_mesh_set(snapshot->carved, builder, &saved->obstacles)))
        return mesh_builder_failure(builder, error);

    point_at_mesh(snapshot, nav);
    return SKULK_OK;
}

uint32_t snapshot_steps_behind(const level_snapshot *snapshot, const nav *nav, uint32_t most) {
    if (snapshot->obstacle_version == nav_obstacle_version(nav) || nav_edits(nav)->has_had_any) return 0;
    return count_differences(snapshot, nav, most * CHANGES_A_STEP) / CHANGES_A_STEP;
}

uint32_t snapshot_steps_behind_edits(const level_snapshot *snapshot, const nav *nav, uint32_t most) {
    if (snapshot->obstacle_version == nav_obstacle_version(nav) || !nav_bare_mesh(nav)->level->flat) return 0;

    uint32_t count = 0;
    patch_difference edit = {.id = 0};
    while (count < most * EDITS_A_STEP &&
           patch_lists_differ(snapshot_patches(snapshot), &nav_edits(nav)->patches, edit.id, &edit))
        count++;
    return count / EDITS_A_STEP;
}

bool snapshot_breach(level_snapshot *snapshot, const skulk_allocator *memory, nav *nav) {
    ASSERT(snapshot->carved);
    return breached_mesh_follow(&snapshot->breached, memory, nav, snapshot->carved,
                                snapshot->name_costs.items);
}

void snapshot_keep_up(level_snapshot *snapshot, nav *nav) {
    if (!snapshot->carved || snapshot->obstacle_version == nav_obstacle_version(nav)) return;

    // If memory runs out here, the next job tries again.
    if (nav_edits(nav)->has_had_any)
        mirror_some_of_mesh(snapshot, nav);
    else
        carve_differences(snapshot, nav, CHANGES_A_STEP);
}

static void visit_obstacles_and_edits(const level_snapshot *snapshot, const nav *nav,
                                      change_visitor visitor) {
    obstacle_difference obstacle = {.id = 0};
    while (obstacle_lists_differ(snapshot_obstacles(snapshot), nav_obstacles(nav), obstacle.id, &obstacle))
        changes_of_obstacle(nav, obstacle.held, obstacle.wanted, visitor);

    patch_difference edit = {.id = 0};
    while (patch_lists_differ(snapshot_patches(snapshot), &nav_edits(nav)->patches, edit.id, &edit))
        changes_of_patch(nav, edit.held, edit.wanted, visitor);
}

static void visit_costs(const level_snapshot *snapshot, const nav *nav, change_visitor visitor) {
    const double *costs = nav_current_mesh(nav)->mesh.name_costs;
    for (uint32_t name = 0; name < nav_name_count(nav); name++) {
        double before = name < snapshot->name_costs.count ? snapshot->name_costs.items[name] : -1;
        if (before != costs[name]) changes_of_cost(nav, name, before, costs[name], visitor);
    }
}

void snapshot_visit_changes(const level_snapshot *snapshot, const nav *nav, change_visitor visitor) {
    if (snapshot->obstacle_version != nav_obstacle_version(nav))
        visit_obstacles_and_edits(snapshot, nav, visitor);
    if (snapshot->cost_version != nav_cost_version(nav)) visit_costs(snapshot, nav, visitor);
}

void snapshot_free(level_snapshot *snapshot, const skulk_allocator *memory) {
    carved_mesh_destroy(snapshot->carved);
    breached_mesh_free(&snapshot->breached, memory);
    array_free(memory, &snapshot->name_costs);
    *snapshot = (level_snapshot){0};
}
