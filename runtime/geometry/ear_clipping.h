// Cuts an outline in three dimensions into triangles, by clipping off one ear after another (Meisters, 1975).
// An ear is a convex corner whose triangle holds no other corner.
#ifndef SKULK_GEOMETRY_EAR_CLIPPING_H
#define SKULK_GEOMETRY_EAR_CLIPPING_H

#include "base/array.h"
#include "base/maths.h"
#include "geometry/budget.h"

/// A corner of what is left of the outline, in a circular list.
typedef struct ear_corner {
    uint32_t previous, next;
    double cut_squared; ///< The squared length of the cut that clips it off; infinite if it is no ear.
} ear_corner;

/// Zero it, but for `work`. Its memory is reused from outline to outline.
typedef struct ear_clipper {
    budget *work;
    ARRAY(ear_corner) corners;
    index_array triangles; ///< The result: three indices of points for each triangle.
} ear_clipper;

/// The direction from which an outline is seen, to tell its convex corners.
typedef enum ear_view { EARS_FROM_ABOVE, EARS_FACE_ON } ear_view;

/// The normal of an outline, with a length of twice its area.
vec3 outline_normal(const vec3 *points, uint32_t count);

/// Cuts an outline of at least three points into `count - 2` triangles, and makes the shortest cuts first.
/// False if memory or work runs out.
bool clip_ears(const skulk_allocator *memory, ear_clipper *clipper, const vec3 *points, uint32_t count,
               ear_view view);

void ear_clipper_free(const skulk_allocator *memory, ear_clipper *clipper);

#endif
