#include "geometry/ear_clipping.h"

#include "geometry/space.h"

/// The work grows by the square of the points, so it is within the allowance for up to about 340.
enum { WORK_FOR_POINT = 4096, WORK_PER_PAIR = 12 };

vec3 outline_normal(const vec3 *points, uint32_t count) {
    vec3 sum = {0, 0, 0};
    for (uint32_t i = 2; i < count; i++) {
        vec3 a = vec3_sub(points[i - 1], points[0]), b = vec3_sub(points[i], points[0]);
        sum = (vec3){sum.x + a.y * b.z - a.z * b.y, sum.y + a.z * b.x - a.x * b.z,
                     sum.z + a.x * b.y - a.y * b.x};
    }
    return sum;
}

/// Above zero if the three turn as an outline with this normal does.
static inline double turn(vec3 normal, vec3 a, vec3 b, vec3 c) {
    return vec3_dot(vec3_cross(vec3_sub(b, a), vec3_sub(c, a)), normal);
}

static bool same_place(vec3 a, vec3 b) { return a.x == b.x && a.y == b.y && a.z == b.z; }

static double ear_cut(const vec3 *points, const ear *ears, vec3 normal, uint32_t tip) {
    vec3 a = points[ears[tip].before], b = points[tip], c = points[ears[tip].after];
    if (same_place(a, b) || same_place(b, c)) return 0;
    if (turn(normal, a, b, c) <= 0) return INFINITY;
    for (uint32_t i = ears[ears[tip].after].after; i != ears[tip].before; i = ears[i].after) {
        vec3 p = points[i];
        if (turn(normal, c, a, p) >= 0 && turn(normal, a, b, p) >= 0 && turn(normal, b, c, p) >= 0 &&
            !same_place(p, a) && !same_place(p, b) && !same_place(p, c))
            return INFINITY;
    }
    return squared_distance(plan(a), plan(c)) + (a.z - c.z) * (a.z - c.z);
}

bool cut_into_triangles(const skulk_allocator *memory, ear_cutter *cutter, const vec3 *points, uint32_t count,
                        bool from_above) {
    budget_begin_part(cutter->work, WORK_FOR_POINT * (int64_t)count);
    if (!spend(cutter->work, WORK_PER_PAIR * (int64_t)count * count) ||
        !array_reserve(memory, &cutter->ears, count) ||
        !array_reserve(memory, &cutter->corners, 3 * (size_t)count))
        return false;
    budget_end_part(cutter->work);
    cutter->corners.count = 3 * (count - 2);
    uint32_t *triangles = cutter->corners.items;
    vec3 normal = outline_normal(points, count);
    if (from_above) normal.x = normal.y = 0;
    ear *ears = cutter->ears.items;
    for (uint32_t i = 0; i < count; i++) ears[i] = (ear){(i + count - 1) % count, (i + 1) % count, 0};
    for (uint32_t i = 0; count > 3 && i < count; i++) ears[i].cut = ear_cut(points, ears, normal, i);
    // An outline that crosses itself may have no ear. Then any corner goes.
    for (uint32_t start = 0, left = count; left >= 3; left--) {
        uint32_t tip = start;
        for (uint32_t i = ears[start].after; i != start; i = ears[i].after)
            if (ears[i].cut < ears[tip].cut) tip = i;
        uint32_t before = ears[tip].before, after = ears[tip].after;
        *triangles++ = before;
        *triangles++ = tip;
        *triangles++ = after;
        ears[before].after = start = after;
        ears[after].before = before;
        if (left <= 4) continue;
        ears[before].cut = ear_cut(points, ears, normal, before);
        ears[after].cut = ear_cut(points, ears, normal, after);
    }
    return true;
}

void ear_cutter_free(const skulk_allocator *memory, ear_cutter *cutter) {
    array_free(memory, &cutter->ears);
    array_free(memory, &cutter->corners);
}
