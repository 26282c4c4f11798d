// Tests a line of sight in two passes.
//
// The first is against the level: its walls, floors and solids, and the obstacles that the mesh shows as
// stopping eyes. On a flat level with no solids that is one walk over the mesh, and on any other it is a ray
// cast in space (ray.h). The second is against the screens, such as smoke and low obstacles, which the mesh
// does not show. The nearer hit counts.
#include "nav/sight.h"

#include "mesh/locate.h"
#include "mesh/shadow.h"
#include "mesh/walk.h"
#include "nav/ray.h"
#include "nav/state.h"

/// What one pass has found.
typedef struct sight_result {
    bool is_clear;
    vec3 end; ///< Where the ray is stopped, or else its far end.
} sight_result;

// The ray.

static vec3 eye_position(const nav_mesh *mesh, sight_end end) {
    vec3 feet = end.feet;
    if (is_ground(feet.z)) {
        mesh_point below;
        bool has_floor = !mesh->level->flat && mesh_locate(mesh, feet, NULL, &below);
        feet.z = has_floor ? mesh_point_position(mesh, below).z : mesh->level->bounds.low.z;
    }
    return (vec3){feet.x, feet.y, feet.z + end.eye};
}

static uint32_t count_patches_with_solids(const carved_mesh *carved) {
    return carved->edited ? carved->edited->solid_count : 0;
}

static ray ray_between(const carved_mesh *carved, sight_end from, sight_end to) {
    const nav_mesh *mesh = &carved->mesh;
    return (ray){.mesh = mesh,
                 .has_solids = mesh->level->solids.count > 0 || count_patches_with_solids(carved) > 0,
                 .from = eye_position(mesh, from),
                 .to = eye_position(mesh, to),
                 .clear = RAY_UNSTOPPED};
}

/// Reads a ray that has been through its tests.
static sight_result result_of(const ray *ray) {
    bool is_clear = ray->clear > 1;
    return (sight_result){is_clear, is_clear ? ray->to : ray_point(ray, lesser(ray->clear, 1))};
}

// On flat ground.

/// Finds the face under an eye, which may be floor or a pit. False if the eye is in a wall.
static bool locate_eye(const nav_mesh *mesh, vec3 eye, mesh_point *out) {
    ipoint at = snap_to_lattice(&mesh->level->lattice, plan(eye));
    face_cursor cursor;
    faces_in_box(&cursor, mesh, (ibox){at, at});
    for (uint32_t face; (face = next_face(&cursor)) != NONE;) {
        *out = (mesh_point){at, face};
        if (face_kind_lets_eyes_pass(mesh->faces.items[face].kind) && face_holds(mesh, face, at)) return true;
    }

    // Rounding may have put an eye that is on the side of a wall just inside it.
    return mesh_locate(mesh, eye, NULL, out) && ipoint_distance(out->at, at) <= ROUNDING;
}

static sight_result walk_flat_ground(const ray *ray) {
    const lattice *lattice = &ray->mesh->level->lattice;
    mesh_point place;
    if (!locate_eye(ray->mesh, ray->from, &place)) return (sight_result){.is_clear = false, .end = ray->from};

    tracer tracer = {.mesh = ray->mesh, .rule = WALK_EYE};
    if (mesh_walk(&tracer, &place, to_lattice(lattice, plan(ray->to))))
        return (sight_result){.is_clear = true, .end = ray->to};

    // The walk has stopped at a wall. It knows no heights, so the hit takes the ray's height there.
    vec2 wall = from_lattice(lattice, place.at);
    double length = vec2_distance(plan(ray->from), plan(ray->to));
    double share = length > 0 ? vec2_distance(plan(ray->from), wall) / length : 0;
    return (sight_result){.is_clear = false, .end = {wall.x, wall.y, ray_point(ray, share).z}};
}

// In space.

static void hit_solids_of_patches(ray *ray, const carved_mesh *carved) {
    uint32_t untested = count_patches_with_solids(carved);
    for (uint32_t i = 0; untested > 0; i++) {
        const level_patch *patch = carved->patches.items[i];
        if (!patch_has_solids(patch)) continue;

        ray_hit_solids(ray, patch->plan.piece->alone, patch->plan.offset);
        untested--;
    }
}

static sight_result cast_in_space(ray *ray, const carved_mesh *carved) {
    ray_put_on_lattice(ray);
    ray_hit_solids(ray, ray->mesh->level, (vec3){0, 0, 0});
    hit_solids_of_patches(ray, carved);

    // Where there are solids, they say what is wall. Elsewhere all that has no floor is.
    if (!ray->has_solids) ray_hit_void(ray);
    ray_hit_faces(ray);
    return result_of(ray);
}

// The two passes.

static sight_result test_level(ray *ray, const carved_mesh *carved) {
    bool is_flat_ground = ray->mesh->level->flat && !ray->has_solids;
    return is_flat_ground ? walk_flat_ground(ray) : cast_in_space(ray, carved);
}

static bool has_screens(const nav *nav) { return nav->screens.count > 0; }

static sight_result test_screens(const nav *nav, sight_end from, sight_end to) {
    ray ray = ray_between(nav_carved_base(nav), from, to);
    ray_put_on_lattice(&ray);
    ray_hit_screens(&ray, &nav->screens, from.agent, to.agent);
    return result_of(&ray);
}

static bool is_nearer(vec3 point, vec3 other, vec3 origin) {
    vec3 to_point = vec3_sub(point, origin);
    vec3 to_other = vec3_sub(other, origin);
    return vec3_dot(to_point, to_point) < vec3_dot(to_other, to_other);
}

bool nav_sight_between(const nav *nav, sight_end from, sight_end to, vec3 *hit) {
    const carved_mesh *carved = nav_carved_base(nav);
    ray ray = ray_between(carved, from, to);
    sight_result result = test_level(&ray, carved);

    // Once the level has stopped the ray, a screen can only move the hit.
    if (has_screens(nav) && (result.is_clear || hit)) {
        sight_result screens = test_screens(nav, from, to);
        if (!screens.is_clear && is_nearer(screens.end, result.end, ray.from)) result.end = screens.end;
        result.is_clear &= screens.is_clear;
    }

    if (hit) *hit = result.end;
    return result.is_clear;
}

bool nav_sight(const nav *nav, vec3 from, double from_eye, vec3 to, double to_eye, vec3 *hit) {
    return nav_sight_between(nav, (sight_end){from, from_eye, 0}, (sight_end){to, to_eye, 0}, hit);
}

// The depth of a shadow.

/// Shadows are measured on flat ground alone. Once a level has been edited, no wall is sure to stay.
static bool can_measure_shadows(const nav *nav) {
    const prepared_level *level = nav_carved_base(nav)->mesh.level;
    return level->flat && level->solids.count == 0 && !nav->edits->has_had_any;
}

bool nav_sight_with_depth(const nav *nav, sight_end from, sight_end to, double *depth) {
    *depth = 0;
    if (!can_measure_shadows(nav)) return nav_sight_between(nav, from, to, NULL);

    const nav_mesh *mesh = &nav_carved_base(nav)->mesh;
    mesh_point place;
    if (!locate_eye(mesh, eye_position(mesh, from), &place)) return false;

    // This is the walk of walk_flat_ground, but it needs the wall that stops it, and not the point.
    const lattice *lattice = &mesh->level->lattice;
    tracer tracer = {.mesh = mesh, .rule = WALK_EYE};
    vec2 start = ipoint_to_vec2(place.at);
    vec2 end = to_lattice(lattice, plan(to.feet));
    if (mesh_walk(&tracer, &place, end)) return !has_screens(nav) || test_screens(nav, from, to).is_clear;

    *depth = mesh_shadow_depth(mesh, tracer.walls[0], start, end) / lattice->scale;
    return false;
}
