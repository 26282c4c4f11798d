// The lattice: integer coordinates in the plane, to which all of a level's geometry is snapped. On it, every
// test of side or order is exact.
#ifndef SKULK_GEOMETRY_LATTICE_H
#define SKULK_GEOMETRY_LATTICE_H

#include "base/array.h"
#include "base/maths.h"

/// Floors lie within LATTICE_FLOOR of zero, and no radius is larger. Other shapes are cut off at
/// LATTICE_REACH. So a cross product of two differences always fits in 64 bits.
enum { LATTICE_FLOOR = 1 << 28, LATTICE_REACH = 1 << 29 };

// Points.

/// A point of the lattice, or a vector between two.
typedef struct ipoint {
    int32_t x, y;
} ipoint;

typedef ARRAY(ipoint) ipoint_array;

static inline int32_t imin(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t imax(int32_t a, int32_t b) { return a > b ? a : b; }

static inline bool same_point(ipoint a, ipoint b) { return a.x == b.x && a.y == b.y; }
static inline ipoint ipoint_sub(ipoint a, ipoint b) { return (ipoint){a.x - b.x, a.y - b.y}; }
static inline vec2 ipoint_to_vec2(ipoint a) { return (vec2){a.x, a.y}; }
static inline int64_t cross(ipoint a, ipoint b) { return (int64_t)a.x * b.y - (int64_t)a.y * b.x; }
static inline int64_t dot(ipoint a, ipoint b) { return (int64_t)a.x * b.x + (int64_t)a.y * b.y; }

/// Twice the signed area of a triangle: above zero if `c` is left of the line from `a` to `b`, and zero if it
/// is on that line.
static inline int64_t orient(ipoint a, ipoint b, ipoint c) {
    return cross(ipoint_sub(b, a), ipoint_sub(c, a));
}

static inline double ipoint_distance(ipoint a, ipoint b) {
    ipoint between = ipoint_sub(a, b);
    return sqrt((double)dot(between, between));
}

/// A key that sorts points by x, and then by y. Flipping the sign bits makes unsigned order match signed.
static inline uint64_t point_key(ipoint a) {
    const uint32_t sign_bit = 0x80000000U;
    return (uint64_t)((uint32_t)a.x ^ sign_bit) << 32 | ((uint32_t)a.y ^ sign_bit);
}

/// The point that has this point_key.
static inline ipoint point_of_key(uint64_t key) {
    return (ipoint){(int32_t)((int64_t)(key >> 32) + INT32_MIN),
                    (int32_t)((int64_t)(uint32_t)key + INT32_MIN)};
}

// Boxes.

/// An axis-aligned box. It includes its sides.
typedef struct ibox {
    ipoint low, high;
} ibox;

/// Holds nothing. Adding a point to it gives the box of that point.
#define EMPTY_BOX ((ibox){{INT32_MAX, INT32_MAX}, {INT32_MIN, INT32_MIN}})

/// The smallest box that holds both `a` and `b`.
static inline ibox box_union(ibox a, ibox b) {
    return (ibox){{imin(a.low.x, b.low.x), imin(a.low.y, b.low.y)},
                  {imax(a.high.x, b.high.x), imax(a.high.y, b.high.y)}};
}

static inline ibox box_with(ibox box, ipoint point) { return box_union(box, (ibox){point, point}); }
static inline ibox box_around(ipoint a, ipoint b) { return box_with((ibox){a, a}, b); }

static inline ibox box_grown(ibox box, int32_t by) {
    return (ibox){{box.low.x - by, box.low.y - by}, {box.high.x + by, box.high.y + by}};
}

/// Boxes that only touch do meet. The four tests are joined without branches, which would predict badly.
static inline bool boxes_meet(ibox a, ibox b) {
    return (a.low.x <= b.high.x) & (b.low.x <= a.high.x) & (a.low.y <= b.high.y) & (b.low.y <= a.high.y);
}

static inline bool box_holds(ibox box, ipoint point) { return boxes_meet(box, (ibox){point, point}); }

// Going between a level's units and the lattice's.

/// A position on the lattice is the level's position times `scale`, less `origin`.
typedef struct lattice {
    double scale;
    vec2 origin;
} lattice;

/// The finest lattice that holds a box of the level within LATTICE_FLOOR, chosen so that round decimal and
/// binary numbers lie exactly on it.
lattice lattice_fit(vec2 low, vec2 high);

/// Rounds a position in lattice units, with halves going up. It clamps just inside twice LATTICE_REACH.
static inline ipoint nearest_point(vec2 at) {
    // Adding `most` makes each number positive, so that the cast rounds down.
    const double most = 2.0 * LATTICE_REACH - 1;
    return (ipoint){(int32_t)(clamp(at.x, -most, most) + (most + 0.5)) - (int32_t)most,
                    (int32_t)(clamp(at.y, -most, most) + (most + 0.5)) - (int32_t)most};
}

/// Converts to lattice units, without rounding.
static inline vec2 to_lattice(const lattice *lattice, vec2 at) {
    return vec2_sub(vec2_scale(at, lattice->scale), lattice->origin);
}

static inline ipoint snap_to_lattice(const lattice *lattice, vec2 at) {
    return nearest_point(to_lattice(lattice, at));
}

static inline vec2 from_lattice(const lattice *lattice, ipoint at) {
    return (vec2){(at.x + lattice->origin.x) / lattice->scale, (at.y + lattice->origin.y) / lattice->scale};
}

// Positions between lattice points.

static inline double squared_distance(vec2 a, vec2 b) { return vec2_dot(vec2_sub(a, b), vec2_sub(a, b)); }

/// The point of the segment from `a` to `b` that is nearest to `point`. It is exactly `a` or `b` at the ends.
static inline vec2 nearest_on_segment(vec2 a, vec2 b, vec2 point) {
    vec2 along = vec2_sub(b, a);
    double progress = vec2_dot(vec2_sub(point, a), along);
    double length_squared = vec2_dot(along, along);

    if (progress <= 0) return a;
    if (progress >= length_squared) return b;
    return vec2_add(a, vec2_scale(along, progress / length_squared));
}

/// `length * part / whole`, exactly rounded, with halves going up. `whole` is not 0, and `part` is no larger
/// than it in size.
int32_t scale_exactly(int32_t length, int64_t part, int64_t whole);

// Outlines: closed polygons, whose last point is joined to their first.

/// Replaces `out` with an outline on the lattice, cut off at LATTICE_REACH, in which no point repeats the one
/// before it. False if memory runs out.
bool lattice_outline(const skulk_allocator *memory, const lattice *lattice, const vec3 *points, size_t count,
                     ipoint_array *out);

/// Twice the signed area, which is above zero if the outline runs anticlockwise.
double outline_area(const ipoint *points, uint32_t count);

ibox outline_box(const ipoint *points, uint32_t count);

typedef enum convexity { NOT_CONVEX, CONVEX_ANTICLOCKWISE, CONVEX_CLOCKWISE } convexity;

/// An outline with three points in line does not count as convex.
convexity outline_convexity(const ipoint *points, uint32_t count);

#endif
