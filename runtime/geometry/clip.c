// Clipping that keeps winding numbers.
//
// A piece that is lost below a bottom line changes its shape's winding number over an interval of x. Each
// such interval is noted as two steps, one up and one down. A sweep over the sorted steps then gives the
// fewest segments along the line that wind the same. They are called the backdrop.
#include "geometry/clip.h"

/// Swaps x and y if the plane bounds y, so that x is always the coordinate that is bounded.
static ipoint in_axes_of(half_plane plane, ipoint point) {
    return plane.bounds_y ? (ipoint){point.y, point.x} : point;
}

/// How far inside the half-plane a point is. It is below zero outside.
static int64_t depth_in(half_plane plane, ipoint point) {
    int64_t beyond_line = (int64_t)in_axes_of(plane, point).x - plane.line;
    return plane.keeps_greater ? beyond_line : -beyond_line;
}

/// Where a segment crosses the line of a half-plane. Its ends are on either side of that line.
static ipoint crossing_point(const isegment *segment, half_plane plane) {
    ipoint from = in_axes_of(plane, segment->from);
    ipoint to = in_axes_of(plane, segment->to);
    if (from.y == to.y) return in_axes_of(plane, (ipoint){plane.line, from.y});

    // Measure on the unclipped line. Earlier cuts were rounded, so the result is kept between the ends.
    ipoint a = in_axes_of(plane, segment->line_from);
    ipoint b = in_axes_of(plane, segment->line_to);
    int32_t y = a.y + scale_exactly(b.y - a.y, (int64_t)plane.line - a.x, (int64_t)b.x - a.x);
    y = imax(imin(from.y, to.y), imin(y, imax(from.y, to.y)));
    return in_axes_of(plane, (ipoint){plane.line, y});
}

// A step is a sort_item. Its key sorts by shape and then by x, and its index holds the change of winding
// number as an unsigned number, in which sums wrap.

static void add_step(sort_array *steps, uint32_t shape, int32_t x, int32_t change) {
    ASSERT(steps->count < steps->capacity);
    uint64_t key = (uint64_t)shape << 32 | (uint32_t)(x + (int64_t)INT32_MAX);
    steps->items[steps->count++] = (sort_item){key, (uint32_t)change};
}

static uint32_t step_shape(uint64_t key) { return (uint32_t)(key >> 32); }
static int32_t step_x(uint64_t key) { return (int32_t)((int64_t)(uint32_t)key - INT32_MAX); }
static int32_t as_signed(uint32_t sum) { return sum > INT32_MAX ? -(int32_t)(0 - sum) : (int32_t)sum; }

/// Notes that the part of a segment from `from_x` to `to_x` is lost below the bottom line.
static void note_loss(sort_array *steps, const isegment *segment, int32_t from_x, int32_t to_x) {
    if (from_x == to_x) return;
    add_step(steps, segment->shape, from_x, segment->weight);
    add_step(steps, segment->shape, to_x, -segment->weight);
}

/// Appends the segments along the line at `y` that wind as the steps say.
static bool add_backdrop(const skulk_allocator *memory, segment_array *segments, sort_array *steps,
                         int32_t y) {
    if (!sort_array_sort(memory, steps)) return false;
    if (!array_reserve(memory, segments, segments->count + steps->count)) return false;

    // The backdrop is no edge of its shape, so it must never seem to start at a corner.
    const ipoint nowhere = {INT32_MIN, INT32_MIN};
    uint32_t winding = 0;
    int32_t start_x = 0;
    for (uint32_t i = 0; i < steps->count;) {
        // Take all the steps at one position together.
        uint64_t key = steps->items[i].key;
        uint32_t before = winding;
        for (; i < steps->count && steps->items[i].key == key; i++) winding += steps->items[i].index;
        if (winding == before) continue;

        if (before != 0) {
            segments->items[segments->count++] = (isegment){
                .from = {start_x, y},
                .to = {step_x(key), y},
                .line_from = nowhere,
                .line_to = nowhere,
                .shape = step_shape(key),
                .weight = as_signed(before),
            };
        }
        start_x = step_x(key);
    }
    ASSERT(winding == 0);
    return true;
}

bool segments_clip(const skulk_allocator *memory, segment_array *segments, range *part, half_plane plane,
                   sort_array *scratch) {
    ASSERT(part->first + part->count <= segments->count);
    bool is_bottom = plane.bounds_y && plane.keeps_greater;
    uint32_t first = segments->count;
    sort_array *steps = scratch;
    steps->count = 0;
    if (!array_reserve(memory, segments, (size_t)first + part->count)) return false;
    if (is_bottom && !array_reserve(memory, steps, 2 * (size_t)part->count)) return false;

    for (uint32_t i = part->first; i < part->first + part->count; i++) {
        const isegment *whole = &segments->items[i];
        int64_t from_depth = depth_in(plane, whole->from);
        int64_t to_depth = depth_in(plane, whole->to);

        // A segment that lies on the line counts as outside.
        if (from_depth <= 0 && to_depth <= 0) {
            if (is_bottom) note_loss(steps, whole, whole->from.x, whole->to.x);
            continue;
        }

        isegment *kept = &segments->items[segments->count++];
        *kept = *whole;
        if (from_depth < 0) {
            kept->from = crossing_point(whole, plane);
            if (is_bottom) note_loss(steps, whole, whole->from.x, kept->from.x);
        } else if (to_depth < 0) {
            kept->to = crossing_point(whole, plane);
            if (is_bottom) note_loss(steps, whole, kept->to.x, whole->to.x);
        }
    }

    if (is_bottom && !add_backdrop(memory, segments, steps, plane.line)) return false;
    *part = (range){first, segments->count - first};
    return true;
}

bool segments_clip_to_box(const skulk_allocator *memory, segment_array *segments, uint32_t first, ibox box,
                          sort_array *scratch) {
    ibox extent = EMPTY_BOX;
    for (uint32_t i = first; i < segments->count; i++)
        extent = box_with(box_with(extent, segments->items[i].from), segments->items[i].to);

    // The bottom comes last, so that its backdrop is made only of what is within the box's width.
    const half_plane sides[] = {
        {.bounds_y = false, .keeps_greater = true, .line = box.low.x},
        {.bounds_y = false, .keeps_greater = false, .line = box.high.x},
        {.bounds_y = true, .keeps_greater = false, .line = box.high.y},
        {.bounds_y = true, .keeps_greater = true, .line = box.low.y},
    };
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        bool is_all_inside = depth_in(sides[i], sides[i].keeps_greater ? extent.low : extent.high) > 0;
        if (is_all_inside) continue;

        range part = {first, segments->count - first};
        if (!segments_clip(memory, segments, &part, sides[i], scratch)) return false;
        segments_move_down(segments, part.first, first);
    }
    return true;
}
