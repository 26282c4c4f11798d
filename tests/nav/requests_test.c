// The planner's search for a disc, which answers requests, against the search on a mesh with a radius, which
// answers skulk_world_path. The two share no more than the level.
#include "oracle.h"
#include "worlds.h"

#include "base/array.h"

#include <skulk/world.h>

enum { GRID_SIZE = 16, TRIPS_PER_RADIUS = 8 };

static const double RADII[] = {0, 0.1, 0.3, 0.5, 0.7};

static skulk_level *random_grid(random_stream *random) {
    char rows[GRID_SIZE * GRID_SIZE + 1] = {0};
    double wall_share = random_between(random, 0.15, 0.3);
    for (int i = 0; i < GRID_SIZE * GRID_SIZE; i++) rows[i] = random_unit(random) < wall_share ? '#' : '.';

    skulk_level *level = new_level();
    add_grid(level, GRID_SIZE, rows);
    return level;
}

static void drop_obstacles(skulk_world *world, random_stream *random, uint64_t count) {
    for (uint64_t i = 0; i < count; i++) {
        polygon outline = random_polygon(random, 1.5, i % 2);
        skulk_obstacle obstacle;
        assert_ok(skulk_obstacle_add(world, shape_of(&outline), &obstacle));
    }
}

static const skulk_path *requested_path(skulk_world *world, skulk_vec from, skulk_vec to, double radius) {
    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = radius;
    skulk_request request;
    assert_ok(skulk_world_request_path(world, from, to, &options, &request));

    const skulk_path *path = NULL;
    for (int step = 0; step < 600 && !path; step++) {
        assert_ok(skulk_world_step(world, 0.05));
        assert_ok(skulk_request_poll(world, request, &path));
    }
    assert_non_null(path);
    return path;
}

static double cost_if_complete(const skulk_path *path) { return path->complete ? path->cost : INFINITY; }

/// The mesh goes round a corner by a polygon. The disc may start inside that, and fits through a gap that it
/// just closes.
static void compare(skulk_world *world, skulk_vec from, skulk_vec to, double radius, uint64_t seed) {
    double most = cost_if_complete(find_path(world, from, to, radius));
    double least = fmin(most, cost_if_complete(find_path(world, from, to, 0.98 * radius)));
    double found = cost_if_complete(requested_path(world, from, to, radius));

    double slack = 0.2 * radius + 1e-4;
    if (found < least - slack || found > most + slack)
        test_fail("seed %d, radius %g, from %.9g, %.9g to %.9g, %.9g: %.9g is not from %.9g to %.9g",
                  (int)seed, radius, from.x, from.y, to.x, to.y, found, least, most);
}

/// A point beside a bend of the path, as near to the wall as a body gets that leans on it.
static skulk_vec point_at_bend(skulk_world *world, random_stream *random, skulk_vec from, skulk_vec to,
                               double radius) {
    const skulk_path *path = find_path(world, from, to, radius);
    if (path->count < 3) return from;

    skulk_vec bend = path->points[1 + (size_t)(random_unit(random) * (double)(path->count - 2))];
    bend.x += radius * random_between(random, -0.1, 0.1);
    bend.y += radius * random_between(random, -0.1, 0.1);
    return bend;
}

static void compare_on_seeded_levels(bool starts_at_bends) {
    for (uint64_t seed = 1; seed <= test_seed_count(30); seed++) {
        random_stream random = {seed};
        skulk_world *world = into_world(random_grid(&random));
        drop_obstacles(world, &random, seed % 6);

        for (size_t i = 0; i < COUNT_OF(RADII) * TRIPS_PER_RADIUS; i++) {
            double radius = RADII[i / TRIPS_PER_RADIUS];
            skulk_vec from = random_point(world, radius);
            skulk_vec to = random_point(world, radius);
            if (starts_at_bends && radius > 0) from = point_at_bend(world, &random, from, to, radius);
            compare(world, from, to, radius, seed);
        }
        skulk_world_destroy(world);
    }
}

static void a_request_gets_the_shortest_path(void **state) {
    (void)state;
    compare_on_seeded_levels(false);
}

static void so_does_one_that_starts_against_a_corner(void **state) {
    (void)state;
    compare_on_seeded_levels(true);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_request_gets_the_shortest_path),
        cmocka_unit_test(so_does_one_that_starts_against_a_corner),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
