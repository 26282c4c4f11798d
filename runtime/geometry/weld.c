// Closes the cracks that rounding opens between shapes which touch along a slanted edge.
#include "geometry/box_tree.h"
#include "geometry/segments.h"

/// Rounding a point and both ends of an edge can part them by up to the square root of 2.
#define WELD_DISTANCE 1.5
enum { WORK_FOR_STROKE = 4096, WORK_PER_NODE = 24, WORK_PER_BEND = 512 };

typedef struct welder {
    const skulk_allocator *memory;
    ipoint_array ends;
    box_tree tree;
    isegment edge;
    sort_array near; ///< The ends that `edge` must pass, by their distance along it.
    budget work;
    bool failed;
} welder;

static bool index_ends(welder *weld, const segment_array *segments) {
    for (uint32_t i = 0; i < segments->count; i++) {
        const isegment *edge = &segments->items[i];
        bool starts_anew = i == 0 || !same_point(edge->from, edge[-1].to);
        if ((starts_anew &&
             !array_push(weld->memory, &weld->near, (sort_item){point_key(edge->from), 2 * i})) ||
            !array_push(weld->memory, &weld->near, (sort_item){point_key(edge->to), 2 * i + 1}))
            return false;
    }
    if (!sort_array_sort(weld->memory, &weld->near)) return false;
    for (uint32_t i = 0; i < weld->near.count; i++) {
        sort_item end = weld->near.items[i];
        const isegment *edge = &segments->items[end.index / 2];
        if (i > 0 && end.key == weld->near.items[i - 1].key) continue;
        if (!array_push(weld->memory, &weld->ends, end.index & 1 ? edge->to : edge->from)) return false;
    }
    array_free(weld->memory, &weld->near);
    box3 *boxes = memory_take(weld->memory, weld->ends.count, sizeof *boxes);
    if (!boxes) return false;
    for (uint32_t i = 0; i < weld->ends.count; i++) {
        vec2 at = ipoint_to_vec2(weld->ends.items[i]);
        boxes[i] = (box3){{at.x - 2, at.y - 2, -1}, {at.x + 2, at.y + 2, 1}};
    }
    bool built = box_tree_build(weld->memory, &weld->tree, boxes, weld->ends.count);
    memory_free(weld->memory, boxes);
    return built;
}

static bool note_end(void *user, uint32_t item) {
    welder *weld = user;
    ipoint along = ipoint_sub(weld->edge.to, weld->edge.from), end = weld->ends.items[item];
    if (segment_passes_within(&weld->edge, end, WELD_DISTANCE))
        weld->failed = !array_push(weld->memory, &weld->near,
                                   (sort_item){(uint64_t)dot(along, ipoint_sub(end, weld->edge.from)), item});
    return !weld->failed;
}

static bool weld_stroke(welder *weld, segment_array *segments, uint32_t index) {
    isegment edge = weld->edge = segments->items[index];
    weld->near.count = 0;
    int64_t nodes = box_tree_along(&weld->tree, (vec3){edge.from.x, edge.from.y, 0},
                                   (vec3){edge.to.x, edge.to.y, 0}, note_end, weld);
    if (weld->failed || !sort_array_sort(weld->memory, &weld->near)) return false;
    for (uint32_t i = 0; i < weld->near.count; i++) {
        ipoint at = weld->ends.items[weld->near.items[i].index];
        if (!array_push(weld->memory, segments,
                        (isegment){edge.from, at, edge.from, at, edge.shape, edge.weight}))
            return false;
        edge.from = edge.line_from = at;
    }
    segments->items[index] = edge;
    spend(&weld->work, WORK_PER_NODE * nodes + WORK_PER_BEND * (int64_t)weld->near.count);
    return true;
}

bool segments_weld(const skulk_allocator *memory, segment_array *segments) {
    // Only a tangle can use up this much, and the rest of that is left unwelded.
    welder weld = {.memory = memory, .work.left = MOST_EXCESS / 2};
    bool done = true;
    for (uint32_t i = 0, count = segments->count; done && i < count && weld.work.left >= 0; i++) {
        if (!segment_is_slanted(&segments->items[i])) continue;
        budget_begin_part(&weld.work, WORK_FOR_STROKE);
        done = (weld.ends.count || index_ends(&weld, segments)) && weld_stroke(&weld, segments, i);
        budget_end_part(&weld.work);
    }
    array_free(memory, &weld.ends);
    array_free(memory, &weld.near);
    box_tree_free(memory, &weld.tree);
    return done;
}
