// Welds by putting the ends of all segments in a box tree, and searching that along each slanted segment.
#include "geometry/weld.h"

#include "geometry/box_tree.h"
#include "geometry/budget.h"

/// Rounding a point and both ends of a segment can part them by up to the square root of 2.
#define WELD_DISTANCE 1.5
/// Half the width of an end's box in the tree. It is above WELD_DISTANCE, so that the search misses no end.
#define END_BOX_REACH 2

enum { ALLOWANCE_PER_SEGMENT = 4096, WORK_PER_NODE = 24, WORK_PER_BEND = 512 };

typedef struct welder {
    const skulk_allocator *memory;
    budget work;
    ipoint_array ends; ///< The distinct ends of all the segments. Empty until one needs welding.
    box_tree tree;     ///< Of `ends`.

    // The search along one segment.
    isegment segment;
    sort_array bends; ///< The ends that it must pass through, keyed by how far along it they are.
    bool out_of_memory;
} welder;

/// Appends the point_key of each end. Most segments start where the one before them ended.
static bool list_end_keys(const skulk_allocator *memory, const segment_array *segments, sort_array *keys) {
    for (uint32_t i = 0; i < segments->count; i++) {
        const isegment *segment = &segments->items[i];
        bool starts_anew = i == 0 || !same_point(segment->from, segments->items[i - 1].to);
        if (starts_anew && !array_push(memory, keys, (sort_item){point_key(segment->from), 0})) return false;
        if (!array_push(memory, keys, (sort_item){point_key(segment->to), 0})) return false;
    }
    return true;
}

static bool find_distinct_ends(welder *welder, const segment_array *segments) {
    sort_array keys = {0};
    bool found = list_end_keys(welder->memory, segments, &keys) && sort_array_sort(welder->memory, &keys);

    for (uint32_t i = 0; found && i < keys.count; i++) {
        bool is_repeat = i > 0 && keys.items[i].key == keys.items[i - 1].key;
        if (!is_repeat) found = array_push(welder->memory, &welder->ends, point_of_key(keys.items[i].key));
    }
    array_free(welder->memory, &keys);
    return found;
}

static bool build_tree(welder *welder, const segment_array *segments) {
    if (!find_distinct_ends(welder, segments)) return false;
    box3 *boxes = memory_take(welder->memory, welder->ends.count, sizeof *boxes);
    if (!boxes) return false;

    // The tree has three dimensions, so each box gets some thickness around a height of 0.
    for (uint32_t i = 0; i < welder->ends.count; i++) {
        vec2 at = ipoint_to_vec2(welder->ends.items[i]);
        boxes[i] = (box3){{at.x - END_BOX_REACH, at.y - END_BOX_REACH, -1},
                          {at.x + END_BOX_REACH, at.y + END_BOX_REACH, 1}};
    }
    bool built = box_tree_build(welder->memory, &welder->tree, boxes, welder->ends.count);
    memory_free(welder->memory, boxes);
    return built;
}

static bool visit_end(void *user, uint32_t item) {
    welder *welder = user;
    const isegment *segment = &welder->segment;
    ipoint end = welder->ends.items[item];
    if (!segment_passes_within(segment, end, WELD_DISTANCE)) return true;

    int64_t progress = dot(ipoint_sub(segment->to, segment->from), ipoint_sub(end, segment->from));
    welder->out_of_memory =
        !array_push(welder->memory, &welder->bends, (sort_item){(uint64_t)progress, item});
    return !welder->out_of_memory;
}

static bool weld_segment(welder *welder, segment_array *segments, uint32_t index) {
    if (welder->ends.count == 0 && !build_tree(welder, segments)) return false;
    isegment rest = segments->items[index];
    ASSERT(same_point(rest.from, rest.line_from) && same_point(rest.to, rest.line_to));

    // Find the bends, in order along the segment.
    welder->segment = rest;
    welder->bends.count = 0;
    vec3 from = {rest.from.x, rest.from.y, 0};
    vec3 to = {rest.to.x, rest.to.y, 0};
    int64_t nodes = box_tree_along(&welder->tree, from, to, visit_end, welder);
    if (welder->out_of_memory || !sort_array_sort(welder->memory, &welder->bends)) return false;

    // The piece up to each bend is appended, and the last piece takes the segment's place.
    for (uint32_t i = 0; i < welder->bends.count; i++) {
        ipoint bend = welder->ends.items[welder->bends.items[i].index];
        isegment piece = rest;
        piece.to = bend;
        piece.line_to = bend;
        if (!array_push(welder->memory, segments, piece)) return false;

        rest.from = bend;
        rest.line_from = bend;
    }
    segments->items[index] = rest;

    spend(&welder->work, WORK_PER_NODE * nodes + WORK_PER_BEND * (int64_t)welder->bends.count);
    return true;
}

bool segments_weld(const skulk_allocator *memory, segment_array *segments) {
    // Only a tangle can use up this budget, and then the rest of it is left unwelded.
    welder welder = {.memory = memory, .work.left = MOST_EXCESS / 2};
    uint32_t original_count = segments->count;
    bool succeeded = true;

    for (uint32_t i = 0; i < original_count; i++) {
        if (!segment_is_slanted(&segments->items[i])) continue;

        budget_begin_part(&welder.work, ALLOWANCE_PER_SEGMENT);
        succeeded = weld_segment(&welder, segments, i);
        budget_end_part(&welder.work);
        if (!succeeded || budget_is_overdrawn(&welder.work)) break;
    }

    array_free(memory, &welder.ends);
    array_free(memory, &welder.bends);
    box_tree_free(memory, &welder.tree);
    return succeeded;
}
