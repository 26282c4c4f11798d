// Copies a bare mesh, rebuilds the leaves that patches reach, and then builds a table.
#include "nav/edited_mesh.h"

#include "mesh/copy.h"
#include "nav/carving.h"

enum { EDGES_PER_PART = 4096 };
enum { WORK_PER_PART = 150000, WORK_PER_PATCH = 500, WORK_PER_NODE = 200, WORK_PER_LEAF = 5000 };
/// With a radius, a leaf takes so many times the work for each face.
enum { INFLATED_LEAF_WEIGHT = 2 };

static const skulk_allocator *memory_of(const edited_mesh *mesh) { return &mesh->source.bare->level->memory; }

/// False if memory runs out.
static bool begin_copy(edited_mesh *mesh) {
    skulk_status status = bare_mesh_acquire(mesh->source.bare, mesh->radius, &mesh->original, NULL);
    if (status == SKULK_LIMIT) mesh->stage = EDITED_MESH_REFUSED;
    if (status != SKULK_OK) return status == SKULK_LIMIT;

    // The tables of the next edits will need it too.
    bare_mesh_keep(mesh->source.bare, mesh->original);
    mesh->carved = memory_zeroed(memory_of(mesh), 1, sizeof *mesh->carved);
    if (!mesh->carved || !mesh_begin_copy(&mesh->carved->mesh, mesh->original->mesh)) return false;

    carved_mesh *carved = mesh->carved;
    carved_mesh_share(carved, (carving_context){.names = mesh->source.names});
    carved->ground = mesh->source.ground;
    carved->mesh.base = mesh->source.ground ? mesh->source.ground : &carved->mesh;
    carved->mesh.name_costs = mesh->source.unset_costs;
    return true;
}

edited_mesh *edited_mesh_create(edited_mesh_source source, double radius) {
    ASSERT((radius > 0) == (source.ground != NULL));
    edited_mesh *mesh = memory_zeroed(&source.bare->level->memory, 1, sizeof *mesh);
    if (!mesh) return NULL;

    mesh->source = source;
    mesh->radius = radius;
    mesh->unobstructed.generation = ++source.bare->last_generation;
    if (begin_copy(mesh)) return mesh;
    edited_mesh_destroy(mesh);
    return NULL;
}

void edited_mesh_destroy(edited_mesh *mesh) {
    if (!mesh) return;

    const skulk_allocator *memory = memory_of(mesh);
    guide_destroy(mesh->unobstructed.table);
    hub_query_free(memory, &mesh->unobstructed.table_query);
    roadmap_destroy(mesh->unobstructed.roadmap);
    carved_mesh_destroy(mesh->carved);
    bare_mesh_release(mesh->source.bare, mesh->original);
    array_free(memory, &mesh->pending_leaves);
    memory_free(memory, mesh);
}

// The stages. Each function takes one step, and returns false if memory runs out.

static bool copy_next_part(edited_mesh *mesh) {
    const nav_mesh *original = mesh->original->mesh;
    copy_part part = {mesh->copied_parts++, original->nodes.items[MESH_ROOT].sides / EDGES_PER_PART + 1};
    mesh_continue_copy(&mesh->carved->mesh, original, part);

    mesh->meshing_work += WORK_PER_PART;
    if (mesh->copied_parts == part.count) mesh->stage = EDITED_MESH_LISTING_PATCHES;
    return true;
}

/// Lists the leaves at or below a node that some patch reaches.
static bool list_reached_leaves(edited_mesh *mesh, uint32_t id) {
    const carved_mesh *carved = mesh->carved;
    const mesh_node *node = &carved->mesh.nodes.items[id];
    mesh->meshing_work += WORK_PER_NODE;

    obstacle_cursor cursor;
    obstacles_in_box(&cursor, &carved->patch_tree, box_grown(node->box, carved->mesh.lattice_radius));
    if (!next_obstacle(&cursor)) return true;

    if (mesh_node_is_leaf(node)) return array_push(memory_of(mesh), &mesh->pending_leaves, id);
    return list_reached_leaves(mesh, node->high) && list_reached_leaves(mesh, node->low);
}

static bool list_patches(edited_mesh *mesh) {
    mesh->meshing_work += WORK_PER_PATCH * (int64_t)mesh->source.patches->count;
    mesh->stage = EDITED_MESH_REBUILDING_LEAVES;
    return carving_list_patches(mesh->carved, mesh->source.patches) && list_reached_leaves(mesh, MESH_ROOT);
}

static bool open_for_queries(edited_mesh *mesh) {
    bare_mesh *unobstructed = &mesh->unobstructed;
    unobstructed->mesh = &mesh->carved->mesh;
    unobstructed->roadmap = roadmap_create(unobstructed->mesh, NULL, 0, false);
    if (!unobstructed->roadmap || !roadmap_update(unobstructed->roadmap, BARE_COST_VERSION)) return false;

    mesh->stage = EDITED_MESH_BUILT;
    mesh->meshing_work += guide_work_between_stages(unobstructed->mesh);
    return true;
}

static bool rebuild_next_leaf(edited_mesh *mesh) {
    index_array *pending = &mesh->pending_leaves;
    if (pending->count == 0) return open_for_queries(mesh);

    carved_mesh *carved = mesh->carved;
    mesh_builder *builder = mesh->source.bare->builder;
    mesh_overlay overlay = {&carved->tree, &carved->patch_tree, carved->ground};
    uint32_t id = pending->items[--pending->count];
    if (!mesh_prepare_leaf(builder, &carved->mesh, overlay, id)) {
        mesh_abandon(builder);
        mesh->stage = EDITED_MESH_REFUSED;
        return mesh_builder_refused(builder);
    }

    int64_t work_before = carved->work;
    carving_commit(carved, builder);
    int64_t weight = mesh->radius > 0 ? INFLATED_LEAF_WEIGHT : 1;
    mesh->meshing_work += weight * (WORK_PER_LEAF + carved->work - work_before);

    const mesh_node *node = &carved->mesh.nodes.items[id];
    if (mesh_node_is_leaf(node)) return true;
    return array_push(memory_of(mesh), pending, node->high) &&
           array_push(memory_of(mesh), pending, node->low);
}

static bool build_faces_until(edited_mesh *mesh, int64_t until) {
    bool has_memory = true;
    while (has_memory && mesh->stage < EDITED_MESH_BUILT && mesh->meshing_work < until) {
        switch (mesh->stage) {
        case EDITED_MESH_COPYING: has_memory = copy_next_part(mesh); break;
        case EDITED_MESH_LISTING_PATCHES: has_memory = list_patches(mesh); break;
        default: has_memory = rebuild_next_leaf(mesh); break;
        }
    }
    return has_memory;
}

bool edited_mesh_build(edited_mesh *mesh, edited_part part, int64_t until) {
    if (!build_faces_until(mesh, until)) return false;

    int64_t left = until - edited_mesh_work(mesh);
    if (left <= 0 || edited_mesh_work_for(mesh, part) < INT64_MAX) return true;

    guide_slot table = bare_mesh_table_slot(&mesh->unobstructed);
    return part == EDITED_LABELS ? guide_slot_build_labels(table, left) : guide_slot_build(table, left);
}

// How far it has come.

int64_t edited_mesh_work(const edited_mesh *mesh) {
    const guide *table = mesh->unobstructed.table;
    return mesh->meshing_work + (table ? table->scratch.work : 0);
}

int64_t edited_mesh_work_for(const edited_mesh *mesh, edited_part part) {
    if (mesh->stage < EDITED_MESH_BUILT) return INT64_MAX;
    if (mesh->stage == EDITED_MESH_REFUSED || part == EDITED_FACES) return mesh->meshing_work;

    const guide *table = mesh->unobstructed.table;
    if (part == EDITED_LABELS && guide_has_labels(table)) return mesh->meshing_work + table->work_for_labels;
    return guide_is_ready(table) || guide_is_refused(table) ? edited_mesh_work(mesh) : INT64_MAX;
}

double edited_mesh_progress(const edited_mesh *mesh) {
    if (edited_mesh_is_finished(mesh)) return 1;
    return mesh->unobstructed.table ? guide_progress(mesh->unobstructed.table) : 0;
}
