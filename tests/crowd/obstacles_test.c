// Obstacles that are dropped on bodies and slide into them, on seeded random scenes.
#include "stage.h"

#include "support/crowds.h"

enum { BODIES = 30 };

static double between(uint64_t *random, double low, double high) {
    return low + (high - low) * crowd_random(random);
}

static skulk_obstacle drop(stage *stage, double x0, double y0, double x1, double y1) {
    skulk_obstacle obstacle;
    assert_int_equal(skulk_obstacle_add(stage->world, stage_box(stage, x0, y0, x1, y1), &obstacle), SKULK_OK);
    return obstacle;
}

static void slide(stage *stage, skulk_obstacle obstacle, double x0, double y0, double x1, double y1) {
    assert_int_equal(skulk_obstacle_move(stage->world, obstacle, stage_box(stage, x0, y0, x1, y1)), SKULK_OK);
}

/// Two rooms, with a thin wall or a thin shut door between them, and bodies against it on the left.
static void fill_left_room(stage *stage, uint64_t *random, bool is_door) {
    stage_floor(stage, 0, 0, 24, 12);
    if (!is_door) stage_wall(stage, 12, 0, 12.1, 12);
    for (int i = 0; i < BODIES; i++) {
        int column = i / 10;
        actor *body = stage_spawn(stage, 11.5 - column * 1.1 - between(random, 0, 0.2), 1 + i % 10 * 1.1);
        stage_set(stage, body, "radius", between(random, 0.3, 0.45));
        if (i % 3 == 0) stage_send(stage, body, between(random, 1, 11), between(random, 1, 11));
    }
    if (is_door) drop(stage, 12, -1, 12.1, 13);
}

static void expect_all_on_the_left_and_apart(stage *stage) {
    for (int i = 0; i < BODIES; i++) assert_between(stage_at(stage, &stage->actors[i]).x, 0, 12);
    assert_between(stage->overlap, 0, 0.01);
}

STAGE_TEST(crates_that_are_dropped_leave_bodies_apart_and_on_their_own_side) {
    static uint64_t random = 1;
    fill_left_room(stage, &random, stage->dt > 0.02);
    for (int round = 0; round < 40; round++) {
        double x = between(&random, 6, 11);
        double y = between(&random, -1, 10);
        double side = between(&random, 1, 4);
        skulk_obstacle crate = drop(stage, x, y, x + side, y + side);
        stage_run(stage, 0.2);
        expect_all_on_the_left_and_apart(stage);

        for (int i = 0; i < BODIES; i++) {
            skulk_vec at = stage_at(stage, &stage->actors[i]);
            assert_false(at.x > x - 0.29 && at.x < x + side && at.y > y && at.y < y + side);
        }
        assert_int_equal(skulk_obstacle_remove(stage->world, crate), SKULK_OK);
    }
}

STAGE_TEST(a_crate_that_slides_into_a_crowd_pushes_nobody_into_another_or_through_a_wall) {
    static uint64_t random = 2;
    fill_left_room(stage, &random, stage->scale > 1);
    skulk_obstacle crate = drop(stage, 0, 0, 1, 1);
    for (int pass = 0; pass < 3; pass++) {
        double y = between(&random, 0, 8);
        double speed = between(&random, 2, 6);
        for (int step = 0; step * stage->dt * speed < 8; step++) {
            double x = 2 + step * stage->dt * speed;
            slide(stage, crate, x, y, x + 3, y + 4);
            stage_step(stage);
            expect_all_on_the_left_and_apart(stage);
        }
    }
}

STAGE_TEST(a_crate_that_nudges_a_row_of_bodies_moves_them_all_along_smoothly) {
    stage_floor(stage, 0, 0, 30, 10);
    for (int i = 0; i < 4; i++) stage_spawn(stage, 6 + i, 5);
    skulk_obstacle crate = drop(stage, 2, 3, 5, 7);
    for (int step = 1; step * stage->dt <= 4; step++) {
        skulk_vec before = stage_at(stage, &stage->actors[0]);
        slide(stage, crate, 2 + step * stage->dt, 3, 5 + step * stage->dt, 7);
        stage_step(stage);
        assert_between(stage_distance(stage, &stage->actors[0], before.x, before.y), 0, 4 * stage->dt);
    }
    assert_between(stage_at(stage, &stage->actors[0]).x, 9.3, 9.5);
    assert_between(stage->overlap, 0, 0.01);
}

STAGE_TEST(a_body_that_is_covered_in_a_bent_passage_leaves_round_the_bend) {
    stage_floor(stage, 0, 0, 4, 1);
    stage_floor(stage, 3, 0, 4, 8);
    stage_floor(stage, 0, 1.2, 2.8, 8);
    actor *body = stage_spawn(stage, 1, 0.5);
    drop(stage, -1, -1, 5, 1.1);
    stage_step(stage);
    assert_between(stage_distance(stage, body, 3.5, 1.8), 0, 0.6);
}

STAGE_TEST(a_body_that_grows_does_not_burst_through_a_wall) {
    stage_floor(stage, 0, 0, 8, 1);
    stage_floor(stage, 8, -4, 16, 1);
    stage_floor(stage, 0, 1.1, 8, 8);
    actor *body = stage_spawn(stage, 4, 0.5);
    stage_set(stage, body, "radius", 1);
    stage_step(stage);
    assert_between(stage_at(stage, body).y, -4, 1);
}

STAGE_TEST(a_move_ends_on_its_goal_while_a_far_obstacle_keeps_moving) {
    stage_floor(stage, 0, 0, 30, 30);
    actor *walker = stage_spawn(stage, 2, 2);
    stage_send(stage, walker, 12, 5);
    skulk_obstacle crate = drop(stage, 20, 20, 22, 22);
    for (int step = 0; step * stage->dt < 5 && !walker->ending; step++) {
        slide(stage, crate, 20 + step * stage->dt, 20, 22 + step * stage->dt, 22);
        stage_step(stage);
    }
    assert_ending(walker, "arrived");
    assert_between(stage_distance(stage, walker, 12, 5), 0, 1e-5);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crates_that_are_dropped_leave_bodies_apart_and_on_their_own_side),
        cmocka_unit_test(a_crate_that_slides_into_a_crowd_pushes_nobody_into_another_or_through_a_wall),
        cmocka_unit_test(a_crate_that_nudges_a_row_of_bodies_moves_them_all_along_smoothly),
        cmocka_unit_test(a_body_that_is_covered_in_a_bent_passage_leaves_round_the_bend),
        cmocka_unit_test(a_body_that_grows_does_not_burst_through_a_wall),
        cmocka_unit_test(a_move_ends_on_its_goal_while_a_far_obstacle_keeps_moving),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
