// Ear clipping. Modellers export concave faces, such as an L-shaped floor, and a fan would cover the notch.
#include "levels/solid/solid.h"

#include <math.h>

// This stands in docs/limits.md.
#define MAX_EAR_TESTS 500000000

typedef struct corner {
    double u, v; ///< In the face's plane, where it winds anticlockwise.
    uint32_t vertex, before, after;
} corner;

static double turn(const corner *a, const corner *b, const corner *c) {
    return (b->u - a->u) * (c->v - a->v) - (b->v - a->v) * (c->u - a->u);
}

static void flatten(const skulk_vec *vertices, const uint32_t *indices, uint32_t count, corner *ring) {
    skulk_vec normal = {0};
    for (uint32_t i = 0; i < count; i++) {
        skulk_vec a = vertices[indices[i]], b = vertices[indices[(i + 1) % count]];
        normal.x += (a.y - b.y) * (a.z + b.z);
        normal.y += (a.z - b.z) * (a.x + b.x);
        normal.z += (a.x - b.x) * (a.y + b.y);
    }
    double most = fmax(fabs(normal.x), fmax(fabs(normal.y), fabs(normal.z)));
    for (uint32_t i = 0; i < count; i++) {
        skulk_vec p = vertices[indices[i]];
        ring[i] =
            (corner){p.x, normal.z < 0 ? -p.y : p.y, indices[i], (i + count - 1) % count, (i + 1) % count};
        if (most == fabs(normal.x)) {
            ring[i].u = p.y;
            ring[i].v = normal.x < 0 ? -p.z : p.z;
        } else if (most == fabs(normal.y)) {
            ring[i].u = p.z;
            ring[i].v = normal.y < 0 ? -p.x : p.x;
        }
    }
}

static bool coincide(const corner *a, const corner *b) { return a->u == b->u && a->v == b->v; }

static bool is_ear(const corner *ring, const corner *tip) {
    const corner *a = &ring[tip->before], *c = &ring[tip->after];
    if (turn(a, tip, c) <= 0) return turn(a, tip, c) == 0;
    for (const corner *p = &ring[c->after]; p != a; p = &ring[p->after]) {
        // A face with a hole comes back to a corner along the cut that joins the two.
        if (coincide(p, a) || coincide(p, tip) || coincide(p, c)) continue;
        if (turn(a, tip, p) >= 0 && turn(tip, c, p) >= 0 && turn(c, a, p) >= 0) return false;
    }
    return true;
}

static skulk_status clip_ears(const skulk_allocator *heap, corner *ring, uint32_t count, int64_t *tests_left,
                              face_list *out) {
    const corner *tip = &ring[1];
    for (uint32_t misses = 0; count >= 3;) {
        corner *a = &ring[tip->before], *c = &ring[tip->after];
        *tests_left -= count;
        if (*tests_left < 0) return SKULK_LIMIT;
        // A face that crosses itself may have no ear; after a whole lap, any corner goes.
        if (count == 3 || misses++ >= count || is_ear(ring, tip)) {
            if (!face_list_add_triangle(heap, out, a->vertex, tip->vertex, c->vertex)) return SKULK_NO_MEMORY;
            a->after = tip->after;
            c->before = tip->before;
            count--;
            misses = 0;
        }
        tip = c;
    }
    return SKULK_OK;
}

static uint32_t corners_of(const skulk_faces *geometry, size_t face) {
    return geometry->sizes ? geometry->sizes[face] : 3;
}

skulk_status solid_triangulate(const reader *reading, place where, const skulk_faces *geometry,
                               face_list *out) {
    int64_t triangles = 0, fewest_tests = 0, tests_left = MAX_EAR_TESTS;
    for (size_t face = 0; face < geometry->face_count; face++) {
        int64_t count = corners_of(geometry, face);
        triangles += count - 2;
        fewest_tests += count * (count + 1) / 2 - 3;
    }
    if (triangles > READ_MAX_FACES)
        return fail_at(reading, where, SKULK_LIMIT, "the faces make more than the limit of %d triangles",
                       READ_MAX_FACES);

    LIST(corner) ring = {0};
    skulk_status status = fewest_tests > MAX_EAR_TESTS ? SKULK_LIMIT : SKULK_OK;
    const uint32_t *indices = geometry->indices;
    for (size_t face = 0; face < geometry->face_count && status == SKULK_OK; face++) {
        uint32_t count = corners_of(geometry, face);
        if (list_reserve(reading->heap, &ring, count)) {
            flatten(geometry->vertices, indices, count, ring.items);
            status = clip_ears(reading->heap, ring.items, count, &tests_left, out);
        } else {
            status = SKULK_NO_MEMORY;
        }
        indices += count;
    }
    heap_free(reading->heap, ring.items);
    if (status != SKULK_LIMIT) return status == SKULK_OK ? status : no_memory_at(reading, where);
    return fail_at(reading, where, status,
                   "cutting up the faces is past the limit of %d tests of corners; export them as triangles",
                   MAX_EAR_TESTS);
}
