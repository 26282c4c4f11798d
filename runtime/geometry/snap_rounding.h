// Snap rounding (Greene and Yao, 1986; Hobby, 1999). Each end of a stroke, and each crossing rounded to the
// lattice, is a point; a stroke is bent through every point whose unit square it enters. No pieces then
// cross.
#ifndef SKULK_GEOMETRY_SNAP_ROUNDING_H
#define SKULK_GEOMETRY_SNAP_ROUNDING_H

#include "geometry/segments.h"

typedef struct fragment {
    uint32_t from, to; ///< In `points`.
    uint32_t shape;
    int32_t weight;
} fragment;

typedef struct arrangement {
    ipoint_array points; ///< Sorted by x, then y. The box's corners are among them.
    ARRAY(fragment) fragments;
    sort_array order, passed;
    ARRAY(ibox) boxes;
    budget *work;
} arrangement;

/// The strokes lie in `box`. False if memory or `work` runs out.
bool snap_round(const skulk_allocator *memory, arrangement *out, const isegment *segments, uint32_t count,
                ibox box);
void arrangement_free(const skulk_allocator *memory, arrangement *arranged);

#endif
