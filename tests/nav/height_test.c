// Slopes, stairs, bridges and stacked floors.
#include "nav/worlds.h"

#include <skulk/agent.h>

/// A yard with a bridge across it, from x = 5 to 35, whose ramps stand in the middle of the yard.
static skulk_level *yard_with_bridge(void) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 40, 20));
    add_floor(level, RAMP(5, 8, 0, 15, 12, 4));
    add_floor(level, SLAB(15, 8, 25, 12, 4));
    add_floor(level, RAMP(25, 8, 4, 35, 12, 0));
    return level;
}

static void one_path_goes_over_a_bridge_and_another_under_it(void **state) {
    skulk_world *world = into_world(yard_with_bridge());
    for (int i = 0; i < 3; i++) {
        double radius = 0.75 * i;
        assert_close(path_length(world, AT(2, 10), AT(38, 10), radius), 36, 0);
        assert_close(path_length(world, AT(20, 2), AT(20, 18), radius), 16, 0);
        assert_close(path_length(world, AT(2, 10), AT3(20, 10, 4), radius), 18, 0);
        assert_true(path_length(world, AT3(20, 10, 4), AT3(20, 10, 0), radius) > 30);
    }
    assert_close(path_length(world, AT3(20, 10, 4), AT3(20, 10, 0), 0), hypot(15, 2) + 10 + hypot(5, 2),
                 1e-6);
    assert_false(find_path(world, AT(2, 10), AT3(20, 10, 4), 2.1)->complete);
    skulk_world_destroy(world);
}

static void a_body_with_no_radius_that_passes_the_foot_of_a_ramp_stays_on_the_ground(void **state) {
    skulk_world *world = into_world(yard_with_bridge());
    random_stream random = {1};
    skulk_entry radius = {skulk_string("radius"), skulk_number(0)};
    skulk_agent bodies[40];
    skulk_vec goal = AT3(20, 10, 0);
    for (int i = 0; i < 40; i++) {
        skulk_spawn spawn = {sizeof spawn, true, AT3(0.1 * i, random_between(&random, 8, 12), 0), NULL, NULL,
                             &radius,      1};
        assert_ok(skulk_agent_spawn(world, &spawn, &bodies[i]));
        assert_ok(skulk_agent_set_destination(world, bodies[i], goal));
    }
    for (int step = 0; step < 480; step++) {
        assert_ok(skulk_world_step(world, 1.0 / 60));
        for (int i = 0; i < 40; i++) {
            skulk_value position;
            assert_ok(skulk_agent_get(world, bodies[i], "position", &position));
            assert_close(position.as.point.z, 0, 0.01);
            if (step == 479) assert_close(distance(position.as.point, goal), 0, 0.1);
        }
    }
    skulk_world_destroy(world);
}

static void a_point_goes_to_the_floor_nearest_its_height_and_without_one_to_the_lowest(void **state) {
    skulk_world *world = into_world(yard_with_bridge());
    assert_close(snapped(world, AT(20, 10), 0).z, 0, 0);
    assert_close(snapped(world, AT3(20, 10, 3), 0).z, 4, 0);
    assert_close(snapped(world, AT3(20, 10, 1), 0).z, 0, 0);
    assert_close(snapped(world, AT(10, 10), 0).z, 2, 1e-9);
    assert_close(snapped(world, AT3(10, 10, 9), 0).x, 10, 0);
    assert_close(snapped(world, AT3(20, 8.1, 4), 0.5).z, 4, 0);
    assert_close(snapped(world, AT(15.1, 10), 0.5).z, 0, 0);
    skulk_world_destroy(world);
}

static void a_wall_or_an_obstacle_with_a_height_blocks_only_its_own_floor(void **state) {
    skulk_level *level = yard_with_bridge();
    add_wall(level, SLAB(16, 9, 24, 11, 0));
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(2, 10), AT(38, 10), 0.5), 36, 0);
    assert_true(path_length(world, AT(20, 2), AT(20, 18), 0) > 17);
    skulk_obstacle gate;
    assert_ok(skulk_obstacle_add(world, SLAB(15.2, 6, 15.8, 14, 4), &gate));
    assert_true(path_length(world, AT(2, 10), AT(38, 10), 0.5) > 36.5);
    assert_close(path_length(world, AT(15.5, 2), AT(15.5, 18), 0.4), 16, 0);
    assert_false(sees(world, AT3(14, 10, 5), AT3(20, 10, 5)));
    assert_true(sees(world, AT3(15.5, 2, 1), AT3(15.5, 18, 1)));
    assert_ok(skulk_obstacle_move(world, gate, BOX(15.2, 6, 15.8, 14)));
    assert_true(path_length(world, AT(15.5, 2), AT(15.5, 18), 0) > 16.02);
    skulk_world_destroy(world);
}

static void nobody_sees_through_a_floor_or_a_ramp(void **state) {
    skulk_world *world = into_world(yard_with_bridge());
    assert_false(sees(world, AT3(20, 10, 1), AT3(20, 10, 5)));
    assert_false(sees(world, AT3(19, 9, 5), AT3(21, 11, 1)));
    assert_true(sees(world, AT3(20, 11, 6), AT3(20, 19, 1)));
    assert_true(sees(world, AT(20, 2), AT(20, 18)));
    assert_false(sees(world, AT3(13, 2, 1), AT3(13, 18, 1)));
    assert_true(sees(world, AT3(6, 2, 1), AT3(6, 18, 1)));
    assert_true(sees(world, AT(6, 10), AT(14, 11)));
    assert_false(sees(world, AT3(2, 10, 1), AT3(38, 10, 1)));
    assert_false(sees(world, AT3(2, 10, 1), AT3(-2, 10, 1)));
    skulk_world_destroy(world);
}

static void low_steps_join_and_a_ledge_does_not(void **state) {
    skulk_level *level = new_level();
    for (int i = 0; i < 10; i++) add_floor(level, SLAB(i, 0, i + 1, 4, 0.4 * i));
    add_floor(level, SLAB(10, 0, 14, 4, 6));
    skulk_world *world = into_world(level);
    const skulk_path *path = find_path(world, AT(0.5, 2), AT(9.5, 2), 0.5);
    assert_close(path->length, 9, 0);
    assert_close(path_end(path).z, 3.6, 1e-12);
    assert_false(find_path(world, AT(0.5, 2), AT(12, 2), 0)->complete);
    skulk_world_destroy(world);
}

static void one_outline_can_arch_over_another_floor(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 40, 20));
    add_floor(level, SHAPE(AT3(5, 8, 0), AT3(15, 8, 4), AT3(25, 8, 4), AT3(35, 8, 0), AT3(35, 12, 0),
                           AT3(25, 12, 4), AT3(15, 12, 4), AT3(5, 12, 0)));
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(2, 10), AT3(20, 10, 4), 0.5), 18, 0);
    assert_close(path_length(world, AT(20, 2), AT(20, 18), 0.5), 16, 0);
    skulk_world_destroy(world);
}

static void a_stair_in_a_tower_leads_to_every_storey(void **state) {
    skulk_level *level = new_level();
    for (int i = 0; i < 8; i++) add_floor(level, SLAB(0, 0, 20, 20, 3 * i));
    for (int i = 0; i < 7; i++)
        add_floor(level, RAMP(5, i % 2 ? 12 : 4, 3 * i, 15, i % 2 ? 16 : 8, 3 * i + 3));
    skulk_world *world = into_world(level);
    // Up a flight, across to the next, along its side to its foot, and so on.
    assert_close(path_length(world, AT3(5, 8, 0), AT3(15, 8, 21), 0), 70 + 6 * hypot(10, 4), 1e-6);
    const skulk_path *path = find_path(world, AT3(1, 1, 21), AT3(1, 1, 0), 0.5);
    assert_true(path->complete);
    for (size_t i = 1; i < path->count; i++) assert_true(path->points[i].z <= path->points[i - 1].z + 1e-9);
    skulk_world_destroy(world);
}

static void each_of_a_hundred_storeys_that_fill_the_level_gets_its_share_of_random_points(void **state) {
    skulk_level *level = new_level();
    for (int i = 0; i < 100; i++) add_floor(level, SLAB(0, 0, 4, 4, 3 * i));
    skulk_world *world = into_world(level);
    int counts[10] = {0};
    for (int i = 0; i < 5000; i++) counts[(int)(random_point(world, 0).z / 30)]++;
    for (int i = 0; i < 10; i++) assert_close(counts[i], 500, 80);
    assert_close(path_length(world, AT3(1, 1, 297), AT3(3, 1, 297), 0.5), 2, 0);
    skulk_world_destroy(world);
}

static void a_spiral_of_faces_is_climbed_turn_by_turn(void **state) {
    enum { STEPS = 48, PER_TURN = 16 };
    skulk_vec vertices[2 * STEPS + 2];
    uint32_t indices[4 * STEPS], sizes[STEPS];
    for (uint32_t i = 0; i < 2 * STEPS + 2; i++) {
        uint32_t step = i / 2;
        double angle = 2 * acos(-1) * step / PER_TURN, radius = i % 2 ? 6 : 2;
        vertices[i] = AT3(radius * cos(angle), radius * sin(angle), 0.25 * step);
    }
    for (size_t i = 0; i < STEPS; i++) {
        uint32_t first = 2 * (uint32_t)i;
        memcpy(&indices[4 * i], (uint32_t[]){first, first + 1, first + 3, first + 2}, 4 * sizeof *indices);
        sizes[i] = 4;
    }
    skulk_level *level = new_level();
    assert_ok(
        skulk_level_add_faces(level, &(skulk_faces){vertices, 2 * STEPS + 2, indices, sizes, STEPS}, NULL));
    skulk_world *world = into_world(level);
    double inner_edge = STEPS * 4 * sin(acos(-1) / PER_TURN);
    assert_close(path_length(world, AT3(2, 0, 0), AT3(2, 0, 12), 0), inner_edge, 1e-5);
    assert_close(path_length(world, AT3(0, 2.5, 1), AT3(0, 2.5, 9), 0.5), inner_edge * 2 / 3 + 2 * acos(-1),
                 0.1);
    skulk_world_destroy(world);
}

static void with_solids_sight_is_tested_against_them(void **state) {
    skulk_level_options options;
    skulk_level_options_init(&options);
    options.up = SKULK_UP_Y;
    skulk_level *level;
    assert_ok(skulk_level_create(&options, &level, NULL));
    add_floor(level, SHAPE({0, 0, 0}, {4, 0, 0}, {4, 0, 10}, {0, 0, 10}));
    add_floor(level, SHAPE({6, 0, 0}, {10, 0, 0}, {10, 0, 10}, {6, 0, 10}));
    const skulk_vec fence[] = {{5, 0, 0}, {5, 0, 5}, {5, 1, 5}, {5, 1, 0}};
    assert_ok(skulk_level_add_solids(
        level, &(skulk_faces){fence, 4, (uint32_t[]){0, 1, 2, 3}, (uint32_t[]){4}, 1}, NULL));
    skulk_world *world = into_world(level);
    bool blocked;
    skulk_vec end;
    assert_ok(skulk_world_raycast(world, AT3(1, 0.5, 2.5), AT3(9, 0.5, 2.5), &blocked, &end));
    assert_true(blocked);
    assert_close(end.x, 5, 1e-12);
    assert_true(sees(world, AT3(1, 1.5, 2), AT3(9, 1.5, 2)));
    assert_true(sees(world, AT3(1, 0.5, 7), AT3(9, 0.5, 7)));
    skulk_obstacle crate;
    assert_ok(skulk_obstacle_add(world, SHAPE({2, 0, 6}, {3, 0, 6}, {3, 0, 8}, {2, 0, 8}), &crate));
    assert_false(sees(world, AT3(1, 0.5, 7), AT3(9, 0.5, 7)));
    skulk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(one_path_goes_over_a_bridge_and_another_under_it),
        cmocka_unit_test(a_body_with_no_radius_that_passes_the_foot_of_a_ramp_stays_on_the_ground),
        cmocka_unit_test(a_point_goes_to_the_floor_nearest_its_height_and_without_one_to_the_lowest),
        cmocka_unit_test(a_wall_or_an_obstacle_with_a_height_blocks_only_its_own_floor),
        cmocka_unit_test(nobody_sees_through_a_floor_or_a_ramp),
        cmocka_unit_test(low_steps_join_and_a_ledge_does_not),
        cmocka_unit_test(one_outline_can_arch_over_another_floor),
        cmocka_unit_test(a_stair_in_a_tower_leads_to_every_storey),
        cmocka_unit_test(each_of_a_hundred_storeys_that_fill_the_level_gets_its_share_of_random_points),
        cmocka_unit_test(a_spiral_of_faces_is_climbed_turn_by_turn),
        cmocka_unit_test(with_solids_sight_is_tested_against_them),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
