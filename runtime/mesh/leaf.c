// The steps that mesh a leaf: carve its obstacles, snap round its segments, triangulate them, find the layers
// of each triangle, and merge those into faces.
#include "mesh/leaf.h"

#include "mesh/carve.h"
#include "mesh/ground_leaf.h"
#include "mesh/patch_leaf.h"
#include "mesh/survey.h"

/// A leaf's allowance is a few times what such a leaf takes in a game's level.
enum { ALLOWANCE_PER_LEAF = 1 << 15, ALLOWANCE_PER_CORNER = 1 << 12, ALLOWANCE_PER_STOREY = 1 << 13 };
enum { MOST_COUNTED_CORNERS = 1024, MOST_COUNTED_STOREYS = 128 };

enum { WORK_PER_IGNORED_OBSTACLE = 48, WORK_PER_STOREY_SEGMENT = 4 };

/// Floors are separate storeys if they are further apart than a step and this many lattice units, which is
/// far more than rounding can add to a step.
enum { STOREY_GAP = 1024 };

/// Meshes some segments of the stack, and adds the faces to the leaf.
static bool mesh_segments(mesh_builder *builder, uint32_t id, range segments) {
    const skulk_allocator *memory = builder->memory;
    nav_mesh *mesh = builder->mesh;
    mesh_node *leaf = &mesh->nodes.items[id];
    triangulation *triangulation = &builder->triangulation;
    layering *layering = &builder->layering;

    const isegment *first = &builder->segment_stack.items[segments.first];
    if (!snap_round(memory, &builder->arrangement, first, segments.count, leaf->box)) return false;
    if (!triangulate(memory, triangulation, &builder->arrangement)) return false;
    if (!layering_find(memory, layering, mesh, triangulation, leaf->box)) return false;

    prepared_level *level = builder->level_to_survey;
    if (level && !survey_layers(memory, level, triangulation, layering, &builder->collisions)) return false;

    return faces_add(memory, &builder->merger, mesh, leaf, triangulation, layering);
}

static const prepared_shape *shape_of_segment(const mesh_builder *builder, uint32_t index) {
    return layering_shape(&builder->layering, builder->mesh, builder->segment_stack.items[index].shape);
}

/// Meshes the floors between two heights, from the segments whose shapes reach those heights.
static bool mesh_storey(mesh_builder *builder, uint32_t id, range all, double low, double high) {
    segment_array *stack = &builder->segment_stack;
    if (!spend(&builder->work, WORK_PER_STOREY_SEGMENT * (int64_t)all.count)) return false;
    if (!array_reserve(builder->memory, stack, (size_t)stack->count + all.count)) return false;

    // The copies go just above the top of the stack. Nothing is pushed while they are in use.
    range storey = {stack->count, 0};
    for (uint32_t i = all.first; i < all.first + all.count; i++) {
        const prepared_shape *shape = shape_of_segment(builder, i);
        if (shape->low <= high && shape->high >= low)
            stack->items[storey.first + storey.count++] = stack->items[i];
    }

    builder->layering.low = low;
    builder->layering.high = high;
    return mesh_segments(builder, id, storey);
}

/// Lists the surface of each segment of a floor or a pit, lowest first.
static bool list_surfaces(mesh_builder *builder, range segments, sort_array *out) {
    const surface *surfaces = builder->mesh->level->surfaces.items;
    out->count = 0;
    for (uint32_t i = segments.first; i < segments.first + segments.count; i++) {
        const prepared_shape *shape = shape_of_segment(builder, i);
        if (shape->role != ROLE_FLOOR && shape->role != ROLE_PIT) continue;

        sort_item item = {sort_key(surfaces[shape->index].low), shape->index};
        if (!array_push(builder->memory, out, item)) return false;
    }
    return sort_array_sort(builder->memory, out);
}

/// Floors that are more than a step apart throughout a leaf are meshed separately, so that they do not cut
/// each other up.
static bool mesh_storeys(mesh_builder *builder, uint32_t id, range segments) {
    const prepared_level *level = builder->mesh->level;
    sort_array *by_height = &builder->sort_scratch;
    if (!list_surfaces(builder, segments, by_height)) return false;

    for (uint32_t i = 0; i < by_height->count;) {
        // A storey grows upward until there is a gap before the next surface.
        double low = level->surfaces.items[by_height->items[i].index].low;
        double high = low;
        for (; i < by_height->count; i++) {
            const surface *surface = &level->surfaces.items[by_height->items[i].index];
            if (surface->low > high + level->climb + STOREY_GAP / level->lattice.scale) break;
            high = greater(high, surface->high);
        }
        if (!mesh_storey(builder, id, segments, low, high)) return false;
    }
    return true;
}

static bool mesh_cell(mesh_builder *builder, uint32_t id, kd_cell cell) {
    // With no segments there is no floor to carve.
    if (cell.segments.count == 0)
        return spend(&builder->work, WORK_PER_IGNORED_OBSTACLE * (int64_t)cell.obstacles.count);

    if (!carve_obstacles(builder, &cell)) return false;
    if (builder->mesh->level->stacked) return mesh_storeys(builder, id, cell.segments);

    builder->layering.low = -INFINITY;
    builder->layering.high = INFINITY;
    return mesh_segments(builder, id, cell.segments);
}

static int64_t allowance_for(const mesh_builder *builder, const kd_cell *cell) {
    uint32_t counted = cell_count_corners(builder, cell, ALL_CORNERS, MOST_COUNTED_CORNERS);
    int64_t corners = imin((int32_t)counted, MOST_COUNTED_CORNERS);
    // A radius makes neighbouring edges cross, so it doubles what a corner gets.
    if (mesh_is_inflated(builder->mesh)) corners *= 2;

    // Every storey has a segment of its own, so there are no more storeys than segments.
    int64_t storeys = 0;
    if (builder->mesh->level->stacked) storeys = imin((int32_t)cell->segments.count, MOST_COUNTED_STOREYS);

    return ALLOWANCE_PER_CORNER * corners + ALLOWANCE_PER_STOREY * storeys;
}

static bool lay_patches(mesh_builder *builder, kd_cell *cell) {
    return mesh_is_inflated(builder->mesh) ? ground_replace_segments(builder, cell)
                                           : patches_add_segments(builder, cell);
}

bool leaf_build(mesh_builder *builder, uint32_t id, kd_cell cell) {
    ASSERT(builder->mesh->nodes.items[id].faces == NONE);

    cell_drop_hidden_obstacles(builder, &cell);
    layering_begin_leaf(&builder->layering);

    // Patches bring corners, which add to the allowance.
    budget_begin_part(&builder->work, ALLOWANCE_PER_LEAF);
    bool built = !patches_reach(builder, cell.box) || lay_patches(builder, &cell);
    if (built) builder->work.left += allowance_for(builder, &cell);

    built = built && mesh_cell(builder, id, cell);
    builder->mesh->nodes.items[id].stamp = ++builder->last_stamp;
    builder->mesh->nodes.items[id].excess = budget_end_part(&builder->work);
    return built && !budget_is_overdrawn(&builder->work);
}
