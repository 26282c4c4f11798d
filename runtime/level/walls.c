// The public calls that find and move a level's walls, for editors. A wall's id is its index among all the
// level's shapes.
#include "base/error.h"
#include "level/level.h"

/// NULL if `id` is not a wall's.
static const level_shape *wall_of(const skulk_level *level, size_t id) {
    if (!level || id >= level->shapes.count) return NULL;
    const level_shape *shape = &level->shapes.items[id];
    return shape->kind == SHAPE_WALL ? shape : NULL;
}

/// Whether an outline holds `at`, by the non-zero winding rule.
static bool outline_holds(const vec3 *points, uint32_t count, vec2 at) {
    // Count the edges that cross the ray from `at` toward +x, with a sign for their direction.
    int winding = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec2 from = vec2_sub(plan(points[i]), at);
        vec2 to = vec2_sub(plan(points[(i + 1) % count]), at);
        bool goes_up = from.y <= 0 && to.y > 0;
        bool goes_down = from.y > 0 && to.y <= 0;
        if (goes_up && vec2_cross(from, to) > 0) winding++;
        if (goes_down && vec2_cross(from, to) < 0) winding--;
    }
    return winding != 0;
}

bool skulk_level_find_wall(const skulk_level *level, skulk_vec at, size_t *id) {
    if (!level || !id) return false;
    vec2 position = plan(swap_axes(level->up, at));

    // Where walls overlap, the one that was added last is found.
    for (size_t i = level->shapes.count; i-- > 0;) {
        const level_shape *wall = wall_of(level, i);
        if (wall && outline_holds(level_shape_points(level, wall), wall->count, position)) {
            *id = i;
            return true;
        }
    }
    return false;
}

size_t skulk_level_wall(const skulk_level *level, size_t id, skulk_vec *points, size_t capacity) {
    const level_shape *wall = wall_of(level, id);
    if (!wall) return 0;
    if (!points) return wall->count;

    const vec3 *stored = level_shape_points(level, wall);
    for (size_t i = 0; i < wall->count && i < capacity; i++) points[i] = swap_axes(level->up, stored[i]);
    return wall->count;
}

skulk_status skulk_level_move_wall(skulk_level *level, size_t id, skulk_vec by, skulk_error *error) {
    if (!level) return error_set(error, SKULK_INVALID, "level is NULL");
    const level_shape *wall = wall_of(level, id);
    if (!wall) return error_set(error, SKULK_NOT_FOUND, "the level has no wall %zu", id);

    // A copy is moved and checked first, so that a refused move changes nothing.
    vec3 *moved = memory_take(&level->memory, wall->count, sizeof *moved);
    if (!moved) return error_no_memory(error);
    vec3 *points = &level->points.items[wall->first];
    vec2 shift = plan(swap_axes(level->up, by));
    for (uint32_t i = 0; i < wall->count; i++)
        moved[i] = (vec3){points[i].x + shift.x, points[i].y + shift.y, points[i].z};

    skulk_status status = check_outline(moved, wall->count, SKULK_UP_Z, "moved wall", error);
    if (status == SKULK_OK) {
        for (uint32_t i = 0; i < wall->count; i++) points[i] = moved[i];
        former_level_free(&level->memory, &level->former);
    }
    memory_free(&level->memory, moved);
    return status;
}
