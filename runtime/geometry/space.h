// Vectors and boxes with height.
#ifndef SKULK_GEOMETRY_SPACE_H
#define SKULK_GEOMETRY_SPACE_H

#include "base/maths.h"

typedef struct box3 {
    vec3 low, high;
} box3;

static inline vec3 vec3_sub(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline double vec3_dot(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline vec3 vec3_cross(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline box3 box3_with(box3 box, vec3 a) {
    return (box3){{lesser(box.low.x, a.x), lesser(box.low.y, a.y), lesser(box.low.z, a.z)},
                  {greater(box.high.x, a.x), greater(box.high.y, a.y), greater(box.high.z, a.z)}};
}

#define EMPTY_BOX3 ((box3){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

#endif
