#include "path/grown_shapes.h"

#include "base/bits.h"
#include "mesh/offset.h"

static bool is_strictly_convex(const grown_shape *shape) {
    return outline_convexity(shape->vertices, shape->count) == CONVEX_CLOCKWISE;
}

bool grown_shape_of(const obstacle *obstacle, int32_t radius, grown_shape *out) {
    if (obstacle->convexity == NOT_CONVEX) return false;

    const ipoint *points = obstacle->outline.items;
    uint32_t count = obstacle->outline.count;
    uint32_t step = obstacle->convexity == CONVEX_CLOCKWISE ? 1 : count - 1;
    out->count = 0;
    for (uint32_t i = 0, corner = 0; i < count; i++, corner = (corner + step) % count) {
        ipoint at = points[corner];
        ipoint in = ipoint_sub(at, points[(corner + count - step) % count]);
        ipoint onward = ipoint_sub(points[(corner + step) % count], at);

        vec2 arc[MOST_ARC_POINTS];
        uint32_t arc_count = offset_arc_points(in, onward, radius * OFFSET_CLEARANCE, arc);
        if (out->count + arc_count > MOST_SHAPE_VERTICES) return false;
        for (uint32_t k = 0; k < arc_count; k++) {
            ipoint offset = nearest_point(arc[k]);
            out->vertices[out->count++] = (ipoint){at.x + offset.x, at.y + offset.y};
        }
    }

    out->box = outline_box(out->vertices, out->count);
    return is_strictly_convex(out);
}

// The strips.

static void start_strips(shape_strips *strips, int32_t low, int32_t high) {
    strips->low = low;
    strips->density = STRIP_COUNT / ((double)high - low + 1);
}

/// What lies beyond the level counts as in its outermost strip.
static uint32_t strip_at(const shape_strips *strips, int32_t position) {
    return (uint32_t)clamp(((double)position - strips->low) * strips->density, 0, STRIP_COUNT - 1);
}

/// Puts a slot in the sets of the strips, or takes it out again.
static void toggle_in_strips(shape_strips *strips, uint32_t slot, int32_t low, int32_t high) {
    uint64_t bit = (uint64_t)1 << slot % 64;
    for (uint32_t strip = strip_at(strips, low); strip < STRIP_COUNT; strip++)
        strips->begin_by[strip].words[slot / 64] ^= bit;
    for (uint32_t strip = strip_at(strips, high) + 1; strip-- > 0;)
        strips->end_from[strip].words[slot / 64] ^= bit;
}

static void toggle(grown_shapes *shapes, uint32_t slot) {
    ibox box = shapes->slots.items[slot].box;
    toggle_in_strips(&shapes->along_x, slot, box.low.x, box.high.x);
    toggle_in_strips(&shapes->along_y, slot, box.low.y, box.high.y);
}

void grown_shapes_init(grown_shapes *shapes, ibox box) {
    *shapes = (grown_shapes){.count = 0};
    start_strips(&shapes->along_x, box.low.x, box.high.x);
    start_strips(&shapes->along_y, box.low.y, box.high.y);
}

uint32_t grown_shapes_add(grown_shapes *shapes, const skulk_allocator *memory, const grown_shape *shape) {
    ASSERT(shapes->count < MOST_GROWN_SHAPES && shape->count > 0);
    uint32_t slot = 0;
    while (slot < shapes->slots.count && shapes->slots.items[slot].count > 0) slot++;
    if (slot == shapes->slots.count && !array_push(memory, &shapes->slots, *shape)) return NONE;

    shapes->slots.items[slot] = *shape;
    shapes->boxes[slot] = shape->box;
    shapes->count++;
    toggle(shapes, slot);
    return slot;
}

void grown_shapes_remove(grown_shapes *shapes, uint32_t slot) {
    ASSERT(shapes->slots.items[slot].count > 0);
    toggle(shapes, slot);
    shapes->slots.items[slot].count = 0;
    shapes->count--;
}

// The tests.

/// Whether both points are on the floor's side of one side of a shape, or on its line.
static bool has_side_that_parts(const grown_shape *shape, ipoint one, ipoint other) {
    ipoint from = shape->vertices[shape->count - 1];
    for (uint32_t i = 0; i < shape->count; i++) {
        ipoint to = shape->vertices[i];
        if ((orient(from, to, one) | orient(from, to, other)) >= 0) return true;
        from = to;
    }
    return false;
}

/// Whether a leg, or a point, may enter a box.
static inline bool may_enter_box(ibox box, ipoint from, ipoint to) {
    if (!boxes_meet(box, box_around(from, to))) return false;

    bool runs_east = to.x > from.x;
    bool runs_north = to.y > from.y;
    ipoint leftmost = {runs_north ? box.low.x : box.high.x, runs_east ? box.high.y : box.low.y};
    ipoint rightmost = {runs_north ? box.high.x : box.low.x, runs_east ? box.low.y : box.high.y};
    return orient(from, to, leftmost) >= 0 && orient(from, to, rightmost) <= 0;
}

static bool line_cuts_shape(const grown_shape *shape, ipoint from, ipoint to) {
    bool has_left = false;
    bool has_right = false;
    for (uint32_t i = 0; i < shape->count && !(has_left && has_right); i++) {
        int64_t side = orient(from, to, shape->vertices[i]);
        has_left |= side > 0;
        has_right |= side < 0;
    }
    return has_left && has_right;
}

/// Two convex things are apart just if a side of one of them parts them.
static bool enters_shape(const grown_shape *shape, ipoint from, ipoint to) {
    if (!same_point(from, to) && !line_cuts_shape(shape, from, to)) return false;
    return !has_side_that_parts(shape, from, to);
}

bool grown_shape_blocks(const grown_shape *shape, ipoint from, ipoint to) {
    return may_enter_box(shape->box, from, to) && enters_shape(shape, from, to);
}

uint32_t grown_shapes_find_blocker(const grown_shapes *shapes, tangent_leg leg) {
    ibox box = box_around(leg.from, leg.to);
    const shape_set *west = &shapes->along_x.begin_by[strip_at(&shapes->along_x, box.high.x)];
    const shape_set *east = &shapes->along_x.end_from[strip_at(&shapes->along_x, box.low.x)];
    const shape_set *south = &shapes->along_y.begin_by[strip_at(&shapes->along_y, box.high.y)];
    const shape_set *north = &shapes->along_y.end_from[strip_at(&shapes->along_y, box.low.y)];

    for (uint32_t word = 0; word * 64 < shapes->slots.count; word++) {
        uint64_t near = west->words[word] & east->words[word] & south->words[word] & north->words[word];
        for (; near != 0; near &= near - 1) {
            uint32_t slot = word * 64 + lowest_bit(near);
            if (slot == leg.from_shape || slot == leg.to_shape) continue;
            if (may_enter_box(shapes->boxes[slot], leg.from, leg.to) &&
                enters_shape(&shapes->slots.items[slot], leg.from, leg.to))
                return slot;
        }
    }
    return NONE;
}
