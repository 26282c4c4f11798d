// How crowds share lanes, doors and bends, and how long a body tries before it says that it is blocked.
#include "stage.h"

#include "support/crowds.h"

#include <stdlib.h>

/// Two rooms, 30 by 30, and a lane between them that runs along y = 15 from x = 30.
static void rooms_and_lane(stage *stage, double length) {
    stage_floor(stage, 0, 0, 30, 30);
    stage_floor(stage, 30, 14.5, 30 + length, 15.5);
    stage_floor(stage, 30 + length, 0, 60 + length, 30);
}

/// Sends a block of walkers from around one x to around another.
static actor *send_block(stage *stage, int count, double from, double to) {
    actor *first = &stage->actors[stage->actor_count];
    for (int i = 0; i < count; i++) {
        int row = i / 5;
        double x = i % 5 * 1.2;
        double y = 12 + row * 1.2;
        stage_send(stage, stage_spawn(stage, from + x, y), to + x, y);
    }
    return first;
}

STAGE_TEST(those_who_wait_for_a_lane_stand_still_and_leave_the_way_out_clear) {
    rooms_and_lane(stage, 60);
    send_block(stage, 12, 22, 110);
    actor *waiters = send_block(stage, 12, 100, 5);
    stage_run(stage, 14);

    skulk_vec places[12];
    for (int i = 0; i < 12; i++) places[i] = stage_at(stage, waiters + i);
    stage_run(stage, 5);
    for (int i = 0; i < 12; i++) {
        assert_between(stage_distance(stage, waiters + i, places[i].x, places[i].y), 0, 0.01);
        assert_between(places[i].x, 90, 104);
        assert_between(fabs(places[i].y - 15), 0.8, 5);
    }

    // The free walk takes 32 s, and the second group cannot start until the first has come out.
    assert_between(19 + stage_finish(stage, 100), 0, 2.5 * 32);
    for (int i = 0; i < 24; i++) assert_ending(&stage->actors[i], "arrived");
    assert_between(stage->overlap, 0, 0.01);
}

STAGE_TEST(priority_never_turns_round_one_who_is_in_a_lane) {
    rooms_and_lane(stage, 30);
    actor *servant = stage_spawn(stage, 28, 15);
    actor *king = stage_spawn(stage, 68, 15);
    stage_set(stage, king, "priority", 5);
    stage_send(stage, servant, 75, 20);
    stage_send(stage, king, 20, 15);

    double furthest = 0;
    for (int step = 0; step * stage->dt < 40 && furthest < 59.9; step++) {
        stage_step(stage);
        assert_between(stage_at(stage, servant).x, furthest - 0.05, 76);
        furthest = fmax(furthest, stage_at(stage, servant).x);
    }
    stage_finish(stage, 30);
    assert_ending(king, "arrived");
}

STAGE_TEST(one_of_higher_priority_that_stands_in_the_only_way_makes_way_in_the_end) {
    rooms_and_lane(stage, 4);
    stage_set(stage, stage_spawn(stage, 32, 15), "priority", 1);
    actor *walker = stage_spawn(stage, 26, 15);
    stage_send(stage, walker, 45, 15);
    assert_between(stage_finish(stage, 30), 0, 15);
    assert_ending(walker, "arrived");
}

STAGE_TEST(a_whole_queue_at_a_lane_that_a_fixture_plugs_is_blocked_in_turn) {
    rooms_and_lane(stage, 10);
    stage_set(stage, stage_spawn(stage, 35, 15), "speed", 0);
    actor *walkers = send_block(stage, 20, 22, 55);
    assert_between(stage_finish(stage, 150), 0, 120);
    for (int i = 0; i < 20; i++) assert_ending(walkers + i, "blocked");
}

/// A ring of passages, 20 by 12. Puts a body in the middle of each long side, and returns one at the left
/// end.
static actor *plug_both_sides_of_ring(stage *stage, const char *field, double value) {
    stage_floor(stage, 0, 0, 20, 1);
    stage_floor(stage, 0, 11, 20, 12);
    stage_floor(stage, 0, 0, 1, 12);
    stage_floor(stage, 19, 0, 20, 12);
    stage_set(stage, stage_spawn(stage, 10, 0.5), field, value);
    stage_set(stage, stage_spawn(stage, 10, 11.5), field, value);
    return stage_spawn(stage, 0.5, 5);
}

STAGE_TEST(one_who_finds_two_ways_plugged_does_not_go_to_and_fro_for_ever) {
    actor *walker = plug_both_sides_of_ring(stage, "speed", 0);
    stage_send(stage, walker, 19.5, 5);
    assert_between(stage_finish(stage, 200), 0, 120);
    assert_ending(walker, "blocked");
}

STAGE_TEST(one_who_finds_a_superior_in_each_of_two_ways_asks_one_to_make_way) {
    actor *walker = plug_both_sides_of_ring(stage, "priority", 1);
    stage_send(stage, walker, 19.5, 5);
    assert_between(stage_finish(stage, 200), 0, 60);
    assert_ending(walker, "arrived");
}

STAGE_TEST(two_in_a_closed_passage_with_no_room_to_pass_are_blocked_within_a_minute) {
    stage_floor(stage, 0, 0, 12, 1);
    actor *one = stage_spawn(stage, 4, 0.5);
    actor *other = stage_spawn(stage, 8, 0.5);
    stage_send(stage, one, 11.5, 0.5);
    stage_send(stage, other, 0.5, 0.5);
    assert_between(stage_finish(stage, 120), 0, 60);
    assert_true(one->ending && other->ending);
    assert_true(strcmp(one->ending, "blocked") == 0 || strcmp(other->ending, "blocked") == 0);
}

/// Counts the walkers that cross each fourth of a passage's width.
typedef struct tally {
    double line, low, width;
    double last_x[256];
    int counts[4];
} tally;

static void count_crossing(void *user, double time, int index, skulk_vec at) {
    tally *tally = user;
    if (tally->last_x[index] < tally->line && at.x >= tally->line)
        tally->counts[(int)fmin(fmax(4 * (at.y - tally->low) / tally->width, 0), 3)]++;
    tally->last_x[index] = at.x;
}

static void a_crowd_uses_the_whole_width_of_a_hairpin_bend(void **state) {
    crowd_scene scene = crowd_scene_hairpin(5);
    tally tally = {.line = 20.5, .low = 22, .width = 5};
    crowd_score score = crowd_scene_play(&scene, &(crowd_rules){.trace = count_crossing, .user = &tally});
    assert_int_equal(score.arrived, 150);
    for (int i = 0; i < 4; i++) assert_in_range(tally.counts[i], 12, 70);
    crowd_scene_free(&scene);
}

static void a_crowd_takes_a_second_door_when_the_queue_at_the_first_makes_that_quicker(void **state) {
    for (int count = 6; count <= 150; count += 144) {
        crowd_scene scene = crowd_scene_blank("two doors", 50, 30);
        crowd_scene_fill(&scene, 1, 1, 49, 29, SKULK_CELL_FLOOR);
        crowd_scene_fill(&scene, 25, 1, 26, 24, SKULK_CELL_WALL);
        crowd_scene_fill(&scene, 25, 8, 26, 9, SKULK_CELL_FLOOR);
        for (int i = 0; i < count; i++) {
            int row = i / 12;
            crowd_scene_add(&scene, 6.5 + i % 12, 2.5 + row, 33.5 + i % 12, 2.5 + row);
        }

        // Through the near door alone, 150 would take over a minute.
        tally tally = {.line = 25.5, .low = 0, .width = 30};
        crowd_rules rules = {.seconds = 45, .trace = count_crossing, .user = &tally};
        assert_int_equal(crowd_scene_play(&scene, &rules).arrived, count);
        assert_in_range(tally.counts[1], 6, 75);
        assert_true(count > 6 ? tally.counts[3] >= 75 : tally.counts[3] == 0);
        crowd_scene_free(&scene);
    }
}

static void no_body_in_a_dense_mixed_crowd_turns_back_more_than_once_a_second(void **state) {
    crowd_reversals reversals = crowd_count_reversals(1);
    assert_close(reversals.worst, 0, 1);
    assert_true(reversals.mean > 0 && reversals.mean <= 0.5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(those_who_wait_for_a_lane_stand_still_and_leave_the_way_out_clear),
        cmocka_unit_test(priority_never_turns_round_one_who_is_in_a_lane),
        cmocka_unit_test(one_of_higher_priority_that_stands_in_the_only_way_makes_way_in_the_end),
        cmocka_unit_test(a_whole_queue_at_a_lane_that_a_fixture_plugs_is_blocked_in_turn),
        cmocka_unit_test(one_who_finds_two_ways_plugged_does_not_go_to_and_fro_for_ever),
        cmocka_unit_test(one_who_finds_a_superior_in_each_of_two_ways_asks_one_to_make_way),
        cmocka_unit_test(two_in_a_closed_passage_with_no_room_to_pass_are_blocked_within_a_minute),
        cmocka_unit_test(a_crowd_uses_the_whole_width_of_a_hairpin_bend),
        cmocka_unit_test(a_crowd_takes_a_second_door_when_the_queue_at_the_first_makes_that_quicker),
        cmocka_unit_test(no_body_in_a_dense_mixed_crowd_turns_back_more_than_once_a_second),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
