#include "nav/worlds.h"

#include <stdlib.h>

skulk_level *new_level(void) {
    skulk_level *level;
    assert_ok(skulk_level_create(NULL, &level, NULL));
    return level;
}

void add_floor(skulk_level *level, skulk_shape shape) {
    assert_ok(skulk_level_add_floor(level, shape, NULL));
}
void add_wall(skulk_level *level, skulk_shape shape) { assert_ok(skulk_level_add_wall(level, shape, NULL)); }
void add_pit(skulk_level *level, skulk_shape shape) { assert_ok(skulk_level_add_pit(level, shape, NULL)); }

void add_area(skulk_level *level, const char *name, skulk_shape shape, double cost) {
    assert_ok(skulk_level_add_area(level, name, shape, cost, NULL));
}

void add_link(skulk_level *level, const char *name, skulk_vec from, skulk_vec to, double cost,
              bool both_ways) {
    skulk_link link = {sizeof link, name, from, to, cost, both_ways, NULL};
    assert_ok(skulk_level_add_link(level, &link, NULL));
}

void add_grid(skulk_level *level, size_t width, const char *rows) {
    uint8_t cells[4096];
    size_t count = strlen(rows);
    assert_true(count <= sizeof cells);
    for (size_t i = 0; i < count; i++)
        cells[i] = rows[i] == '.' ? SKULK_CELL_FLOOR : rows[i] == 'o' ? SKULK_CELL_PIT : SKULK_CELL_WALL;
    assert_ok(skulk_level_add_grid(level, &(skulk_grid){cells, width, count / width, {0, 0, 0}, 1, 1}, NULL));
}

skulk_world *into_world(skulk_level *level) {
    skulk_world *world;
    skulk_error error;
    skulk_status status = skulk_world_create(level, NULL, &world, &error);
    skulk_level_destroy(level);
    if (status != SKULK_OK) test_fail("%s", error.message);
    return world;
}

static const skulk_path *path_with(skulk_world *world, skulk_vec from, skulk_vec to,
                                   skulk_path_options options) {
    const skulk_path *path = NULL;
    options.size = sizeof options;
    if (skulk_world_path(world, from, to, &options, &path) != SKULK_OK)
        test_fail("%s", skulk_world_error(world));
    return path;
}

const skulk_path *find_path(skulk_world *world, skulk_vec from, skulk_vec to, double radius) {
    return path_with(world, from, to, (skulk_path_options){.radius = radius});
}

const skulk_path *find_priced_path(skulk_world *world, skulk_vec from, skulk_vec to, const char *name,
                                   skulk_value price) {
    skulk_entry entry = {skulk_string(name), price};
    return path_with(world, from, to, (skulk_path_options){.costs = skulk_table(&entry, 1)});
}

double path_length(skulk_world *world, skulk_vec from, skulk_vec to, double radius) {
    const skulk_path *path = find_path(world, from, to, radius);
    return path->complete ? path->length : INFINITY;
}

skulk_vec path_end(const skulk_path *path) { return path->points[path->count - 1]; }

skulk_vec snapped(skulk_world *world, skulk_vec point, double radius) {
    assert_ok(skulk_world_snap(world, point, radius, &point));
    return point;
}

skulk_vec random_point(skulk_world *world, double radius) {
    skulk_vec point;
    assert_ok(skulk_world_random_point(world, radius, &point));
    return point;
}

bool sees(skulk_world *world, skulk_vec from, skulk_vec to) {
    bool blocked;
    assert_ok(skulk_world_raycast(world, from, to, &blocked, NULL));
    return !blocked;
}

void assert_same_path(skulk_world *one, skulk_world *other, skulk_vec from, skulk_vec to, double radius) {
    const skulk_path *a = find_path(one, from, to, radius), *b = find_path(other, from, to, radius);
    bool same = a->count == b->count && a->complete == b->complete && a->cost == b->cost;
    for (size_t i = 0; same && i < a->count; i++)
        same = a->points[i].x == b->points[i].x && a->points[i].y == b->points[i].y &&
               a->points[i].z == b->points[i].z;
    if (!same)
        test_fail(
            "(%.17g, %.17g) to (%.17g, %.17g), radius %g: %zu points costing %.17g, and %zu costing %.17g",
            from.x, from.y, to.x, to.y, radius, a->count, a->cost, b->count, b->cost);
}

double distance(skulk_vec a, skulk_vec b) { return hypot(a.x - b.x, a.y - b.y); }

double random_between(random_stream *random, double low, double high) {
    return low + (high - low) * random_unit(random);
}
