// Tests a ray against solid triangles, against the faces of a mesh that has heights, and against screens.
#include "nav/ray.h"

#include "mesh/locate.h"
#include "mesh/obstacle_outline.h"

/// Rounding to the lattice moves things by less than this many of its units.
enum { ROUNDING_UNITS = 4 };

/// The `slack` of even the longest ray is enough to change a share.
static const double LEAST_SLACK = 1e-15;

/// Triangles overlap by this share of their size, so that no ray slips between two.
static const double TRIANGLE_OVERLAP = 1e-9;

/// A ray that runs along a face may seem to be below it by this many lattice units, and by the face's rise
/// over as many.
static const double HEIGHT_SLACK_UNITS = 16;

void ray_put_on_lattice(ray *ray) {
    const lattice *lattice = &ray->mesh->level->lattice;
    ray->start = to_lattice(lattice, plan(ray->from));
    ray->along = vec2_sub(to_lattice(lattice, plan(ray->to)), ray->start);
    ray->slack = greater(ROUNDING_UNITS / greater(vec2_length(ray->along), ROUNDING_UNITS), LEAST_SLACK);
}

static void stop_at(ray *ray, double share) { ray->clear = lesser(ray->clear, share); }

static vec2 lattice_point(const ray *ray, double share) {
    return vec2_add(ray->start, vec2_scale(ray->along, share));
}

/// The box on the lattice round the part of the ray between two shares.
static ibox box_of_stretch(const ray *ray, double from, double to) {
    return box_around(nearest_point(lattice_point(ray, from)), nearest_point(lattice_point(ray, to)));
}

// Solids.

/// A ray in the axes of the level that the solids belong to.
typedef struct solid_search {
    const solid *solids;
    vec3 from, to;
    double clear;
} solid_search;

/// Intersects the ray with one triangle, after Möller and Trumbore (1997). It returns true, for the search to
/// go on.
static bool hit_solid(void *user, uint32_t index) {
    solid_search *search = user;
    const solid *triangle = &search->solids[index];
    vec3 along = vec3_sub(search->to, search->from);
    vec3 first_edge = vec3_sub(triangle->b, triangle->a);
    vec3 second_edge = vec3_sub(triangle->c, triangle->a);

    // A ray that is parallel to the triangle misses it.
    vec3 across_second = vec3_cross(along, second_edge);
    double determinant = vec3_dot(first_edge, across_second);
    if (determinant == 0) return true;

    // It meets the triangle's plane at the barycentric coordinates u and v.
    vec3 offset = vec3_sub(search->from, triangle->a);
    vec3 across_first = vec3_cross(offset, first_edge);
    double u = vec3_dot(offset, across_second) / determinant;
    double v = vec3_dot(along, across_first) / determinant;
    double share = vec3_dot(second_edge, across_first) / determinant;

    bool is_inside = u >= -TRIANGLE_OVERLAP && v >= -TRIANGLE_OVERLAP && u + v <= 1 + TRIANGLE_OVERLAP;
    bool is_between_ends = share > TRIANGLE_OVERLAP && share < 1 - TRIANGLE_OVERLAP;
    if (is_inside && is_between_ends) search->clear = lesser(search->clear, share);
    return true;
}

void ray_hit_solids(ray *ray, const prepared_level *level, vec3 offset) {
    solid_search search = {.solids = level->solids.items,
                           .from = vec3_sub(ray->from, offset),
                           .to = vec3_sub(ray->to, offset),
                           .clear = ray->clear};
    box_tree_along(&level->solid_tree, search.from, search.to, hit_solid, &search);
    ray->clear = search.clear;
}

// Faces.

/// Clips the ray to a convex face, as seen from above. False if it misses the face.
static bool clip_to_face(const ray *ray, uint32_t face, segment_span *span) {
    const nav_mesh *mesh = ray->mesh;
    *span = (segment_span){.enter = 0, .leave = 1};

    uint32_t first = mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        vec2 corner = ipoint_to_vec2(mesh->edges.items[edge].at);
        vec2 side = vec2_sub(ipoint_to_vec2(edge_end(mesh, edge)), corner);

        // How far inside this edge the ray starts, and how much further inside it ends; both times the edge's
        // length. The face counts as a unit wider, so that rounding leaves no crack between it and the next.
        double depth = vec2_cross(side, vec2_sub(ray->start, corner));
        double gain = vec2_cross(side, ray->along);
        depth += fabs(side.x) + fabs(side.y);

        if (gain > 0) span->enter = greater(span->enter, -depth / gain);
        if (gain < 0) span->leave = lesser(span->leave, -depth / gain);
        bool runs_outside = gain == 0 && depth < 0;
        if (span->enter > span->leave || runs_outside) return false;

        edge = mesh->edges.items[edge].next;
    } while (edge != first);
    return true;
}

static double height_above(const ray *ray, uint32_t face, double share) {
    return ray_point(ray, share).z - face_height(ray->mesh, face, lattice_point(ray, share));
}

static double height_slack(const ray *ray, uint32_t face) {
    const prepared_level *level = ray->mesh->level;
    const surface *plane = &level->surfaces.items[ray->mesh->faces.items[face].surface];
    return HEIGHT_SLACK_UNITS * (1 / level->lattice.scale + fabs(plane->slope_x) + fabs(plane->slope_y));
}

/// The highest face that is under the ray just after `share`; or NONE. `end` gets the share at which the ray
/// leaves that face.
static uint32_t face_below(const ray *ray, double share, double *end) {
    double probe = lesser(share + ray->slack, 1);
    uint32_t highest = NONE;
    double least_above = INFINITY;

    face_cursor cursor;
    faces_in_box(&cursor, ray->mesh, box_of_stretch(ray, probe, probe));
    for (uint32_t face; (face = next_face(&cursor)) != NONE;) {
        segment_span span;
        if (!clip_to_face(ray, face, &span) || span.enter > probe || span.leave < probe) continue;

        double above = height_above(ray, face, probe);
        double slack = height_slack(ray, face);
        if (above < -slack) continue;

        // Of two faces at one height, as on the foot of a wall, the one that lets eyes pass counts.
        bool is_higher = above < least_above - slack;
        bool wins_tie =
            above <= least_above + slack && face_kind_lets_eyes_pass(ray->mesh->faces.items[face].kind);
        if (!is_higher && !wins_tie) continue;

        highest = face;
        least_above = above;
        *end = span.leave;
    }
    return highest;
}

void ray_hit_void(ray *ray) {
    double share = 0;
    while (share < 1 && share < ray->clear) {
        double end = share;
        if (face_below(ray, share, &end) == NONE) ray->clear = share;
        share = end;
    }
}

/// Stops a ray that goes from one side of a face's plane to the other, within the span.
static void hit_plane(ray *ray, uint32_t face, segment_span span) {
    double first = height_above(ray, face, span.enter);
    double last = height_above(ray, face, span.leave);
    double slack = height_slack(ray, face);

    // One that stays about as far below as the slack allows has not gone through.
    bool changes_side = (first < -slack) != (last < -slack);
    bool touches = greater(first, last) > -slack / 2;
    if (changes_side && touches)
        stop_at(ray, span.enter + (span.leave - span.enter) * clamp(first / (first - last), 0, 1));
}

static void hit_face(ray *ray, uint32_t face) {
    face_kind kind = ray->mesh->faces.items[face].kind;
    bool is_floor = kind == FACE_FLOOR || kind == FACE_FENCE;
    if (kind == FACE_PIT || (is_floor && ray->has_solids)) return;

    segment_span span;
    if (!clip_to_face(ray, face, &span) || span.enter >= ray->clear) return;
    hit_plane(ray, face, span);

    // A wall or an obstacle reaches up to the next floor. A ray that only grazes its corner passes.
    if (is_floor || !(span.leave - span.enter > 2 * ray->slack)) return;
    double end;
    if (face_below(ray, (span.enter + span.leave) / 2, &end) == face) stop_at(ray, span.enter);
}

/// Whether the line of the ray passes a box by: its normal is then a separating axis.
static bool misses_box(const ray *ray, ibox box) {
    vec2 middle = vec2_scale(vec2_add(ipoint_to_vec2(box.low), ipoint_to_vec2(box.high)), 0.5);
    double width_across = fabs(ray->along.x) * (box.high.y - box.low.y + ROUNDING_UNITS) +
                          fabs(ray->along.y) * (box.high.x - box.low.x + ROUNDING_UNITS);
    return 2 * fabs(vec2_cross(ray->along, vec2_sub(middle, ray->start))) > width_across;
}

/// Tests the faces of a node of the mesh's tree, and of all below it. `bounds` is the box of the whole ray.
static void hit_node(ray *ray, uint32_t index, ibox bounds) {
    const nav_mesh *mesh = ray->mesh;
    const mesh_node *node = &mesh->nodes.items[index];
    if (!boxes_meet(node->box, bounds) || misses_box(ray, node->box)) return;

    for (uint32_t face = node->faces; face != NONE; face = mesh->faces.items[face].next)
        if (boxes_meet(mesh->faces.items[face].box, bounds)) hit_face(ray, face);

    if (node->low == NONE) return;
    hit_node(ray, node->low, bounds);
    hit_node(ray, node->high, bounds);
}

void ray_hit_faces(ray *ray) { hit_node(ray, MESH_ROOT, box_of_stretch(ray, 0, 1)); }

// Screens.

/// Narrows a part of the ray to where that is between an obstacle's bottom and its top. False if it never is.
static bool is_at_height_of(const ray *ray, const obstacle *obstacle, segment_span *span) {
    double rise = ray->to.z - ray->from.z;
    if (rise == 0) return ray->from.z >= obstacle->bottom && ray->from.z < obstacle->top;

    double at_bottom = (obstacle->bottom - ray->from.z) / rise;
    double at_top = (obstacle->top - ray->from.z) / rise;
    span->enter = greater(span->enter, lesser(at_bottom, at_top));
    span->leave = lesser(span->leave, greater(at_bottom, at_top));
    return span->enter < span->leave;
}

/// Whether the span is in the same storey as the obstacle. One with no height fills the room above its own
/// floor alone.
static bool is_over_floor_of(const ray *ray, const obstacle *obstacle, segment_span span) {
    const prepared_level *level = ray->mesh->level;
    if (!level->stacked || !isinf(obstacle->traits.height)) return true;

    double end;
    uint32_t face = face_below(ray, (span.enter + span.leave) / 2, &end);
    return face == NONE ||
           shape_reaches_surface(&obstacle->shape,
                                 &level->surfaces.items[ray->mesh->faces.items[face].surface]);
}

static void hit_screen(ray *ray, const obstacle *screen) {
    vec2 end = vec2_add(ray->start, ray->along);
    if (segment_misses_box(screen->box, ray->start, end, 0)) return;

    for (segment_span span = {0, 0}; obstacle_next_span(screen, ray->start, end, &span);) {
        segment_span hidden = span;
        if (!is_at_height_of(ray, screen, &hidden) || !is_over_floor_of(ray, screen, hidden)) continue;

        stop_at(ray, hidden.enter);
        return;
    }
}

void ray_hit_screens(ray *ray, const obstacle_tree *screens, uint64_t viewer, uint64_t seen) {
    obstacle_cursor cursor;
    obstacles_in_box(&cursor, screens, box_of_stretch(ray, 0, 1));
    for (const obstacle *screen; (screen = next_obstacle(&cursor)) != NULL;) {
        uint64_t owner = screen->traits.owner;
        if (owner == 0 || (owner != viewer && owner != seen)) hit_screen(ray, screen);
    }
}
