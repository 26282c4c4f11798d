#include "nav/sight.h"

#include "mesh/locate.h"
#include "mesh/obstacle_outline.h"
#include "mesh/shadow.h"
#include "mesh/walk.h"
#include "nav/state.h"

/// A ray, in the level's units and on the lattice. Places along it are shares of its length.
typedef struct ray {
    const nav_mesh *mesh;
    bool has_solids;
    const solid *solids; ///< Those that it is being tested against.
    vec3 from, to;
    vec2 start, along;
    double slack; ///< The share that rounding can explain.
    double clear; ///< Nothing found so far stops it before this share. Above 1 if nothing does at all.
} ray;

static vec3 point_along(const ray *line, double share) {
    vec3 along = vec3_sub(line->to, line->from);
    return (vec3){line->from.x + along.x * share, line->from.y + along.y * share,
                  line->from.z + along.z * share};
}

/// After Möller and Trumbore (1997). Triangles overlap by a hair, so no ray slips between two.
static bool hit_solid(void *user, uint32_t id) {
    const double hair = 1e-9;
    ray *line = user;
    const solid *face = &line->solids[id];
    vec3 along = vec3_sub(line->to, line->from), offset = vec3_sub(line->from, face->a);
    vec3 first = vec3_sub(face->b, face->a), second = vec3_sub(face->c, face->a);
    vec3 p = vec3_cross(along, second), q = vec3_cross(offset, first);
    double volume = vec3_dot(first, p);
    if (volume == 0) return true;
    double u = vec3_dot(offset, p) / volume, v = vec3_dot(along, q) / volume,
           share = vec3_dot(second, q) / volume;
    if (u >= -hair && v >= -hair && u + v <= 1 + hair && share > hair && share < 1 - hair)
        line->clear = lesser(line->clear, share);
    return true;
}

/// The shares between which the ray is over or under a face. False if it never is.
static bool overlap(const ray *line, uint32_t face, double *enter, double *leave) {
    const nav_mesh *mesh = line->mesh;
    uint32_t first = mesh->faces.items[face].edge, e = first;
    *enter = 0;
    *leave = 1;
    do {
        vec2 at = ipoint_to_vec2(mesh->edges.items[e].at),
             side = vec2_sub(ipoint_to_vec2(edge_end(mesh, e)), at);
        double inside = vec2_cross(side, vec2_sub(line->start, at)), rate = vec2_cross(side, line->along);
        // The face counts as a unit wider, so that rounding leaves no crack between it and the next.
        inside += fabs(side.x) + fabs(side.y);
        if (rate > 0) *enter = greater(*enter, -inside / rate);
        if (rate < 0) *leave = lesser(*leave, -inside / rate);
        if (*enter > *leave || (rate == 0 && inside < 0)) return false;
        e = mesh->edges.items[e].next;
    } while (e != first);
    return true;
}

static double height_above(const ray *line, uint32_t face, double share) {
    return point_along(line, share).z -
           face_height(line->mesh, face, vec2_add(line->start, vec2_scale(line->along, share)));
}

/// How far below a face the ray may seem to be, when it runs along it.
static double height_slack(const ray *line, uint32_t face) {
    const prepared_level *level = line->mesh->level;
    const surface *plane = &level->surfaces.items[line->mesh->faces.items[face].surface];
    return 16 * (1 / level->lattice.scale + fabs(plane->slope_x) + fabs(plane->slope_y));
}

static ibox stretch_box(const ray *line, double from, double to) {
    return box_around(nearest_point(vec2_add(line->start, vec2_scale(line->along, from))),
                      nearest_point(vec2_add(line->start, vec2_scale(line->along, to))));
}

/// The highest face that is under the ray just after `share`, with the share at which it ends; or NONE.
static uint32_t face_below(const ray *line, double share, double *end) {
    uint32_t best = NONE;
    double least = INFINITY, probe = lesser(share + line->slack, 1), enter, leave;
    face_cursor cursor;
    faces_in_box(&cursor, line->mesh, stretch_box(line, probe, probe));
    for (uint32_t id; (id = next_face(&cursor)) != NONE;) {
        if (!overlap(line, id, &enter, &leave) || enter > probe || leave < probe) continue;
        double above = height_above(line, id, probe), slack = height_slack(line, id);
        bool better = above < least - slack ||
                      (above <= least + slack && face_kind_lets_eyes_pass(line->mesh->faces.items[id].kind));
        if (above < -slack || !better) continue;
        least = above;
        best = id;
        *end = leave;
    }
    return best;
}

/// Whether the ray is stopped by one face, and where: by passing through a floor, or over a wall or an
/// obstacle.
static void hit_face(ray *line, uint32_t id) {
    const nav_mesh *mesh = line->mesh;
    face_kind kind = mesh->faces.items[id].kind;
    if (kind == FACE_FENCE) kind = FACE_FLOOR;
    double enter, leave, end;
    if (kind == FACE_PIT || (kind == FACE_FLOOR && line->has_solids) || !overlap(line, id, &enter, &leave) ||
        enter >= line->clear)
        return;
    double first = height_above(line, id, enter), last = height_above(line, id, leave),
           slack = height_slack(line, id);
    if ((first < -slack) != (last < -slack) && greater(first, last) > -slack / 2)
        line->clear = lesser(line->clear, enter + (leave - enter) * clamp(first / (first - last), 0, 1));
    if (kind != FACE_FLOOR && leave - enter > 2 * line->slack &&
        face_below(line, (enter + leave) / 2, &end) == id)
        line->clear = lesser(line->clear, enter);
}

static void hit_faces(ray *line, uint32_t id) {
    const mesh_node *node = &line->mesh->nodes.items[id];
    ibox box = node->box;
    vec2 to_middle =
        vec2_sub(vec2_scale(vec2_add(ipoint_to_vec2(box.low), ipoint_to_vec2(box.high)), 0.5), line->start);
    double reach = fabs(line->along.x) * (box.high.y - box.low.y + 4) +
                   fabs(line->along.y) * (box.high.x - box.low.x + 4);
    ibox all = stretch_box(line, 0, 1);
    if (!boxes_meet(box, all) || 2 * fabs(vec2_cross(line->along, to_middle)) > reach) return;
    for (uint32_t f = node->faces; f != NONE; f = line->mesh->faces.items[f].next)
        if (boxes_meet(line->mesh->faces.items[f].box, all)) hit_face(line, f);
    if (node->low == NONE) return;
    hit_faces(line, node->low);
    hit_faces(line, node->high);
}

/// Stops the ray where it has no face under it: all that is not floor is wall.
static void hit_void(ray *line) {
    double share = 0;
    while (share < 1 && share < line->clear)
        if (face_below(line, share, &share) == NONE) line->clear = share;
}

/// Where an eye stands on flat ground: on floor, or over a pit.
static bool eye_place(const nav_mesh *mesh, vec3 point, mesh_point *out) {
    ipoint at = snap_to_lattice(&mesh->level->lattice, plan(point));
    face_cursor cursor;
    faces_in_box(&cursor, mesh, (ibox){at, at});
    for (uint32_t id; (id = next_face(&cursor)) != NONE;) {
        *out = (mesh_point){at, id};
        if (face_kind_lets_eyes_pass(mesh->faces.items[id].kind) && face_holds(mesh, id, at)) return true;
    }
    return mesh_locate(mesh, point, NULL, out) && ipoint_distance(out->at, at) <= ROUNDING;
}

static bool flat_sight(const ray *line, vec3 *hit) {
    tracer eye = {.mesh = line->mesh, .rule = WALK_EYE};
    mesh_point where;
    *hit = line->from;
    if (!eye_place(line->mesh, line->from, &where)) return false;
    if (mesh_walk(&eye, &where, to_lattice(&line->mesh->level->lattice, plan(line->to)))) return true;
    vec2 stop = from_lattice(&line->mesh->level->lattice, where.at);
    double length = vec2_distance(plan(line->from), plan(line->to));
    *hit = (vec3){stop.x, stop.y,
                  point_along(line, length > 0 ? vec2_distance(plan(line->from), stop) / length : 0).z};
    return false;
}

static vec3 at_eye(const nav_mesh *mesh, vec3 feet, double eye) {
    mesh_point below;
    if (is_ground(feet.z))
        feet.z = !mesh->level->flat && mesh_locate(mesh, feet, NULL, &below)
                     ? mesh_point_position(mesh, below).z
                     : mesh->level->bounds.low.z;
    return (vec3){feet.x, feet.y, feet.z + eye};
}

// Screens.

/// Narrows a part of the ray to where that is between an obstacle's bottom and its top. False if it never is.
static bool is_at_height_of(const ray *line, const obstacle *obstacle, segment_span *span) {
    double rise = line->to.z - line->from.z;
    if (rise == 0) return line->from.z >= obstacle->bottom && line->from.z < obstacle->top;

    double at_bottom = (obstacle->bottom - line->from.z) / rise;
    double at_top = (obstacle->top - line->from.z) / rise;
    span->enter = greater(span->enter, lesser(at_bottom, at_top));
    span->leave = lesser(span->leave, greater(at_bottom, at_top));
    return span->enter < span->leave;
}

/// One that has no height fills the room above its floor, and no other.
static bool is_over_floor_of(const ray *line, const obstacle *obstacle, segment_span span) {
    const prepared_level *level = line->mesh->level;
    if (!level->stacked || !isinf(obstacle->traits.height)) return true;

    double end;
    uint32_t face = face_below(line, (span.enter + span.leave) / 2, &end);
    return face == NONE ||
           shape_reaches_surface(&obstacle->shape,
                                 &level->surfaces.items[line->mesh->faces.items[face].surface]);
}

static void hit_screen(ray *line, const obstacle *screen) {
    vec2 end = vec2_add(line->start, line->along);
    if (segment_misses_box(screen->box, line->start, end, 0)) return;

    for (segment_span span = {0, 0}; obstacle_next_span(screen, line->start, end, &span);) {
        segment_span hidden = span;
        if (!is_at_height_of(line, screen, &hidden) || !is_over_floor_of(line, screen, hidden)) continue;

        line->clear = lesser(line->clear, hidden.enter);
        return;
    }
}

static void hit_screens(ray *line, const obstacle_tree *screens, uint64_t viewer, uint64_t seen) {
    obstacle_cursor cursor;
    obstacles_in_box(&cursor, screens, stretch_box(line, 0, 1));
    for (const obstacle *screen; (screen = next_obstacle(&cursor)) != NULL;) {
        uint64_t owner = screen->traits.owner;
        if (owner == 0 || (owner != viewer && owner != seen)) hit_screen(line, screen);
    }
}

// Whole rays.

static bool has_solids(const carved_mesh *carved) {
    return carved->mesh.level->solids.count > 0 || (carved->edited && carved->edited->solid_count > 0);
}

static ray ray_between(const carved_mesh *carved, sight_end from, sight_end to) {
    const nav_mesh *mesh = &carved->mesh;
    return (ray){.mesh = mesh,
                 .has_solids = has_solids(carved),
                 .from = at_eye(mesh, from.feet, from.eye),
                 .to = at_eye(mesh, to.feet, to.eye),
                 .clear = 2};
}

/// Sets the members of a ray that are in lattice units.
static void put_on_lattice(ray *line) {
    const lattice *lattice = &line->mesh->level->lattice;
    line->start = to_lattice(lattice, plan(line->from));
    line->along = vec2_sub(to_lattice(lattice, plan(line->to)), line->start);
    line->slack = greater(4 / greater(vec2_length(line->along), 4), 1e-15);
}

/// Tests the ray against the solids of a level whose origin is at `offset`.
static void hit_solids(ray *line, const prepared_level *level, vec3 offset) {
    ray moved = {.solids = level->solids.items,
                 .from = vec3_sub(line->from, offset),
                 .to = vec3_sub(line->to, offset),
                 .clear = line->clear};
    box_tree_along(&level->solid_tree, moved.from, moved.to, hit_solid, &moved);
    line->clear = moved.clear;
}

static void hit_solids_of_pieces(ray *line, const carved_mesh *carved) {
    uint32_t left = carved->edited ? carved->edited->solid_count : 0;
    for (uint32_t i = 0; left > 0; i++) {
        const level_patch *patch = carved->patches.items[i];
        if (!patch_has_solids(patch)) continue;

        hit_solids(line, patch->plan.piece->alone, patch->plan.offset);
        left--;
    }
}

/// Follows the ray through all but the screens, and sets `stop` if it is stopped.
static bool passes_mesh(ray *line, const carved_mesh *carved, vec3 *stop) {
    const prepared_level *level = line->mesh->level;
    if (level->flat && !line->has_solids) return flat_sight(line, stop);

    put_on_lattice(line);
    hit_solids(line, level, (vec3){0, 0, 0});
    hit_solids_of_pieces(line, carved);
    if (!line->has_solids) hit_void(line);
    hit_faces(line, 0);
    *stop = point_along(line, lesser(line->clear, 1));
    return line->clear > 1;
}

/// Sets `stop` if a screen stops the ray.
static bool passes_screens(const nav *nav, sight_end from, sight_end to, vec3 *stop) {
    if (nav->screens.count == 0) return true;

    ray line = ray_between(nav_carved_base(nav), from, to);
    put_on_lattice(&line);
    hit_screens(&line, &nav->screens, from.agent, to.agent);
    *stop = point_along(&line, lesser(line.clear, 1));
    return line.clear > 1;
}

static double squared_length_between(vec3 from, vec3 to) {
    vec3 way = vec3_sub(to, from);
    return vec3_dot(way, way);
}

bool nav_sight_between(const nav *nav, sight_end from, sight_end to, vec3 *hit) {
    ray line = ray_between(nav_carved_base(nav), from, to);
    vec3 stop;
    bool is_clear = passes_mesh(&line, nav_carved_base(nav), &stop);
    if (is_clear) stop = line.to;

    vec3 screened;
    if ((is_clear || hit) && !passes_screens(nav, from, to, &screened)) {
        if (squared_length_between(line.from, screened) < squared_length_between(line.from, stop))
            stop = screened;
        is_clear = false;
    }

    if (hit) *hit = stop;
    return is_clear;
}

bool nav_sight(const nav *nav, vec3 from, double from_eye, vec3 to, double to_eye, vec3 *hit) {
    return nav_sight_between(nav, (sight_end){from, from_eye, 0}, (sight_end){to, to_eye, 0}, hit);
}

bool nav_sight_with_depth(const nav *nav, sight_end from, sight_end to, double *depth) {
    const nav_mesh *mesh = &nav_carved_base(nav)->mesh;
    const prepared_level *level = mesh->level;
    *depth = 0;

    // Once a level has been edited, no wall is sure to stay.
    if (!level->flat || level->solids.count > 0 || nav->edits->has_had_any)
        return nav_sight_between(nav, from, to, NULL);

    mesh_point eye;
    if (!eye_place(mesh, at_eye(mesh, from.feet, from.eye), &eye)) return false;

    tracer tracer = {.mesh = mesh, .rule = WALK_EYE};
    vec2 start = ipoint_to_vec2(eye.at);
    vec2 end = to_lattice(&level->lattice, plan(to.feet));
    vec3 stop;
    if (mesh_walk(&tracer, &eye, end)) return passes_screens(nav, from, to, &stop);

    *depth = mesh_shadow_depth(mesh, tracer.walls[0], start, end) / level->lattice.scale;
    return false;
}
