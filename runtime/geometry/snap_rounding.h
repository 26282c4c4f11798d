// Snap rounding (Greene and Yao, 1986; Hobby, 1999): makes segments that cross into fragments that meet only
// at lattice points.
//
// Each end of a segment, and each crossing of two, is rounded to the lattice. The unit square of the
// positions that round to such a point is a hot pixel. Each segment is then bent through the centre of every
// hot pixel that it enters. No two fragments cross, and none is more than a pixel from its segment.
#ifndef SKULK_GEOMETRY_SNAP_ROUNDING_H
#define SKULK_GEOMETRY_SNAP_ROUNDING_H

#include "geometry/budget.h"
#include "geometry/segments.h"

/// The part of a segment between two hot pixels. It has the segment's shape and weight.
typedef struct fragment {
    uint32_t from, to; ///< In the arrangement's `points`.
    uint32_t shape;
    int32_t weight;
} fragment;

/// Zero it, but for `work`. Its memory is reused from call to call.
typedef struct arrangement {
    budget *work;

    // The result.
    ipoint_array points; ///< The hot pixels, sorted by x and then by y. The box's corners are among them.
    ARRAY(fragment) fragments;

    // Working memory.
    sort_array sweep_order; ///< The segments, by their least x.
    ARRAY(ibox) boxes;      ///< Of the segments, in that order.
    sort_array pixels;      ///< First the keys of all hot pixels, and later those on one segment.
} arrangement;

/// Replaces the arrangement with that of some segments, which lie in `box`. False if memory or work runs out.
bool snap_round(const skulk_allocator *memory, arrangement *arrangement, const isegment *segments,
                uint32_t count, ibox box);

/// Frees its arrays. It can be used again afterwards.
void arrangement_free(const skulk_allocator *memory, arrangement *arrangement);

#endif
