// Makes patches: puts their shapes on the lattice, and sorts their segments into a k-d tree.
#include "mesh/patch.h"

#include "base/error.h"
#include "base/random.h"
#include "level/grids.h"
#include "mesh/division.h"

/// Snap rounding, and the plugs beside an obstacle, can change a mesh this many lattice units from a patch.
enum { PATCH_MARGIN = 8 };

// Blocks of cells.

/// Changes a shape's winding number in a box by `change`, which may be 0.
static bool wind_box(const skulk_allocator *memory, segment_array *segments, ibox box, uint32_t shape,
                     int32_t change) {
    if (change == 0) return true;

    uint32_t first = segments->count;
    const ipoint corners[] = {box.low, {box.high.x, box.low.y}, box.high, {box.low.x, box.high.y}};
    if (!segments_add_outline(memory, segments, corners, COUNT_OF(corners), shape)) return false;
    for (uint32_t i = first; i < segments->count; i++) segments->items[i].weight = change;
    return true;
}

/// Adds the segments that turn the grid's own cells into the block's.
static bool trace_block(level_patch *patch, const prepared_level *bare, const level_grid *grid,
                        segment_array *out) {
    ipoint origin = {0, 0};
    cell_block_origin(patch->plan.id, &origin);

    for (int32_t i = 0; i < CELLS_PER_BLOCK; i++) {
        ipoint at = cell_of_block(origin, i);
        skulk_cell before = grid_cell(grid, at);
        skulk_cell after = patch->plan.cells[i];
        if (after == before) continue;
        patch->may_open |= after == SKULK_CELL_FLOOR;
        patch->may_open_air |= before == SKULK_CELL_WALL;
        patch->may_close |= before != SKULK_CELL_WALL;

        ibox box = grid_cell_box(grid, &bare->lattice, at);
        int32_t floor_change = (after != SKULK_CELL_WALL) - (before != SKULK_CELL_WALL);
        int32_t pit_change = (after == SKULK_CELL_PIT) - (before == SKULK_CELL_PIT);
        if (!wind_box(&bare->memory, out, box, FIRST_GRID_FLOOR_SHAPE, floor_change)) return false;
        if (!wind_box(&bare->memory, out, box, FIRST_GRID_PIT_SHAPE, pit_change)) return false;
    }
    return segments_cancel(&bare->memory, out, 0);
}

// Pieces.

static vec3 place_link_end(const prepared_level *bare, vec3 end, vec3 offset) {
    return (vec3){end.x + offset.x, end.y + offset.y,
                  (is_ground(end.z) ? bare->bounds.low.z : end.z) + offset.z};
}

static void place_links(level_patch *patch, const prepared_level *bare) {
    const prepared_level *alone = patch->plan.piece->alone;
    for (uint32_t i = 0; i < patch->contents->links.count; i++) {
        prepared_link *link = &patch->contents->links.items[i];
        const prepared_link *dropped = alone ? &alone->links.items[i] : link;
        link->from = place_link_end(bare, dropped->from, patch->plan.offset);
        link->to = place_link_end(bare, dropped->to, patch->plan.offset);
    }
}

/// A floor takes the place of the earlier ones that come within a step of it, inside its own box.
static void set_reach_of_floors(prepared_level *contents, const prepared_level *bare) {
    prepared_shape *shapes = contents->shapes.items;
    for (uint32_t i = 0; i < contents->shapes.count; i++) {
        if (shapes[i].role != ROLE_FLOOR) continue;
        shapes[i].box = EMPTY_BOX;
        shapes[i].low -= prepared_step(bare);
        shapes[i].high += prepared_step(bare);
    }

    for (uint32_t i = 0; i < contents->segments.count; i++) {
        const isegment *segment = &contents->segments.items[i];
        prepared_shape *shape = &shapes[segment->shape];
        if (shape->role == ROLE_FLOOR)
            shape->box = box_union(shape->box, box_around(segment->from, segment->to));
    }
}

/// Sets the patch's `may_open`, `may_open_air` and `may_close`.
static void note_effects(level_patch *patch, const prepared_level *bare) {
    const prepared_level *contents = patch->contents;
    patch->may_open = patch->may_open_air = contents->links.count > 0;

    for (uint32_t i = 0; i < contents->segments.count; i++) {
        shape_role role = contents->shapes.items[contents->segments.items[i].shape].role;
        patch->may_open |= role == ROLE_FLOOR || role == ROLE_AREA;
        patch->may_open_air |= role == ROLE_FLOOR || role == ROLE_PIT;
        patch->may_close |= role != ROLE_FLOOR || !bare->flat;
    }
}

static skulk_status place_piece(level_patch *patch, const prepared_level *bare, segment_array *out,
                                skulk_error *error) {
    TRY(prepared_level_create_on(bare, patch->plan.piece->level, patch->plan.offset, &patch->contents,
                                 error));
    prepared_level *contents = patch->contents;
    place_links(patch, bare);
    set_reach_of_floors(contents, bare);
    note_effects(patch, bare);

    // In a flat level all floor is on the level's one surface.
    if (bare->flat) contents->surfaces.count = 0;
    for (uint32_t i = 0; i < contents->surfaces.count; i++)
        contents->surfaces.items[i].patch = patch->plan.id;
    for (uint32_t i = 0; i < contents->shapes.count; i++) contents->shapes.items[i].patch = patch;

    *out = contents->segments;
    contents->segments = (segment_array){0};
    return SKULK_OK;
}

// The tree.

typedef struct tree_builder {
    const skulk_allocator *memory;
    level_patch *patch;
    segment_array stack;
    sort_array scratch;
} tree_builder;

static bool is_crowded(const tree_builder *builder, ibox box, range part) {
    uint32_t corners = 0;
    for (uint32_t i = 0; i < part.count && corners <= MOST_TILE_CORNERS; i++)
        corners += segment_starts_at_corner(&builder->stack.items[part.first + i]);
    return corners > MOST_TILE_CORNERS && box_can_be_divided(box);
}

/// Adds a node for the segments in `part`, which is on top of the stack. NONE if memory runs out.
static uint32_t add_node(tree_builder *builder, ibox box, range part) {
    level_patch *patch = builder->patch;
    uint32_t id = patch->nodes.count;
    patch_node node = {.box = box, .low = NONE, .high = NONE};
    if (!array_push(builder->memory, &patch->nodes, node)) return NONE;

    bool is_leaf = !is_crowded(builder, box, part);
    if (is_leaf && !segments_copy(builder->memory, &patch->segments, &builder->stack, part, &node.segments))
        return NONE;

    for (cell_half half = LOW_HALF; !is_leaf && half <= HIGH_HALF; half++) {
        half_plane plane = dividing_plane(box, half);
        range inside = part;
        builder->stack.count = part.first + part.count;
        if (!segments_clip(builder->memory, &builder->stack, &inside, plane, &builder->scratch)) return NONE;

        uint32_t child = add_node(builder, box_within(box, plane), inside);
        if (child == NONE) return NONE;
        if (half == LOW_HALF)
            node.low = child;
        else
            node.high = child;
    }
    patch->nodes.items[id] = node;
    return id;
}

/// The smallest box of the k-d tree that holds `inner` clear of its sides, or else the root.
static ibox narrow_down(ibox root, ibox inner) {
    ibox box = root;
    while (box_can_be_divided(box)) {
        ibox low = box_within(box, dividing_plane(box, LOW_HALF));
        ibox high = box_within(box, dividing_plane(box, HIGH_HALF));
        if (boxes_meet(low, inner) && boxes_meet(high, inner)) break;
        box = boxes_meet(low, inner) ? low : high;
    }
    return box;
}

static bool build_tree(tree_builder *builder, ibox root) {
    segment_array *stack = &builder->stack;
    if (!segments_clip_to_box(builder->memory, stack, 0, root, &builder->scratch)) return false;
    if (stack->count == 0) return true;

    ibox *box = &builder->patch->key.box;
    *box = box_grown(*box, PATCH_MARGIN);
    return add_node(builder, narrow_down(root, *box), (range){0, stack->count}) != NONE;
}

static ibox box_of_segments(const segment_array *segments) {
    ibox box = EMPTY_BOX;
    for (uint32_t i = 0; i < segments->count; i++)
        box = box_with(box_with(box, segments->items[i].from), segments->items[i].to);
    return box;
}

// A patch's life.

static skulk_status fill_patch(tree_builder *builder, const prepared_level *bare, const level_grid *grid,
                               skulk_error *error) {
    level_patch *patch = builder->patch;
    if (patch->plan.piece)
        TRY(place_piece(patch, bare, &builder->stack, error));
    else if (!trace_block(patch, bare, grid, &builder->stack))
        return error_no_memory(error);

    patch->key.box = box_of_segments(&builder->stack);
    if (!build_tree(builder, bare->box)) return error_no_memory(error);
    if (!patch_has_segments(patch)) patch->key.box = EMPTY_BOX;
    return SKULK_OK;
}

skulk_status patch_create(const prepared_level *bare, const level_grid *grid, const patch_plan *plan,
                          level_patch **out, skulk_error *error) {
    ASSERT(plan->piece ? plan->id < FIRST_BLOCK_ID : grid != NULL);
    const skulk_allocator *memory = &bare->memory;
    level_patch *patch = memory_take(memory, 1, sizeof *patch);
    if (!patch) return error_no_memory(error);

    // No two patches may count as copies of each other, so the hash is one to one.
    *patch = (level_patch){.key = {.id = plan->id, .hash = random_mix(plan->id)}, .users = 1, .plan = *plan};
    piece_retain(plan->piece);

    tree_builder builder = {.memory = memory, .patch = patch};
    skulk_status status = fill_patch(&builder, bare, grid, error);
    array_free(memory, &builder.stack);
    array_free(memory, &builder.scratch);

    if (status == SKULK_OK)
        *out = patch;
    else
        patch_release(memory, patch);
    return status;
}

uint32_t patch_slot_count(const level_patch *patch, slot_kind kind) {
    const prepared_level *contents = patch->contents;
    if (!contents) return 0;
    if (kind == SURFACE_SLOTS) return contents->surfaces.count;
    return kind == LINK_SLOTS ? contents->links.count : contents->areas.count - (PLAIN_FLOOR_AREA + 1);
}

static bool renumber_name(const prepared_level *contents, const prepared_level *level, uint32_t *name) {
    if (*name == NONE) return true;
    *name = prepared_find_name(level, prepared_name(contents, *name));
    return *name != NONE;
}

bool patch_number(level_patch *patch, const prepared_level *level) {
    prepared_level *contents = patch->contents;
    if (!contents) return true;

    const uint32_t *first_slots = patch->plan.first_slots;
    for (uint32_t i = 0; i < contents->shapes.count; i++) {
        prepared_shape *shape = &contents->shapes.items[i];
        if (shape->role == ROLE_AREA)
            shape->index += first_slots[AREA_SLOTS] - (PLAIN_FLOOR_AREA + 1);
        else if (shape->role != ROLE_WALL && !level->flat)
            shape->index += first_slots[SURFACE_SLOTS];
    }

    for (uint32_t i = 0; i < contents->areas.count; i++)
        if (!renumber_name(contents, level, &contents->areas.items[i].name)) return false;
    for (uint32_t i = 0; i < contents->links.count; i++)
        if (!renumber_name(contents, level, &contents->links.items[i].name)) return false;
    return true;
}

level_patch *patch_retain(level_patch *patch) {
    if (patch) patch->users++;
    return patch;
}

void patch_release(const skulk_allocator *memory, level_patch *patch) {
    if (!patch) return;
    ASSERT(patch->users > 0);
    if (--patch->users > 0) return;

    prepared_level_release(patch->contents);
    skulk_piece_destroy(patch->plan.piece);
    array_free(memory, &patch->segments);
    array_free(memory, &patch->nodes);
    memory_free(memory, patch);
}

static bool have_same_names(const prepared_level *one, const prepared_level *other) {
    if (one->areas.count != other->areas.count || one->links.count != other->links.count) return false;

    for (uint32_t i = 0; i < one->areas.count; i++)
        if (one->areas.items[i].name != other->areas.items[i].name) return false;
    for (uint32_t i = 0; i < one->links.count; i++)
        if (one->links.items[i].name != other->links.items[i].name) return false;
    return true;
}

bool patches_are_alike(const level_patch *one, const level_patch *other) {
    if (one == other) return true;
    if (!one || !other || one->plan.id != other->plan.id) return false;

    const patch_plan *a = &one->plan;
    const patch_plan *b = &other->plan;
    if (!a->piece) return memcmp(a->cells, b->cells, sizeof a->cells) == 0;

    bool is_same_place =
        a->offset.x == b->offset.x && a->offset.y == b->offset.y && a->offset.z == b->offset.z;
    bool is_same_piece = a->kind == b->kind && a->piece->fingerprint == b->piece->fingerprint;
    bool has_same_slots = memcmp(a->first_slots, b->first_slots, sizeof a->first_slots) == 0;
    return is_same_piece && is_same_place && has_same_slots &&
           have_same_names(one->contents, other->contents);
}

// Reading one.

const patch_node *patch_leaf_for(const level_patch *patch, ibox box) {
    const patch_node *nodes = patch->nodes.items;
    const patch_node *node = &nodes[0];
    while (node->low != NONE) {
        if (box_contains(nodes[node->low].box, box))
            node = &nodes[node->low];
        else if (box_contains(nodes[node->high].box, box))
            node = &nodes[node->high];
        else
            return NULL;
    }
    return node;
}

/// The winding number of one shape just above and to the right of a position.
static int32_t winding_at(const isegment *segments, uint32_t count, uint32_t shape, ipoint at) {
    int32_t winding = 0;
    for (const isegment *segment = segments; segment < segments + count; segment++) {
        if (segment->shape != shape || (segment->from.x <= at.x) == (segment->to.x <= at.x)) continue;

        bool runs_forward = segment->from.x < segment->to.x;
        int64_t side = orient(segment->from, segment->to, at);
        if (runs_forward ? side >= 0 : side <= 0)
            winding += runs_forward ? segment->weight : -segment->weight;
    }
    return winding;
}

/// Whether a floor covers the unit square whose low corner is `at`.
static bool has_floor_in_square(const level_patch *patch, ipoint at) {
    const patch_node *leaf = patch_leaf_for(patch, (ibox){at, {at.x + 1, at.y + 1}});
    if (!leaf) return false;

    const isegment *segments = patch->segments.items + leaf->segments.first;
    for (uint32_t i = 0; i < leaf->segments.count; i++) {
        uint32_t shape = segments[i].shape;
        bool is_new_floor = patch->contents->shapes.items[shape].role == ROLE_FLOOR &&
                            (i == 0 || segments[i - 1].shape != shape);
        if (is_new_floor && winding_at(segments, leaf->segments.count, shape, at) != 0) return true;
    }
    return false;
}

bool patch_has_floor_at(const level_patch *patch, ipoint at) {
    if (!patch->contents || !box_holds(patch->key.box, at)) return false;

    // Each of the four squares that meet there is tried.
    for (int32_t i = 0; i < 4; i++)
        if (has_floor_in_square(patch, (ipoint){at.x - i % 2, at.y - i / 2})) return true;
    return false;
}
