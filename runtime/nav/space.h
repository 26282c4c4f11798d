// Vectors and boxes with height.
#ifndef SKULK_NAV_SPACE_H
#define SKULK_NAV_SPACE_H

#include "nav/nav.h"

static inline vec3 difference(vec3 a, vec3 b) { return (vec3){a.x - b.x, a.y - b.y, a.z - b.z}; }
static inline double dot3(vec3 a, vec3 b) { return a.x * b.x + a.y * b.y + a.z * b.z; }
static inline vec3 cross3(vec3 a, vec3 b) {
    return (vec3){a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x};
}

static inline nav_box nav_box_with(nav_box box, vec3 a) {
    return (nav_box){{lesser(box.low.x, a.x), lesser(box.low.y, a.y), lesser(box.low.z, a.z)},
                     {greater(box.high.x, a.x), greater(box.high.y, a.y), greater(box.high.z, a.z)}};
}

#define EMPTY_NAV_BOX ((nav_box){{INFINITY, INFINITY, INFINITY}, {-INFINITY, -INFINITY, -INFINITY}})

#endif
