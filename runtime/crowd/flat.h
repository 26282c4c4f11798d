// Vectors in plan: the operations that steering needs, and a half-size form to store them in.
#ifndef SKULK_CROWD_FLAT_H
#define SKULK_CROWD_FLAT_H

#include "base/maths.h"

/// For directions, velocities and short offsets. Positions stay doubles.
typedef struct vec2f {
    float x, y;
} vec2f;

/// No length, speed or weight is stored above this, so none overflows a float.
#define VAST 1e15

static inline float narrow(double x) { return (float)clamp(x, -VAST, VAST); }
static inline vec2f vec2_pack(vec2 a) { return (vec2f){(float)a.x, (float)a.y}; }
/// Never longer than `a`.
static inline vec2f vec2_pack_down(vec2 a) { return vec2_pack(vec2_scale(a, 1 - 0x1p-23)); }
static inline vec2 vec2_unpack(vec2f a) { return (vec2){a.x, a.y}; }

static inline bool vec2_is_zero(vec2 a) { return a.x == 0 && a.y == 0; }
static inline double vec2_square(vec2 a) { return vec2_dot(a, a); }
static inline vec2 vec2_left(vec2 a) { return (vec2){-a.y, a.x}; }
static inline vec2 vec2_along(vec2 from, vec2 way, double k) { return vec2_add(from, vec2_scale(way, k)); }

/// `a` turned by the angle of `by` and scaled by its length.
static inline vec2 vec2_turn(vec2 a, vec2 by) {
    return (vec2){a.x * by.x - a.y * by.y, a.x * by.y + a.y * by.x};
}

/// `a` as seen by one who looks along the unit vector `ahead`: x is forward, and y is to the left.
static inline vec2 vec2_seen(vec2 a, vec2 ahead) { return (vec2){vec2_dot(a, ahead), vec2_cross(ahead, a)}; }

static inline vec2 vec2_unit_or(vec2 a, vec2 otherwise) {
    double length = vec2_length(a);
    return length > 1 / (VAST * VAST) ? vec2_scale(a, 1 / length) : otherwise;
}

static inline vec2 vec2_at_most(vec2 a, double length) {
    double square = vec2_square(a);
    return square > length * length ? vec2_scale(a, length / sqrt(square)) : a;
}

/// The unit vector `from`, turned toward the unit vector `to` by no more than the angle of `most`.
static inline vec2 vec2_turn_toward(vec2 from, vec2 to, vec2 most) {
    if (vec2_dot(from, to) >= most.x) return to;
    if (vec2_cross(from, to) < 0) most.y = -most.y;
    return vec2_unit_or(vec2_turn(from, most), to);
}

#endif
