// Vectors, and functions that give the same bits on every platform. Inside the core z is always up.
#ifndef SKULK_BASE_MATHS_H
#define SKULK_BASE_MATHS_H

#include <math.h>
#include <skulk/level.h>

#ifdef __FAST_MATH__
#error "Skulk's runs repeat, and its checks for NaN work, only without -ffast-math"
#endif

#define PI 3.14159265358979323846
#define RADIANS_PER_DEGREE (PI / 180)

/// A point or a direction in the plane of the ground.
typedef struct vec2 {
    double x, y;
} vec2;

typedef skulk_vec vec3;

/// Unlike fmin and fmax, these are one instruction each. If either number is NaN, they give `b`.
static inline double lesser(double a, double b) { return a < b ? a : b; }
static inline double greater(double a, double b) { return a > b ? a : b; }
static inline double clamp(double x, double low, double high) { return lesser(greater(x, low), high); }

static inline vec2 vec2_add(vec2 a, vec2 b) { return (vec2){a.x + b.x, a.y + b.y}; }
static inline vec2 vec2_sub(vec2 a, vec2 b) { return (vec2){a.x - b.x, a.y - b.y}; }
static inline vec2 vec2_scale(vec2 a, double k) { return (vec2){a.x * k, a.y * k}; }
static inline double vec2_dot(vec2 a, vec2 b) { return a.x * b.x + a.y * b.y; }
/// Above zero where `b` points to the left of `a`.
static inline double vec2_cross(vec2 a, vec2 b) { return a.x * b.y - a.y * b.x; }
static inline double vec2_length(vec2 a) { return sqrt(vec2_dot(a, a)); }
static inline double vec2_distance(vec2 a, vec2 b) { return vec2_length(vec2_sub(a, b)); }

/// A point seen from above.
static inline vec2 plan(vec3 a) { return (vec2){a.x, a.y}; }

static inline bool vec3_is_finite(vec3 a) { return isfinite(a.x) && isfinite(a.y) && isfinite(a.z); }

/// Whether a height is SKULK_GROUND, which stands for the height of whatever floor is there.
static inline bool is_ground(double height) { return height <= SKULK_GROUND / 2; }

/// Goes from a level's axes to the core's, and back.
static inline vec3 swap_axes(skulk_up up, vec3 a) { return up == SKULK_UP_Y ? (vec3){a.x, a.z, a.y} : a; }

/// The unit vector at `radians` anticlockwise from the x axis: its x is the cosine, and its y the sine. Both
/// are NaN if the angle is not finite.
vec2 vec2_from_angle(double radians);

/// The same for a finite angle in degrees, as level files give them. It is exact at multiples of 90.
vec2 vec2_from_degrees(double degrees);

/// The angle of `a` from the x axis, from -PI to PI. It is 0 for the zero vector.
double vec2_angle(vec2 a);

#endif
