// Finds the nearest floor by a branch-and-bound search of the k-d tree.
#include "mesh/locate.h"

#include "mesh/walk.h"

/// A point is clamped to these, so that squared distances stay finite.
#define FURTHEST_POSITION 1e100
#define GREATEST_HEIGHT 1e15

/// A box is searched even if its score is this much above the best, so that rounding hides no tie.
#define SCORE_SLACK 1

/// Positions are in lattice units. The face with the least score wins; see score_of.
typedef struct nearest_search {
    const nav_mesh *mesh;
    const face_filter *filter;
    vec2 at;
    ipoint rounded; ///< `at`, on the lattice.
    vec2 clamped;   ///< The point of the level's box that is nearest to `at`.
    double height;  ///< In the level's units. SKULK_GROUND asks for the lowest of equally near floors.

    // The best face so far.
    uint32_t face;
    vec2 nearest; ///< Its nearest point.
    double score;
    double tie_break; ///< Of faces with equal scores, the one with the least of this wins.
} nearest_search;

/// The squared distance from `at` to `point`, less that from `at` to `clamped`. Every point of the level
/// shares the part that is left out, and from far away that part would round off all the rest.
static double score_of(const nearest_search *search, vec2 point) {
    vec2 further = vec2_sub(point, search->clamped);
    return vec2_dot(further, further) + 2 * vec2_dot(further, vec2_sub(search->clamped, search->at));
}

static vec2 nearest_in_box(ibox box, vec2 at) {
    return (vec2){clamp(at.x, box.low.x, box.high.x), clamp(at.y, box.low.y, box.high.y)};
}

/// No point in the box scores less than this.
static double score_of_box(const nearest_search *search, ibox box) {
    return score_of(search, nearest_in_box(box, search->at));
}

/// Finds the nearest point of a face, seen from above, and returns its score.
static double score_of_face(const nearest_search *search, uint32_t face, vec2 *nearest) {
    const nav_mesh *mesh = search->mesh;
    *nearest = ipoint_to_vec2(search->rounded);
    if (box_holds(mesh->faces.items[face].box, search->rounded) && face_holds(mesh, face, search->rounded))
        return 0;

    double least = INFINITY;
    uint32_t first = mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        vec2 start = ipoint_to_vec2(mesh->edges.items[edge].at);
        vec2 on_edge = nearest_on_segment(start, ipoint_to_vec2(edge_end(mesh, edge)), search->at);
        double score = score_of(search, on_edge);
        if (score < least) *nearest = on_edge;
        least = lesser(least, score);
        edge = mesh->edges.items[edge].next;
    } while (edge != first);
    return least;
}

static void try_face(nearest_search *search, uint32_t face) {
    const prepared_level *level = search->mesh->level;
    vec2 nearest;
    double score = score_of_face(search, face, &nearest);
    double height = face_height(search->mesh, face, nearest);

    // A difference in height adds to the score only as far as it is more than a step. Any less breaks ties.
    double tie_break = height;
    if (!is_ground(search->height)) {
        tie_break = fabs(height - search->height);
        double beyond_step = greater(tie_break - level->climb, 0) * level->lattice.scale;
        score += beyond_step * beyond_step;
    }

    if (score > search->score) return;
    if (score == search->score && tie_break >= search->tie_break) return;
    search->face = face;
    search->nearest = nearest;
    search->score = score;
    search->tie_break = tie_break;
}

static void search_node(nearest_search *search, uint32_t id) {
    const nav_mesh *mesh = search->mesh;
    const mesh_face *faces = mesh->faces.items;
    const mesh_node *node = &mesh->nodes.items[id];
    if (node->floor_area == 0 || score_of_box(search, node->box) > search->score + SCORE_SLACK) return;

    for (uint32_t face = node->faces; face != NONE; face = faces[face].next) {
        if (faces[face].kind != FACE_FLOOR) continue;
        bool could_win = score_of_box(search, faces[face].box) <= search->score + SCORE_SLACK;
        if (!could_win) continue;
        if (!search->filter || search->filter->allows(search->filter->user, face)) try_face(search, face);
    }
    if (mesh_node_is_leaf(node)) return;

    // The nearer child goes first, since what it finds may rule out the other.
    bool is_low_nearer = score_of_box(search, mesh->nodes.items[node->low].box) <=
                         score_of_box(search, mesh->nodes.items[node->high].box);
    search_node(search, is_low_nearer ? node->low : node->high);
    search_node(search, is_low_nearer ? node->high : node->low);
}

/// Some floor face that holds `at`, or NONE. It looks in one leaf only, so on a seam it may miss a face.
static uint32_t floor_holding(const nav_mesh *mesh, ipoint at) {
    const mesh_node *nodes = mesh->nodes.items;
    const mesh_node *node = &nodes[MESH_ROOT];
    while (!mesh_node_is_leaf(node))
        node = &nodes[box_holds(nodes[node->low].box, at) ? node->low : node->high];

    const mesh_face *faces = mesh->faces.items;
    for (uint32_t face = node->faces; face != NONE; face = faces[face].next) {
        bool is_candidate = box_holds(faces[face].box, at) && faces[face].kind == FACE_FLOOR;
        if (is_candidate && face_holds(mesh, face, at)) return face;
    }
    return NONE;
}

/// The height near which to look for `point`, or SKULK_GROUND.
static double height_to_search(const nav_mesh *mesh, vec3 point) {
    if (!mesh->level->stacked) return SKULK_GROUND;
    double height = lesser(point.z, GREATEST_HEIGHT);
    if (!is_ground(height) || mesh == mesh->base) return height;

    // The lowest floor here may be too near a wall to be in this mesh. It is still the floor that was meant.
    mesh_point lowest;
    return mesh_locate(mesh->base, point, NULL, &lowest) ? mesh_point_position(mesh->base, lowest).z : height;
}

bool mesh_locate(const nav_mesh *mesh, vec3 point, const face_filter *filter, mesh_point *out) {
    const prepared_level *level = mesh->level;
    vec2 at = to_lattice(&level->lattice, plan(point));
    ipoint rounded = nearest_point(at);

    // In the usual case the point is on the floor, and there is only one floor for it to be on.
    if (!level->stacked && !filter) {
        *out = (mesh_point){rounded, floor_holding(mesh, rounded)};
        if (out->face != NONE) return true;
    }

    at.x = clamp(at.x, -FURTHEST_POSITION, FURTHEST_POSITION);
    at.y = clamp(at.y, -FURTHEST_POSITION, FURTHEST_POSITION);
    nearest_search search = {
        .mesh = mesh,
        .filter = filter,
        .at = at,
        .rounded = rounded,
        .clamped = nearest_in_box(level->box, at),
        .height = height_to_search(mesh, point),
        .face = NONE,
        .score = INFINITY,
        .tie_break = INFINITY,
    };
    search_node(&search, MESH_ROOT);
    if (search.face == NONE) return false;
    *out = (mesh_point){nearest_point_in_face(mesh, search.face, search.nearest), search.face};

    // The nearest point of a slope is not the one straight below, which is the one that was meant.
    bool may_be_on_slope = level->stacked && !same_point(out->at, rounded);
    if (may_be_on_slope && !filter) {
        tracer tracer = {.mesh = mesh};
        mesh_point below = *out;
        if (mesh_walk(&tracer, &below, at)) *out = below;
    }
    return true;
}

bool mesh_locate_underfoot(const nav_mesh *mesh, vec3 point, mesh_point *out) {
    if (!mesh_locate(mesh, point, NULL, out)) return false;

    // Where floors are stacked, mesh_locate has gone by the height already.
    if (mesh->level->flat || mesh->level->stacked) return true;

    double least_gap = fabs(mesh_point_position(mesh, *out).z - point.z);
    face_cursor cursor;
    faces_at_point(&cursor, mesh, out->at);
    for (uint32_t face; least_gap > 0 && (face = next_floor_at_point(&cursor)) != NONE;) {
        double gap = fabs(face_height(mesh, face, ipoint_to_vec2(out->at)) - point.z);
        if (gap < least_gap) out->face = face;
        least_gap = lesser(least_gap, gap);
    }
    return true;
}

bool mesh_point_of_spot(const nav_mesh *mesh, nav_spot spot, mesh_point *out) {
    *out = (mesh_point){snap_to_lattice(&mesh->level->lattice, plan(spot.at)), spot.face};
    if (mesh_has_floor_face(mesh, spot.face) && face_holds(mesh, spot.face, out->at)) return true;
    return mesh_locate(mesh, spot.at, NULL, out);
}

bool nav_snap(const nav_mesh *mesh, vec3 point, nav_spot *out) {
    mesh_point nearest;
    if (!mesh_locate(mesh, point, NULL, &nearest)) return false;
    *out = spot_of(mesh, nearest, plan(point));
    return true;
}
