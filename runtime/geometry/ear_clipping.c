// Ear clipping in quadratic time. Clipping an ear can change only whether its two neighbours are ears.
#include "geometry/ear_clipping.h"

#include "geometry/lattice.h"
#include "geometry/space.h"

/// The work grows with the square of the number of points, so it is within the allowance up to about 340.
enum { ALLOWANCE_PER_POINT = 4096, WORK_PER_PAIR = 12 };

vec3 outline_normal(const vec3 *points, uint32_t count) {
    // Sum the cross products over a fan from the first point.
    vec3 sum = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++) {
        vec3 a = vec3_sub(points[i - 1], points[0]);
        vec3 b = vec3_sub(points[i], points[0]);
        sum.x = sum.x + a.y * b.z - a.z * b.y;
        sum.y = sum.y + a.z * b.x - a.x * b.z;
        sum.z = sum.z + a.x * b.y - a.y * b.x;
    }
    return sum;
}

/// Above zero if the three points turn the same way as an outline with this normal.
static inline double turn(vec3 normal, vec3 a, vec3 b, vec3 c) {
    return vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), normal);
}

static bool same_position(vec3 a, vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

/// Whether `point` is inside the triangle `a`, `b`, `c` or on its sides, without being one of its corners.
static inline bool is_in_the_way(vec3 normal, vec3 a, vec3 b, vec3 c, vec3 point) {
    bool is_inside =
        turn(normal, c, a, point) >= 0 && turn(normal, a, b, point) >= 0 && turn(normal, b, c, point) >= 0;
    if (!is_inside) return false;

    bool is_corner = same_position(point, a) || same_position(point, b) || same_position(point, c);
    return !is_corner;
}

/// The `cut_squared` of the corner `tip`.
static double measure_cut(const vec3 *points, const ear_corner *corners, vec3 normal, uint32_t tip) {
    uint32_t previous = corners[tip].previous;
    uint32_t next = corners[tip].next;
    vec3 a = points[previous];
    vec3 b = points[tip];
    vec3 c = points[next];

    // A repeated point goes first, since clipping it changes nothing.
    if (same_position(a, b) || same_position(b, c)) return 0;
    if (turn(normal, a, b, c) <= 0) return INFINITY;
    for (uint32_t other = corners[next].next; other != previous; other = corners[other].next)
        if (is_in_the_way(normal, a, b, c, points[other])) return INFINITY;

    return squared_distance(plan(a), plan(c)) + (a.z - c.z) * (a.z - c.z);
}

/// The ear with the shortest cut. An outline that crosses itself may have no ear, and then it is `start`.
static uint32_t best_ear(const ear_corner *corners, uint32_t start) {
    uint32_t best = start;
    for (uint32_t i = corners[start].next; i != start; i = corners[i].next)
        if (corners[i].cut_squared < corners[best].cut_squared) best = i;
    return best;
}

bool clip_ears(const skulk_allocator *memory, ear_clipper *clipper, const vec3 *points, uint32_t count,
               ear_view view) {
    ASSERT(count >= 3);
    budget_begin_part(clipper->work, ALLOWANCE_PER_POINT * (int64_t)count);
    if (!spend(clipper->work, WORK_PER_PAIR * (int64_t)count * count)) return false;
    budget_end_part(clipper->work);
    if (!array_reserve(memory, &clipper->corners, count)) return false;
    if (!array_reserve(memory, &clipper->triangles, 3 * (size_t)count)) return false;

    vec3 normal = outline_normal(points, count);
    if (view == EARS_FROM_ABOVE) normal = (vec3){0, 0, normal.z};

    // Link the corners, and measure them unless there is only the one triangle.
    ear_corner *corners = clipper->corners.items;
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (ear_corner){.previous = (i + count - 1) % count, .next = (i + 1) % count};
    if (count > 3)
        for (uint32_t i = 0; i < count; i++) corners[i].cut_squared = measure_cut(points, corners, normal, i);

    index_array *triangles = &clipper->triangles;
    triangles->count = 0;
    uint32_t start = 0;
    for (uint32_t left = count; left >= 3;) {
        uint32_t tip = best_ear(corners, start);
        uint32_t previous = corners[tip].previous;
        uint32_t next = corners[tip].next;
        triangles->items[triangles->count++] = previous;
        triangles->items[triangles->count++] = tip;
        triangles->items[triangles->count++] = next;

        corners[previous].next = next;
        corners[next].previous = previous;
        start = next;
        left--;

        if (left > 3) {
            corners[previous].cut_squared = measure_cut(points, corners, normal, previous);
            corners[next].cut_squared = measure_cut(points, corners, normal, next);
        }
    }
    return true;
}

void ear_clipper_free(const skulk_allocator *memory, ear_clipper *clipper) {
    array_free(memory, &clipper->corners);
    array_free(memory, &clipper->triangles);
}
