#include "geometry/snap_rounding.h"

enum { WORK_PER_STROKE = 64, WORK_PER_TEST = 6, WORK_PER_CROSSING = 256, WORK_PER_PIECE = 48 };

static bool add_point(const skulk_allocator *memory, sort_array *points, ipoint at) {
    return array_push(memory, points, (sort_item){point_key(at), 0});
}

static ipoint point_of_key(uint64_t key) {
    return (ipoint){(int32_t)((int64_t)(key >> 32) + INT32_MIN),
                    (int32_t)((int64_t)(uint32_t)key + INT32_MIN)};
}

static bool add_crossing(const skulk_allocator *memory, sort_array *points, const isegment *a,
                         const isegment *b) {
    if (!segments_cross(a, b)) return true;
    int64_t from = orient(b->from, b->to, a->from), to = orient(b->from, b->to, a->to);
    return add_point(memory, points,
                     (ipoint){a->from.x + scale_exactly(a->to.x - a->from.x, from, from - to),
                              a->from.y + scale_exactly(a->to.y - a->from.y, from, from - to)});
}

static bool find_crossings(const skulk_allocator *memory, arrangement *out, const isegment *segments) {
    uint32_t tidy_at = 1 << 16;
    for (uint32_t i = 0; i < out->order.count; i++) {
        ibox box = out->boxes.items[i];
        uint32_t k = i + 1, before = out->passed.count;
        int64_t tests = 0;
        for (; k < out->order.count && out->boxes.items[k].low.x < box.high.x; k++) {
            if (out->boxes.items[k].low.y >= box.high.y || box.low.y >= out->boxes.items[k].high.y) continue;
            tests++;
            if (!add_crossing(memory, &out->passed, &segments[out->order.items[i].index],
                              &segments[out->order.items[k].index]))
                return false;
        }
        if (!spend(out->work,
                   k - i + WORK_PER_TEST * tests + WORK_PER_CROSSING * (int64_t)(out->passed.count - before)))
            return false;
        // Many strokes may cross at one point.
        if (out->passed.count < tidy_at) continue;
        if (!sort_array_unique(memory, &out->passed)) return false;
        tidy_at += out->passed.count;
    }
    return true;
}

static bool find_points(const skulk_allocator *memory, arrangement *out, const isegment *segments,
                        uint32_t count, ibox box) {
    sort_array *keys = &out->passed;
    if (!array_reserve(memory, keys, 2 * (size_t)count + 4) || !array_reserve(memory, &out->order, count) ||
        !array_reserve(memory, &out->boxes, count))
        return false;
    const ipoint corners[] = {box.low, {box.low.x, box.high.y}, {box.high.x, box.low.y}, box.high};
    for (keys->count = 0; keys->count < 4; keys->count++)
        keys->items[keys->count] = (sort_item){point_key(corners[keys->count]), 0};
    for (uint32_t i = 0; i < count; i++) {
        ipoint from = segments[i].from, to = segments[i].to;
        // Strokes form closed loops, so one that ends inside the box mostly ends where another starts.
        if (i == 0 || !same_point(from, segments[i - 1].to))
            keys->items[keys->count++] = (sort_item){point_key(from), 0};
        keys->items[keys->count++] = (sort_item){point_key(to), 0};
        out->order.items[i] = (sort_item){(uint64_t)(imin(from.x, to.x) - box.low.x), i};
    }
    out->order.count = count;
    if (!sort_array_sort(memory, &out->order)) return false;
    for (uint32_t i = 0; i < count; i++)
        out->boxes.items[i] =
            box_around(segments[out->order.items[i].index].from, segments[out->order.items[i].index].to);
    if (!find_crossings(memory, out, segments) || !sort_array_unique(memory, keys) ||
        !array_reserve(memory, &out->points, keys->count))
        return false;
    for (uint32_t i = 0; i < keys->count; i++) out->points.items[i] = point_of_key(keys->items[i].key);
    out->points.count = keys->count;
    return true;
}

/// Whether a line enters the square of the points that round to `at`, which has its low edges but not its
/// high.
static bool enters_square(ipoint from, ipoint along, ipoint at) {
    int64_t off = 2 * cross(along, ipoint_sub(at, from));
    int64_t reach = (int64_t)imax(along.x, -along.x) + imax(along.y, -along.y);
    if (off > reach || off < -reach) return false;
    return (off != reach && off != -reach) || off == (int64_t)along.x - along.y;
}

/// `first` is the first point that is not left of the stroke's box.
static bool route(const skulk_allocator *memory, arrangement *out, const isegment *edge, ibox box,
                  uint32_t first) {
    ipoint along = ipoint_sub(edge->to, edge->from);
    sort_array *passed = &out->passed;
    passed->count = 0;
    uint32_t end = first;
    for (; end < out->points.count && out->points.items[end].x <= box.high.x; end++) {
        ipoint at = out->points.items[end];
        if (at.y >= box.low.y && at.y <= box.high.y && enters_square(edge->from, along, at))
            passed->items[passed->count++] =
                (sort_item){(uint64_t)dot(along, ipoint_sub(at, edge->from)), end};
    }
    if (!spend(out->work, 3 * (int64_t)(end - first) + WORK_PER_PIECE * (int64_t)passed->count)) return false;
    sort_items(passed->items, passed->items + passed->count, passed->count);
    for (uint32_t i = 1; i < passed->count; i++)
        if (!array_push(
                memory, &out->fragments,
                (fragment){passed->items[i - 1].index, passed->items[i].index, edge->shape, edge->weight}))
            return false;
    return true;
}

bool snap_round(const skulk_allocator *memory, arrangement *out, const isegment *segments, uint32_t count,
                ibox box) {
    if (!spend(out->work, WORK_PER_STROKE * (int64_t)count) ||
        !find_points(memory, out, segments, count, box) ||
        !array_reserve(memory, &out->passed, 2 * (size_t)out->points.count))
        return false;
    out->fragments.count = 0;
    for (uint32_t i = 0, first = 0; i < count; i++) {
        while (out->points.items[first].x < out->boxes.items[i].low.x) first++;
        if (!route(memory, out, &segments[out->order.items[i].index], out->boxes.items[i], first))
            return false;
    }
    return true;
}

void arrangement_free(const skulk_allocator *memory, arrangement *arranged) {
    array_free(memory, &arranged->points);
    array_free(memory, &arranged->fragments);
    array_free(memory, &arranged->order);
    array_free(memory, &arranged->passed);
    array_free(memory, &arranged->boxes);
}
