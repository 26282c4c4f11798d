// Keeps a mesh, its list of obstacles and their tree in step.
#include "nav/carved_mesh.h"

#include "mesh/builder.h"
#include "mesh/copy.h"
#include "nav/carving.h"

enum { WORK_PER_CHANGE = 5000, WORK_PER_LEAF = 3000, WORK_PER_FACE = 1500 };

/// Past this many changes, and one more for so many nodes of the mesh, it is quicker to carve all at once.
enum { FEW_CHANGES = 16, NODES_PER_CHANGE = 4 };

bool carving_holds(const carved_mesh *carved, const obstacle_record *record) {
    if (!obstacle_record_stops_feet(record)) return false;
    if (record->touches_ground || carved->patch_tree.count == 0) return record->touches_ground;

    obstacle_cursor cursor;
    obstacles_in_box(&cursor, &carved->patch_tree, record->obstacle.box);
    return next_obstacle(&cursor) != NULL;
}

bool carving_reserve_obstacles(carved_mesh *carved, uint32_t count) {
    const skulk_allocator *memory = carving_memory(carved);
    return array_reserve(memory, &carved->obstacles, count) &&
           obstacle_tree_reserve(memory, &carved->tree, count);
}

static bool reserve_one_obstacle(carved_mesh *carved) {
    const skulk_allocator *memory = carving_memory(carved);
    return array_reserve(memory, &carved->obstacles, (size_t)carved->obstacles.count + 1) &&
           obstacle_tree_reserve(memory, &carved->tree, carved->tree.count + 1);
}

/// Brings the tree into step with the list. There is room.
static void index_obstacles(carved_mesh *carved) {
    obstacle_tree_clear(&carved->tree);
    for (uint32_t i = 0; i < carved->obstacles.count; i++) {
        const obstacle_record *record = carved->obstacles.items[i];
        if (carving_holds(carved, record)) obstacle_tree_add(&carved->tree, &record->obstacle);
    }
}

carved_mesh *carved_mesh_create(const nav_mesh *bare) {
    carved_mesh *carved = memory_zeroed(&bare->level->memory, 1, sizeof *carved);
    if (!carved) return NULL;
    if (mesh_copy(&carved->mesh, bare)) return carved;

    carved_mesh_destroy(carved);
    return NULL;
}

carved_mesh *carved_mesh_copy(const carved_mesh *original) {
    carved_mesh *carved = carved_mesh_create(&original->mesh);
    if (!carved) return NULL;

    if (original->edited) carved->mesh.level = original->edited->bare;
    carved->shared = original->shared;
    if (!carving_list_patches(carved, &original->patches) ||
        !carving_reserve_obstacles(carved, original->obstacles.count) ||
        !obstacle_list_copy(carving_memory(carved), &carved->obstacles, &original->obstacles)) {
        carved_mesh_destroy(carved);
        return NULL;
    }
    index_obstacles(carved);
    return carved;
}

void carved_mesh_destroy(carved_mesh *carved) {
    if (!carved) return;

    const skulk_allocator *memory = carving_memory(carved);
    obstacle_list_free(memory, &carved->obstacles);
    obstacle_tree_free(memory, &carved->tree);
    patch_list_free(memory, &carved->patches);
    obstacle_tree_free(memory, &carved->patch_tree);
    mesh_free_copy(&carved->mesh);
    edited_level_destroy(carved->edited);
    memory_free(memory, carved);
}

void carved_mesh_share(carved_mesh *carved, carving_context context) {
    carved->shared = context;
    if (!carved->edited) return;

    carved->edited->level.added_names = context.names;
    carved->edited->level.pits_are_floor = context.is_airspace;
}

/// Replaces one obstacle with another in the tree. Either may be NULL. There is room.
static void replace_in_tree(carved_mesh *carved, const obstacle_record *old, const obstacle_record *fresh) {
    if (carving_holds(carved, old)) obstacle_tree_remove(&carved->tree, &old->obstacle);
    if (carving_holds(carved, fresh)) obstacle_tree_add(&carved->tree, &fresh->obstacle);
}

void carving_list_obstacle(carved_mesh *carved, uint64_t id, obstacle_record *record) {
    replace_in_tree(carved, obstacle_list_find(&carved->obstacles, id), record);
    obstacle_list_put(carving_memory(carved), &carved->obstacles, id, record);
}

static ibox box_of(const carved_mesh *carved, const obstacle_record *record) {
    return carving_holds(carved, record) ? record->obstacle.box : EMPTY_BOX;
}

bool carving_fail_for_memory(mesh_builder *builder) {
    builder->work.left = 0;
    return false;
}

static void note_rebuilt(void *user, nav_mesh *mesh, ibox box) {
    carved_mesh *carved = user;
    changed_boxes_add(&carved->rebuilt, box);

    face_cursor cursor;
    faces_in_box(&cursor, mesh, box_grown(box, -1));
    carved->work += WORK_PER_LEAF;
    while (next_face(&cursor) != NONE) carved->work += WORK_PER_FACE;
}

void carving_commit(carved_mesh *carved, mesh_builder *builder) {
    mesh_commit(builder, note_rebuilt, carved);
}

bool carving_rebuild(carved_mesh *carved, mesh_builder *builder, box_list changed, tangle_rule rule) {
    mesh_overlay overlay = {&carved->tree, &carved->patch_tree, carved->ground};
    if (!mesh_prepare(builder, &carved->mesh, overlay, changed, rule)) {
        mesh_abandon(builder);
        return false;
    }
    carving_commit(carved, builder);
    return true;
}

bool carved_mesh_put(carved_mesh *carved, mesh_builder *builder, uint64_t id, obstacle_record *record,
                     tangle_rule rule) {
    if (record && !reserve_one_obstacle(carved)) return carving_fail_for_memory(builder);

    const obstacle_record *old = obstacle_list_find(&carved->obstacles, id);
    replace_in_tree(carved, old, record);
    const ibox changed[] = {box_of(carved, old), box_of(carved, record)};
    if (!carving_rebuild(carved, builder, (box_list){changed, COUNT_OF(changed)}, rule)) {
        replace_in_tree(carved, record, old);
        return false;
    }

    obstacle_list_put(carving_memory(carved), &carved->obstacles, id, record);
    carved->work += WORK_PER_CHANGE;
    return true;
}

/// Rebuilds all that lies in one box round every difference.
static bool set_at_once(carved_mesh *carved, mesh_builder *builder, const obstacle_list *wanted) {
    const skulk_allocator *memory = carving_memory(carved);
    ibox changed = EMPTY_BOX;
    obstacle_difference difference = {0};
    while (obstacle_lists_differ(&carved->obstacles, wanted, difference.id, &difference))
        changed =
            box_union(changed, box_union(box_of(carved, difference.held), box_of(carved, difference.wanted)));

    obstacle_list fresh = {0};
    if (!carving_reserve_obstacles(carved, wanted->count) || !obstacle_list_copy(memory, &fresh, wanted))
        return carving_fail_for_memory(builder);
    obstacle_list old = carved->obstacles;
    carved->obstacles = fresh;
    index_obstacles(carved);

    if (carving_rebuild(carved, builder, (box_list){&changed, 1}, CARVE_WITHIN_BUDGET)) {
        obstacle_list_free(memory, &old);
        return true;
    }

    obstacle_list_free(memory, &carved->obstacles);
    carved->obstacles = old;
    index_obstacles(carved);
    return false;
}

static bool has_many_differences(const carved_mesh *carved, const obstacle_list *wanted) {
    uint32_t most = FEW_CHANGES + carved->mesh.nodes.count / NODES_PER_CHANGE;
    obstacle_difference difference = {0};
    for (uint32_t count = 0; count <= most; count++)
        if (!obstacle_lists_differ(&carved->obstacles, wanted, difference.id, &difference)) return false;
    return true;
}

bool carved_mesh_set(carved_mesh *carved, mesh_builder *builder, const obstacle_list *wanted) {
    if (has_many_differences(carved, wanted)) return set_at_once(carved, builder, wanted);

    obstacle_difference difference = {0};
    while (obstacle_lists_differ(&carved->obstacles, wanted, difference.id, &difference)) {
        if (carved_mesh_put(carved, builder, difference.id, difference.wanted, CARVE_WITHIN_BUDGET)) continue;

        // Only the last state must be within the budget.
        return mesh_builder_refused(builder) && set_at_once(carved, builder, wanted);
    }
    return true;
}
