// One body, or two, and the orders that they take.
#include "stage.h"

STAGE_TEST(a_walker_keeps_to_its_speed_and_acceleration_and_stops_on_its_goal) {
    stage_floor(stage, 0, 0, 30, 10);
    actor *walker = stage_spawn(stage, 2, 5);
    stage_send(stage, walker, 22, 5);
    double speed = 0;
    for (int step = 0; step * stage->dt < 10 && !walker->ending; step++) {
        stage_step(stage);
        skulk_agent_view view = stage_view(stage, walker);
        assert_between((view.velocity.x - speed) / stage->dt, -8.0001, 8.0001);
        assert_between(view.position.x, 2, 22 + 1e-9);
        speed = view.velocity.x;
    }
    assert_ending(walker, "arrived");
    assert_between(walker->ended_at, 20.0 / 3 + 3.0 / 8 - 0.1, 20.0 / 3 + 3.0 / 8 + 0.15);
    assert_between(stage->fastest, 2.999, 3 + 1e-9);
    assert_between(stage_distance(stage, walker, 22, 5), 0, 1e-6);
    assert_between(stage_unrest(stage, 1), 0, 0);
}

STAGE_TEST(a_runner_does_not_overshoot_a_goal_too_near_to_brake_for) {
    stage_floor(stage, 0, 0, 60, 10);
    actor *runner = stage_spawn(stage, 2, 5);
    stage_set(stage, runner, "speed", 12);
    stage_send(stage, runner, 58, 5);
    stage_run(stage, 2);
    double goal = stage_at(stage, runner).x + 1;
    stage_send(stage, runner, goal, 5);
    for (int step = 0; step * stage->dt < 2; step++) {
        stage_step(stage);
        assert_between(stage_at(stage, runner).x, 0, goal + 1e-6);
    }
    assert_ending(runner, "arrived");
}

STAGE_TEST(turn_rate_turns_the_facing_and_does_not_slow_the_walk) {
    stage_floor(stage, 0, 0, 30, 30);
    actor *slow = stage_spawn(stage, 5, 2), *quick = stage_spawn(stage, 25, 2);
    stage_set(stage, slow, "turn_rate", 30);
    stage_send(stage, slow, 5, 28);
    stage_send(stage, quick, 25, 28);
    stage_run(stage, 1);
    assert_between(stage_view(stage, slow).facing.y, 0.499, 0.501);
    assert_between(stage_view(stage, quick).facing.y, 0.9999, 1);
    assert_between(stage_at(stage, slow).y - stage_at(stage, quick).y, -1e-9, 1e-9);
}

STAGE_TEST(a_standing_body_turns_to_face_a_point) {
    stage_floor(stage, 0, 0, 10, 10);
    actor *guard = stage_spawn(stage, 5, 5);
    stage_run(stage, 1);
    skulk_agent_face(stage->world, guard->id, stage_point(stage, 5, 0));
    stage_run(stage, 0.1);
    assert_between(stage_view(stage, guard).facing.y, -0.59, -0.58);
    assert_between(stage_unrest(stage, 0.2), 0, 0);
    assert_between(stage_view(stage, guard).facing.y, -1, -0.99999);
}

STAGE_TEST(a_walker_takes_hairpins_in_about_the_time_of_the_shortest_path) {
    stage_floor(stage, 0, 0, 13, 10);
    for (int i = 0; i < 4; i++) stage_wall(stage, 2 + 2.5 * i, i % 2 ? 1 : 0, 2.5 + 2.5 * i, i % 2 ? 10 : 9);
    actor *walker = stage_spawn(stage, 1, 1);
    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = 0.4 * stage->scale;
    const skulk_path *path;
    assert_int_equal(
        skulk_world_path(stage->world, stage_point(stage, 1, 1), stage_point(stage, 12, 9), &options, &path),
        SKULK_OK);
    double ideal = path->length / stage->scale / 3;
    stage_send(stage, walker, 12, 9);
    assert_between(stage_finish(stage, 30), ideal, ideal * 1.25);
    assert_ending(walker, "arrived");
}

STAGE_TEST(a_body_without_a_radius_rounds_corners_and_passes_through_others) {
    stage_floor(stage, 0, 0, 10, 10);
    stage_wall(stage, 4, 2, 6, 10);
    actor *ghost = stage_spawn(stage, 1, 8), *bystander = stage_spawn(stage, 2.5, 5);
    stage_set(stage, ghost, "radius", 0);
    stage_send(stage, ghost, 9, 8);
    double nearest = INFINITY;
    for (int step = 0; step * stage->dt < 7; step++) {
        stage_step(stage);
        nearest = fmin(nearest, stage_apart(stage, ghost, bystander));
    }
    assert_ending(ghost, "arrived");
    assert_between(nearest, 0, 0.1);
    assert_between(stage_distance(stage, bystander, 2.5, 5), 0, 0);
}

STAGE_TEST(a_walk_to_a_goal_out_of_reach_ends_at_the_nearest_point) {
    stage_floor(stage, 0, 0, 10, 10);
    stage_floor(stage, 12, 0, 20, 10);
    actor *walker = stage_spawn(stage, 1, 1);
    stage_send(stage, walker, 15, 5);
    stage_finish(stage, 10);
    assert_ending(walker, "unreachable");
    assert_between(stage_distance(stage, walker, 9.6, 5), 0, 0.01);
}

STAGE_TEST(a_move_to_an_agent_ends_on_contact_or_at_stop_distance) {
    stage_floor(stage, 0, 0, 30, 30);
    actor *hero = stage_spawn(stage, 15, 15), *biter = stage_spawn(stage, 5, 15),
          *archer = stage_spawn(stage, 28, 15);
    stage_set(stage, archer, "stop_distance", 4);
    stage_move(stage, biter, SKULK_MOVE_TO, hero, 0, 0, 0);
    stage_move(stage, archer, SKULK_MOVE_TO, hero, 0, 0, 0);
    assert_between(stage_finish(stage, 10), 3, 4);
    stage_run(stage, 1);
    assert_ending(biter, "arrived");
    assert_ending(archer, "arrived");
    assert_between(stage_apart(stage, biter, hero), 0.798, 0.8);
    assert_between(stage_apart(stage, archer, hero), 3.99, 4);
    assert_between(stage_distance(stage, hero, 15, 15), 0, 0);
}

STAGE_TEST(stop_distance_does_not_reach_through_a_wall) {
    stage_floor(stage, 0, 0, 10, 10);
    stage_wall(stage, 4.9, 2, 5.1, 10);
    actor *hero = stage_spawn(stage, 5.6, 8), *zombie = stage_spawn(stage, 4.4, 8);
    stage_set(stage, zombie, "stop_distance", 2);
    stage_move(stage, zombie, SKULK_MOVE_TO, hero, 0, 0, 0);
    stage_finish(stage, 10);
    assert_ending(zombie, "arrived");
    assert_between(stage_at(stage, zombie).x, 5.1, 10);
}

STAGE_TEST(a_follower_keeps_up_round_corners_and_stops_when_its_target_goes) {
    stage_floor(stage, 0, 0, 20, 20);
    stage_wall(stage, 4, 4, 16, 16);
    actor *hero = stage_spawn(stage, 6, 2), *dog = stage_spawn(stage, 2, 2);
    stage_set(stage, dog, "speed", 4);
    stage_set(stage, dog, "stop_distance", 1.5);
    stage_move(stage, dog, SKULK_MOVE_FOLLOW, hero, 0, 0, 0);
    stage_send(stage, hero, 17, 18);
    stage_run(stage, 3);
    for (int step = 0; step * stage->dt < 8; step++) {
        stage_step(stage);
        assert_between(stage_apart(stage, dog, hero), 1, 2.2);
    }
    assert_between(stage_unrest(stage, 1), 0, 0);
    assert_true(stage_view(stage, dog).is_moving);
    skulk_agent_remove(stage->world, hero->id);
    stage_spawn(stage, 2, 2);
    stage_run(stage, 0.1);
    assert_false(stage_view(stage, dog).is_moving);
}

STAGE_TEST(a_host_that_follows_desired_velocity_gets_a_driven_body_to_its_goal) {
    stage_floor(stage, 0, 0, 20, 10);
    stage_wall(stage, 9, 3, 11, 10);
    actor *puppet = stage_spawn_driven(stage, 2, 8);
    stage_send(stage, puppet, 18, 8);
    stage_run(stage, 0.5);
    assert_between(stage_distance(stage, puppet, 2, 8), 0, 0);
    for (int step = 0; step * stage->dt < 9 && !puppet->ending; step++) {
        skulk_agent_view view = stage_view(stage, puppet);
        skulk_vec to = stage_point(stage, view.position.x + view.desired_velocity.x * stage->dt,
                                   view.position.y + view.desired_velocity.y * stage->dt);
        assert_int_equal(skulk_agent_set_position(stage->world, puppet->id, to, NULL, NULL), SKULK_OK);
        assert_false(view.position.x > 8.8 && view.position.x < 11.2 && view.position.y > 2.8);
        stage_step(stage);
    }
    assert_ending(puppet, "arrived");
    assert_between(stage_distance(stage, puppet, 18, 8), 0, 0.15);
}

STAGE_TEST(a_flight_passes_a_dead_end_by) {
    stage_floor(stage, 0, 0, 19, 3);   // Straight away from the threat, this ends just far enough off.
    stage_floor(stage, 10, 0, 13, 60); // This leads on.
    actor *wolf = stage_spawn(stage, 8, 1.5), *deer = stage_spawn(stage, 11.5, 1.5);
    stage_move(stage, deer, SKULK_MOVE_FLEE, wolf, 0, 0, 10);
    stage_finish(stage, 10);
    assert_ending(deer, "arrived");
    assert_between(stage_apart(stage, deer, wolf), 10, 10.3);
    assert_between(stage_at(stage, deer).y, 10, 60);
}

STAGE_TEST(a_flight_with_nowhere_to_go_ends_as_far_off_as_it_can) {
    stage_floor(stage, 0, 0, 8, 8);
    actor *deer = stage_spawn(stage, 3, 3);
    stage_move(stage, deer, SKULK_MOVE_FLEE, NULL, 2, 2, 30);
    stage_finish(stage, 10);
    assert_ending(deer, "unreachable");
    assert_between(stage_distance(stage, deer, 7.6, 7.6), 0, 0.1);
}

STAGE_TEST(a_wanderer_stays_within_range_and_seldom_doubles_back) {
    stage_floor(stage, 0, 0, 60, 60);
    stage_wall(stage, 33, 20, 35, 40);
    actor *cow = stage_spawn(stage, 30, 30);
    int reversals = 0;
    for (int walk = 0; walk < 30; walk++) {
        skulk_agent_view was = stage_view(stage, cow);
        stage_move(stage, cow, SKULK_MOVE_WANDER, NULL, 0, 0, 4);
        stage_finish(stage, 3);
        assert_ending(cow, "arrived");
        assert_between(stage_distance(stage, cow, was.position.x, was.position.y), 1, 4);
        skulk_vec facing = stage_view(stage, cow).facing;
        reversals += facing.x * was.facing.x + facing.y * was.facing.y < -0.5;
    }
    assert_between(reversals, 0, 4);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_walker_keeps_to_its_speed_and_acceleration_and_stops_on_its_goal),
        cmocka_unit_test(a_runner_does_not_overshoot_a_goal_too_near_to_brake_for),
        cmocka_unit_test(turn_rate_turns_the_facing_and_does_not_slow_the_walk),
        cmocka_unit_test(a_standing_body_turns_to_face_a_point),
        cmocka_unit_test(a_walker_takes_hairpins_in_about_the_time_of_the_shortest_path),
        cmocka_unit_test(a_body_without_a_radius_rounds_corners_and_passes_through_others),
        cmocka_unit_test(a_walk_to_a_goal_out_of_reach_ends_at_the_nearest_point),
        cmocka_unit_test(a_move_to_an_agent_ends_on_contact_or_at_stop_distance),
        cmocka_unit_test(stop_distance_does_not_reach_through_a_wall),
        cmocka_unit_test(a_follower_keeps_up_round_corners_and_stops_when_its_target_goes),
        cmocka_unit_test(a_host_that_follows_desired_velocity_gets_a_driven_body_to_its_goal),
        cmocka_unit_test(a_flight_passes_a_dead_end_by),
        cmocka_unit_test(a_flight_with_nowhere_to_go_ends_as_far_off_as_it_can),
        cmocka_unit_test(a_wanderer_stays_within_range_and_seldom_doubles_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
