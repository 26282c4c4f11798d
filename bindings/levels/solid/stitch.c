// Recast details each polygon alone, so two neighbours may disagree on the heights and the vertices of the
// edge between them. A level joins faces only along edges that are the same in both.
#include "levels/solid/solid.h"

#include <math.h>

// In cells. TOUCHING covers the rounding of Recast's floats; an outline may stray OVERHANG from the geometry.
#define TOUCHING 0.004
#define OVERHANG 1.5
enum { BUCKET = 8 };

/// A vertex that lies on the edge of a triangle, `along` of the way.
typedef struct stop {
    double along;
    uint32_t vertex;
} stop;

typedef struct stitcher {
    const skulk_allocator *heap;
    const voxel_scene *scene;
    face_list *mesh;
    double storey; ///< Two points nearer than this in height are on one floor.
    // Vertices by where they are in plan. Both hold a vertex's index plus one, and 0 at a chain's end.
    int columns, rows;
    uint32_t *buckets;
    LIST(uint32_t) chain;
    LIST(uint32_t) found;
    LIST(stop) ring;
} stitcher;

static int bucket_of(double at, int count) { return (int)fmin(fmax(at / BUCKET, 0), count - 1); }

/// Widens `left` and `right` to take in the part of the edge from `a` to `b` that is between two values of z.
static void take_in_edge(skulk_vec a, skulk_vec b, double low, double high, double *left, double *right) {
    if (fmax(a.z, b.z) < low || fmin(a.z, b.z) > high) return;
    for (int end = 0; end < 2; end++) {
        skulk_vec p = end ? b : a;
        double z = fmin(fmax(p.z, low), high),
               x = z == p.z ? p.x : a.x + (b.x - a.x) * (z - a.z) / (b.z - a.z);
        *left = fmin(*left, x);
        *right = fmax(*right, x);
    }
}

/// Fills `found` with all vertices within `margin` of a point, an edge or a triangle, and some more. It goes
/// row by row, since the box around a long thin one may hold the whole level.
static bool find_near(stitcher *work, const skulk_vec *points, int count, double margin) {
    double low = INFINITY, high = -INFINITY;
    for (int i = 0; i < count; i++) {
        low = fmin(low, points[i].z);
        high = fmax(high, points[i].z);
    }
    work->found.count = 0;
    int first = bucket_of(low - margin, work->rows), last = bucket_of(high + margin, work->rows);
    for (int z = first; z <= last; z++) {
        double left = INFINITY, right = -INFINITY;
        for (int i = 0; i < count; i++)
            take_in_edge(points[i], points[(i + 1) % count], z == first ? low : z * BUCKET - margin,
                         z == last ? high : (z + 1) * BUCKET + margin, &left, &right);
        for (int x = bucket_of(left - margin, work->columns); x <= bucket_of(right + margin, work->columns);
             x++)
            for (uint32_t link = work->buckets[z * work->columns + x]; link;
                 link = work->chain.items[link - 1])
                if (!list_push(work->heap, &work->found, link - 1)) return false;
    }
    return true;
}

static double plan_distance(skulk_vec a, skulk_vec b) {
    return sqrt((a.x - b.x) * (a.x - b.x) + (a.z - b.z) * (a.z - b.z));
}

static double plan_turn(skulk_vec a, skulk_vec b, skulk_vec c) {
    return (b.x - a.x) * (c.z - a.z) - (b.z - a.z) * (c.x - a.x);
}

static bool weld(stitcher *work, skulk_vec point, uint32_t *out) {
    if (!find_near(work, &point, 1, TOUCHING)) return false;
    for (size_t i = 0; i < work->found.count; i++) {
        *out = work->found.items[i];
        skulk_vec known = work->mesh->vertices.items[*out];
        if (plan_distance(known, point) < TOUCHING && fabs(known.y - point.y) < work->storey) return true;
    }
    uint32_t *bucket =
        &work->buckets[bucket_of(point.z, work->rows) * work->columns + bucket_of(point.x, work->columns)];
    *out = (uint32_t)work->mesh->vertices.count;
    if (!list_push(work->heap, &work->mesh->vertices, point) || !list_push(work->heap, &work->chain, *bucket))
        return false;
    *bucket = *out + 1;
    return true;
}

/// Appends to `ring` the vertex `from`, and in order those that lie on the way to `to`.
static bool follow_edge(stitcher *work, uint32_t from, uint32_t to) {
    const skulk_vec *vertices = work->mesh->vertices.items;
    skulk_vec a = vertices[from], b = vertices[to];
    double length = plan_distance(a, b);
    size_t first = work->ring.count;
    if (!list_push(work->heap, &work->ring, (stop){0, from}) ||
        !find_near(work, (skulk_vec[]){a, b}, 2, TOUCHING))
        return false;
    for (size_t i = 0; i < work->found.count; i++) {
        skulk_vec p = vertices[work->found.items[i]];
        double along = ((p.x - a.x) * (b.x - a.x) + (p.z - a.z) * (b.z - a.z)) / length;
        if (along < TOUCHING || along > length - TOUCHING || fabs(plan_turn(a, b, p)) >= TOUCHING * length)
            continue;
        if (fabs(a.y + (b.y - a.y) * along / length - p.y) >= work->storey) continue;
        if (!list_push(work->heap, &work->ring, (stop){0})) return false;
        size_t at = work->ring.count - 1;
        for (; at > first && work->ring.items[at - 1].along > along; at--)
            work->ring.items[at] = work->ring.items[at - 1];
        work->ring.items[at] = (stop){along, work->found.items[i]};
    }
    return true;
}

/// A triangle with vertices on its edges becomes a fan about its middle. One of no width goes: its
/// neighbour across the long edge takes in its third vertex.
static bool add_triangle(stitcher *work, const uint32_t *corners) {
    face_list *mesh = work->mesh;
    skulk_vec a = mesh->vertices.items[corners[0]], b = mesh->vertices.items[corners[1]],
              c = mesh->vertices.items[corners[2]];
    double longest = fmax(plan_distance(a, b), fmax(plan_distance(b, c), plan_distance(c, a)));
    if (fabs(plan_turn(a, b, c)) <= TOUCHING * longest) return true;
    work->ring.count = 0;
    for (int k = 0; k < 3; k++)
        if (!follow_edge(work, corners[k], corners[(k + 1) % 3])) return false;
    if (work->ring.count == 3)
        return face_list_add_triangle(work->heap, mesh, corners[0], corners[1], corners[2]);

    uint32_t middle = (uint32_t)mesh->vertices.count;
    skulk_vec centre = {(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, (a.z + b.z + c.z) / 3};
    if (!list_push(work->heap, &mesh->vertices, centre)) return false;
    for (size_t i = 0; i < work->ring.count; i++)
        if (!face_list_add_triangle(work->heap, mesh, middle, work->ring.items[i].vertex,
                                    work->ring.items[(i + 1) % work->ring.count].vertex))
            return false;
    return true;
}

/// The height of a triangle's point that is nearest to `p` in plan, and how far that is.
static double height_near(const skulk_vec *t, skulk_vec p, double *distance) {
    double whole = plan_turn(t[0], t[1], t[2]), height = 0;
    double u = plan_turn(t[2], t[0], p) / whole, v = plan_turn(t[0], t[1], p) / whole;
    *distance = 0;
    if (u >= 0 && v >= 0 && u + v <= 1) return t[0].y + u * (t[1].y - t[0].y) + v * (t[2].y - t[0].y);
    *distance = INFINITY;
    for (int k = 0; k < 3; k++) {
        skulk_vec a = t[k], d = {t[(k + 1) % 3].x - a.x, t[(k + 1) % 3].y - a.y, t[(k + 1) % 3].z - a.z};
        double share = fmin(fmax(((p.x - a.x) * d.x + (p.z - a.z) * d.z) / (d.x * d.x + d.z * d.z), 0), 1);
        double away = plan_distance(p, (skulk_vec){a.x + share * d.x, 0, a.z + share * d.z});
        if (away >= *distance) continue;
        *distance = away;
        height = a.y + share * d.y;
    }
    return height;
}

/// Voxels round heights up. Each vertex goes to the nearest walkable surface, so a floor at 0 is at 0.
static bool settle(stitcher *work) {
    const voxel_scene *scene = work->scene;
    skulk_vec *vertices = work->mesh->vertices.items;
    size_t count = work->mesh->vertices.count;
    struct landing {
        double height, miss;
    } *best = heap_take(work->heap, count, sizeof *best);
    bool good = best != NULL;
    for (size_t i = 0; good && i < count; i++) best[i] = (struct landing){vertices[i].y, INFINITY};
    for (size_t i = 0; good && i < scene->triangle_count; i++) {
        if (!scene->walkable[i]) continue;
        skulk_vec corners[3];
        scene_triangle(scene, i, corners);
        good = find_near(work, corners, 3, OVERHANG);
        for (size_t k = 0; good && k < work->found.count; k++) {
            uint32_t vertex = work->found.items[k];
            double distance, height = height_near(corners, vertices[vertex], &distance);
            double drop = fabs(height - vertices[vertex].y), miss = drop + 2 * distance;
            if (distance <= OVERHANG && drop < work->storey && miss < best[vertex].miss)
                best[vertex] = (struct landing){height, miss};
        }
    }
    for (size_t i = 0; good && i < count; i++) vertices[i].y = best[i].height;
    heap_free(work->heap, best);
    return good;
}

bool solid_stitch(const skulk_allocator *heap, const voxel_scene *scene, const skulk_vec *loose, size_t count,
                  face_list *out) {
    stitcher work = {.heap = heap,
                     .scene = scene,
                     .mesh = out,
                     .storey = scene->headroom * scene->layer * 0.75,
                     .columns = scene->width / BUCKET + 1,
                     .rows = scene->depth / BUCKET + 1};
    work.buckets = heap_take(heap, (size_t)work.columns * (size_t)work.rows, sizeof *work.buckets);
    uint32_t *welded = heap_take(heap, count, sizeof *welded);
    bool good = work.buckets && welded;
    for (size_t i = 0; good && i < count; i++) good = weld(&work, loose[i], &welded[i]);
    good = good && settle(&work);
    for (size_t i = 0; good && i < count; i += 3) good = add_triangle(&work, &welded[i]);
    heap_free(heap, welded);
    heap_free(heap, work.buckets);
    heap_free(heap, work.chain.items);
    heap_free(heap, work.found.items);
    heap_free(heap, work.ring.items);
    return good;
}
