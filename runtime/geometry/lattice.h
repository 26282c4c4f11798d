// All geometry is snapped to a lattice of integers, on which every test of side or order is exact.
#ifndef SKULK_GEOMETRY_LATTICE_H
#define SKULK_GEOMETRY_LATTICE_H

#include "base/array.h"
#include "base/maths.h"

/// Floors lie within LATTICE_FLOOR of zero, and no radius is larger. Other shapes are cut off at
/// LATTICE_REACH. So a cross product of two differences always fits in 64 bits.
enum { LATTICE_FLOOR = 1 << 28, LATTICE_REACH = 1 << 29 };

typedef struct ipoint {
    int32_t x, y;
} ipoint;

/// Includes its edges.
typedef struct ibox {
    ipoint low, high;
} ibox;

typedef ARRAY(ipoint) ipoint_array;

/// A lattice point is a level's point times `scale`, less `origin`.
typedef struct lattice {
    double scale;
    vec2 origin;
} lattice;

#define EMPTY_BOX ((ibox){{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}})

static inline int32_t imin(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t imax(int32_t a, int32_t b) { return a > b ? a : b; }
static inline bool same_point(ipoint a, ipoint b) { return a.x == b.x && a.y == b.y; }
static inline ipoint ipoint_sub(ipoint a, ipoint b) { return (ipoint){a.x - b.x, a.y - b.y}; }
static inline int64_t cross(ipoint a, ipoint b) { return (int64_t)a.x * b.y - (int64_t)a.y * b.x; }
static inline int64_t dot(ipoint a, ipoint b) { return (int64_t)a.x * b.x + (int64_t)a.y * b.y; }
/// Above zero if `c` is left of the line from `a` to `b`.
static inline int64_t orient(ipoint a, ipoint b, ipoint c) {
    return cross(ipoint_sub(b, a), ipoint_sub(c, a));
}
static inline double ipoint_distance(ipoint a, ipoint b) {
    return sqrt((double)dot(ipoint_sub(a, b), ipoint_sub(a, b)));
}
static inline vec2 ipoint_to_vec2(ipoint a) { return (vec2){a.x, a.y}; }

/// Sorts by x, then y.
static inline uint64_t point_key(ipoint a) {
    return (uint64_t)((uint32_t)a.x ^ 0x80000000U) << 32 | ((uint32_t)a.y ^ 0x80000000U);
}

static inline ibox box_with(ibox box, ipoint a) {
    return (ibox){{imin(box.low.x, a.x), imin(box.low.y, a.y)},
                  {imax(box.high.x, a.x), imax(box.high.y, a.y)}};
}
static inline ibox box_around(ipoint a, ipoint b) { return box_with((ibox){a, a}, b); }
static inline ibox box_union(ibox a, ibox b) {
    return (ibox){{imin(a.low.x, b.low.x), imin(a.low.y, b.low.y)},
                  {imax(a.high.x, b.high.x), imax(a.high.y, b.high.y)}};
}
static inline ibox box_grown(ibox a, int32_t by) {
    return (ibox){{a.low.x - by, a.low.y - by}, {a.high.x + by, a.high.y + by}};
}
static inline bool boxes_meet(ibox a, ibox b) {
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) & (b.low.y <= a.high.y);
}
static inline bool box_holds(ibox box, ipoint a) { return boxes_meet(box, (ibox){a, a}); }

/// The nearest lattice point to `a`, which is in lattice units. Clamps at twice LATTICE_REACH.
static inline ipoint nearest_point(vec2 a) {
    const double most = 2.0 * LATTICE_REACH - 1;
    return (ipoint){(int32_t)(clamp(a.x, -most, most) + (most + 0.5)) - (int32_t)most,
                    (int32_t)(clamp(a.y, -most, most) + (most + 0.5)) - (int32_t)most};
}

static inline vec2 to_lattice(const lattice *lattice, vec2 a) {
    return vec2_sub(vec2_scale(a, lattice->scale), lattice->origin);
}
static inline ipoint snap_to_lattice(const lattice *lattice, vec2 a) {
    return nearest_point(to_lattice(lattice, a));
}
static inline vec2 from_lattice(const lattice *lattice, ipoint a) {
    return (vec2){(a.x + lattice->origin.x) / lattice->scale, (a.y + lattice->origin.y) / lattice->scale};
}

/// The point of the segment from `a` to `b` that is nearest to `p`.
static inline vec2 nearest_on_segment(vec2 a, vec2 b, vec2 p) {
    vec2 along = vec2_sub(b, a);
    double reach = vec2_dot(vec2_sub(p, a), along), whole = vec2_dot(along, along);
    if (reach <= 0) return a;
    return reach >= whole ? b : vec2_add(a, vec2_scale(along, reach / whole));
}

static inline double squared_distance(vec2 a, vec2 b) { return vec2_dot(vec2_sub(a, b), vec2_sub(a, b)); }

/// The finest lattice that holds the box, chosen so that round decimal and binary numbers lie on it.
lattice lattice_fit(vec2 low, vec2 high);

/// `length * part / whole`, exactly rounded, with halves going up. `part` is at most `whole` in size.
int32_t scale_exactly(int32_t length, int64_t part, int64_t whole);

/// Replaces `out` with an outline on the lattice, cut off at LATTICE_REACH and without repeated points.
bool lattice_outline(const skulk_allocator *memory, const lattice *lattice, const vec3 *points, size_t count,
                     ipoint_array *out);

/// Twice the area, above zero if the outline runs anticlockwise.
double outline_area(const ipoint *points, uint32_t count);
ibox outline_box(const ipoint *points, uint32_t count);

#endif
