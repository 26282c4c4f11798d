// Rebuilds the leaves of a mesh that a change of obstacles touches.
#include "mesh/builder.h"

/// Obstacles are listed as far down the tree as can be, since each listing goes through them all; but no
/// further than this many forks in the way, so that there are few listings.
enum { MOST_UNLISTED_FORKS = 2, LISTED = -1 };

static bool is_changed(const mesh_builder *builder, ibox box) {
    box = box_grown(box, builder->mesh->lattice_radius);
    return boxes_meet(box, builder->changed[0]) || boxes_meet(box, builder->changed[1]);
}

/// Whether some node at or below this one is divided and untouched, and so still crowded.
static bool stays_divided(const mesh_builder *builder, uint32_t id) {
    const mesh_node *node = &builder->mesh->nodes.items[id];
    return node->low != NONE && (!is_changed(builder, node->box) || stays_divided(builder, node->low) ||
                                 stays_divided(builder, node->high));
}

static bool build_aside(mesh_builder *builder, uint32_t id, contents inside) {
    if (!array_reserve(builder->memory, &builder->replacements, builder->replacements.count + 1))
        return false;
    uint32_t fresh = node_add(builder, inside.box);
    if (fresh == NONE) return false;
    builder->replacements.items[builder->replacements.count++] = (replacement){builder->mesh, id, fresh};
    return node_grow(builder, fresh, inside, true);
}

/// `forks` is how many there have been on the way here, or LISTED.
static bool refresh(mesh_builder *builder, uint32_t id, contents inside, bool in_tile, int forks) {
    nav_mesh *mesh = builder->mesh;
    mesh_node node = mesh->nodes.items[id];
    if (node.is_tile &&
        !strokes_copy(builder->memory, &builder->strokes, &mesh->strokes, node.strokes, &inside.strokes))
        return false;
    in_tile |= node.is_tile;
    bool stays = !in_tile || (forks != LISTED && stays_divided(builder, id));
    if (forks != LISTED && (!stays || forks > MOST_UNLISTED_FORKS)) {
        if (!list_obstacles(builder, &inside)) return false;
        forks = LISTED;
    }
    if (!stays && (node.low == NONE || !contents_are_crowded(builder, &inside, true)))
        return build_aside(builder, id, inside);
    const bool changed[] = {is_changed(builder, mesh->nodes.items[node.low].box),
                            is_changed(builder, mesh->nodes.items[node.high].box)};
    forks += forks != LISTED && changed[0] && changed[1];
    uint32_t stroke_count = builder->strokes.count, near_count = builder->near.count;
    for (int above = 0; above < 2; above++) {
        contents half = inside;
        if (!changed[above]) continue;
        if (!contents_narrow(builder, &half, above) ||
            !refresh(builder, above ? node.high : node.low, half, in_tile, forks))
            return false;
        builder->strokes.count = stroke_count;
        builder->near.count = near_count;
    }
    return true;
}

bool mesh_prepare(mesh_builder *builder, nav_mesh *mesh, const obstacle_array *obstacles,
                  const ibox changed[2]) {
    mesh_builder_start(builder, mesh, obstacles);
    builder->changed[0] = changed[0];
    builder->changed[1] = changed[1];
    uint32_t first = builder->replacements.count;
    contents all = {.box = mesh->level->box};
    if (is_changed(builder, all.box) && !refresh(builder, 0, all, false, 0)) return false;
    // The leaves that stay count too. So a change is refused just if a mesh built afresh would be, and a
    // save can always be loaded.
    int64_t excess = mesh->nodes.items[0].excess;
    for (uint32_t i = first; i < builder->replacements.count; i++) {
        replacement change = builder->replacements.items[i];
        excess += mesh->nodes.items[change.fresh].excess - mesh->nodes.items[change.node].excess;
    }
    builder->work.left = mesh->spare_work;
    return spend(&builder->work, excess) && stitch_reserve(builder->memory, &builder->needle, mesh);
}

void mesh_abandon(mesh_builder *builder, const nav_mesh *only) {
    while (builder->replacements.count) {
        replacement last = builder->replacements.items[builder->replacements.count - 1];
        if (only && last.mesh != only) break;
        node_remove(last.mesh, last.fresh);
        builder->replacements.count--;
    }
    mesh_builder_tidy(builder);
}

/// Brings up to date the sums of the nodes from `id` down to one that has changed.
static void sum_down_to(nav_mesh *mesh, uint32_t id, uint32_t changed) {
    if (id == changed) return;
    const mesh_node *nodes = mesh->nodes.items;
    bool is_low = box_holds(nodes[nodes[id].low].box, nodes[changed].box.high);
    sum_down_to(mesh, is_low ? nodes[id].low : nodes[id].high, changed);
    node_sum_halves(mesh, id);
}

/// Puts the fresh node's children and faces in the old one's place, and frees the old ones.
static void replace(replacement change) {
    mesh_node *nodes = change.mesh->nodes.items, old = nodes[change.node], fresh = nodes[change.fresh];
    fresh.is_tile = old.is_tile;
    fresh.strokes = old.strokes;
    nodes[change.node] = fresh;
    nodes[change.fresh] = old;
    node_remove(change.mesh, change.fresh);
    sum_down_to(change.mesh, 0, change.node);
}

void mesh_commit(mesh_builder *builder, void (*rebuilt)(void *user, nav_mesh *mesh, ibox box), void *user) {
    for (uint32_t i = 0; i < builder->replacements.count; i++) replace(builder->replacements.items[i]);
    for (uint32_t i = 0; i < builder->replacements.count; i++) {
        replacement change = builder->replacements.items[i];
        ibox box = change.mesh->nodes.items[change.node].box;
        stitch(&builder->needle, change.mesh, box);
        rebuilt(user, change.mesh, box);
    }
    builder->replacements.count = 0;
}
