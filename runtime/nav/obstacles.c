// Obstacles.
#include "base/error.h"
#include "level/level.h"
#include "mesh/prices.h"
#include "nav/state.h"

#include <string.h>

enum { MOST_OBSTACLES = 1 << 16, MOST_OBSTACLE_POINTS = 1 << 12, MOST_POINTS_IN_ALL = 1 << 20 };

void obstacle_free(const skulk_allocator *memory, obstacle *shape) {
    memory_free(memory, shape->points);
    array_free(memory, &shape->outline);
}

/// `replaced` is how many points the obstacle had before.
static skulk_status make_obstacle(const nav *nav, uint64_t id, const vec3 *points, size_t count,
                                  uint32_t replaced, obstacle *out, skulk_error *error) {
    if (count > MOST_OBSTACLE_POINTS)
        return error_set(error, SKULK_LIMIT, "the obstacle has %zu points; the limit is %d", count,
                         MOST_OBSTACLE_POINTS);
    if (nav->obstacle_points - replaced + count > MOST_POINTS_IN_ALL)
        return error_set(error, SKULK_LIMIT, "a world's obstacles may have %d points in all",
                         MOST_POINTS_IN_ALL);
    TRY(check_outline(points, count, SKULK_UP_Z, "obstacle", error));
    *out = (obstacle){
        .id = id, .points = memory_take(nav->memory, count, sizeof *points), .point_count = (uint32_t)count};
    if (!out->points || !lattice_outline(nav->memory, &nav->level->lattice, points, count, &out->outline)) {
        obstacle_free(nav->memory, out);
        return error_no_memory(error);
    }
    for (size_t i = 0; i < count; i++) out->points[i] = points[i];
    out->box = outline_box(out->outline.items, out->outline.count);
    out->shape = prepared_shape_channel(nav->level, CHANNEL_OBSTACLE, points, count, out->box);
    out->box = box_grown(out->box, 2);
    return SKULK_OK;
}

typedef struct rebuilding {
    nav *nav;
    bool opened;
} rebuilding;

static void note_rebuilt(void *user, nav_mesh *mesh, ibox box) {
    const rebuilding *change = user;
    for (int i = 0; i < GRAPHS_PER_MESH; i++)
        if (mesh->graphs[i]) graph_note_change(mesh->graphs[i], box);
    // An idle mesh is only a cache, and must not decide who plans again.
    if (mesh->users > 0) nav_note_change(change->nav, box, change->opened);
}

/// Makes every mesh match the list of obstacles, which has changed in two boxes; or none, if that fails.
static bool rebuild(nav *nav, ibox left, ibox entered) {
    radii_keep_few_idle(nav);
    for (uint32_t i = 0; i < nav->meshes.count;) {
        nav_mesh *mesh = nav->meshes.items[i];
        if (mesh_prepare(nav->builder, mesh, &nav->obstacles, (ibox[]){left, entered})) {
            i++;
            continue;
        }
        // Nor may an idle mesh have a change refused.
        bool is_idle = i > 0 && mesh->users == 0 && mesh_builder_refused(nav->builder);
        mesh_abandon(nav->builder, is_idle ? mesh : NULL);
        if (!is_idle) return false;
        nav_drop_mesh(nav, i);
    }
    mesh_commit(nav->builder, note_rebuilt, &(rebuilding){nav, left.low.x <= left.high.x});
    return true;
}

skulk_status obstacles_append(nav *nav, uint64_t id, const vec3 *points, size_t count, skulk_error *error) {
    if (nav->obstacles.count == MOST_OBSTACLES)
        return error_set(error, SKULK_LIMIT, "a world may have %d obstacles", MOST_OBSTACLES);
    if (!array_reserve(nav->memory, &nav->obstacles, nav->obstacles.count + 1)) return error_no_memory(error);
    obstacle *made = &nav->obstacles.items[nav->obstacles.count];
    TRY(make_obstacle(nav, id, points, count, 0, made, error));
    nav->obstacles.count++;
    nav->obstacle_points += made->point_count;
    return SKULK_OK;
}

static void discard(nav *nav, obstacle *shape) {
    nav->obstacle_points -= shape->point_count;
    obstacle_free(nav->memory, shape);
    memmove(shape, shape + 1,
            (size_t)(nav->obstacles.items + --nav->obstacles.count - shape) * sizeof *shape);
}

skulk_status nav_obstacle_add(nav *nav, const vec3 *points, size_t count, uint64_t *id, skulk_error *error) {
    TRY(obstacles_append(nav, nav->last_obstacle + 1, points, count, error));
    if (!rebuild(nav, EMPTY_BOX, nav->obstacles.items[nav->obstacles.count - 1].box)) {
        discard(nav, &nav->obstacles.items[nav->obstacles.count - 1]);
        return mesh_builder_failure(nav->builder, error);
    }
    *id = ++nav->last_obstacle;
    return SKULK_OK;
}

static skulk_status find(const nav *nav, uint64_t id, obstacle **out, skulk_error *error) {
    uint32_t low = 0, high = nav->obstacles.count;
    while (low < high) {
        uint32_t middle = low + (high - low) / 2;
        *out = &nav->obstacles.items[middle];
        if ((*out)->id == id) return SKULK_OK;
        if ((*out)->id < id)
            low = middle + 1;
        else
            high = middle;
    }
    return error_set(error, SKULK_GONE, "the obstacle has been removed");
}

skulk_status nav_obstacle_move(nav *nav, uint64_t id, const vec3 *points, size_t count, skulk_error *error) {
    obstacle *shape, moved;
    TRY(find(nav, id, &shape, error));
    TRY(make_obstacle(nav, id, points, count, shape->point_count, &moved, error));
    if (count == shape->point_count && memcmp(moved.points, shape->points, count * sizeof *points) == 0) {
        obstacle_free(nav->memory, &moved);
        return SKULK_OK;
    }
    obstacle before = *shape;
    *shape = moved;
    bool rebuilt = rebuild(nav, before.box, moved.box);
    if (!rebuilt) *shape = before;
    nav->obstacle_points += shape->point_count - before.point_count;
    obstacle_free(nav->memory, rebuilt ? &before : &moved);
    return rebuilt ? SKULK_OK : mesh_builder_failure(nav->builder, error);
}

skulk_status nav_obstacle_remove(nav *nav, uint64_t id, skulk_error *error) {
    obstacle *shape;
    TRY(find(nav, id, &shape, error));
    ibox box = shape->box;
    shape->box = EMPTY_BOX;
    if (!rebuild(nav, box, EMPTY_BOX)) {
        shape->box = box;
        return mesh_builder_failure(nav->builder, error);
    }
    discard(nav, shape);
    return SKULK_OK;
}

skulk_status obstacles_carve_all(nav *nav, skulk_error *error) {
    ibox all = EMPTY_BOX;
    for (uint32_t i = 0; i < nav->obstacles.count; i++) all = box_union(all, nav->obstacles.items[i].box);
    if (!rebuild(nav, EMPTY_BOX, all)) return mesh_builder_failure(nav->builder, error);
    costs_changed(nav);
    nav_forget_changes(nav);
    return SKULK_OK;
}

skulk_status nav_inherit(nav *nav, const struct nav *old, skulk_error *error) {
    nav->last_obstacle = old->last_obstacle;
    memcpy(nav->leases, old->leases, sizeof nav->leases);
    nav->lease_count = old->lease_count;
    for (uint32_t i = 0; i < old->obstacles.count; i++) {
        const obstacle *shape = &old->obstacles.items[i];
        TRY(obstacles_append(nav, shape->id, shape->points, shape->point_count, error));
    }
    for (uint32_t i = 0; i < old->level->names.count; i++) {
        uint32_t name = nav_find_name(nav, old->level->names.items[i]);
        if (name != NONE) nav->name_costs[name] = old->name_costs[i];
    }
    return obstacles_carve_all(nav, error);
}
