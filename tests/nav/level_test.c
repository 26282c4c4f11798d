// Building a level, and refusing bad shapes.
#include "nav/worlds.h"

static skulk_error error;

static void a_bad_shape_is_refused_by_name_and_leaves_the_level_as_it_was(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 10, 10));
    assert_refused(skulk_level_add_floor(level, SHAPE(AT(0, 0), AT(1, 1)), &error), SKULK_INVALID,
                   "the floor has 2 points");
    assert_refused(skulk_level_add_wall(level, BOX(5, 0, 5, 10), &error), SKULK_INVALID,
                   "the wall has no area");
    assert_refused(skulk_level_add_pit(level, BOX(4, 0, NAN, 10), &error), SKULK_INVALID,
                   "point 2 of the pit is NaN");
    assert_refused(skulk_level_add_wall(level, BOX(4, 0, 6, 1e13), &error), SKULK_LIMIT,
                   "point 3 of the wall is further");
    assert_refused(skulk_level_add_area(level, "mud", BOX(4, 0, 6, 10), -1, &error), SKULK_INVALID,
                   "cost must be from 0");
    skulk_link link = {sizeof link, NULL, AT(0, 0), AT(INFINITY, 0), 1, false, NULL};
    assert_refused(skulk_level_add_link(level, &link, &error), SKULK_INVALID, "point 2 of the link");
    skulk_faces faces = {(skulk_vec[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, 3, (uint32_t[]){0, 1, 3}, NULL, 1};
    assert_refused(skulk_level_add_faces(level, &faces, &error), SKULK_INVALID,
                   "uses vertex 3, and there are only 3");
    skulk_grid grid = {(uint8_t[]){1, 7}, 2, 1, {0, 0, 0}, 1, 1};
    assert_refused(skulk_level_add_grid(level, &grid, &error), SKULK_INVALID, "cell (1, 0) of the grid is 7");
    grid.width = grid.depth = 1000000;
    assert_refused(skulk_level_add_grid(level, &grid, &error), SKULK_LIMIT, "1000000 by 1000000");
    skulk_entry boss = {skulk_string("boss"), skulk_agent_value((skulk_agent){1, 0, 1})};
    assert_refused(
        skulk_level_add_spawn(level, &(skulk_spawn){sizeof(skulk_spawn), .fields = &boss, 1}, &error),
        SKULK_INVALID, "hold an agent");
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(1, 5), AT(9, 5), 0), 8, 0);
    skulk_world_destroy(world);
}

static void a_level_with_no_floor_left_is_refused(void **state) {
    skulk_level *level = new_level();
    skulk_world *world;
    assert_refused(skulk_world_create(level, NULL, &world, &error), SKULK_BAD_DATA, "no floor");
    add_floor(level, BOX(0, 0, 10, 10));
    add_wall(level, BOX(-1, -1, 5, 11));
    add_pit(level, BOX(5, -1, 11, 11));
    assert_refused(skulk_world_create(level, NULL, &world, &error), SKULK_BAD_DATA,
                   "all of it is wall or pit");
    skulk_level_destroy(level);
}

static void outlines_that_cross_themselves_or_repeat_points_are_repaired(void **state) {
    skulk_level *level = new_level();
    add_floor(level, SHAPE(AT(0, 0), AT(0, 0), AT(0, 10), AT(10, 10), AT(10, 10), AT(10, 0), AT(0, 0)));
    add_wall(level, SHAPE(AT(2, 4), AT(8, 6), AT(8, 4), AT(2, 6)));
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(5, 3), AT(5, 7), 0), 2 + 2 * sqrt(10), 1e-9);
    assert_close(snapped(world, AT(2.1, 5), 0).x, 2, 0);
    assert_close(snapped(world, AT(7.9, 5), 0).x, 8, 0);
    skulk_world_destroy(world);
}

static void hundreds_of_walls_on_one_spot_are_one_wall(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(-10, -10, 10, 10));
    for (int i = 0; i < 200; i++) {
        double x = 3 * cos(i * 0.1), y = 3 * sin(i * 0.1);
        add_wall(level, SHAPE(AT(x, y), AT(-x, -y), AT(-y, x)));
        add_wall(level, BOX(-1, -1, 1, 1));
    }
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(-6, 0), AT(6, 0), 0), 2 * sqrt(27) + acos(-1), 0.01);
    assert_close(path_length(world, AT(-8, 0), AT(8, 0), 1), 2 * sqrt(48) + 4 * acos(-1) / 3, 0.02);
    skulk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_shape_is_refused_by_name_and_leaves_the_level_as_it_was),
        cmocka_unit_test(a_level_with_no_floor_left_is_refused),
        cmocka_unit_test(outlines_that_cross_themselves_or_repeat_points_are_repaired),
        cmocka_unit_test(hundreds_of_walls_on_one_spot_are_one_wall),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
