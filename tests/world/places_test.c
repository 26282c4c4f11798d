// Where points, rays and bodies end up: with either axis up, on slopes, and under obstacles.
#include "fixture.h"

static skulk_level *empty_level(skulk_up up) {
    skulk_level_options options;
    skulk_level_options_init(&options);
    options.up = up;

    skulk_level *level;
    assert_ok(skulk_level_create(&options, &level, NULL));
    return level;
}

// Destroys the level.
static skulk_world *world_from(skulk_level *level) {
    skulk_world *world;
    assert_ok(skulk_world_create(level, NULL, &world, NULL));

    skulk_level_destroy(level);
    return world;
}

static skulk_vec point_at(skulk_up up, double x, double depth, double height) {
    return up == SKULK_UP_Y ? (skulk_vec){x, height, depth} : (skulk_vec){x, depth, height};
}

static void assert_same_point(skulk_vec point, skulk_vec wanted) {
    const double rounding = 1e-4;
    assert_close(point.x, wanted.x, rounding);
    assert_close(point.y, wanted.y, rounding);
    assert_close(point.z, wanted.z, rounding);
}

static void a_height_past_the_limit_of_a_coordinate_is_refused_with_either_axis_up(void **state) {
    (void)state;
    const double limit = 1e12;

    for (skulk_up up = SKULK_UP_Z; up <= SKULK_UP_Y; up++) {
        for (int sign = -1; sign <= 1; sign += 2) {
            skulk_level *level = empty_level(up);
            skulk_vec wall[] = {point_at(up, 0, 0, 0), point_at(up, 9, 0, 0),
                                point_at(up, 0, 9, sign * limit)};
            assert_ok(skulk_level_add_wall(level, (skulk_shape){wall, 3}, NULL));

            skulk_error error;
            wall[2] = point_at(up, 0, 9, sign * (limit + 1));
            assert_int_equal(skulk_level_add_wall(level, (skulk_shape){wall, 3}, &error), SKULK_LIMIT);
            assert_contains(error.message, "point 3");
            skulk_level_destroy(level);
        }
    }
}

static void a_blocked_ray_ends_at_the_wall_with_either_axis_up(void **state) {
    (void)state;
    for (skulk_up up = SKULK_UP_Z; up <= SKULK_UP_Y; up++) {
        const skulk_vec floor[] = {point_at(up, 0, 0, 0), point_at(up, 40, 0, 0), point_at(up, 40, 40, 0),
                                   point_at(up, 0, 40, 0)};
        const skulk_vec wall[] = {point_at(up, 20, 5, 0), point_at(up, 22, 5, 0), point_at(up, 22, 35, 0),
                                  point_at(up, 20, 35, 0)};
        skulk_level *level = empty_level(up);
        assert_ok(skulk_level_add_floor(level, (skulk_shape){floor, 4}, NULL));
        assert_ok(skulk_level_add_wall(level, (skulk_shape){wall, 4}, NULL));
        skulk_world *world = world_from(level);

        // The wall is halfway along the ray.
        bool is_blocked;
        skulk_vec end;
        skulk_vec from = point_at(up, 10, 10, 1);
        assert_ok(skulk_world_raycast(world, from, point_at(up, 30, 16, 1), &is_blocked, &end));
        assert_true(is_blocked);
        assert_same_point(end, point_at(up, 20, 13, 1));
        skulk_world_destroy(world);
    }
}

// A hillside that grows steeper, so that each of its strips is a face of its own.
static double hill_height(double x) { return 10 + x / 2 + x * x / 100; }

static void a_point_above_a_slope_snaps_straight_down_where_floors_are_stacked(void **state) {
    (void)state;
    enum { STRIP_COUNT = 20 };
    const double clearance = 2;

    skulk_level *level = empty_level(SKULK_UP_Z);
    const skulk_vec cave[] = {{0, 0, 0}, {STRIP_COUNT, 0, 0}, {STRIP_COUNT, 10, 0}, {0, 10, 0}};
    assert_ok(skulk_level_add_floor(level, (skulk_shape){cave, 4}, NULL));
    for (int x = 0; x < STRIP_COUNT; x++) {
        double low = hill_height(x);
        double high = hill_height(x + 1);
        const skulk_vec strip[] = {{x, 0, low}, {x + 1, 0, high}, {x + 1, 10, high}, {x, 10, low}};
        assert_ok(skulk_level_add_floor(level, (skulk_shape){strip, 4}, NULL));
    }
    skulk_world *world = world_from(level);

    // Each point is near the upper edge of its strip, where the next strip is nearer than the ground below.
    for (int x = 0; x < STRIP_COUNT; x++) {
        const double share = 0.75;
        skulk_vec ground = {x + share, 5, (1 - share) * hill_height(x) + share * hill_height(x + 1)};

        skulk_vec snapped;
        assert_ok(
            skulk_world_snap(world, (skulk_vec){ground.x, ground.y, ground.z + clearance}, 0, &snapped));
        assert_same_point(snapped, ground);
    }
    skulk_world_destroy(world);
}

static void a_body_steps_out_from_under_an_obstacle_that_is_moved_on_to_it(void **state) {
    (void)state;
    const skulk_vec far_off[] = {{80, 80, 0}, {90, 80, 0}, {90, 90, 0}, {80, 90, 0}};
    const skulk_vec on_top[] = {{19, 65, 0}, {29, 65, 0}, {29, 75, 0}, {19, 75, 0}};
    skulk_world *world = fixture_world(NULL);
    skulk_agent agent = fixture_spawn(world, NULL, NULL, 20, 70);

    skulk_obstacle crate;
    assert_ok(skulk_obstacle_add(world, (skulk_shape){far_off, 4}, &crate));
    fixture_step(world, 1);
    assert_ok(skulk_obstacle_move(world, crate, (skulk_shape){on_top, 4}));
    fixture_step(world, 1);

    // The nearest free point is against the crate's left side.
    skulk_agent_view view = fixture_read(world, agent);
    assert_close(view.position.x, 19 - view.radius, 0.05);
    assert_close(view.position.y, 70, 0.05);
    skulk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_height_past_the_limit_of_a_coordinate_is_refused_with_either_axis_up),
        cmocka_unit_test(a_blocked_ray_ends_at_the_wall_with_either_axis_up),
        cmocka_unit_test(a_point_above_a_slope_snaps_straight_down_where_floors_are_stacked),
        cmocka_unit_test(a_body_steps_out_from_under_an_obstacle_that_is_moved_on_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
