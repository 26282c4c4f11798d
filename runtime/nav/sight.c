// Chooses how to test a line of sight. On flat ground it is one walk over the mesh, and elsewhere a ray in
// space: see ray.h. Screens, the obstacles that the mesh does not show as stopping eyes, are tested last.
#include "nav/sight.h"

#include "mesh/locate.h"
#include "mesh/shadow.h"
#include "mesh/walk.h"
#include "nav/ray.h"
#include "nav/state.h"

/// Finds the face under an eye on flat ground. It may be floor or a pit. False if the eye is in a wall.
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

/// Walks the ray over flat ground, and sets `stop` if a wall stops it.
static bool passes_flat_ground(const ray *ray, vec3 *stop) {
    const lattice *lattice = &ray->mesh->level->lattice;
    mesh_point eye;
    *stop = ray->from;
    if (!eye_place(ray->mesh, ray->from, &eye)) return false;

    tracer tracer = {.mesh = ray->mesh, .rule = WALK_EYE};
    if (mesh_walk(&tracer, &eye, to_lattice(lattice, plan(ray->to)))) return true;

    // The walk knows no heights, so the stop takes the ray's.
    vec2 wall = from_lattice(lattice, eye.at);
    double length = vec2_distance(plan(ray->from), plan(ray->to));
    double share = length > 0 ? vec2_distance(plan(ray->from), wall) / length : 0;
    *stop = (vec3){wall.x, wall.y, ray_point(ray, share).z};
    return false;
}

static vec3 at_eye(const nav_mesh *mesh, vec3 feet, double eye) {
    if (is_ground(feet.z)) {
        mesh_point below;
        bool has_floor = !mesh->level->flat && mesh_locate(mesh, feet, NULL, &below);
        feet.z = has_floor ? mesh_point_position(mesh, below).z : mesh->level->bounds.low.z;
    }
    return (vec3){feet.x, feet.y, feet.z + eye};
}

static bool has_solids(const carved_mesh *carved) {
    return carved->mesh.level->solids.count > 0 || (carved->edited && carved->edited->solid_count > 0);
}

static ray ray_between(const carved_mesh *carved, sight_end from, sight_end to) {
    const nav_mesh *mesh = &carved->mesh;
    return (ray){.mesh = mesh,
                 .has_solids = has_solids(carved),
                 .from = at_eye(mesh, from.feet, from.eye),
                 .to = at_eye(mesh, to.feet, to.eye),
                 .clear = RAY_UNSTOPPED};
}

static void hit_solids_of_pieces(ray *ray, const carved_mesh *carved) {
    uint32_t left = carved->edited ? carved->edited->solid_count : 0;
    for (uint32_t i = 0; left > 0; i++) {
        const level_patch *patch = carved->patches.items[i];
        if (!patch_has_solids(patch)) continue;

        ray_hit_solids(ray, patch->plan.piece->alone, patch->plan.offset);
        left--;
    }
}

/// Follows the ray through all but the screens, and sets `stop` if it is stopped.
static bool passes_mesh(ray *ray, const carved_mesh *carved, vec3 *stop) {
    const prepared_level *level = ray->mesh->level;
    if (level->flat && !ray->has_solids) return passes_flat_ground(ray, stop);

    ray_put_on_lattice(ray);
    ray_hit_solids(ray, level, (vec3){0, 0, 0});
    hit_solids_of_pieces(ray, carved);
    if (!ray->has_solids) ray_hit_void(ray);
    ray_hit_faces(ray);
    *stop = ray_point(ray, lesser(ray->clear, 1));
    return ray->clear > 1;
}

/// Sets `stop` if a screen stops the ray.
static bool passes_screens(const nav *nav, sight_end from, sight_end to, vec3 *stop) {
    if (nav->screens.count == 0) return true;

    ray ray = ray_between(nav_carved_base(nav), from, to);
    ray_put_on_lattice(&ray);
    ray_hit_screens(&ray, &nav->screens, from.agent, to.agent);
    *stop = ray_point(&ray, lesser(ray.clear, 1));
    return ray.clear > 1;
}

static double squared_length_between(vec3 from, vec3 to) {
    vec3 way = vec3_sub(to, from);
    return vec3_dot(way, way);
}

bool nav_sight_between(const nav *nav, sight_end from, sight_end to, vec3 *hit) {
    ray ray = ray_between(nav_carved_base(nav), from, to);
    vec3 stop;
    bool is_clear = passes_mesh(&ray, nav_carved_base(nav), &stop);
    if (is_clear) stop = ray.to;

    vec3 screened;
    if ((is_clear || hit) && !passes_screens(nav, from, to, &screened)) {
        if (squared_length_between(ray.from, screened) < squared_length_between(ray.from, stop))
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
