// Clips segments to a half-plane or a box, without changing any winding number inside it.
//
// A winding number counts the segments below a point. So whatever is cut off to the left, to the right or
// above is simply dropped, and whatever is cut off below is replaced by segments along the bottom.
//
// Both functions overwrite `scratch`, and return false if memory runs out.
#ifndef SKULK_GEOMETRY_CLIP_H
#define SKULK_GEOMETRY_CLIP_H

#include "geometry/segments.h"

/// One side of a line of constant x or constant y.
typedef struct half_plane {
    bool bounds_y;      ///< `line` is a value of y, and not of x.
    bool keeps_greater; ///< The half-plane is the side with the greater values.
    int32_t line;
} half_plane;

/// Appends what the segments in `part` become inside `plane`, and makes `part` refer to the new ones.
bool segments_clip(const skulk_allocator *memory, segment_array *segments, range *part, half_plane plane,
                   sort_array *scratch);

/// Clips the segments from index `first` onward to `box`, in place.
bool segments_clip_to_box(const skulk_allocator *memory, segment_array *segments, uint32_t first, ibox box,
                          sort_array *scratch);

#endif
