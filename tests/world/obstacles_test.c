// Breakable obstacles and lost floors from plain C, and with allocations that fail.
#include "world/fixture.h"

#include <stdlib.h>

enum { HORDE = 16 };

static skulk_status add_wall(skulk_world *world, double bottom, double top, skulk_obstacle *out) {
    const skulk_vec corners[] = {{20, bottom, 0}, {21, bottom, 0}, {21, top, 0}, {20, top, 0}};
    skulk_obstacle_options options;
    skulk_obstacle_options_init(&options);
    options.cost = 5;
    return skulk_obstacle_add_with(world, (skulk_shape){corners, 4}, &options, out);
}

/// Walks east, and keeps the obstacle at which that ends in its `user`.
static void walk_east(skulk_call *call) {
    skulk_obstacle *met = call->user;
    if (call->kind == SKULK_CALL_RESUME) assert_ok(skulk_call_obstacle(call, met));
    if (call->kind != SKULK_CALL_START) return;

    assert_int_equal(skulk_call_obstacle(call, met), SKULK_NOT_FOUND);
    skulk_move move;
    skulk_move_init(&move);
    move.point = (skulk_vec){30, 70, 0};
    assert_ok(skulk_call_move(call, call->agent, &move));
}

static void a_track_and_a_path_name_the_obstacle_to_break(void **state) {
    skulk_world *world = fixture_world(NULL);
    skulk_obstacle far;
    skulk_obstacle near;
    skulk_obstacle met = {0};
    assert_ok(add_wall(world, 0, 50, &far));
    assert_ok(add_wall(world, 50, 100, &near));

    const skulk_path *path;
    const skulk_obstacle *crossed;
    size_t count;
    assert_ok(skulk_world_path(world, (skulk_vec){15, 70, 0}, (skulk_vec){30, 70, 0}, NULL, &path));
    assert_ok(skulk_path_obstacles(world, path, &crossed, &count));
    assert_true(path->cost == 20 && count == 1 && crossed[0].serial == near.serial);

    fixture_define_track(world, "breaker", (skulk_code){.function = walk_east, .user = &met});
    fixture_spawn(world, "breaker", NULL, 15, 70);
    fixture_step(world, 3 * STEPS_PER_SECOND);
    assert_int_equal(met.serial, near.serial);
    assert_ok(skulk_obstacle_remove(world, met));
    skulk_world_destroy(world);
}

static void a_new_level_leaves_a_body_over_a_pit_only_in_edition_2_and_never_in_a_wall(void **state) {
    const skulk_vec pit[] = {{10, 60, 0}, {20, 60, 0}, {20, 80, 0}, {10, 80, 0}};
    const skulk_vec wall[] = {{30, 60, 0}, {40, 60, 0}, {40, 80, 0}, {30, 80, 0}};
    skulk_level *level = fixture_level();
    assert_ok(skulk_level_add_pit(level, (skulk_shape){pit, 4}, NULL));
    assert_ok(skulk_level_add_wall(level, (skulk_shape){wall, 4}, NULL));

    for (uint32_t edition = 1; edition <= 2; edition++) {
        skulk_world_options options;
        skulk_world_options_init(&options);
        options.edition = edition;
        skulk_world *world = fixture_world(&options);
        skulk_agent over_pit = fixture_spawn(world, NULL, NULL, 13, 70);
        skulk_agent in_wall = fixture_spawn(world, NULL, NULL, 31, 70);
        assert_ok(skulk_world_set_level(world, level));
        fixture_step(world, 2);

        int falls = 0;
        for (const skulk_event *event; (event = skulk_world_next_event(world));)
            falls += event->kind == SKULK_EVENT_UNGROUNDED;
        assert_int_equal(falls, edition == 2);
        assert_close(fixture_read(world, over_pit).position.x, edition == 2 ? 13 : 9.5, 0.01);
        assert_close(fixture_read(world, in_wall).position.x, 29.5, 0.01);
        skulk_world_destroy(world);
    }
    skulk_level_destroy(level);
}

/// `user` counts down the allocations until one fails.
static void *fail_once(void *user, void *block, size_t size) {
    int64_t *left = user;
    if (size == 0) {
        free(block);
        return NULL;
    }
    return --*left == 0 ? NULL : realloc(block, size);
}

static void step_if_memory_allows(skulk_world *world, int steps) {
    for (int i = 0; i < steps; i++) {
        skulk_status status = skulk_world_step(world, 1.0 / 20);
        assert_true(status == SKULK_OK || status == SKULK_NO_MEMORY);
    }
}

/// Whether the allocation that was to fail came at all.
static bool horde_comes_to_the_wall(int64_t failing) {
    int64_t left = INT64_MAX;
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = (skulk_allocator){fail_once, &left};
    skulk_world *world = fixture_world(&options);
    for (int i = 0; i < 4; i++) assert_ok(add_wall(world, 25 * i, 25 * (i + 1), NULL));
    for (int i = 0; i < HORDE; i++)
        assert_ok(skulk_agent_set_destination(world, fixture_spawn(world, NULL, NULL, 19, 50 + 2 * i),
                                              (skulk_vec){90, 70, 0}));

    left = failing;
    const skulk_path *path;
    if (skulk_world_path(world, (skulk_vec){5, 70, 0}, (skulk_vec){30, 70, 0}, NULL, &path) == SKULK_OK)
        assert_true(path->cost == 30);
    step_if_memory_allows(world, 1);

    skulk_bytes save;
    if (skulk_world_save(world, &save) == SKULK_OK) {
        skulk_status status = skulk_world_load(world, save.data, save.size);
        assert_true(status == SKULK_OK || status == SKULK_NO_MEMORY);
        skulk_bytes_free(&save);
    }

    bool has_failed = left <= 0;
    left = INT64_MAX;
    step_if_memory_allows(world, 20);
    int arrivals = 0;
    for (const skulk_event *event; (event = skulk_world_next_event(world));)
        arrivals += event->kind == SKULK_EVENT_ARRIVED && event->data.kind == SKULK_INTEGER;
    assert_int_equal(arrivals, HORDE);

    skulk_world_destroy(world);
    return has_failed;
}

static void a_horde_finds_its_wall_whichever_allocation_fails(void **state) {
    int64_t stride = getenv("SKULK_TEST_THOROUGH") ? 1 : 5;
    int64_t failing = 1;
    while (horde_comes_to_the_wall(failing)) failing += stride;
    assert_true(failing > 100);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_track_and_a_path_name_the_obstacle_to_break),
        cmocka_unit_test(a_new_level_leaves_a_body_over_a_pit_only_in_edition_2_and_never_in_a_wall),
        cmocka_unit_test(a_horde_finds_its_wall_whichever_allocation_fails)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
