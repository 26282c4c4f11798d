// Past each limit comes a refusal that names it, before much memory is taken; and short of it, an answer.
#include "nav/worlds.h"
#include "support/counting.h"

#include <stdlib.h>

enum { MILLION = 1 << 20, MEGABYTE = 1 << 20 };

static skulk_error error;
static skulk_vec points[MILLION + 1];
static byte_tally bytes;

static void assert_peak_below(size_t megabytes) {
    if (bytes.peak >= megabytes * MEGABYTE) test_fail("it took %zu MiB", bytes.peak / MEGABYTE);
}

static skulk_status create_world(const skulk_level *level, skulk_world **out) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = peak_allocator(&bytes);
    bytes.peak = 0;
    return skulk_world_create(level, &options, out, &error);
}

/// Destroys the level.
static skulk_world *into_counted_world(skulk_level *level) {
    skulk_world *world;
    if (create_world(level, &world) != SKULK_OK) test_fail("%s", error.message);
    skulk_level_destroy(level);
    return world;
}

/// Destroys the level.
static void assert_world_refused(skulk_level *level, const char *words, size_t megabytes) {
    skulk_world *world;
    assert_int_equal(create_world(level, &world), SKULK_LIMIT);
    assert_contains(error.message, words);
    assert_peak_below(megabytes);
    assert_int_equal(bytes.held, 0);
    skulk_level_destroy(level);
}

static void assert_limit(skulk_world *world, skulk_status status, const char *words) {
    assert_int_equal(status, SKULK_LIMIT);
    assert_contains(skulk_world_error(world), words);
}

static skulk_level *yard(void) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 1000, 1000));
    return level;
}

/// A ring in `points`, which rises and falls by `wave`.
static skulk_shape ring(size_t count, double x, double radius, double wave) {
    for (size_t i = 0; i < count; i++) {
        double angle = 2 * acos(-1) * (double)i / (double)count;
        points[i] = AT3(x + radius * cos(angle), 500 + radius * sin(angle), wave * sin(3 * angle));
    }
    return (skulk_shape){points, count};
}

/// An outline in `points` that goes to and fro across the yard, at random.
static skulk_shape scribble(size_t count) {
    random_stream random = {1};
    for (size_t i = 0; i < count; i++) points[i] = AT(i % 2 ? -1 : 1001, random_between(&random, 0, 1000));
    return (skulk_shape){points, count};
}

static void too_many_points_links_or_cells_are_refused_as_they_are_added(void **state) {
    skulk_level *level = yard();
    assert_refused(skulk_level_add_wall(level, scribble(MILLION + 1), &error), SKULK_LIMIT,
                   "the limit is 1048576");
    assert_refused(skulk_level_add_floor(level, ring(4097, 0, 9, 1), &error), SKULK_LIMIT,
                   "may slope is 4096");
    assert_ok(skulk_level_add_floor(level, ring(4097, 0, 9, 0), &error));
    assert_refused(skulk_level_add_wall(level, BOX(0, 0, 1, 1.0001e12), &error), SKULK_LIMIT,
                   "further than 1e12");
    assert_ok(skulk_level_add_wall(level, BOX(0, 0, 1, 1e12), &error));
    skulk_faces faces = {points, 3, (uint32_t[]){0, 1, 2}, NULL, (1 << 24) / 3 + 1};
    assert_refused(skulk_level_add_faces(level, &faces, &error), SKULK_LIMIT, "16777216 points in all");
    skulk_grid grid = {(uint8_t[]){1}, 1 << 14, (1 << 14) + 1, {0, 0, 0}, 1, 1};
    assert_refused(skulk_level_add_grid(level, &grid, &error), SKULK_LIMIT, "268435456 cells in all");
    skulk_link link = {sizeof link, NULL, AT(1, 1), AT(2, 2), 1, false, NULL};
    for (int i = 0; i < 65536; i++) assert_ok(skulk_level_add_link(level, &link, &error));
    assert_refused(skulk_level_add_link(level, &link, &error), SKULK_LIMIT, "more than 65536 links");
    skulk_level_destroy(level);
}

static void a_grid_with_too_many_edges_is_refused_before_any_is_stored(void **state) {
    enum { SIDE = 2900 };
    uint8_t *cells = malloc((size_t)SIDE * SIDE);
    assert_non_null(cells);
    for (size_t i = 0; i < (size_t)SIDE * SIDE; i++) cells[i] = (i + i / SIDE) % 2;
    skulk_level *level = new_level();
    assert_ok(skulk_level_add_grid(level, &(skulk_grid){cells, SIDE, SIDE, {0, 0, 0}, 1, 1}, NULL));
    free(cells);
    assert_world_refused(level, "more than 16777216 edges", 1);
}

static void a_scribble_of_any_size_is_refused_as_a_wall_or_as_an_area(void **state) {
    for (size_t i = 0; i < 3; i++) {
        skulk_level *level = yard();
        if (i < 2) add_wall(level, scribble(i ? MILLION : 3000));
        if (i == 2) add_area(level, NULL, scribble(MILLION), 2);
        assert_world_refused(level, "cross or overlap too often", 96);
    }
}

static void thousands_of_walls_or_floors_on_one_spot_are_refused(void **state) {
    for (int floors = 0; floors < 2; floors++) {
        skulk_level *level = yard();
        for (int i = 0; i < 10000; i++)
            (floors ? add_floor : add_wall)(level, SLAB(400, 400, 600, 600, 3 * i * floors));
        assert_world_refused(level, "cross or overlap too often", 96);
    }
}

static void long_walls_may_cross_by_the_hundred_or_lie_side_by_side_by_the_thousand(void **state) {
    skulk_level *crossing = yard(), *slanted = yard();
    for (int i = 0; i < 100; i++) {
        add_wall(crossing, BOX(10 + 9 * i, 5, 11 + 9 * i, 995));
        add_wall(crossing, BOX(5, 10 + 9 * i, 995, 11 + 9 * i));
    }
    for (int i = 0; i < 1000; i++)
        add_wall(slanted, SHAPE(AT(10 + 0.4 * i, 10), AT(10.1 + 0.4 * i, 10), AT(510 + 0.4 * i, 990)));
    skulk_world *world = into_counted_world(crossing);
    assert_close(path_end(find_path(world, AT(15, 15), AT(500, 15), 0)).x, 19, 0);
    skulk_world_destroy(world);
    world = into_counted_world(slanted);
    assert_close(path_length(world, AT(1, 5), AT(999, 5), 0), 998, 0);
    assert_peak_below(64);
    skulk_world_destroy(world);
}

static void many_vast_outlines_that_must_be_cut_into_triangles_are_refused(void **state) {
    skulk_level *level = yard();
    for (int i = 0; i < 50; i++) add_floor(level, ring(4096, 2000 + 30 * i, 10, 1));
    assert_world_refused(level, "cut them into smaller faces", 4);
}

static void an_obstacle_past_a_limit_is_refused_and_the_world_goes_on(void **state) {
    skulk_world *world = into_counted_world(yard());
    assert_limit(world, skulk_obstacle_add(world, ring(4097, 500, 9, 0), NULL), "the limit is 4096");
    assert_limit(world, skulk_obstacle_add(world, scribble(4096), NULL), "cross or overlap too often");
    assert_true(bytes.held < MEGABYTE);
    // Far outside the level, these take no meshing.
    skulk_shape far = ring(4096, 1e6, 9, 0);
    skulk_obstacle last;
    for (int i = 0; i < 256; i++) assert_ok(skulk_obstacle_add(world, far, &last));
    assert_limit(world, skulk_obstacle_add(world, BOX(1, 1, 2, 2), NULL), "1048576 points in all");
    assert_ok(skulk_obstacle_move(world, last, BOX(1, 1, 2, 2)));
    assert_ok(skulk_obstacle_add(world, BOX(1, 1, 2, 2), NULL));
    assert_close(path_length(world, AT(1, 5), AT(9, 5), 0), 8, 0);
    assert_peak_below(96);
    skulk_world_destroy(world);
}

static void one_obstacle_more_than_65536_is_refused(void **state) {
    skulk_world *world = into_counted_world(yard());
    for (int i = 0; i < 65536; i++) assert_ok(skulk_obstacle_add(world, BOX(-9, -9, -8, -8), NULL));
    assert_limit(world, skulk_obstacle_add(world, BOX(1, 1, 2, 2), NULL), "65536 obstacles");
    assert_peak_below(24);
    skulk_world_destroy(world);
}

static void obstacles_added_until_they_are_too_tangled_can_still_be_saved_and_loaded(void **state) {
    skulk_world *world = into_counted_world(yard());
    skulk_status status = SKULK_OK;
    int count = 0;
    for (; status == SKULK_OK; count++) {
        // Each is a tangle of its own, so the cost of each addition is the same.
        skulk_shape shape = scribble(200);
        for (size_t i = 0; i < shape.count; i++)
            points[i] = AT(points[i].x / 100 + 30 * (count % 32) + 1, points[i].y / 100 + 1);
        assert_true(count < 32);
        status = skulk_obstacle_add(world, shape, NULL);
    }
    assert_int_equal(status, SKULK_LIMIT);
    assert_true(count > 2);
    skulk_bytes save;
    assert_ok(skulk_world_save(world, &save));
    assert_ok(skulk_world_load(world, save.data, save.size));
    skulk_bytes_free(&save);
    skulk_world_destroy(world);
}

static void a_radius_that_a_query_once_used_has_no_say_in_which_obstacles_are_refused(void **state) {
    skulk_world *world = into_counted_world(yard());
    skulk_vec at = snapped(world, AT(1, 1), 5);
    // Grown by the radius, each spike crosses all the rest.
    skulk_shape star = ring(1000, 500, 4, 0);
    for (size_t i = 0; i < star.count; i += 2)
        points[i] = AT((points[i].x + 500) / 2, (points[i].y + 500) / 2);
    assert_ok(skulk_obstacle_add(world, star, NULL));
    assert_limit(world, skulk_world_snap(world, at, 5, &at), "grown by a radius of 5");
    skulk_world_destroy(world);
}

static void
where_the_shortest_path_would_take_minutes_to_find_a_path_is_open_and_nearly_as_short(void **state) {
    random_stream random = {1};
    skulk_level *level = yard();
    for (int i = 0; i < 4000; i++) {
        double x = random_between(&random, 10, 990), y = random_between(&random, 10, 890);
        add_wall(level, BOX(x, y, x + 0.01, y + 0.01));
        for (int k = 0; k < 4; k++) add_link(level, NULL, AT(x - k - 1, y), AT(x, y - k - 1), -1, true);
    }
    add_wall(level, BOX(3, 900, 1001, 901));
    add_wall(level, BOX(-1, 950, 1001, 951));
    add_link(level, NULL, AT(500, 960), AT(500, 940), -1, false);
    skulk_world *world = into_counted_world(level);
    const skulk_path *path = find_path(world, AT(999, 990), AT(900, 5), 0);
    assert_true(path->complete);
    assert_close(path->length / (hypot(897, 895) + 1 + hypot(497, 39) + 20 + hypot(499, 30)), 1.05, 0.0501);
    size_t count = path->count;
    memcpy(points, path->points, count * sizeof *points);
    // Only a link is not in sight from end to end.
    for (size_t i = 1; i < count; i++)
        assert_true(points[i].y == 940 || distance(points[i - 1], points[i]) < 6 ||
                    sees(world, points[i - 1], points[i]));
    assert_peak_below(400);
    assert_true(bytes.held < (size_t)64 * MEGABYTE);
#ifndef __SANITIZE_ADDRESS__ // Under the sanitizers, each search takes seconds.
    // What the caches now hold makes no difference.
    path = find_path(world, AT(999, 990), AT(900, 5), 0);
    assert_int_equal(path->count, count);
    assert_memory_equal(path->points, points, count * sizeof *points);
#endif
    skulk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_many_points_links_or_cells_are_refused_as_they_are_added),
        cmocka_unit_test(a_grid_with_too_many_edges_is_refused_before_any_is_stored),
        cmocka_unit_test(a_scribble_of_any_size_is_refused_as_a_wall_or_as_an_area),
        cmocka_unit_test(thousands_of_walls_or_floors_on_one_spot_are_refused),
        cmocka_unit_test(long_walls_may_cross_by_the_hundred_or_lie_side_by_side_by_the_thousand),
        cmocka_unit_test(many_vast_outlines_that_must_be_cut_into_triangles_are_refused),
        cmocka_unit_test(an_obstacle_past_a_limit_is_refused_and_the_world_goes_on),
        cmocka_unit_test(one_obstacle_more_than_65536_is_refused),
        cmocka_unit_test(obstacles_added_until_they_are_too_tangled_can_still_be_saved_and_loaded),
        cmocka_unit_test(a_radius_that_a_query_once_used_has_no_say_in_which_obstacles_are_refused),
        cmocka_unit_test(
            where_the_shortest_path_would_take_minutes_to_find_a_path_is_open_and_nearly_as_short),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
