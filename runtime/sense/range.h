// How far apart bodies are, as conditions and queries measure it.
#ifndef SKULK_SENSE_RANGE_H
#define SKULK_SENSE_RANGE_H

#include "base/maths.h"

/// A distance that exceeds a range by no more than this share of it is in range, which forgives rounding.
#define RANGE_TOLERANCE 1e-9

/// What range and sight know of a body: an upright line.
typedef struct body_axis {
    vec3 feet;
    double height;
    uint64_t agent; ///< Its serial; 0 for a mere point.
} body_axis;

/// The distance seen from above, so that a slope changes no range. If one body is wholly higher than the
/// other it is the distance in space, so that nobody reaches through a floor.
static inline double range_between(body_axis from, body_axis to) {
    vec2 gap = vec2_sub(plan(from.feet), plan(to.feet));
    double rise = to.feet.z - from.feet.z;

    bool heights_overlap = rise < from.height && -rise < to.height;
    bool are_level = is_ground(from.feet.z) || is_ground(to.feet.z) || heights_overlap;
    return sqrt(vec2_dot(gap, gap) + (are_level ? 0 : rise * rise));
}

/// The same for a point, which counts as level with the body from a body's height below its feet.
static inline double range_to_point(body_axis body, vec3 point) {
    return range_between(body, (body_axis){point, body.height, 0});
}

/// Whether `distance` is at most `range`, within the tolerance.
static inline bool range_includes(double range, double distance) {
    return distance <= range * (1 + RANGE_TOLERANCE);
}

/// A distance that is safely beyond all that range_includes accepts.
static inline double range_outer_bound(double range) { return range * (1 + 2 * RANGE_TOLERANCE); }

#endif
