// Snap rounds in two sweeps from left to right. The first finds the hot pixels, and the second routes each
// segment through them. Both compare all pairs that overlap in x, which is fast for the few segments of a
// leaf.
#include "geometry/snap_rounding.h"

enum {
    WORK_PER_SEGMENT = 64,
    WORK_PER_BOX_TEST = 1,
    WORK_PER_CROSSING_TEST = 6,
    WORK_PER_CROSSING = 256,
    WORK_PER_PIXEL_TEST = 3,
    WORK_PER_FRAGMENT = 48,
};

/// Many segments may cross at one point, so repeated pixels are dropped once there are this many.
enum { MOST_PIXELS_WITH_REPEATS = 1 << 16 };

static sort_item pixel_at(ipoint point) { return (sort_item){point_key(point), 0}; }

/// Fills `sweep_order` and `boxes`.
static bool sort_segments(const skulk_allocator *memory, arrangement *arrangement, const isegment *segments,
                          uint32_t count, ibox box) {
    sort_array *order = &arrangement->sweep_order;
    if (!array_reserve(memory, order, count)) return false;
    if (!array_reserve(memory, &arrangement->boxes, count)) return false;

    for (uint32_t i = 0; i < count; i++) {
        ASSERT(box_holds(box, segments[i].from) && box_holds(box, segments[i].to));
        int32_t least_x = imin(segments[i].from.x, segments[i].to.x);
        order->items[i] = (sort_item){(uint64_t)(least_x - box.low.x), i};
    }
    order->count = count;
    if (!sort_array_sort(memory, order)) return false;

    for (uint32_t i = 0; i < count; i++) {
        const isegment *segment = &segments[order->items[i].index];
        arrangement->boxes.items[i] = box_around(segment->from, segment->to);
    }
    return true;
}

/// Starts `pixels` with the corners of the box and the ends of the segments.
static bool list_ends(const skulk_allocator *memory, sort_array *pixels, const isegment *segments,
                      uint32_t count, ibox box) {
    const ipoint corners[] = {box.low, {box.low.x, box.high.y}, {box.high.x, box.low.y}, box.high};
    if (!array_reserve(memory, pixels, 2 * (size_t)count + COUNT_OF(corners))) return false;

    pixels->count = 0;
    for (size_t i = 0; i < COUNT_OF(corners); i++) pixels->items[pixels->count++] = pixel_at(corners[i]);

    for (uint32_t i = 0; i < count; i++) {
        // Segments come from closed loops, so most start where the one before them ended.
        bool starts_anew = i == 0 || !same_point(segments[i].from, segments[i - 1].to);
        if (starts_anew) pixels->items[pixels->count++] = pixel_at(segments[i].from);
        pixels->items[pixels->count++] = pixel_at(segments[i].to);
    }
    return true;
}

/// Where two segments cross, exactly rounded to the lattice.
static ipoint rounded_crossing(const isegment *a, const isegment *b) {
    int64_t from_side = orient(b->from, b->to, a->from);
    int64_t to_side = orient(b->from, b->to, a->to);
    return (ipoint){a->from.x + scale_exactly(a->to.x - a->from.x, from_side, from_side - to_side),
                    a->from.y + scale_exactly(a->to.y - a->from.y, from_side, from_side - to_side)};
}

/// Adds a pixel for each crossing of the segment at `position` in the sweep with a later one.
static bool add_crossings(const skulk_allocator *memory, arrangement *arrangement, const isegment *segments,
                          uint32_t position) {
    const sort_array *order = &arrangement->sweep_order;
    const ibox *boxes = arrangement->boxes.items;
    const isegment *own = &segments[order->items[position].index];
    ibox box = boxes[position];

    int64_t tests = 0;
    int64_t crossings = 0;
    uint32_t later = position + 1;
    for (; later < order->count && boxes[later].low.x < box.high.x; later++) {
        if (boxes[later].low.y >= box.high.y || box.low.y >= boxes[later].high.y) continue;

        const isegment *other = &segments[order->items[later].index];
        tests++;
        if (!segments_cross(own, other)) continue;

        crossings++;
        if (!array_push(memory, &arrangement->pixels, pixel_at(rounded_crossing(own, other)))) return false;
    }

    int64_t box_tests = later - position;
    return spend(arrangement->work, WORK_PER_BOX_TEST * box_tests + WORK_PER_CROSSING_TEST * tests +
                                        WORK_PER_CROSSING * crossings);
}

/// Fills `points`.
static bool find_hot_pixels(const skulk_allocator *memory, arrangement *arrangement, const isegment *segments,
                            uint32_t count, ibox box) {
    sort_array *pixels = &arrangement->pixels;
    if (!list_ends(memory, pixels, segments, count, box)) return false;

    uint32_t most_pixels = MOST_PIXELS_WITH_REPEATS;
    for (uint32_t position = 0; position < count; position++) {
        if (!add_crossings(memory, arrangement, segments, position)) return false;
        if (pixels->count < most_pixels) continue;

        if (!sort_array_unique(memory, pixels)) return false;
        most_pixels += pixels->count;
    }

    if (!sort_array_unique(memory, pixels)) return false;
    if (!array_reserve(memory, &arrangement->points, pixels->count)) return false;
    for (uint32_t i = 0; i < pixels->count; i++)
        arrangement->points.items[i] = point_of_key(pixels->items[i].key);
    arrangement->points.count = pixels->count;
    return true;
}

/// Whether the line through `from` in the direction `along` enters the pixel around `centre`. Halves round
/// up, so a pixel includes its low sides and not its high ones.
static bool line_enters_pixel(ipoint from, ipoint along, ipoint centre) {
    // Both of these are distances across the line, times twice the length of `along`: of the pixel's centre
    // from the line, and of its outermost corners from its centre.
    int64_t side = 2 * cross(along, ipoint_sub(centre, from));
    int64_t reach = (int64_t)imax(along.x, -along.x) + imax(along.y, -along.y);
    if (side > reach || side < -reach) return false;
    if (side != reach && side != -reach) return true;

    // The line touches only a corner. The one corner that the pixel includes is its lowest.
    return side == (int64_t)along.x - along.y;
}

/// Appends the fragments of one segment. `first` is the first hot pixel that is not left of its box.
static bool route_segment(const skulk_allocator *memory, arrangement *arrangement, const isegment *segment,
                          ibox box, uint32_t first) {
    const ipoint_array *points = &arrangement->points;
    ipoint along = ipoint_sub(segment->to, segment->from);

    // Find the hot pixels that it enters, keyed by how far along it they are.
    sort_array *entered = &arrangement->pixels;
    entered->count = 0;
    uint32_t end = first;
    for (; end < points->count && points->items[end].x <= box.high.x; end++) {
        ipoint centre = points->items[end];
        bool is_in_box = centre.y >= box.low.y && centre.y <= box.high.y;
        if (!is_in_box || !line_enters_pixel(segment->from, along, centre)) continue;

        int64_t progress = dot(along, ipoint_sub(centre, segment->from));
        entered->items[entered->count++] = (sort_item){(uint64_t)progress, end};
    }
    int64_t work = WORK_PER_PIXEL_TEST * (int64_t)(end - first) + WORK_PER_FRAGMENT * (int64_t)entered->count;
    if (!spend(arrangement->work, work)) return false;

    // Join them in order.
    sort_items(entered->items, entered->items + entered->count, entered->count);
    ASSERT(entered->count > 0 && same_point(points->items[entered->items[0].index], segment->from));
    ASSERT(same_point(points->items[entered->items[entered->count - 1].index], segment->to));
    for (uint32_t i = 1; i < entered->count; i++) {
        fragment fragment = {entered->items[i - 1].index, entered->items[i].index, segment->shape,
                             segment->weight};
        if (!array_push(memory, &arrangement->fragments, fragment)) return false;
    }
    return true;
}

bool snap_round(const skulk_allocator *memory, arrangement *arrangement, const isegment *segments,
                uint32_t count, ibox box) {
    if (!spend(arrangement->work, WORK_PER_SEGMENT * (int64_t)count)) return false;
    if (!sort_segments(memory, arrangement, segments, count, box)) return false;
    if (!find_hot_pixels(memory, arrangement, segments, count, box)) return false;

    // A segment may enter every hot pixel, and sorting them needs as much room again.
    if (!array_reserve(memory, &arrangement->pixels, 2 * (size_t)arrangement->points.count)) return false;
    arrangement->fragments.count = 0;

    uint32_t first_pixel = 0;
    for (uint32_t position = 0; position < count; position++) {
        const isegment *segment = &segments[arrangement->sweep_order.items[position].index];
        ibox segment_box = arrangement->boxes.items[position];
        while (arrangement->points.items[first_pixel].x < segment_box.low.x) first_pixel++;
        if (!route_segment(memory, arrangement, segment, segment_box, first_pixel)) return false;
    }
    return true;
}

void arrangement_free(const skulk_allocator *memory, arrangement *arrangement) {
    array_free(memory, &arrangement->points);
    array_free(memory, &arrangement->fragments);
    array_free(memory, &arrangement->sweep_order);
    array_free(memory, &arrangement->boxes);
    array_free(memory, &arrangement->pixels);
}
