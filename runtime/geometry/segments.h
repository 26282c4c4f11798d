// Shapes as loose directed segments, filled by the non-zero winding rule.
//
// A shape's winding number at a point is the sum of the weights of its segments straight below that point.
// Those that run toward +x are added, and those that run back are subtracted. The point is inside the shape
// if the sum is not 0. So the segments need not be in order, and a shape may cross itself.
//
// Every function that takes `memory` returns false if that runs out.
#ifndef SKULK_GEOMETRY_SEGMENTS_H
#define SKULK_GEOMETRY_SEGMENTS_H

#include "geometry/arrays.h"
#include "geometry/lattice.h"

typedef struct isegment {
    ipoint from, to;
    /// Its ends before it was clipped. Every cut is measured on this line, so rounding never adds up.
    ipoint line_from, line_to;
    uint32_t shape; ///< An index whose meaning is the caller's.
    int32_t weight; ///< How many edges it stands for. Below zero, they run the other way.
} isegment;

typedef ARRAY(isegment) segment_array;

/// Appends a segment of weight 1, unless it has no length.
bool segments_add(const skulk_allocator *memory, segment_array *segments, ipoint from, ipoint to,
                  uint32_t shape);

/// Appends the edges of a closed outline.
bool segments_add_outline(const skulk_allocator *memory, segment_array *segments, const ipoint *points,
                          uint32_t count, uint32_t shape);

/// Appends a part of another array to `to`, and sets `copy` to where it now is.
bool segments_copy(const skulk_allocator *memory, segment_array *to, const segment_array *from, range part,
                   range *copy);

/// Moves the segments from index `from` onward down to index `to`, over those between.
void segments_move_down(segment_array *segments, uint32_t from, uint32_t to);

/// From index `first` onward, merges the segments of one shape that join the same two points, and removes
/// those whose weights then cancel. Winding numbers stay as they were.
bool segments_cancel(const skulk_allocator *memory, segment_array *segments, uint32_t first);

/// Whether a segment is neither horizontal nor vertical.
static inline bool segment_is_slanted(const isegment *segment) {
    return segment->from.x != segment->to.x && segment->from.y != segment->to.y;
}

/// Whether a segment starts at a corner of its shape, and not where it was clipped.
static inline bool segment_starts_at_corner(const isegment *segment) {
    return same_point(segment->from, segment->line_from);
}

/// Whether `point` is strictly between a segment's ends, and no further from its line than `distance`.
static inline bool segment_passes_within(const isegment *segment, ipoint point, double distance) {
    ipoint along = ipoint_sub(segment->to, segment->from);
    ipoint to_point = ipoint_sub(point, segment->from);
    int64_t length_squared = dot(along, along);
    int64_t progress = dot(along, to_point);
    double side = (double)cross(along, to_point);

    bool is_near_line = side * side <= distance * distance * (double)length_squared;
    return is_near_line && progress > 0 && progress < length_squared;
}

/// Whether `a` and `b` lie strictly on opposite sides of the line through `from` and `to`.
static inline bool line_separates(ipoint from, ipoint to, ipoint a, ipoint b) {
    int64_t side_a = orient(from, to, a);
    int64_t side_b = orient(from, to, b);
    return (side_a < 0 && side_b > 0) || (side_a > 0 && side_b < 0);
}

/// Whether two segments cross at one point inside both. Touching and overlapping do not count.
static inline bool segments_cross(const isegment *a, const isegment *b) {
    return line_separates(b->from, b->to, a->from, a->to) && line_separates(a->from, a->to, b->from, b->to);
}

#endif
