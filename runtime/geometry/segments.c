#include "geometry/segments.h"

#include "base/random.h"

#include <string.h>

bool fill_to(const skulk_allocator *memory, index_array *array, uint32_t count, uint32_t value) {
    if (!array_reserve(memory, array, count)) return false;
    for (uint32_t i = array->count; i < count; i++) array->items[i] = value;
    if (count > array->count) array->count = count;
    return true;
}

bool sort_array_sort(const skulk_allocator *memory, sort_array *items) {
    if (items->count < 2) return true;
    if (!array_reserve(memory, items, 2 * (size_t)items->count)) return false;
    sort_items(items->items, items->items + items->count, items->count);
    return true;
}

bool sort_array_unique(const skulk_allocator *memory, sort_array *keys) {
    if (!sort_array_sort(memory, keys)) return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < keys->count; i++)
        if (kept == 0 || keys->items[i].key != keys->items[kept - 1].key)
            keys->items[kept++] = keys->items[i];
    keys->count = kept;
    return array_reserve(memory, keys, 4 * (size_t)kept);
}

bool segments_add(const skulk_allocator *memory, segment_array *segments, ipoint from, ipoint to,
                  uint32_t shape) {
    return same_point(from, to) || array_push(memory, segments, (isegment){from, to, from, to, shape, 1});
}

bool segments_add_outline(const skulk_allocator *memory, segment_array *segments, const ipoint *points,
                          uint32_t count, uint32_t shape) {
    for (uint32_t i = 0; i < count; i++)
        if (!segments_add(memory, segments, points[i], points[i + 1 < count ? i + 1 : 0], shape))
            return false;
    return true;
}

static ipoint transposed(ipoint a, bool transpose) { return transpose ? (ipoint){a.y, a.x} : a; }

/// Where a stroke crosses the edge of `half`, which its ends lie on either side of.
static ipoint cut(const isegment *edge, half_plane half) {
    ipoint from = transposed(edge->from, half.bounds_y), to = transposed(edge->to, half.bounds_y);
    int32_t other = from.y;
    if (from.y != to.y) {
        ipoint a = transposed(edge->line_from, half.bounds_y), b = transposed(edge->line_to, half.bounds_y);
        other = a.y + scale_exactly(b.y - a.y, (int64_t)half.line - a.x, (int64_t)b.x - a.x);
        other = imax(imin(from.y, to.y), imin(other, imax(from.y, to.y)));
    }
    return transposed((ipoint){half.line, other}, half.bounds_y);
}

/// Notes that a channel's winding changes by `change` from `x` on. There is room for it.
static void note_step(sort_array *steps, uint32_t shape, int32_t x, int32_t change) {
    steps->items[steps->count++] =
        (sort_item){(uint64_t)shape << 32 | (uint32_t)(x + (int64_t)INT32_MAX), (uint32_t)change};
}

static int32_t step_x(sort_item step) { return (int32_t)((int64_t)(uint32_t)step.key - INT32_MAX); }

/// Sums the steps into as few strokes along `y` as give the same windings.
static bool add_backdrop(const skulk_allocator *memory, segment_array *segments, sort_array *steps,
                         int32_t y) {
    if (!sort_array_sort(memory, steps) || !array_reserve(memory, segments, segments->count + steps->count))
        return false;
    const ipoint no_corner = {INT32_MIN, INT32_MIN};
    uint32_t sum = 0;
    int32_t start = 0;
    for (uint32_t i = 0; i < steps->count;) {
        sort_item step = steps->items[i];
        uint32_t before = sum;
        for (; i < steps->count && steps->items[i].key == step.key; i++) sum += steps->items[i].index;
        if (sum == before) continue;
        int32_t weight = before >> 31 ? -(int32_t)(0 - before) : (int32_t)before;
        if (weight != 0)
            segments->items[segments->count++] = (isegment){{start, y}, {step_x(step), y},          no_corner,
                                                            no_corner,  (uint32_t)(step.key >> 32), weight};
        start = step_x(step);
    }
    return true;
}

bool segments_clip(const skulk_allocator *memory, segment_array *segments, range *part, half_plane half,
                   sort_array *scratch) {
    bool is_bottom = half.bounds_y && half.keeps_greater;
    uint32_t first = segments->count;
    scratch->count = 0;
    if (!array_reserve(memory, segments, (size_t)first + part->count) ||
        (is_bottom && !array_reserve(memory, scratch, 2 * (size_t)part->count)))
        return false;
    int64_t sign = half.keeps_greater ? 1 : -1;
    for (uint32_t i = part->first; i < part->first + part->count; i++) {
        isegment edge = segments->items[i];
        int64_t from = sign * ((int64_t)(half.bounds_y ? edge.from.y : edge.from.x) - half.line);
        int64_t to = sign * ((int64_t)(half.bounds_y ? edge.to.y : edge.to.x) - half.line);
        int32_t lost_from = edge.from.x, lost_to = edge.to.x;
        if (from > 0 || to > 0) {
            if (from < 0) edge.from = cut(&edge, half);
            if (to < 0) edge.to = cut(&edge, half);
            segments->items[segments->count++] = edge;
            if (from >= 0) lost_from = edge.to.x;
            if (to >= 0) lost_to = from < 0 ? edge.from.x : lost_from;
        }
        if (!is_bottom || lost_from == lost_to) continue;
        note_step(scratch, edge.shape, lost_from, edge.weight);
        note_step(scratch, edge.shape, lost_to, -edge.weight);
    }
    if (is_bottom && !add_backdrop(memory, segments, scratch, half.line)) return false;
    *part = (range){first, segments->count - first};
    return true;
}

bool segments_copy(const skulk_allocator *memory, segment_array *to, const segment_array *from, range part,
                   range *copy) {
    if (!array_reserve(memory, to, (size_t)to->count + part.count)) return false;
    if (part.count) memcpy(to->items + to->count, from->items + part.first, part.count * sizeof(isegment));
    *copy = (range){to->count, part.count};
    to->count += part.count;
    return true;
}

void segments_move_down(segment_array *segments, uint32_t from, uint32_t to) {
    if (from < segments->count)
        memmove(segments->items + to, segments->items + from, (segments->count - from) * sizeof(isegment));
    segments->count -= from - to;
}

bool segments_clip_to_box(const skulk_allocator *memory, segment_array *segments, uint32_t first, ibox box,
                          sort_array *scratch) {
    ibox all = EMPTY_BOX;
    for (uint32_t i = first; i < segments->count; i++)
        all = box_with(box_with(all, segments->items[i].from), segments->items[i].to);
    const half_plane sides[] = {{false, true, box.low.x},
                                {false, false, box.high.x},
                                {true, false, box.high.y},
                                {true, true, box.low.y}};
    const bool is_reached[] = {all.low.x <= box.low.x, all.high.x >= box.high.x, all.high.y >= box.high.y,
                               all.low.y <= box.low.y};
    for (size_t i = 0; i < COUNT_OF(sides); i++) {
        range part = {first, segments->count - first};
        if (!is_reached[i]) continue;
        if (!segments_clip(memory, segments, &part, sides[i], scratch)) return false;
        segments_move_down(segments, part.first, first);
    }
    return true;
}

bool segments_cancel(const skulk_allocator *memory, segment_array *segments, uint32_t first) {
    size_t size = 2;
    while (size < 2 * (size_t)(segments->count - first)) size *= 2;
    uint32_t *slots = memory_take(memory, size, sizeof *slots);
    if (!slots) return false;
    memset(slots, 0xff, size * sizeof *slots);
    for (uint32_t i = first; i < segments->count; i++) {
        isegment *edge = &segments->items[i];
        uint64_t hash = random_mix(point_key(edge->from)) + random_mix(point_key(edge->to)) + edge->shape;
        size_t slot = (size_t)hash & (size - 1);
        for (; slots[slot] != NONE; slot = (slot + 1) & (size - 1)) {
            isegment *other = &segments->items[slots[slot]];
            bool along = same_point(other->from, edge->from) && same_point(other->to, edge->to);
            bool against = same_point(other->from, edge->to) && same_point(other->to, edge->from);
            if (other->shape != edge->shape || !(along || against)) continue;
            other->weight += along ? edge->weight : -edge->weight;
            edge->weight = 0;
            break;
        }
        if (slots[slot] == NONE) slots[slot] = i;
    }
    memory_free(memory, slots);
    uint32_t kept = first;
    for (uint32_t i = first; i < segments->count; i++)
        if (segments->items[i].weight != 0) segments->items[kept++] = segments->items[i];
    segments->count = kept;
    return true;
}
