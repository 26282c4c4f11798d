// Ear clipping. Modellers export concave faces, such as an L-shaped floor, and a fan would cover the notch.
#include "levels/solid/triangulate.h"

#include "base/maths.h"

// The limit is listed in docs/limits.md.
enum { MAX_EAR_TESTS = 500000000 };

// One of the corners that a face has left. They form a ring, linked by their indices.
typedef struct corner {
    vec2 at; // In a plane where the face winds anticlockwise.
    uint32_t vertex;
    uint32_t previous, next;
} corner;

typedef struct ear_clipper {
    const level_reader *reader;
    location where;
    ARRAY(corner) ring; // Room for the face at hand.
    int64_t tests_left;
    face_list *triangles;
} ear_clipper;

static skulk_status too_many_tests(const ear_clipper *clipper) {
    return past_limit(
        clipper->reader, clipper->where,
        "cutting up the faces is past the limit of %d tests of corners; export them as triangles",
        MAX_EAR_TESTS);
}

// Newell's method, which also serves for a face that is concave or not quite flat.
static skulk_vec face_normal(const skulk_vec *vertices, const uint32_t *indices, uint32_t count) {
    skulk_vec normal = {0};
    for (uint32_t i = 0; i < count; i++) {
        skulk_vec a = vertices[indices[i]];
        skulk_vec b = vertices[indices[(i + 1) % count]];
        normal.x += (a.y - b.y) * (a.z + b.z);
        normal.y += (a.z - b.z) * (a.x + b.x);
        normal.z += (a.x - b.x) * (a.y + b.y);
    }
    return normal;
}

// Drops the axis along which the normal is longest, and mirrors what is left if the face would wind
// clockwise.
static vec2 project(skulk_vec point, skulk_vec normal) {
    double longest = fmax(fabs(normal.x), fmax(fabs(normal.y), fabs(normal.z)));
    if (longest == fabs(normal.x)) return (vec2){point.y, normal.x < 0 ? -point.z : point.z};
    if (longest == fabs(normal.y)) return (vec2){point.z, normal.y < 0 ? -point.x : point.x};
    return (vec2){point.x, normal.z < 0 ? -point.y : point.y};
}

static void make_ring(const skulk_vec *vertices, const uint32_t *indices, uint32_t count, corner *ring) {
    skulk_vec normal = face_normal(vertices, indices, count);
    for (uint32_t i = 0; i < count; i++) {
        ring[i] = (corner){
            .at = project(vertices[indices[i]], normal),
            .vertex = indices[i],
            .previous = (i + count - 1) % count,
            .next = (i + 1) % count,
        };
    }
}

// Above zero where the way from `a` through `b` to `c` turns left.
static double orientation(vec2 a, vec2 b, vec2 c) { return vec2_cross(vec2_sub(b, a), vec2_sub(c, a)); }

static bool coincide(vec2 a, vec2 b) { return a.x == b.x && a.y == b.y; }

// Whether `point` is inside the triangle or on an edge of it, but not at a corner. A face with a hole comes
// back to a corner along the cut that joins the two, and that is no obstacle.
static bool obstructs(vec2 point, vec2 a, vec2 b, vec2 c) {
    bool is_at_corner = coincide(point, a) || coincide(point, b) || coincide(point, c);
    if (is_at_corner) return false;
    return orientation(a, b, point) >= 0 && orientation(b, c, point) >= 0 && orientation(c, a, point) >= 0;
}

// An ear is a convex corner whose triangle holds no other corner. A straight corner counts as one too.
static bool is_ear(const corner *ring, const corner *tip) {
    const corner *previous = &ring[tip->previous];
    const corner *next = &ring[tip->next];
    double turn = orientation(previous->at, tip->at, next->at);
    if (turn <= 0) return turn == 0;

    for (const corner *other = &ring[next->next]; other != previous; other = &ring[other->next])
        if (obstructs(other->at, previous->at, tip->at, next->at)) return false;
    return true;
}

static skulk_status clip_ears(ear_clipper *clipper, uint32_t count) {
    ASSERT(count >= 3 && count <= clipper->ring.capacity);
    const level_reader *reader = clipper->reader;
    corner *ring = clipper->ring.items;

    uint32_t misses = 0;
    for (const corner *tip = &ring[1]; count >= 3; tip = &ring[tip->next]) {
        clipper->tests_left -= count;
        if (clipper->tests_left < 0) return too_many_tests(clipper);

        // A face that crosses itself may have no ear. After a whole lap, any corner goes.
        bool must_clip = count == 3 || misses >= count;
        if (!must_clip && !is_ear(ring, tip)) {
            misses++;
            continue;
        }

        corner *previous = &ring[tip->previous];
        corner *next = &ring[tip->next];
        if (!face_list_add_triangle(reader->memory, clipper->triangles, previous->vertex, tip->vertex,
                                    next->vertex))
            return no_memory_at(reader, clipper->where);

        previous->next = tip->next;
        next->previous = tip->previous;
        count--;
        misses = 0;
    }
    return SKULK_OK;
}

// Refuses at once what is sure to pass a limit.
static skulk_status check_limits(const ear_clipper *clipper, const skulk_faces *geometry) {
    int64_t triangle_count = 0;
    int64_t fewest_tests = 0;
    for (size_t face = 0; face < geometry->face_count; face++) {
        int64_t count = face_corner_count(geometry, face);
        triangle_count += count - 2;

        // If every corner is an ear, the tests are count + (count - 1) + ... + 3.
        fewest_tests += count * (count + 1) / 2 - 3;
    }

    if (triangle_count > READ_MAX_FACES)
        return past_limit(clipper->reader, clipper->where,
                          "the faces make more than the limit of %d triangles", READ_MAX_FACES);
    return fewest_tests > MAX_EAR_TESTS ? too_many_tests(clipper) : SKULK_OK;
}

static skulk_status clip_faces(ear_clipper *clipper, const skulk_faces *geometry) {
    const uint32_t *indices = geometry->indices;
    for (size_t face = 0; face < geometry->face_count; face++) {
        uint32_t count = face_corner_count(geometry, face);
        TRY(reader_reserve(clipper->reader, clipper->where, &clipper->ring, count));

        make_ring(geometry->vertices, indices, count, clipper->ring.items);
        TRY(clip_ears(clipper, count));
        indices += count;
    }
    return SKULK_OK;
}

skulk_status triangulate_faces(const level_reader *reader, location where, const skulk_faces *geometry,
                               face_list *out) {
    ear_clipper clipper = {.reader = reader, .where = where, .tests_left = MAX_EAR_TESTS, .triangles = out};
    TRY(check_limits(&clipper, geometry));

    skulk_status status = clip_faces(&clipper, geometry);
    array_free(reader->memory, &clipper.ring);
    return status;
}
