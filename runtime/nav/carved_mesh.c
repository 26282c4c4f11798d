// Keeps a mesh, its list of obstacles and their tree in step.
#include "nav/carved_mesh.h"

#include "mesh/builder.h"
#include "mesh/copy.h"

enum { WORK_PER_CHANGE = 5000, WORK_PER_LEAF = 3000, WORK_PER_FACE = 1500 };

/// Past this many changes, and one more for so many nodes of the mesh, it is quicker to carve all at once.
enum { FEW_CHANGES = 16, NODES_PER_CHANGE = 4 };

static const skulk_allocator *memory_of(const carved_mesh *carved) { return &carved->mesh.level->memory; }

static bool reserve_obstacles(carved_mesh *carved, uint32_t count) {
    const skulk_allocator *memory = memory_of(carved);
    return array_reserve(memory, &carved->obstacles, count) &&
           obstacle_tree_reserve(memory, &carved->tree, count);
}

/// Brings the tree into step with the list. There is room.
static void index_obstacles(carved_mesh *carved) {
    obstacle_tree_clear(&carved->tree);
    for (uint32_t i = 0; i < carved->obstacles.count; i++) {
        const obstacle_record *record = carved->obstacles.items[i];
        if (obstacle_record_is_carved(record)) obstacle_tree_add(&carved->tree, &record->obstacle);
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

    if (!reserve_obstacles(carved, original->obstacles.count) ||
        !obstacle_list_copy(memory_of(carved), &carved->obstacles, &original->obstacles)) {
        carved_mesh_destroy(carved);
        return NULL;
    }
    index_obstacles(carved);
    return carved;
}

void carved_mesh_destroy(carved_mesh *carved) {
    if (!carved) return;

    const skulk_allocator *memory = memory_of(carved);
    obstacle_list_free(memory, &carved->obstacles);
    obstacle_tree_free(memory, &carved->tree);
    mesh_free_copy(&carved->mesh);
    memory_free(memory, carved);
}

/// Replaces one obstacle with another in the tree. Either may be NULL. There is room.
static void replace_in_tree(carved_mesh *carved, const obstacle_record *old, const obstacle_record *fresh) {
    if (obstacle_record_is_carved(old)) obstacle_tree_remove(&carved->tree, &old->obstacle);
    if (obstacle_record_is_carved(fresh)) obstacle_tree_add(&carved->tree, &fresh->obstacle);
}

static ibox box_of(const obstacle_record *record) {
    return obstacle_record_is_carved(record) ? record->obstacle.box : EMPTY_BOX;
}

/// Returns false, and has the builder report that memory ran out.
static bool fail_for_memory(mesh_builder *builder) {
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

/// Rebuilds the mesh near two boxes, in which the tree has changed. On failure the mesh is as it was.
static bool rebuild(carved_mesh *carved, mesh_builder *builder, ibox one, ibox other, tangle_rule rule) {
    if (!mesh_prepare(builder, &carved->mesh, &carved->tree, (ibox[]){one, other}, rule)) {
        mesh_abandon(builder);
        return false;
    }
    mesh_commit(builder, note_rebuilt, carved);
    return true;
}

bool carved_mesh_put(carved_mesh *carved, mesh_builder *builder, uint64_t id, obstacle_record *record,
                     tangle_rule rule) {
    if (record && !reserve_obstacles(carved, carved->obstacles.count + 1)) return fail_for_memory(builder);

    const obstacle_record *old = obstacle_list_find(&carved->obstacles, id);
    replace_in_tree(carved, old, record);
    if (!rebuild(carved, builder, box_of(old), box_of(record), rule)) {
        replace_in_tree(carved, record, old);
        return false;
    }

    obstacle_list_put(memory_of(carved), &carved->obstacles, id, record);
    carved->work += WORK_PER_CHANGE;
    return true;
}

/// Rebuilds all that lies in one box round every difference.
static bool set_at_once(carved_mesh *carved, mesh_builder *builder, const obstacle_list *wanted) {
    const skulk_allocator *memory = memory_of(carved);
    ibox changed = EMPTY_BOX;
    obstacle_difference difference = {0};
    while (obstacle_lists_differ(&carved->obstacles, wanted, difference.id, &difference))
        changed = box_union(changed, box_union(box_of(difference.held), box_of(difference.wanted)));

    obstacle_list fresh = {0};
    if (!reserve_obstacles(carved, wanted->count) || !obstacle_list_copy(memory, &fresh, wanted))
        return fail_for_memory(builder);
    obstacle_list old = carved->obstacles;
    carved->obstacles = fresh;
    index_obstacles(carved);

    if (rebuild(carved, builder, changed, EMPTY_BOX, CARVE_WITHIN_BUDGET)) {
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
