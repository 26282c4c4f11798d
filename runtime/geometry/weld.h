// Closes the cracks that rounding opens at T-junctions, where a corner of one shape touches a slanted edge of
// another.
#ifndef SKULK_GEOMETRY_WELD_H
#define SKULK_GEOMETRY_WELD_H

#include "geometry/segments.h"

/// Bends each slanted segment through the ends of others that miss it only by rounding. The segments must not
/// have been clipped. False if memory runs out.
bool segments_weld(const skulk_allocator *memory, segment_array *segments);

#endif
