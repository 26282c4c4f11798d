// Turns the obstacles of a leaf into segments, and plugs the cracks that rounding leaves beside them.
#include "mesh/carve.h"

#include "geometry/clip.h"
#include "mesh/offset.h"

enum {
    WORK_PER_OUTLINE = 256, ///< For a small obstacle or a plug. With a radius, it is for each corner.
    WORK_PER_CACHED_SEGMENT = 6,
    WORK_PER_COPIED_SEGMENT = 48,
    WORK_PER_PLUG_TEST = 4,
};

/// An obstacle with no more points than this is offset afresh for each leaf. Larger ones are cached.
enum { MOST_UNCACHED_POINTS = 16 };

/// Half the side of a plug, in lattice units.
enum { PLUG_REACH = 4 };

static bool add_small_obstacle(mesh_builder *builder, const ipoint_array *outline, uint32_t first_shape) {
    int64_t outlines = mesh_is_inflated(builder->mesh) ? outline->count : 1;
    if (!spend(&builder->work, WORK_PER_OUTLINE * outlines)) return false;

    offset_job job = {builder->memory, &builder->segment_stack, first_shape, builder->mesh->lattice_radius};
    return offset_obstacle(job, outline);
}

/// Finds an obstacle's offset outline in the cache, or adds it. Its shapes are numbered from 0. False if
/// memory runs out.
static bool find_cached_offset(mesh_builder *builder, const obstacle *obstacle, range *segments) {
    offset_cache *cache = &builder->offsets;
    const map_value *known = map_find(&cache->entry_of, obstacle->id);
    if (known) {
        *segments = cache->entries.items[known->number];
        return true;
    }

    uint32_t first = cache->segments.count;
    offset_job job = {builder->memory, &cache->segments, 0, builder->mesh->lattice_radius};
    if (!offset_obstacle(job, &obstacle->outline)) return false;
    *segments = (range){first, cache->segments.count - first};
    if (!array_push(builder->memory, &cache->entries, *segments)) return false;

    map_value *entry = map_put(builder->memory, &cache->entry_of, obstacle->id);
    if (entry) entry->number = cache->entries.count - 1;
    return entry != NULL;
}

/// Adds only the segments that overlap `box` in x, since no others affect the winding numbers in it.
static bool add_large_obstacle(mesh_builder *builder, const obstacle *obstacle, ibox box,
                               uint32_t first_shape) {
    range cached;
    if (!find_cached_offset(builder, obstacle, &cached)) return false;
    if (!spend(&builder->work, WORK_PER_CACHED_SEGMENT * (int64_t)cached.count)) return false;

    segment_array *stack = &builder->segment_stack;
    uint32_t first = stack->count;
    for (uint32_t i = cached.first; i < cached.first + cached.count; i++) {
        const isegment *segment = &builder->offsets.segments.items[i];
        if (imax(segment->from.x, segment->to.x) <= box.low.x) continue;
        if (imin(segment->from.x, segment->to.x) >= box.high.x) continue;

        if (!array_push(builder->memory, stack, *segment)) return false;
        stack->items[stack->count - 1].shape += first_shape;
    }
    return spend(&builder->work, WORK_PER_COPIED_SEGMENT * (int64_t)(stack->count - first));
}

/// Adds the segments and the shapes of a cell's obstacle `i`.
static bool add_obstacle(mesh_builder *builder, const kd_cell *cell, uint32_t i) {
    const obstacle *obstacle = cell_obstacle(builder, cell, i);
    prepared_shape_array *shapes = &builder->layering.obstacle_shapes;
    uint32_t first_shape = builder->mesh->shapes.count + shapes->count;

    bool added = obstacle->outline.count <= MOST_UNCACHED_POINTS
                     ? add_small_obstacle(builder, &obstacle->outline, first_shape)
                     : add_large_obstacle(builder, obstacle, cell->box, first_shape);
    if (!added) return false;

    for (int k = 0; k < SHAPES_PER_OBSTACLE; k++)
        if (!array_push(builder->memory, shapes, obstacle->shape)) return false;
    return true;
}

/// Adds a tiny square around `at` to an obstacle. It goes in the obstacle's second shape, which is empty in a
/// mesh of radius 0, so it cannot cancel the winding of the outline.
static bool add_plug(mesh_builder *builder, ipoint at, uint32_t first_shape) {
    ASSERT(first_shape >= builder->mesh->shapes.count);
    ASSERT((first_shape - builder->mesh->shapes.count) % SHAPES_PER_OBSTACLE == 0);
    if (!spend(&builder->work, WORK_PER_OUTLINE)) return false;

    ibox plug = box_grown((ibox){at, at}, PLUG_REACH);
    const ipoint corners[] = {plug.low, {plug.high.x, plug.low.y}, plug.high, {plug.low.x, plug.high.y}};
    return segments_add_outline(builder->memory, &builder->segment_stack, corners, COUNT_OF(corners),
                                first_shape + 1);
}

/// Plugs each crack where a corner misses a slanted segment of another shape only by rounding, and at least
/// one of the two is an obstacle's. The level's own shapes have been welded to each other already.
/// The level's segments start at `first`, and the obstacles' run from `first_carved` to the top of the stack.
static bool plug_cracks(mesh_builder *builder, uint32_t first, uint32_t first_carved) {
    // The segments are copied, because adding a plug may move the stack.
    uint32_t end = builder->segment_stack.count;
    for (uint32_t i = first; i < end; i++) {
        isegment slanted = builder->segment_stack.items[i];
        if (!segment_is_slanted(&slanted)) continue;

        bool is_obstacle = i >= first_carved;
        uint32_t first_other = is_obstacle ? first : first_carved;
        if (!spend(&builder->work, WORK_PER_PLUG_TEST * (int64_t)(end - first_other))) return false;

        for (uint32_t k = first_other; k < end; k++) {
            isegment other = builder->segment_stack.items[k];
            if (other.shape == slanted.shape || !segment_starts_at_corner(&other)) continue;
            if (!segment_passes_within(&slanted, other.from, PLUG_REACH - 1)) continue;
            if (!add_plug(builder, other.from, is_obstacle ? slanted.shape : other.shape)) return false;
        }
    }
    return true;
}

static bool clip_from(mesh_builder *builder, uint32_t first, ibox box) {
    return segments_clip_to_box(builder->memory, &builder->segment_stack, first, box, &builder->sort_scratch);
}

bool carve_obstacles(mesh_builder *builder, kd_cell *cell) {
    ASSERT(cell_is_on_top(builder, cell));
    builder->layering.obstacle_shapes.count = 0;
    if (cell->obstacles.count == 0) return true;

    uint32_t first_carved = builder->segment_stack.count;
    for (uint32_t i = 0; i < cell->obstacles.count; i++)
        if (!add_obstacle(builder, cell, i)) return false;
    if (!clip_from(builder, first_carved, cell->box)) return false;

    // Any radius closes the cracks by itself.
    if (!mesh_is_inflated(builder->mesh)) {
        uint32_t first_plug = builder->segment_stack.count;
        if (!plug_cracks(builder, cell->segments.first, first_carved)) return false;
        if (!clip_from(builder, first_plug, cell->box)) return false;
    }

    cell->segments.count = builder->segment_stack.count - cell->segments.first;
    return true;
}
