// Recast details each polygon alone, so two neighbours may disagree on the heights and the vertices of the
// edge between them. A level joins faces only along edges that are the same in both. So the vertices are
// welded, then moved onto the true surface, and then every T-junction is split.
//
// Lengths are in cells, and y is up. "In plan" means as seen from above. A function that returns a bool gives
// false if memory runs out, unless its name asks a question.
#include "levels/solid/stitch.h"

#include "levels/solid/surface_index.h"

// Points that are nearer than this in plan are one. It covers the rounding of Recast's floats.
#define WELD_DISTANCE 0.004

// An outline of Recast's may stray this far from the geometry.
#define MOST_OVERHANG 1.5

// Points whose heights differ by less than this share of the headroom are on one storey.
#define STOREY_SHARE_OF_HEADROOM 0.75

// In the choice of a surface for a vertex, distance in plan counts this many times as much as height.
#define PLAN_DISTANCE_WEIGHT 2

enum { BUCKET_SIDE = 8 };

// The welded vertices, by where they are in plan. Each square bucket holds a chain of them. A link is a
// vertex's index plus one, and 0 ends a chain.
typedef struct vertex_grid {
    int columns, rows;
    uint32_t *first_links;  // For each bucket.
    index_array next_links; // For each vertex.
} vertex_grid;

// A vertex on the outline of a triangle.
typedef struct edge_vertex {
    double along; // How far it is from the start of its edge.
    uint32_t vertex;
} edge_vertex;

typedef struct stitcher {
    const skulk_allocator *memory;
    const voxel_scene *scene;
    face_list *mesh;
    double storey_height; // Two points that are nearer than this in height are on one floor.
    vertex_grid grid;
    index_array nearby;         // The result of find_nearby.
    ARRAY(edge_vertex) outline; // Of the triangle at hand.
} stitcher;

typedef struct interval {
    double low, high;
} interval;

static const interval EMPTY_INTERVAL = {INFINITY, -INFINITY};

static void extend(interval *range, double value) {
    range->low = fmin(range->low, value);
    range->high = fmax(range->high, value);
}

// Finding vertices.

// The column or row of a coordinate, or the nearest of the `count` that there are.
static int bucket_index(double coordinate, int count) {
    return (int)fmin(fmax(coordinate / BUCKET_SIDE, 0), count - 1);
}

static uint32_t *bucket_at(const vertex_grid *grid, int column, int row) {
    ASSERT(column >= 0 && column < grid->columns);
    ASSERT(row >= 0 && row < grid->rows);
    return &grid->first_links[row * grid->columns + column];
}

// Extends `x_range` over the part of the edge from `a` to `b` that lies within `z_range`.
static void extend_over_edge(interval *x_range, skulk_vec a, skulk_vec b, interval z_range) {
    if (fmax(a.z, b.z) < z_range.low || fmin(a.z, b.z) > z_range.high) return;

    const skulk_vec ends[] = {a, b};
    for (size_t i = 0; i < COUNT_OF(ends); i++) {
        double z = fmin(fmax(ends[i].z, z_range.low), z_range.high);
        double x = z == ends[i].z ? ends[i].x : a.x + (b.x - a.x) * (z - a.z) / (b.z - a.z);
        extend(x_range, x);
    }
}

static bool collect_bucket(stitcher *stitcher, int column, int row) {
    const vertex_grid *grid = &stitcher->grid;
    for (uint32_t link = *bucket_at(grid, column, row); link != 0;
         link = array_at(&grid->next_links, link - 1))
        if (!array_push(stitcher->memory, &stitcher->nearby, link - 1)) return false;
    return true;
}

// Fills `nearby` with all vertices within `margin` of a point, an edge or a triangle, and some more. It goes
// row by row, since the box around a long thin shape may hold the whole level.
static bool find_nearby(stitcher *stitcher, const skulk_vec *points, int count, double margin) {
    const vertex_grid *grid = &stitcher->grid;
    stitcher->nearby.count = 0;

    interval z_range = EMPTY_INTERVAL;
    for (int i = 0; i < count; i++) extend(&z_range, points[i].z);
    int first_row = bucket_index(z_range.low - margin, grid->rows);
    int last_row = bucket_index(z_range.high + margin, grid->rows);

    for (int row = first_row; row <= last_row; row++) {
        interval band = {
            .low = row == first_row ? z_range.low : row * BUCKET_SIDE - margin,
            .high = row == last_row ? z_range.high : (row + 1) * BUCKET_SIDE + margin,
        };
        interval x_range = EMPTY_INTERVAL;
        for (int i = 0; i < count; i++) extend_over_edge(&x_range, points[i], points[(i + 1) % count], band);

        int first_column = bucket_index(x_range.low - margin, grid->columns);
        int last_column = bucket_index(x_range.high + margin, grid->columns);
        for (int column = first_column; column <= last_column; column++)
            if (!collect_bucket(stitcher, column, row)) return false;
    }
    return true;
}

// Welding.

static bool add_vertex(stitcher *stitcher, skulk_vec point, uint32_t *out) {
    vertex_grid *grid = &stitcher->grid;
    ASSERT(grid->next_links.count == stitcher->mesh->vertices.count);
    uint32_t *bucket =
        bucket_at(grid, bucket_index(point.x, grid->columns), bucket_index(point.z, grid->rows));

    *out = stitcher->mesh->vertices.count;
    if (!array_push(stitcher->memory, &stitcher->mesh->vertices, point)) return false;
    if (!array_push(stitcher->memory, &grid->next_links, *bucket)) return false;
    *bucket = *out + 1;
    return true;
}

// Gives the vertex at `point`, which it adds if there is none yet.
static bool weld(stitcher *stitcher, skulk_vec point, uint32_t *out) {
    if (!find_nearby(stitcher, &point, 1, WELD_DISTANCE)) return false;

    for (uint32_t i = 0; i < stitcher->nearby.count; i++) {
        uint32_t vertex = stitcher->nearby.items[i];
        skulk_vec known = array_at(&stitcher->mesh->vertices, vertex);
        bool is_same_storey = fabs(known.y - point.y) < stitcher->storey_height;
        if (is_same_storey && plan_distance(known, point) < WELD_DISTANCE) {
            *out = vertex;
            return true;
        }
    }
    return add_vertex(stitcher, point, out);
}

// Moving vertices onto the surface.

// A height that a vertex could take, and how far the surface there is from the vertex.
typedef struct surface_point {
    double height;
    double distance;
} surface_point;

// The point of the edge from `a` to `b` that is nearest to `point` in plan.
static surface_point nearest_on_edge(skulk_vec a, skulk_vec b, skulk_vec point) {
    skulk_vec edge = {b.x - a.x, b.y - a.y, b.z - a.z};
    double share =
        ((point.x - a.x) * edge.x + (point.z - a.z) * edge.z) / (edge.x * edge.x + edge.z * edge.z);
    share = fmin(fmax(share, 0), 1);

    skulk_vec nearest = {a.x + share * edge.x, a.y + share * edge.y, a.z + share * edge.z};
    return (surface_point){nearest.y, plan_distance(point, nearest)};
}

// The point of a triangle that is nearest to `point` in plan.
static surface_point nearest_on_triangle(const skulk_vec corners[3], skulk_vec point) {
    skulk_vec a = corners[0];
    skulk_vec b = corners[1];
    skulk_vec c = corners[2];

    // These are the point's barycentric coordinates.
    double whole = plan_cross(a, b, c);
    double u = plan_cross(c, a, point) / whole;
    double v = plan_cross(a, b, point) / whole;
    bool is_inside = u >= 0 && v >= 0 && u + v <= 1;
    if (is_inside) return (surface_point){a.y + u * (b.y - a.y) + v * (c.y - a.y), 0};

    surface_point nearest = {0, INFINITY};
    for (int k = 0; k < 3; k++) {
        surface_point candidate = nearest_on_edge(corners[k], corners[(k + 1) % 3], point);
        if (candidate.distance >= nearest.distance) continue;
        nearest = candidate;
    }
    return nearest;
}

// Offers each walkable triangle to the vertices near it. `best` has the best offer so far for each vertex,
// with its distance weighted.
static bool choose_surfaces(stitcher *stitcher, surface_point *best) {
    const voxel_scene *scene = stitcher->scene;
    for (size_t triangle = 0; triangle < scene->triangle_count; triangle++) {
        if (scene->surfaces[triangle] == SURFACE_STEEP) continue;

        skulk_vec corners[3];
        voxel_scene_triangle(scene, triangle, corners);
        if (!find_nearby(stitcher, corners, 3, MOST_OVERHANG)) return false;

        for (uint32_t i = 0; i < stitcher->nearby.count; i++) {
            uint32_t vertex = stitcher->nearby.items[i];
            skulk_vec point = array_at(&stitcher->mesh->vertices, vertex);
            surface_point nearest = nearest_on_triangle(corners, point);

            double drop = fabs(nearest.height - point.y);
            bool is_in_reach = nearest.distance <= MOST_OVERHANG && drop < stitcher->storey_height;
            double distance = drop + PLAN_DISTANCE_WEIGHT * nearest.distance;
            if (is_in_reach && distance < best[vertex].distance)
                best[vertex] = (surface_point){nearest.height, distance};
        }
    }
    return true;
}

// Voxels round heights up. Each vertex goes to the nearest walkable surface, so that a floor at 0 is at 0.
static bool snap_to_surface(stitcher *stitcher) {
    skulk_vec *vertices = stitcher->mesh->vertices.items;
    uint32_t count = stitcher->mesh->vertices.count;
    surface_point *best = memory_take(stitcher->memory, count, sizeof *best);
    if (!best) return false;

    for (uint32_t i = 0; i < count; i++) best[i] = (surface_point){vertices[i].y, INFINITY};
    bool succeeded = choose_surfaces(stitcher, best);
    for (uint32_t i = 0; i < count; i++) vertices[i].y = best[i].height;

    memory_free(stitcher->memory, best);
    return succeeded;
}

// Splitting T-junctions.

// Adds a vertex to the outline, in its order along the edge whose start is at index `edge_start`.
static bool insert_in_edge(stitcher *stitcher, uint32_t edge_start, edge_vertex added) {
    if (!array_push(stitcher->memory, &stitcher->outline, added)) return false;

    edge_vertex *outline = stitcher->outline.items;
    uint32_t at = stitcher->outline.count - 1;
    for (; at > edge_start && outline[at - 1].along > added.along; at--) outline[at] = outline[at - 1];
    outline[at] = added;
    return true;
}

// Appends to the outline the vertex `from`, and then those that lie on the way to `to`.
static bool add_edge_to_outline(stitcher *stitcher, uint32_t from, uint32_t to) {
    skulk_vec a = array_at(&stitcher->mesh->vertices, from);
    skulk_vec b = array_at(&stitcher->mesh->vertices, to);
    double length = plan_distance(a, b);

    uint32_t edge_start = stitcher->outline.count;
    if (!array_push(stitcher->memory, &stitcher->outline, (edge_vertex){0, from})) return false;
    if (!find_nearby(stitcher, (skulk_vec[]){a, b}, 2, WELD_DISTANCE)) return false;

    for (uint32_t i = 0; i < stitcher->nearby.count; i++) {
        uint32_t vertex = stitcher->nearby.items[i];
        skulk_vec point = array_at(&stitcher->mesh->vertices, vertex);

        double along = ((point.x - a.x) * (b.x - a.x) + (point.z - a.z) * (b.z - a.z)) / length;
        bool is_past_an_end = along < WELD_DISTANCE || along > length - WELD_DISTANCE;
        bool is_to_one_side = fabs(plan_cross(a, b, point)) >= WELD_DISTANCE * length;
        if (is_past_an_end || is_to_one_side) continue;

        double edge_height = a.y + (b.y - a.y) * along / length;
        if (fabs(edge_height - point.y) >= stitcher->storey_height) continue;

        if (!insert_in_edge(stitcher, edge_start, (edge_vertex){along, vertex})) return false;
    }
    return true;
}

// Adds a triangle from `centre` to each edge of the outline.
static bool add_fan(stitcher *stitcher, skulk_vec centre) {
    face_list *mesh = stitcher->mesh;
    uint32_t apex = mesh->vertices.count;
    if (!array_push(stitcher->memory, &mesh->vertices, centre)) return false;

    const edge_vertex *outline = stitcher->outline.items;
    uint32_t count = stitcher->outline.count;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t from = outline[i].vertex;
        uint32_t to = outline[(i + 1) % count].vertex;
        if (!face_list_add_triangle(stitcher->memory, mesh, apex, from, to)) return false;
    }
    return true;
}

static bool add_triangle(stitcher *stitcher, const uint32_t corners[3]) {
    face_list *mesh = stitcher->mesh;
    skulk_vec a = array_at(&mesh->vertices, corners[0]);
    skulk_vec b = array_at(&mesh->vertices, corners[1]);
    skulk_vec c = array_at(&mesh->vertices, corners[2]);

    // A triangle of no width is dropped. Its neighbour across the long edge takes in its third vertex.
    double longest_edge = fmax(plan_distance(a, b), fmax(plan_distance(b, c), plan_distance(c, a)));
    if (fabs(plan_cross(a, b, c)) <= WELD_DISTANCE * longest_edge) return true;

    stitcher->outline.count = 0;
    for (int k = 0; k < 3; k++)
        if (!add_edge_to_outline(stitcher, corners[k], corners[(k + 1) % 3])) return false;
    if (stitcher->outline.count == 3)
        return face_list_add_triangle(stitcher->memory, mesh, corners[0], corners[1], corners[2]);

    // A triangle with vertices on its edges becomes a fan about its centre.
    skulk_vec centre = {(a.x + b.x + c.x) / 3, (a.y + b.y + c.y) / 3, (a.z + b.z + c.z) / 3};
    return add_fan(stitcher, centre);
}

// `welded` has room for the vertex of each corner.
static bool stitch(stitcher *stitcher, const skulk_vec *corners, size_t corner_count, uint32_t *welded) {
    for (size_t i = 0; i < corner_count; i++)
        if (!weld(stitcher, corners[i], &welded[i])) return false;

    if (!snap_to_surface(stitcher)) return false;

    for (size_t i = 0; i < corner_count; i += 3)
        if (!add_triangle(stitcher, &welded[i])) return false;
    return true;
}

bool stitch_floor(const skulk_allocator *memory, const voxel_scene *scene, const skulk_vec *corners,
                  size_t corner_count, face_list *out) {
    ASSERT(corner_count % 3 == 0);
    ASSERT(out->vertices.count == 0 && out->indices.count == 0);

    stitcher stitcher = {
        .memory = memory,
        .scene = scene,
        .mesh = out,
        .storey_height = scene->headroom * scene->voxel_height * STOREY_SHARE_OF_HEADROOM,
        .grid = {.columns = scene->width / BUCKET_SIDE + 1, .rows = scene->depth / BUCKET_SIDE + 1},
    };
    vertex_grid *grid = &stitcher.grid;
    size_t bucket_count = (size_t)grid->columns * (size_t)grid->rows;
    grid->first_links = memory_zeroed(memory, bucket_count, sizeof *grid->first_links);
    uint32_t *welded = memory_zeroed(memory, corner_count, sizeof *welded);

    bool succeeded = false;
    if (grid->first_links && welded) succeeded = stitch(&stitcher, corners, corner_count, welded);

    memory_free(memory, welded);
    memory_free(memory, grid->first_links);
    array_free(memory, &grid->next_links);
    array_free(memory, &stitcher.nearby);
    array_free(memory, &stitcher.outline);
    return succeeded;
}
