#include "nav/strokes.h"

#include "base/random.h"
#include "nav/boxtree.h"

#include <string.h>

/// Rounding a point and both ends of an edge can part them by up to the square root of 2.
#define WELD_DISTANCE 1.5

bool sort_array_sort(const skulk_allocator *memory, sort_array *items) {
    if (items->count < 2) return true;
    if (!array_reserve(memory, items, 2 * (size_t)items->count)) return false;
    sort_items(items->items, items->items + items->count, items->count);
    return true;
}

bool sort_array_tidy(const skulk_allocator *memory, sort_array *keys) {
    if (!sort_array_sort(memory, keys)) return false;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < keys->count; i++)
        if (kept == 0 || keys->items[i].key != keys->items[kept - 1].key)
            keys->items[kept++] = keys->items[i];
    keys->count = kept;
    return array_reserve(memory, keys, 4 * (size_t)kept);
}

bool strokes_add(const skulk_allocator *memory, stroke_array *strokes, ipoint from, ipoint to,
                 uint32_t channel) {
    return same_point(from, to) || array_push(memory, strokes, (stroke){from, to, from, to, channel, 1});
}

bool strokes_add_outline(const skulk_allocator *memory, stroke_array *strokes, const ipoint *points,
                         uint32_t count, uint32_t channel) {
    for (uint32_t i = 0; i < count; i++)
        if (!strokes_add(memory, strokes, points[i], points[i + 1 < count ? i + 1 : 0], channel))
            return false;
    return true;
}

static ipoint transposed(ipoint a, bool transpose) { return transpose ? (ipoint){a.y, a.x} : a; }

/// Where a stroke crosses the edge of `half`, which its ends lie on either side of.
static ipoint cut(const stroke *edge, half_plane half) {
    ipoint from = transposed(edge->from, half.along_y), to = transposed(edge->to, half.along_y);
    int32_t other = from.y;
    if (from.y != to.y) {
        ipoint a = transposed(edge->line_from, half.along_y), b = transposed(edge->line_to, half.along_y);
        other = a.y + scale_exactly(b.y - a.y, (int64_t)half.line - a.x, (int64_t)b.x - a.x);
        other = imax(imin(from.y, to.y), imin(other, imax(from.y, to.y)));
    }
    return transposed((ipoint){half.line, other}, half.along_y);
}

/// Notes that a channel's winding changes by `change` from `x` on. There is room for it.
static void note_step(sort_array *steps, uint32_t channel, int32_t x, int32_t change) {
    steps->items[steps->count++] =
        (sort_item){(uint64_t)channel << 32 | (uint32_t)(x + (int64_t)INT32_MAX), (uint32_t)change};
}

static int32_t step_x(sort_item step) { return (int32_t)((int64_t)(uint32_t)step.key - INT32_MAX); }

/// Sums the steps into as few strokes along `y` as give the same windings.
static bool add_backdrop(const skulk_allocator *memory, stroke_array *strokes, sort_array *steps, int32_t y) {
    if (!sort_array_sort(memory, steps) || !array_reserve(memory, strokes, strokes->count + steps->count))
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
            strokes->items[strokes->count++] = (stroke){{start, y}, {step_x(step), y},          no_corner,
                                                        no_corner,  (uint32_t)(step.key >> 32), weight};
        start = step_x(step);
    }
    return true;
}

bool strokes_clip(const skulk_allocator *memory, stroke_array *strokes, range *part, half_plane half,
                  sort_array *scratch) {
    bool is_bottom = half.along_y && half.above;
    uint32_t first = strokes->count;
    scratch->count = 0;
    if (!array_reserve(memory, strokes, (size_t)first + part->count) ||
        (is_bottom && !array_reserve(memory, scratch, 2 * (size_t)part->count)))
        return false;
    int64_t sign = half.above ? 1 : -1;
    for (uint32_t i = part->first; i < part->first + part->count; i++) {
        stroke edge = strokes->items[i];
        int64_t from = sign * ((int64_t)(half.along_y ? edge.from.y : edge.from.x) - half.line);
        int64_t to = sign * ((int64_t)(half.along_y ? edge.to.y : edge.to.x) - half.line);
        int32_t lost_from = edge.from.x, lost_to = edge.to.x;
        if (from > 0 || to > 0) {
            if (from < 0) edge.from = cut(&edge, half);
            if (to < 0) edge.to = cut(&edge, half);
            strokes->items[strokes->count++] = edge;
            if (from >= 0) lost_from = edge.to.x;
            if (to >= 0) lost_to = from < 0 ? edge.from.x : lost_from;
        }
        if (!is_bottom || lost_from == lost_to) continue;
        note_step(scratch, edge.channel, lost_from, edge.weight);
        note_step(scratch, edge.channel, lost_to, -edge.weight);
    }
    if (is_bottom && !add_backdrop(memory, strokes, scratch, half.line)) return false;
    *part = (range){first, strokes->count - first};
    return true;
}

bool strokes_clip_to_box(const skulk_allocator *memory, stroke_array *strokes, uint32_t first, ibox box,
                         sort_array *scratch) {
    const half_plane sides[] = {{false, true, box.low.x},
                                {false, false, box.high.x},
                                {true, false, box.high.y},
                                {true, true, box.low.y}};
    range part = {first, strokes->count - first};
    for (size_t i = 0; i < COUNT_OF(sides); i++)
        if (!strokes_clip(memory, strokes, &part, sides[i], scratch)) return false;
    if (part.count) memmove(strokes->items + first, strokes->items + part.first, part.count * sizeof(stroke));
    strokes->count = first + part.count;
    return true;
}

bool strokes_cancel(const skulk_allocator *memory, stroke_array *strokes, uint32_t first) {
    size_t size = 2;
    while (size < 2 * (size_t)(strokes->count - first)) size *= 2;
    uint32_t *slots = memory_take(memory, size, sizeof *slots);
    if (!slots) return false;
    memset(slots, 0xff, size * sizeof *slots);
    for (uint32_t i = first; i < strokes->count; i++) {
        stroke *edge = &strokes->items[i];
        uint64_t hash = random_mix(point_key(edge->from)) + random_mix(point_key(edge->to)) + edge->channel;
        size_t slot = (size_t)hash & (size - 1);
        for (; slots[slot] != NONE; slot = (slot + 1) & (size - 1)) {
            stroke *other = &strokes->items[slots[slot]];
            bool along = same_point(other->from, edge->from) && same_point(other->to, edge->to);
            bool against = same_point(other->from, edge->to) && same_point(other->to, edge->from);
            if (other->channel != edge->channel || !(along || against)) continue;
            other->weight += along ? edge->weight : -edge->weight;
            edge->weight = 0;
            break;
        }
        if (slots[slot] == NONE) slots[slot] = i;
    }
    memory_free(memory, slots);
    uint32_t kept = first;
    for (uint32_t i = first; i < strokes->count; i++)
        if (strokes->items[i].weight != 0) strokes->items[kept++] = strokes->items[i];
    strokes->count = kept;
    return true;
}

typedef struct welder {
    const skulk_allocator *memory;
    ipoint_array ends;
    boxtree tree;
    stroke edge;
    sort_array near; ///< The ends that `edge` must pass, by their distance along it.
    int64_t work_left;
    bool failed;
} welder;

static bool is_slanted(const stroke *edge) {
    return edge->from.x != edge->to.x && edge->from.y != edge->to.y;
}

static bool index_ends(welder *weld, const stroke_array *strokes) {
    for (uint32_t i = 0; i < strokes->count; i++)
        if (!array_push(weld->memory, &weld->near, (sort_item){point_key(strokes->items[i].from), 2 * i}) ||
            !array_push(weld->memory, &weld->near, (sort_item){point_key(strokes->items[i].to), 2 * i + 1}))
            return false;
    if (!sort_array_sort(weld->memory, &weld->near)) return false;
    for (uint32_t i = 0; i < weld->near.count; i++) {
        sort_item end = weld->near.items[i];
        const stroke *edge = &strokes->items[end.index / 2];
        if (i > 0 && end.key == weld->near.items[i - 1].key) continue;
        if (!array_push(weld->memory, &weld->ends, end.index & 1 ? edge->to : edge->from)) return false;
    }
    nav_box *boxes = memory_take(weld->memory, weld->ends.count, sizeof *boxes);
    if (!boxes) return false;
    for (uint32_t i = 0; i < weld->ends.count; i++) {
        vec2 at = real(weld->ends.items[i]);
        boxes[i] = (nav_box){{at.x - 2, at.y - 2, -1}, {at.x + 2, at.y + 2, 1}};
    }
    bool built = boxtree_build(weld->memory, &weld->tree, boxes, weld->ends.count);
    memory_free(weld->memory, boxes);
    return built;
}

static bool note_end(void *user, uint32_t item) {
    welder *weld = user;
    weld->work_left--;
    ipoint along = minus(weld->edge.to, weld->edge.from),
           to_end = minus(weld->ends.items[item], weld->edge.from);
    int64_t reach = dot(along, to_end);
    double off = (double)cross(along, to_end), whole = (double)dot(along, along);
    if (reach > 0 && reach < dot(along, along) && off * off <= WELD_DISTANCE * WELD_DISTANCE * whole)
        weld->failed = !array_push(weld->memory, &weld->near, (sort_item){(uint64_t)reach, item});
    return !weld->failed;
}

static bool weld_stroke(welder *weld, stroke_array *strokes, uint32_t index) {
    stroke edge = weld->edge = strokes->items[index];
    weld->near.count = 0;
    boxtree_along(&weld->tree, (vec3){edge.from.x, edge.from.y, 0}, (vec3){edge.to.x, edge.to.y, 0}, note_end,
                  weld);
    if (weld->failed || !sort_array_sort(weld->memory, &weld->near)) return false;
    for (uint32_t i = 0; i < weld->near.count; i++) {
        ipoint at = weld->ends.items[weld->near.items[i].index];
        if (!array_push(weld->memory, strokes,
                        (stroke){edge.from, at, edge.from, at, edge.channel, edge.weight}))
            return false;
        edge.from = edge.line_from = at;
    }
    strokes->items[index] = edge;
    weld->work_left -= 32 * (int64_t)weld->near.count;
    return true;
}

bool strokes_weld(const skulk_allocator *memory, stroke_array *strokes) {
    // Only a tangle can use up this much, and the rest of that is left unwelded.
    welder weld = {.memory = memory, .work_left = (1 << 24) + 24 * (int64_t)strokes->count};
    bool done = true;
    for (uint32_t i = 0, count = strokes->count; done && i < count && weld.work_left > 0; i++)
        if (is_slanted(&strokes->items[i]))
            done = (weld.ends.count || index_ends(&weld, strokes)) && weld_stroke(&weld, strokes, i);
    array_free(memory, &weld.ends);
    array_free(memory, &weld.near);
    boxtree_free(memory, &weld.tree);
    return done;
}
