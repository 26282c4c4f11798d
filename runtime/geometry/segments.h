// Shapes as loose directed edges. Each belongs to a channel, and a point is inside a channel's shape if the
// strokes below it, counted as plus when they run toward +x and as minus when they run back, do not sum to 0.
#ifndef SKULK_GEOMETRY_SEGMENTS_H
#define SKULK_GEOMETRY_SEGMENTS_H

#include "base/sort.h"
#include "geometry/budget.h"
#include "geometry/lattice.h"

typedef struct isegment {
    ipoint from, to;
    /// The edge before it was clipped. Every cut is measured on it, so rounding never adds up.
    ipoint line_from, line_to;
    uint32_t shape;
    int32_t weight; ///< How many edges it stands for.
} isegment;

typedef ARRAY(isegment) segment_array;
typedef ARRAY(sort_item) sort_array;

/// A run of items in some array.
typedef struct range {
    uint32_t first, count;
} range;

/// One side of a line of constant x or y.
typedef struct half_plane {
    bool bounds_y;      ///< It bounds y, not x.
    bool keeps_greater; ///< It keeps the greater values.
    int32_t line;
} half_plane;

/// Makes `array` at least `count` long, with `value` in the new places.
bool fill_to(const skulk_allocator *memory, index_array *array, uint32_t count, uint32_t value);
/// Sorts `items`, using the room past their end.
bool sort_array_sort(const skulk_allocator *memory, sort_array *items);
/// Sorts, drops repeated keys, and leaves room for three times as many more.
bool sort_array_unique(const skulk_allocator *memory, sort_array *keys);

bool segments_add(const skulk_allocator *memory, segment_array *segments, ipoint from, ipoint to,
                  uint32_t shape);
bool segments_add_outline(const skulk_allocator *memory, segment_array *segments, const ipoint *points,
                          uint32_t count, uint32_t shape);

/// Appends what `part` becomes inside `half`, and makes `part` refer to that. Windings inside are kept: what
/// lay below a lower bound turns into strokes along it.
bool segments_clip(const skulk_allocator *memory, segment_array *segments, range *part, half_plane half,
                   sort_array *scratch);
/// Appends a part of another array, and gives where it now is.
bool segments_copy(const skulk_allocator *memory, segment_array *to, const segment_array *from, range part,
                   range *copy);
/// Moves the strokes from `from` on down to `to`, over those between.
void segments_move_down(segment_array *segments, uint32_t from, uint32_t to);
/// Clips the strokes from `first` on to `box`, in place.
bool segments_clip_to_box(const skulk_allocator *memory, segment_array *segments, uint32_t first, ibox box,
                          sort_array *scratch);

/// Removes each pair of strokes of one channel that run between the same points in opposite directions.
bool segments_cancel(const skulk_allocator *memory, segment_array *segments, uint32_t first);

/// Bends strokes through the ends of others that miss them only by rounding, so that shapes which touch along
/// a slanted edge leave no crack.
bool segments_weld(const skulk_allocator *memory, segment_array *segments);

static inline bool segment_is_slanted(const isegment *edge) {
    return edge->from.x != edge->to.x && edge->from.y != edge->to.y;
}

/// Whether a point is between a stroke's ends, and no further from it than `distance`.
static inline bool segment_passes_within(const isegment *edge, ipoint at, double distance) {
    ipoint along = ipoint_sub(edge->to, edge->from), to_point = ipoint_sub(at, edge->from);
    int64_t reach = dot(along, to_point), whole = dot(along, along);
    double off = (double)cross(along, to_point);
    return off * off <= distance * distance * (double)whole && reach > 0 && reach < whole;
}

/// Whether a stroke has one end strictly on each side of another's line.
static inline bool straddles(const isegment *edge, const isegment *line) {
    int64_t from = orient(line->from, line->to, edge->from), to = orient(line->from, line->to, edge->to);
    return (from < 0 && to > 0) || (from > 0 && to < 0);
}

static inline bool segments_cross(const isegment *a, const isegment *b) {
    return straddles(a, b) && straddles(b, a);
}

/// Whether the stroke starts at a corner of its shape, not at a cut.
static inline bool segment_starts_at_corner(const isegment *edge) {
    return same_point(edge->from, edge->line_from);
}

#endif
