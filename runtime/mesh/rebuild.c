// Rebuilds the parts of a mesh that a change of obstacles or patches touches.
//
// Preparing descends the k-d tree toward the change. It keeps each divided node that would still be divided,
// and builds a replacement for any other. Replacements live in the mesh's own pools, and no node refers to
// them until they are committed.
#include "mesh/graft.h"
#include "mesh/leaf.h"
#include "mesh/pools.h"
#include "mesh/subdivide.h"

/// What is known at a node on the way down.
typedef struct descent {
    box_list changed;
    kd_cell cell; ///< It has segments only if `in_tile`, and obstacles only if `has_obstacle_list`.
    bool in_tile;
    bool has_obstacle_list;
} descent;

static bool is_touched(const nav_mesh *mesh, uint32_t id, box_list changed) {
    ibox reach = box_grown(mesh->nodes.items[id].box, mesh->lattice_radius);
    for (uint32_t i = 0; i < changed.count; i++)
        if (boxes_meet(reach, changed.items[i])) return true;
    return false;
}

/// Whether some node at or below this one is divided and untouched. That node is still crowded, and then so
/// is this one unless it has occluders, so it need not have its corners counted.
static bool has_untouched_division(const nav_mesh *mesh, uint32_t id, box_list changed) {
    const mesh_node *node = &mesh->nodes.items[id];
    if (mesh_node_is_leaf(node)) return false;
    if (!is_touched(mesh, id, changed)) return true;
    return has_untouched_division(mesh, node->low, changed) ||
           has_untouched_division(mesh, node->high, changed);
}

/// Adds an empty node that is to take the place of another. It is recorded before it is built, so that
/// mesh_abandon frees it after a failure. NONE if memory runs out.
static uint32_t add_replacement(mesh_builder *builder, uint32_t id) {
    nav_mesh *mesh = builder->mesh;
    if (!array_reserve(builder->memory, &builder->replacements, builder->replacements.count + 1)) return NONE;

    uint32_t new_node = mesh_add_node(builder->memory, mesh, mesh->nodes.items[id].box);
    if (new_node != NONE)
        builder->replacements.items[builder->replacements.count++] = (replacement){mesh, id, new_node};
    return new_node;
}

static bool build_replacement(mesh_builder *builder, uint32_t id, kd_cell cell) {
    uint32_t new_node = add_replacement(builder, id);
    return new_node != NONE && subdivide_cell(builder, new_node, cell, true);
}

/// Builds the replacements that are needed at or below a node which the change touches.
static bool prepare_node(mesh_builder *builder, uint32_t id, descent here) {
    nav_mesh *mesh = builder->mesh;
    const mesh_node node = mesh->nodes.items[id]; // A copy, since adding nodes may move them.

    if (node.is_tile) {
        ASSERT(!here.in_tile);
        here.in_tile = true;
        if (!segments_copy(builder->memory, &builder->segment_stack, &mesh->segments, node.segments,
                           &here.cell.segments))
            return false;
    }

    // Obstacles have no say in how the tree is divided above the tiles.
    bool stays_divided = !here.in_tile;
    if (!here.has_obstacle_list) {
        ibox reach = box_grown(node.box, mesh->lattice_radius);
        stays_divided = stays_divided || (has_untouched_division(mesh, id, here.changed) &&
                                          !box_may_have_occluders(builder->overlay.obstacles, reach));
        here.has_obstacle_list = !stays_divided;
        if (here.has_obstacle_list && !cell_list_obstacles(builder, &here.cell)) return false;
    }
    if (!stays_divided && !mesh_node_is_leaf(&node))
        stays_divided = cell_is_crowded(builder, &here.cell, ALL_CORNERS);
    if (!stays_divided) return build_replacement(builder, id, here.cell);

    // Go on into the children that the change touches.
    const uint32_t children[] = {[LOW_HALF] = node.low, [HIGH_HALF] = node.high};
    const bool touched[] = {[LOW_HALF] = is_touched(mesh, node.low, here.changed),
                            [HIGH_HALF] = is_touched(mesh, node.high, here.changed)};

    uint32_t segment_top = builder->segment_stack.count;
    uint32_t obstacle_top = builder->obstacle_stack.count;
    for (cell_half half = LOW_HALF; half <= HIGH_HALF; half++) {
        if (!touched[half]) continue;

        descent below = here;
        if (!cell_push_half(builder, &here.cell, half, &below.cell)) return false;
        if (!prepare_node(builder, children[half], below)) return false;

        ASSERT(builder->segment_stack.count >= segment_top && builder->obstacle_stack.count >= obstacle_top);
        builder->segment_stack.count = segment_top;
        builder->obstacle_stack.count = obstacle_top;
    }
    return true;
}

/// The excess that the builder's mesh will have once its replacements, from `first` on, are committed.
static int64_t excess_after_commit(const mesh_builder *builder, uint32_t first) {
    const mesh_node *nodes = builder->mesh->nodes.items;
    int64_t excess = nodes[MESH_ROOT].excess;
    for (uint32_t i = first; i < builder->replacements.count; i++) {
        const replacement *replacement = &builder->replacements.items[i];
        ASSERT(replacement->mesh == builder->mesh);
        excess += nodes[replacement->new_node].excess - nodes[replacement->old_node].excess;
    }
    return excess;
}

/// Checks the budget, and makes room for what a commit needs. The replacements are those from `first` on.
static bool finish_preparing(mesh_builder *builder, uint32_t first, int64_t most_excess) {
    // The leaves that stay count too. So a change is refused just if a mesh built afresh would be, and a
    // save can always be loaded.
    builder->work.left = most_excess;
    if (!spend(&builder->work, excess_after_commit(builder, first))) return false;

    return stitch_reserve(builder->memory, &builder->stitcher, builder->mesh);
}

bool mesh_prepare(mesh_builder *builder, nav_mesh *mesh, mesh_overlay overlay, box_list changed,
                  tangle_rule rule) {
    int64_t most_excess = rule == CARVE_ANY_TANGLE ? INT64_MAX / 2 : mesh->most_excess;
    mesh_builder_start(builder, mesh, overlay);
    builder->work.left = most_excess;
    uint32_t first = builder->replacements.count;

    descent root = {.changed = changed, .cell.box = mesh->level->box};
    if (is_touched(mesh, MESH_ROOT, changed) && !prepare_node(builder, MESH_ROOT, root)) return false;
    return finish_preparing(builder, first, most_excess);
}

/// Goes down the tree to a leaf, and leaves its cell on top of the stack.
static bool push_cell_of_leaf(mesh_builder *builder, uint32_t leaf, kd_cell *out) {
    const nav_mesh *mesh = builder->mesh;
    const mesh_node *nodes = mesh->nodes.items;
    *out = (kd_cell){.box = mesh->level->box};

    for (uint32_t id = MESH_ROOT;;) {
        const mesh_node *node = &nodes[id];
        if (node->is_tile && !segments_copy(builder->memory, &builder->segment_stack, &mesh->segments,
                                            node->segments, &out->segments))
            return false;
        if (id == leaf) return true;

        kd_cell whole = *out;
        bool is_low = box_contains(nodes[node->low].box, nodes[leaf].box);
        if (!cell_push_half(builder, &whole, is_low ? LOW_HALF : HIGH_HALF, out)) return false;
        id = is_low ? node->low : node->high;
    }
}

static bool add_blank_halves(mesh_builder *builder, uint32_t id) {
    nav_mesh *mesh = builder->mesh;
    ibox box = mesh->nodes.items[id].box;
    uint32_t low = mesh_add_node(builder->memory, mesh, box_within(box, dividing_plane(box, LOW_HALF)));
    mesh->nodes.items[id].low = low;
    if (low == NONE) return false;

    uint32_t high = mesh_add_node(builder->memory, mesh, box_within(box, dividing_plane(box, HIGH_HALF)));
    mesh->nodes.items[id].high = high;
    return high != NONE;
}

bool mesh_prepare_leaf(mesh_builder *builder, nav_mesh *mesh, mesh_overlay overlay, uint32_t leaf) {
    ASSERT(mesh_node_is_leaf(&mesh->nodes.items[leaf]) && overlay.obstacles->count == 0);
    mesh_builder_start(builder, mesh, overlay);
    builder->work.left = mesh->most_excess;
    uint32_t first = builder->replacements.count;

    kd_cell cell;
    uint32_t new_node = push_cell_of_leaf(builder, leaf, &cell) ? add_replacement(builder, leaf) : NONE;
    if (new_node == NONE) return false;

    bool is_built = cell_is_crowded(builder, &cell, ALL_CORNERS) ? add_blank_halves(builder, new_node)
                                                                 : leaf_build(builder, new_node, cell);
    return is_built && finish_preparing(builder, first, mesh->most_excess);
}

/// Copies the replacements that are needed at or below a node. `original` is the model's with the same box.
static bool follow_model(mesh_builder *builder, uint32_t id, const nav_mesh *model, uint32_t original,
                         uint32_t most) {
    const mesh_node node = builder->mesh->nodes.items[id]; // A copy, since adding nodes may move them.
    const mesh_node *wanted = &model->nodes.items[original];
    if (node.stamp == wanted->stamp || builder->replacements.count >= most) return true;

    if (mesh_node_is_leaf(&node) || mesh_node_is_leaf(wanted)) {
        uint32_t new_node = add_replacement(builder, id);
        return new_node != NONE && graft_node(builder, new_node, model, original);
    }
    return follow_model(builder, node.low, model, wanted->low, most) &&
           follow_model(builder, node.high, model, wanted->high, most);
}

bool mesh_prepare_from(mesh_builder *builder, nav_mesh *mesh, const nav_mesh *model, uint32_t most) {
    mesh_builder_start(builder, mesh, (mesh_overlay){0});
    return follow_model(builder, MESH_ROOT, model, MESH_ROOT, most) &&
           stitch_reserve(builder->memory, &builder->stitcher, mesh);
}

void mesh_abandon(mesh_builder *builder) {
    while (builder->replacements.count > 0) {
        replacement last = builder->replacements.items[--builder->replacements.count];
        mesh_remove_node(last.mesh, last.new_node);
    }
    mesh_builder_shrink(builder);
}

/// Updates the totals of the nodes on the way from `id` down to `changed`, deepest first.
static void update_totals(nav_mesh *mesh, uint32_t id, uint32_t changed) {
    if (id == changed) return;
    const mesh_node *nodes = mesh->nodes.items;
    const mesh_node *node = &nodes[id];
    ASSERT(!mesh_node_is_leaf(node));

    bool is_in_low = box_holds(nodes[node->low].box, nodes[changed].box.high);
    update_totals(mesh, is_in_low ? node->low : node->high, changed);
    mesh_sum_children(mesh, id);
}

/// Swaps the contents of the two nodes, so that the parent need not change, and frees the old contents.
static void replace_node(replacement replacement) {
    mesh_node *nodes = replacement.mesh->nodes.items;
    mesh_node old = nodes[replacement.old_node];
    mesh_node fresh = nodes[replacement.new_node];
    ASSERT(same_point(old.box.low, fresh.box.low) && same_point(old.box.high, fresh.box.high));

    fresh.is_tile = old.is_tile;
    fresh.segments = old.segments;
    nodes[replacement.old_node] = fresh;
    nodes[replacement.new_node] = old;

    mesh_remove_node(replacement.mesh, replacement.new_node);
    update_totals(replacement.mesh, MESH_ROOT, replacement.old_node);
}

void mesh_commit(mesh_builder *builder, void (*rebuilt)(void *user, nav_mesh *mesh, ibox box), void *user) {
    const replacement *replacements = builder->replacements.items;
    uint32_t count = builder->replacements.count;

    // Replacements may be neighbours, so all are in place before any is stitched.
    for (uint32_t i = 0; i < count; i++) replace_node(replacements[i]);

    for (uint32_t i = 0; i < count; i++) {
        nav_mesh *mesh = replacements[i].mesh;
        ibox box = mesh->nodes.items[replacements[i].old_node].box;
        stitch_box(&builder->stitcher, mesh, box);
        rebuilt(user, mesh, box);
    }
    builder->replacements.count = 0;
}
