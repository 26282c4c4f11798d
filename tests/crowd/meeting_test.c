// Bodies that meet: passing, giving way, gathering, and keeping together.
#include "stage.h"

/// The row of the `i`th of a block that is `across` wide.
static double row(int i, int across) { return floor((double)i / across); }

static double swap_places(stage *stage, double left, double right, double y) {
    actor *a = stage_spawn(stage, left, y), *b = stage_spawn(stage, right, y);
    stage_send(stage, a, right, y);
    stage_send(stage, b, left, y);
    double time = stage_finish(stage, 60);
    assert_between(stage_distance(stage, a, right, y) + stage_distance(stage, b, left, y), 0, 0.01);
    assert_between(stage->overlap, 0, 0.01);
    return time;
}

STAGE_TEST(two_exactly_head_on_swap_places_with_hardly_a_pause) {
    stage_floor(stage, 0, 0, 20, 20);
    assert_between(swap_places(stage, 5, 15, 10), 3.6, 4);
}

STAGE_TEST(two_pass_in_a_corridor_that_fits_both_with_a_tenth_to_spare) {
    stage_floor(stage, 0, 0, 34, 1.76);
    assert_between(swap_places(stage, 2, 32, 0.88), 10.3, 10.9);
}

static void two_rooms(stage *stage, double passage_length) {
    stage_floor(stage, 0, 0, 8, 9);
    stage_floor(stage, 8, 4, 8 + passage_length, 5);
    stage_floor(stage, 8 + passage_length, 0, 16 + passage_length, 9);
}

STAGE_TEST(in_one_lane_the_lower_priority_backs_out) {
    two_rooms(stage, 10);
    actor *servant = stage_spawn(stage, 15, 4.5), *king = stage_spawn(stage, 20, 4.5);
    stage_set(stage, king, "priority", 1);
    stage_send(stage, servant, 24, 4.5);
    stage_send(stage, king, 2, 4.5);
    stage_finish(stage, 30);
    assert_ending(servant, "arrived");
    assert_ending(king, "arrived");
    assert_between(king->ended_at, 6, 11);
    assert_between(stage->overlap, 0, 0.01);
}

STAGE_TEST(in_one_lane_the_one_with_less_to_undo_backs_out) {
    two_rooms(stage, 20);
    actor *late = stage_spawn(stage, 31, 4.5), *early = stage_spawn(stage, 6, 4.5);
    stage_send(stage, early, 34, 7);
    stage_run(stage, 5);
    stage_send(stage, late, 2, 4.5);
    stage_finish(stage, 40);
    assert_ending(late, "arrived");
    assert_between(early->ended_at, 9, 12.5);
}

STAGE_TEST(one_that_is_cornered_in_a_dead_end_is_let_out) {
    stage_floor(stage, 0, 0, 8, 9);
    stage_floor(stage, 8, 4, 14, 5);
    actor *king = stage_spawn(stage, 9, 4.5), *servant = stage_spawn(stage, 13, 4.5);
    stage_set(stage, king, "priority", 1);
    stage_send(stage, king, 13.5, 4.5);
    stage_send(stage, servant, 2, 2);
    assert_between(stage_finish(stage, 30), 0, 15);
    assert_between(stage_distance(stage, king, 13.5, 4.5) + stage_distance(stage, servant, 2, 2), 0, 0.01);
}

STAGE_TEST(an_endless_stream_does_not_starve_one_who_comes_the_other_way) {
    two_rooms(stage, 6);
    for (int i = 0; i < 16; i++) stage_send(stage, stage_spawn(stage, 1 + i % 4, 3 + row(i, 4)), 21, 4.5);
    stage_run(stage, 3);
    actor *lone = stage_spawn(stage, 18, 8);
    stage_send(stage, lone, 7, 8);
    for (int step = 0; step * stage->dt < 60 && !lone->ending; step++) {
        stage_step(stage);
        for (actor *walker = stage->actors; walker < lone; walker++)
            if (stage_at(stage, walker).x > 18)
                skulk_agent_teleport(stage->world, walker->id, stage_point(stage, 0.5, 4.5));
    }
    assert_ending(lone, "arrived");
}

STAGE_TEST(a_walker_goes_round_a_row_of_five_standing_agents) {
    stage_floor(stage, 0, 0, 20, 20);
    for (int i = 0; i < 5; i++) stage_spawn(stage, 10, 8.4 + 0.8 * i);
    actor *walker = stage_spawn(stage, 4, 10);
    stage_send(stage, walker, 16, 10);
    assert_between(stage_finish(stage, 20), 4, 6);
    assert_ending(walker, "arrived");
    assert_between(stage->overlap, 0, 0.01);
}

STAGE_TEST(standing_agents_make_room_in_a_corridor_and_then_go_back) {
    stage_floor(stage, 0, 0, 20, 4.1);
    for (int i = 0; i < 5; i++) stage_spawn(stage, 10, 0.41 + 0.82 * i);
    actor *walker = stage_spawn(stage, 4, 2.05);
    stage_send(stage, walker, 16, 2.05);
    assert_between(stage_finish(stage, 20), 4, 7);
    assert_between(stage_distance(stage, walker, 16, 2.05), 0, 0.01);
    stage_run(stage, 5);
    for (int i = 0; i < 5; i++)
        assert_between(stage_distance(stage, &stage->actors[i], 10, 0.41 + 0.82 * i), 0, 0.4);
    assert_between(stage->overlap, 0, 0.01);
}

STAGE_TEST(a_driven_body_is_never_pushed_and_one_that_it_stops_is_blocked) {
    two_rooms(stage, 4);
    actor *troll = stage_spawn_driven(stage, 10, 4.5), *walker = stage_spawn(stage, 4, 4.5);
    stage_send(stage, walker, 18, 4.5);
    assert_between(stage_finish(stage, 20), 3, 9);
    assert_ending(walker, "blocked");
    assert_between(stage_distance(stage, troll, 10, 4.5), 0, 0);
    assert_between(stage->overlap, 0, 0.01);
}

STAGE_TEST(one_that_cannot_get_through_a_door_takes_another) {
    two_rooms(stage, 4);
    stage_floor(stage, 8, 8, 12, 9);
    stage_spawn_driven(stage, 10, 4.5);
    actor *walker = stage_spawn(stage, 4, 4.5);
    stage_send(stage, walker, 18, 4.5);
    assert_between(stage_finish(stage, 30), 0, 14);
    assert_ending(walker, "arrived");
}

STAGE_TEST(a_walker_finds_its_way_out_of_a_cup_of_bodies_that_never_move) {
    stage_floor(stage, 0, 0, 30, 30);
    for (int i = -7; i <= 7; i++) stage_spawn_driven(stage, 12 + 4 * cos(i * 0.22), 15 + 4 * sin(i * 0.22));
    actor *walker = stage_spawn(stage, 13, 15);
    stage_send(stage, walker, 24, 15);
    assert_between(stage_finish(stage, 30), 0, 16);
    assert_ending(walker, "arrived");
}

STAGE_TEST(bodies_step_out_of_the_way_of_a_driven_one) {
    stage_floor(stage, 0, 0, 20, 10);
    for (int i = 0; i < 9; i++) stage_spawn(stage, 8 + i % 3, 4 + row(i, 3));
    actor *hero = stage_spawn_driven(stage, 4, 5);
    for (int step = 0; step * stage->dt < 8; step++) {
        skulk_agent_set_position(stage->world, hero->id, stage_point(stage, 4 + 1.5 * step * stage->dt, 5),
                                 NULL, NULL);
        stage_step(stage);
    }
    assert_between(stage->overlap, 0, 0.1);
}

STAGE_TEST(twenty_sent_to_one_point_settle_round_it_and_stay_still) {
    stage_floor(stage, 0, 0, 40, 20);
    for (int i = 0; i < 20; i++) stage_send(stage, stage_spawn(stage, 3 + i % 4, 8 + row(i, 4)), 25, 10);
    double last = stage_finish(stage, 30), first = last, x = 0, y = 0;
    for (const actor *walker = stage->actors; walker < stage->actors + 20; walker++) {
        assert_ending(walker, "arrived");
        assert_between(stage_distance(stage, walker, 25, 10), 0, 3.6);
        first = fmin(first, walker->ended_at);
        x += stage_at(stage, walker).x / 20;
        y += stage_at(stage, walker).y / 20;
    }
    assert_between(last - first, 0, 7);
    assert_between(hypot(x - 25, y - 10), 0, 0.8);
    stage_run(stage, 0.5);
    assert_between(stage_unrest(stage, 3), 0, 0);
    assert_between(stage->overlap, 0, 0.01);
}

STAGE_TEST(those_bound_for_the_back_of_a_block_get_through_those_who_stand_at_its_front) {
    stage_floor(stage, 0, 0, 30, 20);
    for (int i = 0; i < 25; i++)
        stage_send(stage, stage_spawn(stage, 3 + i % 5, 8 + row(i, 5)), 24 - i % 5, 8 + row(i, 5));
    assert_between(stage_finish(stage, 40), 0, 20);
    stage_run(stage, 20);
    assert_between(stage_unrest(stage, 1), 0, 0);
    double astray = 0;
    for (int i = 0; i < 25; i++) {
        assert_ending(&stage->actors[i], "arrived");
        astray += stage_distance(stage, &stage->actors[i], 24 - i % 5, 8 + row(i, 5)) / 25;
    }
    assert_between(astray, 0, 1.4);
}

STAGE_TEST(fifty_spawned_on_one_point_come_apart_and_none_is_thrown) {
    stage_floor(stage, 0, 0, 20, 20);
    for (int i = 0; i < 50; i++) stage_spawn(stage, 10, 10);
    stage_run(stage, 4);
    stage->overlap = 0;
    assert_between(stage_unrest(stage, 1), 0, 0);
    assert_between(stage->overlap, 0, 0.01);
    assert_between(stage->fastest, 0, 3 + 1e-9);
    for (int i = 0; i < 50; i++) assert_between(stage_distance(stage, &stage->actors[i], 10, 10), 0, 5.5);
}

STAGE_TEST(attackers_from_one_side_fill_the_ring_round_their_target_and_none_shivers) {
    stage_floor(stage, 0, 0, 30, 20);
    actor *hero = stage_spawn(stage, 20, 10);
    stage_set(stage, hero, "radius", 0.5);
    for (int i = 0; i < 12; i++) {
        actor *zombie = stage_spawn(stage, 8 + i % 4 * 1.2, 9 + row(i, 4) * 1.2);
        stage_set(stage, zombie, "radius", 0.5);
        stage_set(stage, zombie, "stop_distance", 1.25);
        stage_move(stage, zombie, SKULK_MOVE_FOLLOW, hero, 0, 0, 0);
    }
    stage_run(stage, 12);
    int within = 0;
    for (int i = 1; i <= 12; i++) within += stage_apart(stage, &stage->actors[i], hero) <= 1.5;
    assert_between(within, floor(acos(-1) / asin(0.5 / 1.25)), 9);
    assert_between(stage_unrest(stage, 3), 0, 0);
    assert_between(stage_distance(stage, hero, 20, 10), 0, 0);
}

STAGE_TEST(a_squad_keeps_its_formation_narrows_for_a_door_and_forms_up_again) {
    static const double places[][2] = {{-1, 1.2}, {-1, -1.2}, {-2, 2.4}, {-2, -2.4}};
    stage_floor(stage, 0, 0, 60, 20);
    stage_wall(stage, 20, 0, 22, 9.4);
    stage_wall(stage, 20, 10.6, 22, 20);
    actor *leader = stage_spawn(stage, 4, 10);
    for (int i = 0; i < 4; i++)
        stage_move(stage, stage_spawn(stage, 4 + places[i][0], 10 + places[i][1]), SKULK_MOVE_ESCORT, leader,
                   places[i][0], places[i][1], 0);
    stage_send(stage, leader, 57, 10);
    static const double checks[][2] = {{14, 1}, {48, 1}, {56.999, 0.1}};
    for (int check = 0; check < 3; check++) {
        for (int step = 0; step * stage->dt < 20 && stage_at(stage, leader).x < checks[check][0]; step++)
            stage_step(stage);
        if (check == 2) stage_run(stage, 2);
        skulk_vec at = stage_at(stage, leader);
        for (int i = 0; i < 4; i++)
            assert_between(stage_distance(stage, leader + 1 + i, at.x + places[i][0], at.y + places[i][1]), 0,
                           checks[check][1]);
    }
    assert_ending(leader, "arrived");
    assert_between(stage_unrest(stage, 1), 0, 0);
}

static double spread_after(stage *stage, double y, const char *field) {
    actor *first = &stage->actors[stage->actor_count];
    for (int i = 0; i < 9; i++) {
        actor *bat = stage_spawn(stage, 20 + 1.5 * (i % 3), y + 1.5 * row(i, 3));
        stage_set(stage, bat, "swarm_range", 4);
        stage_set(stage, bat, field, 1);
    }
    stage_run(stage, 4);
    double spread = 0;
    for (int i = 1; i < 9; i++) spread = fmax(spread, stage_apart(stage, first, first + i));
    return spread;
}

STAGE_TEST(cohesion_draws_a_swarm_in_and_separation_spreads_it) {
    stage_floor(stage, 0, 0, 40, 60);
    assert_between(spread_after(stage, 10, "cohesion"), 0, 3.2);
    assert_between(spread_after(stage, 40, "separation"), 6, 20);
}

STAGE_TEST(alignment_carries_a_bystander_along_with_the_flock) {
    stage_floor(stage, 0, 0, 40, 20);
    actor *bystander = stage_spawn(stage, 5, 10), *bird = stage_spawn(stage, 3, 11.5);
    stage_set(stage, bystander, "alignment", 1);
    stage_send(stage, bird, 38, 11.5);
    stage_run(stage, 3);
    assert_between(stage_at(stage, bystander).x, 10, 14);
}

STAGE_TEST(a_giant_wades_through_a_swarm_of_tiny_bodies_without_treading_on_any) {
    stage_floor(stage, 0, 0, 40, 20);
    actor *giant = stage_spawn(stage, 5, 10);
    stage_set(stage, giant, "radius", 2);
    stage_set(stage, giant, "speed", 2);
    for (int i = 0; i < 40; i++) {
        actor *rat = stage_spawn(stage, 25 + i % 5 * 0.9, 7 + row(i, 5) * 0.9);
        stage_set(stage, rat, "radius", 0.1);
        stage_send(stage, rat, 1 + i % 5 * 0.3, 9 + row(i, 5) * 0.3);
    }
    stage_send(stage, giant, 35, 10);
    assert_between(stage_finish(stage, 40), 15, 20);
    assert_between(stage->overlap, 0, 0.02);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(two_exactly_head_on_swap_places_with_hardly_a_pause),
        cmocka_unit_test(two_pass_in_a_corridor_that_fits_both_with_a_tenth_to_spare),
        cmocka_unit_test(in_one_lane_the_lower_priority_backs_out),
        cmocka_unit_test(in_one_lane_the_one_with_less_to_undo_backs_out),
        cmocka_unit_test(one_that_is_cornered_in_a_dead_end_is_let_out),
        cmocka_unit_test(an_endless_stream_does_not_starve_one_who_comes_the_other_way),
        cmocka_unit_test(a_walker_goes_round_a_row_of_five_standing_agents),
        cmocka_unit_test(standing_agents_make_room_in_a_corridor_and_then_go_back),
        cmocka_unit_test(a_driven_body_is_never_pushed_and_one_that_it_stops_is_blocked),
        cmocka_unit_test(one_that_cannot_get_through_a_door_takes_another),
        cmocka_unit_test(a_walker_finds_its_way_out_of_a_cup_of_bodies_that_never_move),
        cmocka_unit_test(bodies_step_out_of_the_way_of_a_driven_one),
        cmocka_unit_test(twenty_sent_to_one_point_settle_round_it_and_stay_still),
        cmocka_unit_test(those_bound_for_the_back_of_a_block_get_through_those_who_stand_at_its_front),
        cmocka_unit_test(fifty_spawned_on_one_point_come_apart_and_none_is_thrown),
        cmocka_unit_test(attackers_from_one_side_fill_the_ring_round_their_target_and_none_shivers),
        cmocka_unit_test(a_squad_keeps_its_formation_narrows_for_a_door_and_forms_up_again),
        cmocka_unit_test(cohesion_draws_a_swarm_in_and_separation_spreads_it),
        cmocka_unit_test(alignment_carries_a_bystander_along_with_the_flock),
        cmocka_unit_test(a_giant_wades_through_a_swarm_of_tiny_bodies_without_treading_on_any),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
