// Vectors and axis-aligned boxes in three dimensions, in floating point.
#ifndef SKULK_GEOMETRY_SPACE_H
#define SKULK_GEOMETRY_SPACE_H

#include "base/maths.h"

typedef struct box3 {
    vec3 low, high;
} box3;

/// Holds nothing. Adding a point to it gives the box of that point.
#define EMPTY_BOX3 ((box3){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

static inline bool box3_is_empty(box3 box) { return box.low.x > box.high.x; }

static inline vec3 vec3_sub(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline double vec3_dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }

static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

/// The smallest box that holds both `box` and `point`.
static inline box3 box3_with(box3 box, vec3 point) {
    return (box3){{lesser(box.low.x, point.x), lesser(box.low.y, point.y), lesser(box.low.z, point.z)},
                  {greater(box.high.x, point.x), greater(box.high.y, point.y), greater(box.high.z, point.z)}};
}

/// Whether `box` touches the smallest box that holds `a` and `b`.
static inline bool box3_meets_bounds_of(box3 box, vec3 a, vec3 b) {
    box3 bounds = box3_with((box3){a, a}, b);
    bool meet_in_x = bounds.high.x >= box.low.x && bounds.low.x <= box.high.x;
    bool meet_in_y = bounds.high.y >= box.low.y && bounds.low.y <= box.high.y;
    bool meet_in_z = bounds.high.z >= box.low.z && bounds.low.z <= box.high.z;
    return meet_in_x && meet_in_y && meet_in_z;
}

/// How far a point is from a box, as seen from above.
static inline double box3_distance_in_plan(box3 box, vec2 point) {
    return vec2_distance(
        point, (vec2){clamp(point.x, box.low.x, box.high.x), clamp(point.y, box.low.y, box.high.y)});
}

#endif
