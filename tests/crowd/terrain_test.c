// Bodies on slopes, stacked floors and links, and in levels that change.
#include "stage.h"

STAGE_TEST(bodies_follow_a_slope_and_keep_apart_on_it) {
    stage_ramp(stage, 0, 0, 20, 3, 0, 10);
    actor *up = stage_spawn(stage, 1, 1.5), *down = stage_spawn(stage, 19, 1.5);
    stage_send(stage, up, 19, 1.5);
    stage_send(stage, down, 1, 1.5);
    for (int step = 0; step * stage->dt < 7; step++) {
        stage_step(stage);
        assert_between(stage_at(stage, up).z - stage_at(stage, up).x / 2, -0.01, 0.01);
    }
    assert_ending(up, "arrived");
    assert_ending(down, "arrived");
    assert_between(stage->overlap, 0, 0.01);
}

/// A gallery at a height of 1.5, which is less than a body's, over a hall; stairs at the far end join them.
static void gallery(stage *stage) {
    stage_ramp(stage, 0, 0, 10, 6, 0, 0);
    stage_ramp(stage, 10, 0, 14, 2, 0, 0.75);
    stage_ramp(stage, 14, 0, 17, 6, 0.75, 0.75);
    stage_ramp(stage, 10, 4, 14, 6, 1.5, 0.75);
    stage_ramp(stage, 0, 0, 10, 6, 1.5, 1.5);
}

STAGE_TEST(bodies_do_not_push_through_a_floor) {
    gallery(stage);
    actor *above = stage_spawn_at(stage, 5, 3, 1.5), *below = stage_spawn_at(stage, 1, 3, 0);
    stage_send(stage, below, 5, 3);
    stage_finish(stage, 5);
    stage_run(stage, 1);
    assert_between(stage_distance(stage, above, 5, 3), 0, 0);
    assert_between(stage_distance(stage, below, 5, 3), 0, 1e-6);
}

STAGE_TEST(a_move_to_an_agent_overhead_takes_the_stairs) {
    gallery(stage);
    actor *above = stage_spawn_at(stage, 5, 3, 1.5), *below = stage_spawn_at(stage, 5, 3, 0);
    stage_move(stage, below, SKULK_MOVE_TO, above, 0, 0, 0);
    stage_finish(stage, 15);
    assert_ending(below, "arrived");
    assert_between(stage_at(stage, below).z, 1.49, 1.51);
    assert_between(stage_apart(stage, above, below), 0.79, 0.8);
}

static void islands(stage *stage, const char *action) {
    stage_floor(stage, 0, 0, 10, 10);
    stage_floor(stage, 14, 0, 24, 10);
    skulk_link link;
    skulk_link_init(&link);
    link.from = stage_point(stage, 9, 2);
    link.to = stage_point(stage, 15, 2);
    link.action = action;
    assert_int_equal(skulk_level_add_link(stage->level, &link, NULL), SKULK_OK);
}

STAGE_TEST(a_group_walks_a_link_at_its_own_speed) {
    islands(stage, NULL);
    for (int i = 0; i < 6; i++) stage_send(stage, stage_spawn(stage, 2, 2 + i), 22, 2 + i);
    stage_finish(stage, 20);
    for (int i = 0; i < 6; i++) assert_between(stage_distance(stage, &stage->actors[i], 22, 2 + i), 0, 0.5);
    assert_between(stage->fastest, 0, 3.001);
}

STAGE_TEST(a_body_that_is_stopped_on_a_link_does_not_hang_in_the_air) {
    islands(stage, NULL);
    actor *walker = stage_spawn(stage, 8, 2);
    stage_send(stage, walker, 22, 2);
    stage_run(stage, 1.3);
    assert_between(stage_at(stage, walker).x, 10.5, 13.5);
    skulk_agent_stop(stage->world, walker->id);
    stage_run(stage, 3);
    assert_between(stage_at(stage, walker).x, 15, 16);
}

STAGE_TEST(a_body_waits_at_a_link_while_the_host_plays_it) {
    islands(stage, "leap");
    actor *walker = stage_spawn(stage, 2, 2);
    stage_send(stage, walker, 22, 8);
    stage_run(stage, 5);
    assert_true(walker->action != 0);
    assert_between(stage_distance(stage, walker, 9, 2), 0, 0.2);
    assert_int_equal(skulk_world_finish(stage->world, walker->action, skulk_nil()), SKULK_OK);
    stage_step(stage);
    assert_between(stage_distance(stage, walker, 15, 2), 0, 0.2);
    stage_finish(stage, 5);
    assert_ending(walker, "arrived");
}

STAGE_TEST(a_walker_plans_again_when_its_way_is_cut_and_when_it_is_shortened) {
    stage_floor(stage, 0, 0, 30, 30);
    actor *walker = stage_spawn(stage, 2, 2);
    stage_send(stage, walker, 28, 2);
    stage_run(stage, 1);
    skulk_obstacle gate;
    assert_int_equal(skulk_obstacle_add(stage->world, stage_box(stage, 15, -1, 16, 25), &gate), SKULK_OK);
    stage_run(stage, 2);
    assert_between(stage_at(stage, walker).y, 5, 8);
    assert_int_equal(skulk_obstacle_remove(stage->world, gate), SKULK_OK);
    assert_between(stage_finish(stage, 20), 6, 8);
    assert_ending(walker, "arrived");
}

STAGE_TEST(a_sleeping_body_moves_out_from_under_an_obstacle) {
    stage_floor(stage, 0, 0, 20, 20);
    actor *sleeper = stage_spawn(stage, 10.5, 10), *ghost = stage_spawn(stage, 10, 9.5);
    stage_set(stage, ghost, "radius", 0);
    stage_run(stage, 1);
    skulk_obstacle crate;
    assert_int_equal(skulk_obstacle_add(stage->world, stage_box(stage, 9, 9, 11, 11), &crate), SKULK_OK);
    stage_step(stage);
    assert_between(stage_distance(stage, sleeper, 11.4, 10), 0, 0.01);
    assert_between(stage_distance(stage, ghost, 10, 9), 0, 0.01);
}

STAGE_TEST(a_body_whose_whole_floor_was_covered_walks_on_once_it_is_free) {
    stage_floor(stage, 0, 0, 10, 10);
    actor *walker = stage_spawn(stage, 2, 2);
    skulk_obstacle flood;
    assert_int_equal(skulk_obstacle_add(stage->world, stage_box(stage, -1, -1, 11, 11), &flood), SKULK_OK);
    stage_send(stage, walker, 8, 8);
    stage_finish(stage, 2);
    assert_ending(walker, "unreachable");
    assert_int_equal(skulk_obstacle_remove(stage->world, flood), SKULK_OK);
    stage_send(stage, walker, 8, 8);
    stage_finish(stage, 5);
    assert_ending(walker, "arrived");
}

static actor *chase_across(stage *stage, double top, skulk_value cost) {
    stage_floor(stage, 0, 0, 30, 20);
    assert_int_equal(skulk_level_add_area(stage->level, "mud", stage_box(stage, 12, -1, 18, top), 1, NULL),
                     SKULK_OK);
    actor *hero = stage_spawn(stage, 25, 3), *zombie = stage_spawn(stage, 5, 3);
    skulk_entry costs = {skulk_string("mud"), cost};
    assert_int_equal(skulk_agent_set(stage->world, zombie->id, "costs", skulk_table(&costs, 1)), SKULK_OK);
    stage_move(stage, zombie, SKULK_MOVE_FOLLOW, hero, 0, 0, 0);
    for (int step = 0; step * stage->dt < 12; step++) {
        stage_step(stage);
        skulk_vec at = stage_at(stage, zombie);
        assert_false(at.x > 12.2 && at.x < 17.8 && at.y < top - 0.2);
    }
    return zombie;
}

STAGE_TEST(a_chaser_that_sees_its_target_still_goes_round_dear_ground) {
    assert_between(stage_distance(stage, chase_across(stage, 10, skulk_number(20)), 25, 3), 0, 0.81);
}

STAGE_TEST(a_chaser_waits_at_the_edge_of_ground_that_is_barred_to_it) {
    assert_between(stage_at(stage, chase_across(stage, 21, skulk_boolean(false))).x, 11.5, 12.01);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(bodies_follow_a_slope_and_keep_apart_on_it),
        cmocka_unit_test(bodies_do_not_push_through_a_floor),
        cmocka_unit_test(a_move_to_an_agent_overhead_takes_the_stairs),
        cmocka_unit_test(a_group_walks_a_link_at_its_own_speed),
        cmocka_unit_test(a_body_that_is_stopped_on_a_link_does_not_hang_in_the_air),
        cmocka_unit_test(a_body_waits_at_a_link_while_the_host_plays_it),
        cmocka_unit_test(a_walker_plans_again_when_its_way_is_cut_and_when_it_is_shortened),
        cmocka_unit_test(a_sleeping_body_moves_out_from_under_an_obstacle),
        cmocka_unit_test(a_body_whose_whole_floor_was_covered_walks_on_once_it_is_free),
        cmocka_unit_test(a_chaser_that_sees_its_target_still_goes_round_dear_ground),
        cmocka_unit_test(a_chaser_waits_at_the_edge_of_ground_that_is_barred_to_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
