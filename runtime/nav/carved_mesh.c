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
    for (uint32_t i = 0; i < carved->obstacles.count; i++)
        obstacle_tree_add(&carved->tree, &carved->obstacles.items[i]->obstacle);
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

/// Changes one obstacle in the list and the tree. There is room.
static void replace_record(carved_mesh *carved, uint64_t id, obstacle_record *record) {
    const obstacle_record *old = obstacle_list_find(&carved->obstacles, id);
    if (old) obstacle_tree_remove(&carved->tree, &old->obstacle);
    if (record) obstacle_tree_add(&carved->tree, &record->obstacle);
    obstacle_list_put(memory_of(carved), &carved->obstacles, id, record);
}

static ibox box_of(const obstacle_record *record) { return record ? record->obstacle.box : EMPTY_BOX; }

static bool prepare(carved_mesh *carved, mesh_builder *builder, ibox one, ibox other, tangle_rule rule) {
    return mesh_prepare(builder, &carved->mesh, &carved->tree, (ibox[]){one, other}, rule);
}

/// Returns false, and has the builder report that memory ran out.
static bool fail_for_memory(mesh_builder *builder) {
    builder->work.left = 0;
    return false;
}

bool carved_mesh_stage(carved_mesh *carved, mesh_builder *builder, uint64_t id, obstacle_record *record,
                       tangle_rule rule) {
    ASSERT(!carved->unstaged);
    carved->staged_id = id;
    carved->unstaged = obstacle_record_retain(obstacle_list_find(&carved->obstacles, id));
    if (record && !reserve_obstacles(carved, carved->obstacles.count + 1)) return fail_for_memory(builder);

    replace_record(carved, id, record);
    return prepare(carved, builder, box_of(carved->unstaged), box_of(record), rule);
}

void carved_mesh_settle(carved_mesh *carved) {
    obstacle_record_release(memory_of(carved), carved->unstaged);
    carved->unstaged = NULL;
}

void carved_mesh_unstage(carved_mesh *carved) {
    replace_record(carved, carved->staged_id, carved->unstaged);
    carved_mesh_settle(carved);
}

static void note_rebuilt(void *unused, nav_mesh *mesh, ibox box) {
    (void)unused;
    carved_mesh *carved = (carved_mesh *)mesh; // The mesh is its first member.
    changed_boxes_add(&carved->rebuilt, box);

    face_cursor cursor;
    faces_in_box(&cursor, mesh, box_grown(box, -1));
    carved->work += WORK_PER_LEAF;
    while (next_face(&cursor) != NONE) carved->work += WORK_PER_FACE;
}

void carved_meshes_commit(mesh_builder *builder) { mesh_commit(builder, note_rebuilt, NULL); }

bool carved_mesh_put(carved_mesh *carved, mesh_builder *builder, uint64_t id, obstacle_record *record,
                     tangle_rule rule) {
    if (!carved_mesh_stage(carved, builder, id, record, rule)) {
        mesh_abandon(builder, NULL);
        carved_mesh_unstage(carved);
        return false;
    }

    carved_meshes_commit(builder);
    carved_mesh_settle(carved);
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

    if (prepare(carved, builder, changed, EMPTY_BOX, CARVE_WITHIN_BUDGET)) {
        carved_meshes_commit(builder);
        obstacle_list_free(memory, &old);
        return true;
    }

    mesh_abandon(builder, NULL);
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
