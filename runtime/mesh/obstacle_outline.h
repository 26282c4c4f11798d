// Measures points and straight lines against one obstacle's outline, seen from above. All is in lattice
// units.
#ifndef SKULK_MESH_OBSTACLE_OUTLINE_H
#define SKULK_MESH_OBSTACLE_OUTLINE_H

#include "mesh/obstacle.h"

/// The point of the outline itself that is nearest to `point`, which may be inside.
vec2 obstacle_nearest_point(const obstacle *obstacle, vec2 point);

/// Whether any point of a segment is inside the obstacle, or less than `reach` from it.
bool obstacle_is_near(const obstacle *obstacle, vec2 from, vec2 to, double reach);

/// Whether a segment passes more than `reach` wide of a box. It is a quick test, which misses some that do.
bool segment_misses_box(ibox box, vec2 from, vec2 to, double reach);

/// A part of a segment, as shares of its length.
typedef struct segment_span {
    double enter, leave;
} segment_span;

/// Finds the next part of a segment that lies inside the obstacle, from the `leave` of `span` on. A part that
/// only runs along the outline does not count. False if there is none.
bool obstacle_next_span(const obstacle *obstacle, vec2 from, vec2 to, segment_span *span);

#endif
