// Finding and moving a level's walls, for editors. A wall's id is its index among all the level's shapes.
#include "level/level.h"

#include "base/error.h"

static const level_shape *wall_of(const skulk_level *level, size_t id) {
    bool exists = level && id < level->shapes.count && level->shapes.items[id].kind == SHAPE_WALL;
    return exists ? &level->shapes.items[id] : NULL;
}

static bool winds_around(const vec3 *points, uint32_t count, vec2 at) {
    int turns = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec2 a = vec2_sub(plan(points[i]), at), b = vec2_sub(plan(points[(i + 1) % count]), at);
        turns +=
            (a.y <= 0 && b.y > 0 && vec2_cross(a, b) > 0) - (a.y > 0 && b.y <= 0 && vec2_cross(a, b) < 0);
    }
    return turns != 0;
}

bool skulk_level_find_wall(const skulk_level *level, skulk_vec at, size_t *id) {
    for (size_t i = level && id ? level->shapes.count : 0; i-- > 0;) {
        const level_shape *wall = wall_of(level, i);
        if (!wall ||
            !winds_around(level->points.items + wall->first, wall->count, plan(swap_axes(level->up, at))))
            continue;
        *id = i;
        return true;
    }
    return false;
}

size_t skulk_level_wall(const skulk_level *level, size_t id, skulk_vec *points, size_t capacity) {
    const level_shape *wall = wall_of(level, id);
    if (!wall) return 0;
    for (size_t i = 0; points && i < wall->count && i < capacity; i++)
        points[i] = swap_axes(level->up, level->points.items[wall->first + i]);
    return wall->count;
}

skulk_status skulk_level_move_wall(skulk_level *level, size_t id, skulk_vec by, skulk_error *error) {
    if (!level) return error_set(error, SKULK_INVALID, "level is NULL");
    const level_shape *wall = wall_of(level, id);
    if (!wall) return error_set(error, SKULK_NOT_FOUND, "the level has no wall %zu", id);
    vec3 *moved = memory_take(&level->memory, wall->count, sizeof *moved);
    if (!moved) return error_no_memory(error);
    vec3 *points = level->points.items + wall->first;
    by = swap_axes(level->up, by);
    for (uint32_t i = 0; i < wall->count; i++)
        moved[i] = (vec3){points[i].x + by.x, points[i].y + by.y, points[i].z};
    skulk_status status = check_outline(moved, wall->count, SKULK_UP_Z, "moved wall", error);
    for (uint32_t i = 0; status == SKULK_OK && i < wall->count; i++) points[i] = moved[i];
    memory_free(&level->memory, moved);
    return status;
}
