// Changes the patches of a carved mesh, and keeps its level, its trees and its faces in step with them.
#include "mesh/builder.h"
#include "nav/carved_mesh.h"
#include "nav/carving.h"

typedef ARRAY(patch_difference) difference_array;

/// Some patches that go, and some that come.
typedef struct patch_exchange {
    const patch_difference *items;
    uint32_t count;
    bool is_undoing; ///< Those that are held come back, in the place of those that were wanted.
} patch_exchange;

static const level_patch *going(patch_exchange exchange, uint32_t i) {
    return exchange.is_undoing ? exchange.items[i].wanted : exchange.items[i].held;
}

static const level_patch *coming(patch_exchange exchange, uint32_t i) {
    return exchange.is_undoing ? exchange.items[i].held : exchange.items[i].wanted;
}

static bool reserve_patch(carved_mesh *carved, const level_patch *patch) {
    if (!patch) return true;

    if (!carved->edited) {
        carved->edited = edited_level_create(carved->mesh.level);
        if (!carved->edited) return false;
        carved->mesh.level = &carved->edited->level;
        carved_mesh_share(carved, carved->shared);
    }
    return edited_level_reserve(carved->edited, patch);
}

/// Some obstacles touch ground only because of a patch. This adds those that meet `within` to the tree, or
/// takes them out of it, and adds their boxes to `changed`.
static void index_obstacles_on_patches(carved_mesh *carved, const changed_boxes *within, bool is_adding,
                                       changed_boxes *changed) {
    for (uint32_t i = 0; i < carved->obstacles.count; i++) {
        const obstacle_record *record = carved->obstacles.items[i];
        const obstacle *obstacle = &record->obstacle;
        if (record->touches_ground || !changed_boxes_meet(within, obstacle->box)) continue;
        if (!carving_holds(carved, record)) continue;

        if (is_adding)
            obstacle_tree_add(&carved->tree, obstacle);
        else
            obstacle_tree_remove(&carved->tree, obstacle);
        changed_boxes_add(changed, obstacle->box);
    }
}

static bool has_prices(const level_patch *patch) {
    return patch && (patch_slot_count(patch, AREA_SLOTS) > 0 || patch_slot_count(patch, LINK_SLOTS) > 0);
}

static bool has_slots(const level_patch *patch) {
    return has_prices(patch) || (patch && patch_slot_count(patch, SURFACE_SLOTS) > 0);
}

static void exchange_in_level(carved_mesh *carved, patch_exchange exchange) {
    // A patch that comes may have the slots of one that goes.
    for (uint32_t i = 0; i < exchange.count; i++) {
        const level_patch *patch = going(exchange, i);
        if (patch) edited_level_erase(carved->edited, patch);
        if (patch_has_segments(patch)) obstacle_tree_remove(&carved->patch_tree, &patch->key);
    }

    bool needs_settling = false;
    for (uint32_t i = 0; i < exchange.count; i++) {
        const level_patch *patch = coming(exchange, i);
        if (patch) edited_level_write(carved->edited, patch);
        if (patch_has_segments(patch)) obstacle_tree_add(&carved->patch_tree, &patch->key);

        needs_settling |= has_slots(patch) || has_slots(going(exchange, i));
        carved->slots_version += has_prices(patch) || has_prices(going(exchange, i));
    }
    if (needs_settling) edited_level_settle(carved->edited, &carved->patches);
}

/// Brings all but the faces into step with the list, which has been changed. Gives boxes that cover the faces
/// to be rebuilt. There is room.
static changed_boxes make_exchange(carved_mesh *carved, patch_exchange exchange) {
    changed_boxes patched = {.count = 0};
    for (uint32_t i = 0; i < exchange.count; i++) {
        if (patch_has_segments(going(exchange, i))) changed_boxes_add(&patched, going(exchange, i)->key.box);
        if (patch_has_segments(coming(exchange, i)))
            changed_boxes_add(&patched, coming(exchange, i)->key.box);
    }

    changed_boxes changed = patched;
    index_obstacles_on_patches(carved, &patched, false, &changed);
    exchange_in_level(carved, exchange);
    index_obstacles_on_patches(carved, &patched, true, &changed);
    return changed;
}

static bool reserve_exchange(carved_mesh *carved, patch_exchange exchange, uint32_t patch_count) {
    for (uint32_t i = 0; i < exchange.count; i++)
        if (!reserve_patch(carved, coming(exchange, i))) return false;

    // A patch may put ground under any obstacle, which then joins the tree.
    return obstacle_tree_reserve(carving_memory(carved), &carved->patch_tree, patch_count) &&
           carving_reserve_obstacles(carved, carved->obstacles.count);
}

static bool exchange_and_rebuild(carved_mesh *carved, mesh_builder *builder, patch_exchange exchange) {
    changed_boxes changed = make_exchange(carved, exchange);
    for (uint32_t i = 0; i < carved->stale_ground.count; i++)
        changed_boxes_add(&changed, carved->stale_ground.boxes[i]);

    if (!carving_rebuild(carved, builder, (box_list){changed.boxes, changed.count}, CARVE_WITHIN_BUDGET))
        return false;
    carved->stale_ground.count = 0;
    return true;
}

bool carved_mesh_put_patch(carved_mesh *carved, mesh_builder *builder, uint64_t id, level_patch *patch) {
    const skulk_allocator *memory = carving_memory(carved);
    patch_difference difference = {id, patch_list_find(&carved->patches, id), patch};
    patch_exchange exchange = {.items = &difference, .count = 1};
    uint32_t most = carved->patches.count + 1;
    if (!array_reserve(memory, &carved->patches, most) || !reserve_exchange(carved, exchange, most))
        return carving_fail_for_memory(builder);

    patch_retain(difference.held);
    patch_list_put(memory, &carved->patches, id, patch);
    bool is_rebuilt = exchange_and_rebuild(carved, builder, exchange);
    if (!is_rebuilt) {
        patch_list_put(memory, &carved->patches, id, difference.held);
        exchange.is_undoing = true;
        make_exchange(carved, exchange);
    }

    patch_release(memory, difference.held);
    return is_rebuilt;
}

// Many at once.

/// What it takes to give a mesh another list of patches. A zeroed one is empty.
typedef struct list_change {
    difference_array differences;
    patch_list other; ///< The list that the mesh does not have at the moment.
} list_change;

static patch_exchange exchange_of(const list_change *change) {
    return (patch_exchange){.items = change->differences.items, .count = change->differences.count};
}

static void list_change_free(const skulk_allocator *memory, list_change *change) {
    array_free(memory, &change->differences);
    patch_list_free(memory, &change->other);
}

/// False if memory runs out.
static bool list_change_prepare(carved_mesh *carved, const patch_list *wanted, list_change *out) {
    const skulk_allocator *memory = carving_memory(carved);
    patch_difference difference = {.id = 0};
    while (patch_lists_differ(&carved->patches, wanted, difference.id, &difference))
        if (!array_push(memory, &out->differences, difference)) return false;
    if (out->differences.count == 0) return true;

    // The trees point at the patches that are held, so of two that are alike, that one stays.
    if (!patch_list_copy(memory, &out->other, &carved->patches)) return false;
    if (!array_reserve(memory, &out->other, (size_t)carved->patches.count + out->differences.count))
        return false;
    for (uint32_t i = 0; i < out->differences.count; i++)
        patch_list_put(memory, &out->other, out->differences.items[i].id, out->differences.items[i].wanted);
    return reserve_exchange(carved, exchange_of(out), wanted->count);
}

static void swap_lists(carved_mesh *carved, list_change *change) {
    if (change->differences.count == 0) return;

    patch_list held = carved->patches;
    carved->patches = change->other;
    change->other = held;
}

static bool set_patches(carved_mesh *carved, mesh_builder *builder, list_change *change) {
    patch_exchange exchange = exchange_of(change);
    if (exchange.count == 0 && carved->stale_ground.count == 0) return true;

    swap_lists(carved, change);
    if (exchange_and_rebuild(carved, builder, exchange)) return true;

    swap_lists(carved, change);
    exchange.is_undoing = true;
    make_exchange(carved, exchange);
    return false;
}

bool carved_mesh_set_patches(carved_mesh *carved, mesh_builder *builder, const patch_list *wanted) {
    list_change change = {0};
    bool is_set = list_change_prepare(carved, wanted, &change) ? set_patches(carved, builder, &change)
                                                               : carving_fail_for_memory(builder);
    list_change_free(carving_memory(carved), &change);
    return is_set;
}

static bool mirror(carved_mesh *carved, mesh_builder *builder, const carved_mesh *model, uint32_t most_leaves,
                   list_change *change) {
    if (!list_change_prepare(carved, &model->patches, change) ||
        !carving_reserve_obstacles(carved, carved->obstacles.count + model->obstacles.count))
        return carving_fail_for_memory(builder);
    if (!mesh_prepare_from(builder, &carved->mesh, &model->mesh, most_leaves)) {
        mesh_abandon(builder);
        return false;
    }

    swap_lists(carved, change);
    make_exchange(carved, exchange_of(change));

    obstacle_difference difference = {.id = 0};
    while (obstacle_lists_differ(&carved->obstacles, &model->obstacles, difference.id, &difference))
        carving_list_obstacle(carved, difference.id, difference.wanted);

    carving_commit(carved, builder);
    return true;
}

bool carved_mesh_mirror_some(carved_mesh *carved, mesh_builder *builder, const carved_mesh *model,
                             uint32_t most_leaves) {
    // With heights, a leaf that lags could lie on a surface that has gone.
    ASSERT(most_leaves == UINT32_MAX || model->mesh.level->flat);
    list_change change = {0};
    bool is_mirrored = mirror(carved, builder, model, most_leaves, &change);
    list_change_free(carving_memory(carved), &change);
    return is_mirrored;
}

bool carved_mesh_mirror(carved_mesh *carved, mesh_builder *builder, const carved_mesh *model) {
    return carved_mesh_mirror_some(carved, builder, model, UINT32_MAX);
}

bool carving_list_patches(carved_mesh *carved, const patch_list *patches) {
    ASSERT(carved->obstacles.count == 0);
    list_change change = {0};
    bool is_copied = list_change_prepare(carved, patches, &change);
    if (is_copied) {
        swap_lists(carved, &change);
        make_exchange(carved, exchange_of(&change));
    }

    list_change_free(carving_memory(carved), &change);
    return is_copied;
}
