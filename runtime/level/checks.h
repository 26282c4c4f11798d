// Checks the points and outlines that a host gives. In each call, `what` names the shape for the message.
#ifndef SKULK_LEVEL_CHECKS_H
#define SKULK_LEVEL_CHECKS_H

#include "base/maths.h"

#define MOST_COORDINATE 1e12
enum { MOST_OUTLINE_POINTS = 1 << 20 };

/// Refuses a point, in the core's axes, that is not finite or is out of range. Its height may be
/// SKULK_GROUND. `number` is its place in the shape, counted from 1.
skulk_status check_level_point(vec3 point, const char *what, size_t number, skulk_error *error);

/// Refuses a polygon with too few points or too many, or with one that check_level_point refuses. `up` is the
/// axis of the points' heights.
skulk_status check_polygon(const vec3 *points, size_t count, skulk_up up, const char *what,
                           skulk_error *error);

/// As check_polygon, but also refuses an outline whose points lie on one line, seen from above.
skulk_status check_outline(const vec3 *points, size_t count, skulk_up up, const char *what,
                           skulk_error *error);

/// Whether all the points are at one height.
bool points_are_horizontal(const vec3 *points, size_t count, skulk_up up);

#endif
