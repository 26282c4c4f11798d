// Searches for points in plain C: with the host's own sight, across a change of level, and with vast
// numbers.
#include "fixture.h"

typedef struct seeker {
    skulk_point_options options;
    bool is_answered;
    size_t count;
    skulk_vec point;
} seeker;

static void seek_once(skulk_call *call) {
    seeker *seeker = call->user;
    const skulk_vec *points;
    if (call->kind == SKULK_CALL_START) {
        assert_int_equal(skulk_call_points(call, &points, &seeker->count), SKULK_INVALID);
        assert_ok(skulk_call_find_point(call, call->agent, &seeker->options));
    } else if (call->kind == SKULK_CALL_RESUME) {
        assert_ok(skulk_call_points(call, &points, &seeker->count));
        assert_int_equal(call->value.as.boolean, seeker->count > 0);
        seeker->is_answered = true;
        if (seeker->count > 0) seeker->point = points[0];
    }
}

static void spawn_seeker(skulk_world *world, seeker *seeker, double x, double y) {
    fixture_define_track(world, "seeker", (skulk_code){seek_once, seeker, NULL});
    fixture_spawn(world, "seeker", NULL, x, y);
}

static bool sees_only_the_south(void *user, skulk_vec from, skulk_vec to) {
    (void)user;
    return from.y < 75 && to.y < 75;
}

static void count_exposed(void *user, const skulk_vec ends[2], const skulk_mark *mark) {
    bool is_exposed = strcmp(mark->name, "exposed") == 0;
    assert_true(!is_exposed || (ends[0].y + ends[1].y) / 2 < 75);
    *(int *)user += is_exposed;
}

static void the_hosts_sight_decides_what_is_hidden_and_the_weighed_points_are_drawn(void **state) {
    (void)state;
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.sight = sees_only_the_south;
    skulk_world *world = fixture_world(&options);

    seeker seeker = {.is_answered = false};
    skulk_point_options_init(&seeker.options);
    seeker.options.hidden_from = &(skulk_place){.point = {20, 10, 0}};
    seeker.options.hidden_from_count = 1;
    spawn_seeker(world, &seeker, 20, 70);
    fixture_step(world, 3);
    assert_int_equal(seeker.count, 1);
    assert_close(seeker.point.x, 20, 1);
    assert_close(seeker.point.y, 75.3, 0.3);

    int exposed = 0;
    skulk_draw_options drawing;
    skulk_draw_options_init(&drawing);
    drawing.parts = SKULK_PART_WEIGHED;
    drawing.line = count_exposed;
    drawing.user = &exposed;
    assert_ok(skulk_world_draw(world, &drawing));
    assert_true(exposed > 20);
    skulk_world_destroy(world);
}

static void a_search_that_is_under_way_moves_to_a_new_level(void **state) {
    (void)state;
    skulk_world *world = fixture_world(NULL);
    seeker seeker = {.is_answered = false};
    skulk_point_options_init(&seeker.options);
    seeker.options.within = 1000;
    seeker.options.prefer = SKULK_PREFER_FAR;
    spawn_seeker(world, &seeker, 2, 2);

    // So short a step allows for only a little of the search.
    for (int i = 0; i < 3; i++) assert_ok(skulk_world_step(world, 1e-4));
    assert_false(seeker.is_answered);

    skulk_level *level;
    skulk_vec corners[] = {{0, 0, 0}, {20, 0, 0}, {20, 10, 0}, {0, 10, 0}};
    assert_ok(skulk_level_create(NULL, &level, NULL));
    assert_ok(skulk_level_add_floor(level, (skulk_shape){corners, 4}, NULL));
    assert_ok(skulk_world_set_level(world, level));
    skulk_level_destroy(level);

    fixture_step(world, 5);
    assert_close(seeker.point.x, 19.5, 0.5);
    assert_close(seeker.point.y, 9.5, 0.5);
    skulk_world_destroy(world);
}

static void vast_numbers_give_an_answer(void **state) {
    (void)state;
    skulk_world *world = fixture_world(NULL);
    static const double SIZES[] = {0, 1e-300, 3, 1e9, 1e300};
    int found_count = 0;
    for (size_t i = 0; i < 5 * 5 * 5; i++) {
        skulk_point_options options;
        skulk_point_options_init(&options);
        options.around = &(skulk_place){.point = {SIZES[i % 5], 5, 0}};
        options.within = SIZES[i / 5 % 5];
        options.radius = SIZES[i / 25];

        skulk_vec point;
        bool is_found;
        assert_ok(skulk_world_random_point_with(world, &options, &point, &is_found));
        assert_true(!is_found || (point.x >= 0 && point.x <= 100 && options.radius < 50));
        found_count += is_found;
    }
    assert_true(found_count > 20);
    skulk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_hosts_sight_decides_what_is_hidden_and_the_weighed_points_are_drawn),
        cmocka_unit_test(a_search_that_is_under_way_moves_to_a_new_level),
        cmocka_unit_test(vast_numbers_give_an_answer),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
