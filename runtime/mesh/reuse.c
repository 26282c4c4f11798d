// Tells that a tile is unchanged by pairing its segments with those of the former tile, and then the shapes,
// surfaces and areas that they refer to.
#include "mesh/reuse.h"

#include "mesh/graft.h"

static bool are_same_boxes(ibox one, ibox other) {
    return same_point(one.low, other.low) && same_point(one.high, other.high);
}

/// Whether any tile of the former mesh could serve the new one.
static bool are_comparable(const mesh_builder *builder) {
    const prepared_level *before = builder->former->level;
    const prepared_level *now = builder->mesh->level;
    if (!are_same_boxes(before->box, now->box) || before->flat != now->flat) return false;
    if (builder->former->lattice_radius != builder->mesh->lattice_radius) return false;
    if (now->flat) return true;
    if (before->lattice.scale != now->lattice.scale || before->climb != now->climb) return false;

    // A survey must look into a tile that may have stacked floors, until it has found some.
    return builder->level_to_survey ? now->stacked || !before->stacked : now->stacked == before->stacked;
}

/// The node that has this box; NONE if the tree is not divided so far.
static uint32_t find_node(const nav_mesh *mesh, ibox box) {
    const mesh_node *nodes = mesh->nodes.items;
    uint32_t id = MESH_ROOT;
    while (!box_contains(box, nodes[id].box)) {
        if (mesh_node_is_leaf(&nodes[id])) return NONE;
        id = box_contains(nodes[nodes[id].low].box, box) ? nodes[id].low : nodes[id].high;
    }
    return id;
}

// Pairing what the two tiles hold. Running out of memory counts as a difference.

static bool pair_segments(mesh_builder *builder, const kd_cell *cell, const mesh_node *tile) {
    renumbering *shapes = &builder->shape_numbers;
    shapes->count = 0;

    for (uint32_t i = 0; i < cell->segments.count; i++) {
        const isegment *before = &builder->former->segments.items[tile->segments.first + i];
        const isegment *now = &builder->segment_stack.items[cell->segments.first + i];
        bool has_same_ends = same_point(before->from, now->from) && same_point(before->to, now->to);
        bool has_same_line =
            same_point(before->line_from, now->line_from) && same_point(before->line_to, now->line_to);

        if (!has_same_ends || !has_same_line || before->weight != now->weight) return false;
        if (!renumbering_add(builder->memory, shapes, before->shape, now->shape)) return false;
    }
    return renumbering_finish(builder->memory, shapes);
}

/// In a flat level, every shape applies to the one surface, whatever its heights.
static bool are_alike_shapes(const prepared_shape *one, const prepared_shape *other, bool is_flat) {
    if (one->role != other->role) return false;
    return is_flat ||
           (one->low == other->low && one->high == other->high && are_same_boxes(one->box, other->box));
}

static bool pair_shapes(mesh_builder *builder) {
    const skulk_allocator *memory = builder->memory;
    renumbering *surfaces = &builder->surface_numbers;
    renumbering *areas = &builder->area_numbers;
    surfaces->count = areas->count = 0;

    bool is_flat = builder->mesh->level->flat;
    if (is_flat && !renumbering_add(memory, surfaces, 0, 0)) return false;
    if (!renumbering_add(memory, areas, PLAIN_FLOOR_AREA, PLAIN_FLOOR_AREA)) return false;

    for (uint32_t i = 0; i < builder->shape_numbers.count; i++) {
        sort_item pair = builder->shape_numbers.items[i];
        const prepared_shape *before = &builder->former->shapes.items[pair.key];
        const prepared_shape *now = &builder->mesh->shapes.items[pair.index];
        if (!are_alike_shapes(before, now, is_flat)) return false;

        bool has_surface = now->role == ROLE_FLOOR || now->role == ROLE_PIT;
        if (has_surface && !renumbering_add(memory, surfaces, before->index, now->index)) return false;
        if (now->role == ROLE_AREA && !renumbering_add(memory, areas, before->index, now->index))
            return false;
    }
    return renumbering_finish(memory, surfaces) && renumbering_finish(memory, areas);
}

// Comparing what depends on heights.

/// A surface's size matters only to which of two wins a collision, and those are compared themselves.
static bool are_alike_surfaces(const surface *one, const surface *other) {
    bool has_same_slope = one->slope_x == other->slope_x && one->slope_y == other->slope_y;
    bool has_same_plane =
        has_same_slope && one->height == other->height && same_point(one->anchor, other->anchor);
    bool has_same_range = one->low == other->low && one->high == other->high;
    return has_same_plane && has_same_range && one->climb == other->climb &&
           (one->size > 0) == (other->size > 0);
}

static bool has_same_surfaces(const mesh_builder *builder) {
    const surface *before = builder->former->level->surfaces.items;
    const surface *now = builder->mesh->level->surfaces.items;
    for (uint32_t i = 0; i < builder->surface_numbers.count; i++) {
        sort_item pair = builder->surface_numbers.items[i];
        if (!are_alike_surfaces(&before[pair.key], &now[pair.index])) return false;
    }
    return true;
}

static bool has_same_collisions(const mesh_builder *builder) {
    const prepared_level *before = builder->former->level;
    const prepared_level *now = builder->mesh->level;
    if (before->collisions.count == 0 && now->collisions.count == 0) return true;

    const sort_item *pairs = builder->surface_numbers.items;
    uint32_t count = builder->surface_numbers.count;
    for (const sort_item *winner = pairs; winner < pairs + count; winner++)
        for (const sort_item *loser = pairs; loser < pairs + count; loser++)
            if (surface_displaces(before, (uint32_t)winner->key, (uint32_t)loser->key) !=
                surface_displaces(now, winner->index, loser->index))
                return false;
    return true;
}

/// Whether each wall's margin applies to the same ones of the tile's surfaces.
static bool has_same_margins(const mesh_builder *builder) {
    const renumbering *surfaces = &builder->surface_numbers;
    for (uint32_t i = 0; i < builder->shape_numbers.count; i++) {
        sort_item pair = builder->shape_numbers.items[i];
        range before = builder->former->shapes.items[pair.key].surfaces;
        range now = builder->mesh->shapes.items[pair.index].surfaces;
        if (before.count != now.count) return false;

        for (uint32_t k = 0; k < now.count; k++) {
            uint32_t wanted =
                renumbering_forward(surfaces, builder->former->margin_surfaces.items[before.first + k]);
            uint32_t found = builder->mesh->margin_surfaces.items[now.first + k];
            bool are_both_elsewhere = wanted == NONE && renumbering_backward(surfaces, found) == NONE;
            if (found != wanted && !are_both_elsewhere) return false;
        }
    }
    return true;
}

uint32_t reuse_find_tile(mesh_builder *builder, const kd_cell *cell) {
    const nav_mesh *former = builder->former;
    if (!former || cell->segments.count == 0 || !are_comparable(builder)) return NONE;

    uint32_t id = find_node(former, cell->box);
    const mesh_node *tile = id == NONE ? NULL : &former->nodes.items[id];
    if (!tile || !tile->is_tile || tile->segments.count != cell->segments.count) return NONE;
    if (!pair_segments(builder, cell, tile) || !pair_shapes(builder)) return NONE;
    if (builder->mesh->level->flat) return id;

    bool has_same_heights =
        has_same_surfaces(builder) && has_same_collisions(builder) && has_same_margins(builder);
    return has_same_heights ? id : NONE;
}

bool reuse_tile(mesh_builder *builder, uint32_t id, uint32_t tile) {
    if (!graft_node(builder, id, builder->former, tile)) return false;

    nav_mesh *mesh = builder->mesh;
    mesh_node *node = &mesh->nodes.items[id];
    ASSERT(mesh_node_is_leaf(node));
    for (uint32_t next = node->faces; next != NONE; next = mesh->faces.items[next].next) {
        mesh_face *face = &mesh->faces.items[next];
        face->surface = renumbering_forward(&builder->surface_numbers, face->surface);
        face->area = renumbering_forward(&builder->area_numbers, face->area);
        ASSERT(face->surface != NONE && face->area != NONE);
    }

    node->stamp = ++builder->last_stamp;
    builder->reused_count++;
    return spend(&builder->work, node->excess);
}
