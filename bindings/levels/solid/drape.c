// This is greedy insertion, as in terrain simplification. Two planes are furthest apart at a corner of their
// overlap, so those corners are the points to try.
//
// At a step the surface has two heights in one place, and no floor can follow it. There, points a little to
// each side are tried, and the narrow triangles between them are left as a ramp.
#include "levels/solid/drape.h"

#include "base/maths.h"

// These four are shares of a cell.
#define LEAST_SPACING 0.25 // A new vertex comes no nearer than this to an old one.
#define ON_EDGE 0.02       // One that is this near to an edge goes on that edge.
#define BESIDE_STEP 0.4    // Points are tried this far to each side of a step.
#define RAMP_WIDTH 1.0     // The ramp at a step may be this wide.

// A face that leaves the floor is followed this share of a step at a time.
#define FOLLOWED_SHARE 0.9

// A new vertex may be a step from its neighbours, and this much more for each unit between them.
#define STEEPEST_FOLLOWED 1.5

// Clipping a triangle by three lines gives it up to six corners. Rounding may give it more.
enum { MOST_OVERLAP_CORNERS = 24 };

// The search for the point at which one triangle of floor is furthest from the surface.
typedef struct worst_point {
    ground *ground;
    skulk_vec corners[3];
    bool is_narrow; // Enough to be the ramp at a step.

    double error;
    skulk_vec point; // On the surface.
} worst_point;

typedef struct polygon {
    skulk_vec corners[MOST_OVERLAP_CORNERS];
    int count;
} polygon;

// How far a point is inside the edge from `a` to `b`, of a triangle that faces up.
static double depth_inside(skulk_vec a, skulk_vec b, skulk_vec point) {
    return -plan_cross(a, b, point) / plan_distance(a, b);
}

static void clip_by_edge(const polygon *whole, skulk_vec a, skulk_vec b, polygon *out) {
    out->count = 0;
    for (int i = 0; i < whole->count; i++) {
        skulk_vec from = whole->corners[i];
        skulk_vec to = whole->corners[(i + 1) % whole->count];
        double before = plan_cross(a, b, from);
        double after = plan_cross(a, b, to);

        if (before <= 0) out->corners[out->count++] = from;
        if (before * after < 0)
            out->corners[out->count++] = point_between(from, to, before / (before - after));
    }
}

// The part of a triangle of the scene that is over or under the floor's.
static void find_overlap(const worst_point *search, const skulk_vec face[3], polygon *out) {
    polygon rest;
    rest.count = 3;
    for (int k = 0; k < 3; k++) rest.corners[k] = face[k];

    clip_by_edge(&rest, search->corners[0], search->corners[1], out);
    clip_by_edge(out, search->corners[1], search->corners[2], &rest);
    clip_by_edge(&rest, search->corners[2], search->corners[0], out);
}

static bool is_near_corner(const worst_point *search, skulk_vec point) {
    for (int k = 0; k < 3; k++)
        if (plan_distance(search->corners[k], point) < LEAST_SPACING * search->ground->cell) return true;
    return false;
}

// Only the place of `point` counts, and not its height.
static void try_point(worst_point *search, skulk_vec point) {
    if (is_near_corner(search, point)) return;

    point.y = plane_height(search->corners, point);
    double height = ground_height(search->ground, point);
    if (!(fabs(height - point.y) > search->error)) return;

    // Each new vertex brings higher and lower surfaces within a step. The floor must not climb a pile that
    // way.
    for (int k = 0; k < 3; k++) {
        double slope = STEEPEST_FOLLOWED * plan_distance(search->corners[k], point);
        if (fabs(height - search->corners[k].y) > search->ground->step + slope) return;
    }

    search->error = fabs(height - point.y);
    search->point = (skulk_vec){point.x, height, point.z};
}

static void try_point_if_inside(worst_point *search, skulk_vec point) {
    for (int k = 0; k < 3; k++)
        if (plan_cross(search->corners[k], search->corners[(k + 1) % 3], point) > 0) return;
    try_point(search, point);
}

// A corner that is more than a step off may be on another storey, or at the bottom of a hollow. If its face
// comes near the floor at `from`, the floor can follow that face toward it, a little at a time.
static void try_toward(worst_point *search, skulk_vec from, skulk_vec corner) {
    double near_gap = from.y - plane_height(search->corners, from);
    double far_gap = corner.y - plane_height(search->corners, corner);
    double wanted_gap = copysign(FOLLOWED_SHARE * search->ground->step, far_gap);

    double share = (wanted_gap - near_gap) / (far_gap - near_gap);
    if (share > 0 && share < 1) try_point(search, point_between(from, corner, share));
}

static void try_overlap(worst_point *search, const polygon *overlap) {
    skulk_vec middle = overlap->corners[0];
    for (int i = 1; i < overlap->count; i++)
        middle = point_between(middle, overlap->corners[i], 1.0 / (i + 1));

    for (int i = 0; i < overlap->count; i++) {
        skulk_vec corner = overlap->corners[i];
        double gap = fabs(corner.y - plane_height(search->corners, corner));
        if (gap > search->ground->step) {
            try_toward(search, overlap->corners[(i + 1) % overlap->count], corner);
            try_toward(search, overlap->corners[(i + overlap->count - 1) % overlap->count], corner);
            continue;
        }
        if (gap > search->error) try_point(search, corner);

        double share = BESIDE_STEP * search->ground->cell / plan_distance(corner, middle);
        if (search->is_narrow || !isfinite(share)) continue;
        if (gap > search->error) try_point_if_inside(search, point_between(corner, middle, lesser(share, 1)));
        try_point_if_inside(search, point_between(corner, middle, -share));
    }
}

// False if the triangle is near enough to the surface.
static bool find_worst_point(const floor_mesh *mesh, ground *ground, uint32_t triangle, skulk_vec *out) {
    worst_point search = {.ground = ground, .error = ground->tolerance};
    double width = INFINITY;
    for (uint32_t k = 0; k < 3; k++) search.corners[k] = edge_start(mesh, 3 * triangle + k);
    for (int k = 0; k < 3; k++)
        width = lesser(
            width, depth_inside(search.corners[k], search.corners[(k + 1) % 3], search.corners[(k + 2) % 3]));
    if (!(width > 2 * ON_EDGE * ground->cell)) return false;
    search.is_narrow = width < RAMP_WIDTH * ground->cell;

    surface_search faces =
        surface_search_begin(ground->scene, plan_box_around(search.corners, 3), &ground->work);
    while (ground->work > 0 && surface_search_next(&faces)) {
        if (!surface_index_is_top(ground->scene, faces.corners)) continue;

        polygon overlap;
        find_overlap(&search, faces.corners, &overlap);
        if (overlap.count >= 3) try_overlap(&search, &overlap);
    }

    *out = search.point;
    return search.error > ground->tolerance;
}

// A point that falls on a side of the tile is left out, since the seam says where the floor is there.
static bool insert_point(floor_mesh *mesh, const ground *ground, const seams *seams, uint32_t triangle,
                         skulk_vec point) {
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        skulk_vec a = edge_start(mesh, edge);
        skulk_vec b = edge_end(mesh, edge);
        if (depth_inside(a, b, point) > ON_EDGE * ground->cell) continue;

        double length = plan_distance(a, b);
        double share = ((point.x - a.x) * (b.x - a.x) + (point.z - a.z) * (b.z - a.z)) / (length * length);
        bool is_between_ends = lesser(share, 1 - share) * length > ON_EDGE * ground->cell;
        bool can_be_split = mesh->twins.items[edge] != EDGE_FOLDED && !seam_through(seams, a, b);
        if (!is_between_ends || !can_be_split) return true;

        skulk_vec on_edge = point_between(a, b, share);
        return floor_mesh_split_edge(mesh, edge, (skulk_vec){on_edge.x, point.y, on_edge.z});
    }
    return floor_mesh_split_triangle(mesh, triangle, point);
}

// Adds one vertex to the triangle, if it needs any.
static bool improve_triangle(floor_mesh *mesh, ground *ground, const seams *seams, uint32_t triangle) {
    skulk_vec point;
    for (uint32_t edge = 3 * triangle; edge < 3 * triangle + 3; edge++) {
        if (mesh->twins.items[edge] != EDGE_OPEN) continue;

        skulk_vec a = edge_start(mesh, edge);
        skulk_vec b = edge_end(mesh, edge);
        const seam *seam = seam_through(seams, a, b);
        if (seam && seam_find_missing(seam, ground, a, b, &point))
            return floor_mesh_split_edge(mesh, edge, point);
    }

    if (!find_worst_point(mesh, ground, triangle, &point)) return true;
    return insert_point(mesh, ground, seams, triangle, point);
}

bool drape_floor(floor_mesh *mesh, ground *ground, const seams *seams) {
    for (uint32_t i = 0; i < mesh->faces->vertices.count && ground->work > 0; i++) {
        skulk_vec *vertex = &mesh->faces->vertices.items[i];
        const seam *seam = seam_through(seams, *vertex, *vertex);
        double height = seam ? seam_height(seam, ground, *vertex) : ground_height(ground, *vertex);
        if (!isnan(height)) vertex->y = height;
    }

    while (ground->work > 0) {
        uint32_t triangle = floor_mesh_take_changed(mesh);
        if (triangle == NONE) break;
        if (!improve_triangle(mesh, ground, seams, triangle)) return false;
    }
    return true;
}
