// Adds, copies and cancels the segments of an array.
#include "geometry/segments.h"

#include "base/random.h"

#include <string.h>

bool segments_add(const skulk_allocator *memory, segment_array *segments, ipoint from, ipoint to,
                  uint32_t shape) {
    if (same_point(from, to)) return true;

    isegment segment = {
        .from = from, .to = to, .line_from = from, .line_to = to, .shape = shape, .weight = 1};
    return array_push(memory, segments, segment);
}

bool segments_add_outline(const skulk_allocator *memory, segment_array *segments, const ipoint *points,
                          uint32_t count, uint32_t shape) {
    for (uint32_t i = 0; i < count; i++) {
        uint32_t next = i + 1 < count ? i + 1 : 0;
        if (!segments_add(memory, segments, points[i], points[next], shape)) return false;
    }
    return true;
}

bool segments_copy(const skulk_allocator *memory, segment_array *to, const segment_array *from, range part,
                   range *copy) {
    ASSERT(part.first + part.count <= from->count);
    if (!array_reserve(memory, to, (size_t)to->count + part.count)) return false;

    if (part.count > 0)
        memcpy(to->items + to->count, from->items + part.first, part.count * sizeof(isegment));
    *copy = (range){to->count, part.count};
    to->count += part.count;
    return true;
}

void segments_move_down(segment_array *segments, uint32_t from, uint32_t to) {
    ASSERT(to <= from && from <= segments->count);
    uint32_t moved = segments->count - from;
    if (moved > 0) memmove(segments->items + to, segments->items + from, moved * sizeof(isegment));
    segments->count = to + moved;
}

/// The same for both directions of a segment.
static uint64_t undirected_hash(const isegment *segment) {
    return random_mix(point_key(segment->from)) + random_mix(point_key(segment->to)) + segment->shape;
}

/// If two segments of one shape join the same points, moves the weight of `later` into `earlier`.
static bool merge_if_equal(isegment *earlier, isegment *later) {
    bool runs_with = same_point(earlier->from, later->from) && same_point(earlier->to, later->to);
    bool runs_against = same_point(earlier->from, later->to) && same_point(earlier->to, later->from);
    if (earlier->shape != later->shape || !(runs_with || runs_against)) return false;

    earlier->weight += runs_with ? later->weight : -later->weight;
    later->weight = 0;
    return true;
}

bool segments_cancel(const skulk_allocator *memory, segment_array *segments, uint32_t first) {
    ASSERT(first <= segments->count);
    isegment *items = segments->items;

    // Equal segments find each other in a hash table with linear probing, which is at most half full.
    size_t slot_count = 2;
    while (slot_count < 2 * (size_t)(segments->count - first)) slot_count *= 2;
    size_t mask = slot_count - 1;
    uint32_t *slots = memory_take(memory, slot_count, sizeof *slots);
    if (!slots) return false;
    for (size_t slot = 0; slot < slot_count; slot++) slots[slot] = NONE;

    for (uint32_t i = first; i < segments->count; i++) {
        size_t slot = (size_t)undirected_hash(&items[i]) & mask;
        while (slots[slot] != NONE && !merge_if_equal(&items[slots[slot]], &items[i]))
            slot = (slot + 1) & mask;
        if (slots[slot] == NONE) slots[slot] = i;
    }
    memory_free(memory, slots);

    // Drop the segments that have no weight left.
    uint32_t kept = first;
    for (uint32_t i = first; i < segments->count; i++)
        if (items[i].weight != 0) items[kept++] = items[i];
    segments->count = kept;
    return true;
}
