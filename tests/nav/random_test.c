// Seeded scenes of overlapping polygons, against brute force.
#include "nav/oracle.h"

#include <inttypes.h>

static scene plan;

static skulk_vec random_place(random_stream *random) {
    return AT(random_between(random, -2, SCENE_SIZE + 2), random_between(random, -2, SCENE_SIZE + 2));
}

static skulk_vec random_free_place(random_stream *random) {
    for (;;) {
        skulk_vec at = random_place(random);
        if (scene_is_free(&plan, at)) return at;
    }
}

/// Odd seeds are on whole numbers. With `as_obstacles`, the walls are added during play.
static skulk_world *world_for(uint64_t seed, random_stream *random, bool as_obstacles) {
    *random = (random_stream){seed};
    do random_scene(&plan, random, 3 + seed % 23, seed % 2);
    while (plan.node_count < 3);
    skulk_world *world = into_world(scene_level(&plan, as_obstacles ? plan.floor_count : plan.count));
    skulk_obstacle id;
    for (size_t i = plan.floor_count; as_obstacles && i < plan.count; i++)
        assert_ok(skulk_obstacle_add(world, shape_of(&plan.polygons[i]), &id));
    return world;
}

static void compare_lengths(uint64_t seed, bool as_obstacles) {
    random_stream random;
    skulk_world *world = world_for(seed, &random, as_obstacles);
    for (int i = 0; i < 12; i++) {
        skulk_vec from = random_free_place(&random), to = random_free_place(&random);
        double wanted = scene_shortest(&plan, from, to), length = path_length(world, from, to, 0);
        if (length != wanted && !(fabs(length - wanted) < 1e-4))
            test_fail("seed %" PRIu64 ": (%g, %g) to (%g, %g) is %f, not %f", seed, from.x, from.y, to.x,
                      to.y, length, wanted);
    }
    skulk_world_destroy(world);
}

static void paths_among_random_polygons_are_as_short_as_the_visibility_graphs(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(40); seed++) compare_lengths(seed, false);
}

static void paths_among_random_obstacles_are_as_short_as_the_visibility_graphs(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(40); seed++) compare_lengths(seed, true);
}

static void an_obstacle_that_only_touches_a_slanted_edge_leaves_no_gap(void **state) {
    const uint64_t touching[] = {913, 6229, 9263, 9905};
    for (size_t i = 0; i < sizeof touching / sizeof *touching; i++) compare_lengths(touching[i], true);
}

static void a_path_with_a_radius_never_comes_one_percent_too_near_a_wall(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(40); seed++) {
        random_stream random;
        skulk_world *world = world_for(seed, &random, seed % 4 >= 2);
        double radius = random_between(&random, 0.02, 0.8);
        skulk_vec from;
        for (int i = 0; i < 20 && skulk_world_random_point(world, radius, &from) == SKULK_OK; i++) {
            const skulk_path *path = find_path(world, from, random_place(&random), radius);
            for (size_t k = 0; k < path->count; k++) {
                double clearance = scene_clearance(&plan, path->points[k ? k - 1 : 0], path->points[k]);
                if (clearance < 0.99 * radius || !scene_is_free(&plan, path->points[k]))
                    test_fail("seed %" PRIu64 ": radius %g comes within %g", seed, radius, clearance);
            }
        }
        skulk_world_destroy(world);
    }
}

static void a_body_fits_wherever_it_is_its_radius_from_every_wall(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(40); seed++) {
        random_stream random;
        skulk_world *world = world_for(seed, &random, seed % 4 >= 2);
        double radius = random_between(&random, 0.02, 1.5);
        for (int i = 0; i < 100; i++) {
            skulk_vec at = random_place(&random), fits = at;
            bool is_found = skulk_world_snap(world, at, radius, &fits) == SKULK_OK;
            bool should_fit = scene_is_free(&plan, at) && scene_clearance(&plan, at, at) >= radius;
            if (should_fit ? !is_found || distance(at, fits) > 0
                           : is_found && (scene_clearance(&plan, fits, fits) < 0.99 * radius ||
                                          !scene_is_free(&plan, fits)))
                test_fail("seed %" PRIu64 ": radius %g at (%g, %g) went to (%.9g, %.9g)", seed, radius, at.x,
                          at.y, fits.x, fits.y);
        }
        skulk_world_destroy(world);
    }
}

static void a_goal_out_of_reach_gives_the_nearest_point_within_reach(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(20); seed++) {
        random_stream random;
        skulk_world *world = world_for(seed, &random, false);
        skulk_vec from = random_free_place(&random), to = random_place(&random),
                  end = path_end(find_path(world, from, to, 0));
        assert_true(find_path(world, from, end, 0)->complete);
        for (int i = 0; i < 200; i++) {
            skulk_vec other = random_free_place(&random);
            if (distance(other, to) < distance(end, to) - 1e-6 &&
                isfinite(scene_shortest(&plan, from, other)))
                test_fail("seed %" PRIu64 ": (%g, %g) is nearer", seed, other.x, other.y);
        }
        skulk_world_destroy(world);
    }
}

static void a_ray_is_blocked_just_when_it_crosses_a_wall(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(20); seed++) {
        random_stream random;
        skulk_world *world = world_for(seed, &random, seed % 4 >= 2);
        for (int i = 0; i < 100; i++) {
            skulk_vec from = random_free_place(&random), to = random_place(&random), end;
            bool blocked;
            assert_ok(skulk_world_raycast(world, from, to, &blocked, &end));
            assert_int_equal(blocked, !scene_is_clear(&plan, from, to));
            if (blocked) assert_close(scene_clearance(&plan, end, end), 0, 1e-5);
        }
        skulk_world_destroy(world);
    }
}

static void any_point_that_comes_back_is_accepted_again(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(30); seed++) {
        random_stream random;
        skulk_world *world = world_for(seed, &random, seed % 4 >= 2);
        double radius = seed % 3 ? 0 : 0.1;
        skulk_vec from, points[256];
        for (int i = 0; i < 6 && skulk_world_random_point(world, radius, &from) == SKULK_OK; i++) {
            const skulk_path *path = find_path(world, from, random_place(&random), radius);
            size_t count = path->count;
            assert_true(count <= 256);
            memcpy(points, path->points, count * sizeof *points);
            for (size_t k = 0; k < count; k++) {
                assert_close(distance(snapped(world, points[k], radius), points[k]), 0, 0);
                path = find_path(world, from, points[k], radius);
                assert_true(path->complete);
                assert_close(distance(path_end(path), points[k]), 0, 0);
                if (!find_path(world, points[k], from, radius)->complete)
                    test_fail("seed %" PRIu64 ": no way back from (%.9g, %.9g)", seed, points[k].x,
                              points[k].y);
            }
        }
        skulk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(paths_among_random_polygons_are_as_short_as_the_visibility_graphs),
        cmocka_unit_test(paths_among_random_obstacles_are_as_short_as_the_visibility_graphs),
        cmocka_unit_test(an_obstacle_that_only_touches_a_slanted_edge_leaves_no_gap),
        cmocka_unit_test(a_path_with_a_radius_never_comes_one_percent_too_near_a_wall),
        cmocka_unit_test(a_body_fits_wherever_it_is_its_radius_from_every_wall),
        cmocka_unit_test(a_goal_out_of_reach_gives_the_nearest_point_within_reach),
        cmocka_unit_test(a_ray_is_blocked_just_when_it_crosses_a_wall),
        cmocka_unit_test(any_point_that_comes_back_is_accepted_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
