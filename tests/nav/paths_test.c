// Paths whose answers are known, from geometry or from published benchmarks.
#include "nav/worlds.h"

#include <skulk/readers.h>

#include <stdio.h>
#include <stdlib.h>

static void assert_at(skulk_vec point, double x, double y) {
    assert_close(point.x, x, 0);
    assert_close(point.y, y, 0);
}

static void a_path_bends_at_the_very_corners_of_a_wall(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 10, 10));
    add_wall(level, BOX(4, 4, 6, 7));
    add_wall(level, BOX(1.1, 8.3, 2.35, 11));
    skulk_world *world = into_world(level);
    const skulk_path *path = find_path(world, AT(1, 5), AT(9, 5), 0);
    assert_close(path->length, 2 + 2 * sqrt(10), 1e-12);
    assert_int_equal(path->count, 4);
    assert_at(path->points[1], 4, 4);
    assert_at(path->points[2], 6, 4);
    assert_close(path_length(world, AT(4, 4), AT(6, 7), 0), 5, 1e-12);
    path = find_path(world, AT(0.5, 9), AT(3, 9), 0);
    assert_at(path->points[1], 1.1, 8.3);
    assert_at(path->points[2], 2.35, 8.3);
    skulk_world_destroy(world);
}

static void a_straight_path_has_two_points(void **state) {
    char rows[20 * 8 + 1] = {0};
    memset(rows, '.', sizeof rows - 1);
    skulk_level *level = new_level();
    add_grid(level, 20, rows);
    skulk_world *world = into_world(level);
    assert_int_equal(find_path(world, AT(0.5, 0.5), AT(19.5, 7.5), 0)->count, 2);
    assert_int_equal(find_path(world, AT(0, 0), AT(20, 0), 0)->count, 2);
    assert_int_equal(find_path(world, AT(3, 3), AT(3, 3), 0.5)->count, 2);
    skulk_world_destroy(world);
}

static void a_path_to_another_island_ends_at_the_nearest_shore(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 10, 10));
    add_floor(level, BOX(12, 0, 20, 10));
    skulk_world *world = into_world(level);
    const skulk_path *path = find_path(world, AT(1, 1), AT(15, 5), 0);
    assert_false(path->complete);
    assert_at(path_end(path), 10, 5);
    assert_at(path_end(find_path(world, AT(1, 1), AT(-1e9, 3), 0)), 0, 3);
    skulk_world_destroy(world);
}

static void a_body_rounds_a_corner_at_its_radius(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 2, 10));
    add_floor(level, BOX(0, 0, 10, 2));
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(1, 9), AT(9, 1), 0.5), 14.821, 0.001 * 14.821);
    assert_true(find_path(world, AT(1, 9), AT(10, 0), 0.5)->complete);
    assert_false(find_path(world, AT(1, 9), AT(10.2, 1), 0.5)->complete);
    skulk_world_destroy(world);
}

static void each_radius_takes_the_gap_that_it_fits(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 20, 10));
    add_wall(level, BOX(9, 0, 11, 1));
    add_wall(level, BOX(9, 3, 11, 4.6));
    add_wall(level, BOX(9, 5.4, 11, 10));
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(2, 5), AT(18, 5), 0.3), 16, 0);
    assert_close(path_length(world, AT(2, 5), AT(18, 5), 0.4), 16, 0);
    assert_close(path_length(world, AT(2, 5), AT(18, 5), 0.5), 16.873, 0.01);
    assert_true(find_path(world, AT(2, 5), AT(18, 5), 1)->complete);
    assert_false(find_path(world, AT(2, 5), AT(18, 5), 1.1)->complete);
    const skulk_path *path;
    skulk_path_options huge = {sizeof huge, 1e9, {0}};
    assert_int_equal(skulk_world_path(world, AT(2, 5), AT(18, 5), &huge, &path), SKULK_NOT_FOUND);
    skulk_world_destroy(world);
}

static void a_slanted_gap_just_as_wide_as_a_body_lets_it_through(void **state) {
    for (int i = 0; i < 40; i++) {
        double angle = 0.03 + i * 0.02, x = 5 + cos(angle), y = 5 + sin(angle);
        skulk_level *level = new_level();
        add_floor(level, BOX(0, 0, 10, 10));
        add_wall(level, BOX(0, 0, 5, 5));
        add_wall(level, BOX(x, y, 10, 10));
        skulk_world *world = into_world(level);
        assert_true(find_path(world, AT(1, 9), AT(9, 1), 0.5)->complete);
        assert_false(find_path(world, AT(1, 9), AT(9, 1), 0.506)->complete);
        skulk_world_destroy(world);
    }
}

static void overlapping_walls_are_one_wall(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 10, 10));
    add_wall(level, BOX(3, 3, 6, 6));
    add_wall(level, BOX(8, 5, 5, 8));
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(1, 1), AT(9, 9), 0), 12.3367, 1e-4);
    skulk_world_destroy(world);
}

static void a_gap_of_no_width_is_closed_to_feet_and_eyes(void **state) {
    skulk_level *level = new_level();
    add_grid(level, 4,
             "..##"
             "..##"
             "##.."
             "##..");
    skulk_world *world = into_world(level);
    const skulk_path *path = find_path(world, AT(1, 1), AT(3, 3), 0);
    assert_false(path->complete);
    assert_at(path_end(path), 2, 2);
    assert_false(sees(world, AT(1, 1), AT(3, 3)));
    // The point where they touch belongs to both sides.
    assert_close(path_length(world, AT(2, 2), AT(1, 2), 0), 1, 0);
    assert_close(path_length(world, AT(2, 2), AT(3, 2), 0), 1, 0);
    skulk_world_destroy(world);
}

/// A box, turned about the origin.
static skulk_shape turned(skulk_shape box, double angle, skulk_vec points[4]) {
    for (int i = 0; i < 4; i++)
        points[i] = AT(box.points[i].x * cos(angle) - box.points[i].y * sin(angle),
                       box.points[i].x * sin(angle) + box.points[i].y * cos(angle));
    return (skulk_shape){points, 4};
}

static void shapes_that_touch_along_a_slanted_edge_leave_no_crack(void **state) {
    for (int i = 0; i < 60; i++) {
        skulk_vec points[4], ends[4];
        double angle = 0.1 * i;
        skulk_level *level = new_level();
        add_floor(level, turned(BOX(0, 0, 10, 10), angle, points));
        add_floor(level, turned(BOX(10, 3, 20, 7.3), angle, points));
        add_wall(level, turned(BOX(14, 0, 16, 5), angle, points));
        skulk_world *world = into_world(level);
        turned(SHAPE(AT(1, 6), AT(19, 6), AT(0, 0), AT(0, 0)), angle, ends);
        assert_close(path_length(world, ends[0], ends[1], 0.5), 18, 1e-9);
        skulk_obstacle plug;
        assert_ok(skulk_obstacle_add(world, turned(BOX(14.3, 5, 15.1, 7.3), angle, points), &plug));
        assert_false(find_path(world, ends[0], ends[1], 0)->complete);
        skulk_world_destroy(world);
    }
}

static void nothing_depends_on_the_size_of_a_unit_or_on_where_zero_is(void **state) {
    const double frames[][2] = {{1e-6, 0}, {32, -5000}, {1e7, 0}, {1, 1e7}, {1000, -9e11}};
    for (size_t i = 0; i < sizeof frames / sizeof *frames; i++) {
        double unit = frames[i][0], o = frames[i][1];
        skulk_level *level = new_level();
        add_floor(level, BOX(o, o, o + 2 * unit, o + 10 * unit));
        add_floor(level, BOX(o, o, o + 10 * unit, o + 2 * unit));
        skulk_world *world = into_world(level);
        skulk_vec from = AT(o + unit, o + 9 * unit), to = AT(o + 9 * unit, o + unit);
        assert_close(path_length(world, from, to, 0) / unit, 2 * sqrt(50), 1e-6);
        assert_close(path_length(world, from, to, unit / 2) / unit, 14.821, 0.015);
        skulk_world_destroy(world);
    }
}

static void random_points_spread_evenly_over_the_floor(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 30, 1));
    add_floor(level, SHAPE(AT(0, 2), AT(10, 2), AT(0, 4)));
    skulk_world *world = into_world(level);
    int in_triangle = 0, in_tip = 0;
    for (int i = 0; i < 20000; i++) {
        skulk_vec at = random_point(world, 0);
        in_triangle += at.y >= 2;
        in_tip += at.y >= 2 && at.x > 5;
    }
    assert_close(in_triangle, 5000, 200);
    assert_close(in_tip, 1250, 120);
    skulk_world_destroy(world);
}

static void check_published(const char *name, const char *extension) {
    char path[256], line[256];
    (void)snprintf(path, sizeof path, "../shared/data/maps/%s.paths", name);
    FILE *queries = fopen(path, "r");
    if (!queries) {
        skip();
        return;
    }
    (void)snprintf(path, sizeof path, "../shared/data/maps/%s.%s", name, extension);
    skulk_level *level;
    assert_ok(skulk_level_read(path, NULL, &level, NULL));
    skulk_world *world = into_world(level);
    int count = 0;
    for (; fgets(line, sizeof line, queries); count++) {
        double numbers[5];
        char *rest = line;
        for (int i = 0; i < 5; i++) numbers[i] = strtod(rest, &rest);
        assert_close(path_length(world, AT(numbers[0], numbers[1]), AT(numbers[2], numbers[3]), 0),
                     numbers[4], 1e-4 + 1e-5 * numbers[4]);
    }
    assert_true(count > 800);
    (void)fclose(queries);
    skulk_world_destroy(world);
}

static void every_path_on_the_benchmark_maps_has_its_published_length(void **state) {
    const char *names[] = {"den520d", "brc202d", "AR0011SR", "Aurora"};
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        check_published(names[i], "map");
#ifdef __SANITIZE_ADDRESS__
        if (i == 3) break; // The largest map takes seconds under the sanitizers, so it is asked in one form.
#endif
        check_published(names[i], "mesh");
    }
    check_published("iron-harvest", "mesh");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_path_bends_at_the_very_corners_of_a_wall),
        cmocka_unit_test(a_straight_path_has_two_points),
        cmocka_unit_test(a_path_to_another_island_ends_at_the_nearest_shore),
        cmocka_unit_test(a_body_rounds_a_corner_at_its_radius),
        cmocka_unit_test(each_radius_takes_the_gap_that_it_fits),
        cmocka_unit_test(a_slanted_gap_just_as_wide_as_a_body_lets_it_through),
        cmocka_unit_test(overlapping_walls_are_one_wall),
        cmocka_unit_test(a_gap_of_no_width_is_closed_to_feet_and_eyes),
        cmocka_unit_test(shapes_that_touch_along_a_slanted_edge_leave_no_crack),
        cmocka_unit_test(nothing_depends_on_the_size_of_a_unit_or_on_where_zero_is),
        cmocka_unit_test(random_points_spread_evenly_over_the_floor),
        cmocka_unit_test(every_path_on_the_benchmark_maps_has_its_published_length),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
