// Requests for paths in plain C: from tracks, at their limits, and while memory fails.
#include "fixture.h"

// The fixture's wall is between these two, and the way round it is this long.
static const skulk_vec WEST = {40, 30, 0};
static const skulk_vec EAST = {60, 30, 0};
#define WAY_ROUND (4 + 2 * sqrt(8 * 8 + 10 * 10))

// Tracks.

typedef struct asker {
    int answers;
    double length;
} asker;

// Asks for the way round the wall twice, the second time before it has read the first answer.
static void ask_twice(skulk_call *call) {
    asker *asker = call->user;
    const skulk_path *path;
    if (call->kind == SKULK_CALL_CANCEL) return;
    if (asker->answers == 0) assert_ok(skulk_call_request_path(call, WEST, EAST, NULL));

    if (call->kind == SKULK_CALL_START) {
        assert_int_equal(skulk_call_path(call, &path), SKULK_INVALID);
        assert_int_equal(skulk_call_request_path(call, WEST, EAST, NULL), SKULK_INVALID);
        return;
    }

    assert_ok(skulk_call_path(call, &path));
    asker->answers++;
    asker->length = path->length;
}

static void spawn_asker(skulk_world *world, asker *asker) {
    skulk_behaviour behaviour;
    skulk_behaviour_init(&behaviour);
    behaviour.root =
        (skulk_state){.name = "asker", .tracks = &(skulk_code){ask_twice, asker, NULL}, .track_count = 1};
    assert_ok(skulk_world_define(world, &behaviour, 1));
    fixture_spawn(world, "asker", NULL, 5, 5);
}

static void a_track_in_c_waits_for_its_path(void **state) {
    (void)state;
    skulk_world *world = fixture_world(NULL);
    asker asker = {0};
    spawn_asker(world, &asker);

    fixture_step(world, 1);
    assert_int_equal(asker.answers, 0);
    fixture_step(world, STEPS_PER_SECOND);
    assert_int_equal(asker.answers, 2);
    assert_close(asker.length, WAY_ROUND, 0.01);
    skulk_world_destroy(world);
}

static void add_turns(void *user, const skulk_timing_view *timing) {
    if (timing->is_behaviour) *(uint64_t *)user += timing->count;
}

static void expect_request(void *user, const skulk_track_view *track) {
    assert_string_equal(track->what, "request_path");
    *(bool *)user = true;
}

static void a_track_sleeps_while_its_request_waits(void **state) {
    (void)state;
    enum { REQUESTS_AHEAD = 20000, STEPS = 5 };
    skulk_world *world = fixture_world(NULL);
    skulk_request request;
    for (int i = 0; i < REQUESTS_AHEAD; i++)
        assert_ok(skulk_world_request_path(world, WEST, EAST, NULL, &request));
    asker asker = {0};
    spawn_asker(world, &asker);
    fixture_step(world, 2);

    uint64_t turns = 0;
    for (int step = 0; step < STEPS; step++) {
        fixture_step(world, 1);
        assert_ok(skulk_inspect_timings(world, add_turns, &turns));
    }
    assert_int_equal(turns, 0);

    skulk_agent agent;
    bool is_shown = false;
    assert_ok(skulk_world_agent(world, 1, &agent));
    assert_ok(skulk_inspect_tracks(world, agent, expect_request, &is_shown));
    assert_true(is_shown);
    skulk_world_destroy(world);
}

// The host.

// Steps until the request is answered, or polling fails.
static skulk_status await(skulk_world *world, skulk_request request, const skulk_path **path) {
    for (int step = 0; step < 100 * STEPS_PER_SECOND; step++) {
        skulk_status status = skulk_request_poll(world, request, path);
        if (status != SKULK_OK || *path) return status;

        status = skulk_world_step(world, 1.0 / STEPS_PER_SECOND);
        assert_true(status == SKULK_OK || status == SKULK_NO_MEMORY);
    }
    test_fail("the request was never answered");
    return SKULK_LIMIT;
}

static void too_many_waiting_requests_are_refused_and_old_answers_dropped(void **state) {
    (void)state;
    enum { MOST = 65536 };
    skulk_world *world = fixture_world(NULL);
    skulk_request first;
    skulk_request last;
    assert_ok(skulk_world_request_path(world, WEST, WEST, NULL, &first));
    for (int i = 1; i < MOST; i++) assert_ok(skulk_world_request_path(world, WEST, WEST, NULL, &last));
    assert_int_equal(skulk_world_request_path(world, WEST, WEST, NULL, &last), SKULK_LIMIT);

    // The last is collected, so it takes two more answers to push the first out.
    const skulk_path *path;
    assert_ok(await(world, last, &path));
    for (int i = 0; i < 2; i++) assert_ok(skulk_world_request_path(world, WEST, WEST, NULL, &last));
    assert_ok(await(world, last, &path));
    assert_int_equal(skulk_request_poll(world, first, &path), SKULK_GONE);
    assert_null(path);
    skulk_world_destroy(world);
}

static void a_request_is_answered_on_an_edited_level(void **state) {
    (void)state;
    skulk_world *world = fixture_world(NULL);
    skulk_request request;
    assert_ok(skulk_world_request_path(world, WEST, EAST, NULL, &request));

    skulk_level *level = fixture_level();
    size_t wall;
    assert_true(skulk_level_find_wall(level, (skulk_vec){50, 30, 0}, &wall));
    assert_ok(skulk_level_move_wall(level, wall, (skulk_vec){0, 40, 0}, NULL));
    assert_ok(skulk_world_set_level(world, level));
    skulk_level_destroy(level);

    const skulk_path *path;
    assert_ok(await(world, request, &path));
    assert_close(path->length, EAST.x - WEST.x, 1e-6);
    skulk_world_destroy(world);
}

static void an_answer_through_a_link_outlives_that_link(void **state) {
    (void)state;
    skulk_level *plain = fixture_level();
    skulk_level *linked = fixture_level();
    skulk_link link;
    skulk_link_init(&link);
    link.from = (skulk_vec){46, 30, 0};
    link.to = (skulk_vec){54, 30, 0};
    assert_ok(skulk_level_add_link(linked, &link, NULL));

    skulk_world *world;
    skulk_request request;
    assert_ok(skulk_world_create(linked, NULL, &world, NULL));
    assert_ok(skulk_world_request_path(world, WEST, EAST, NULL, &request));
    fixture_step(world, STEPS_PER_SECOND);
    assert_ok(skulk_world_set_level(world, plain));

    skulk_bytes save;
    assert_ok(skulk_world_save(world, &save));
    assert_ok(skulk_world_load(world, save.data, save.size));
    skulk_bytes_free(&save);

    const skulk_path *path;
    assert_ok(await(world, request, &path));
    assert_close(path->length, EAST.x - WEST.x, 1e-6);
    assert_null(path->links[1]);

    skulk_world_destroy(world);
    skulk_level_destroy(linked);
    skulk_level_destroy(plain);
}

// Each call that runs out of memory is simply made again.
#define UNTIL_MEMORY(call)                                \
    do {                                                  \
        skulk_status status_ = (call);                    \
        if (status_ == SKULK_NO_MEMORY) status_ = (call); \
        assert_ok(status_);                               \
    } while (0)

// Asks, saves, loads and collects, with allocation number `fail_at` refused. Gives how many there were.
static long ask_with_failure(long fail_at) {
    test_heap heap = {0};
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = test_heap_allocator(&heap);
    skulk_world *world = fixture_world(&options);
    long before = heap.requests;
    heap.fail_at = fail_at > 0 ? before + fail_at : 0;

    skulk_request answered;
    skulk_request waiting;
    const skulk_path *path;
    UNTIL_MEMORY(skulk_world_request_path(world, WEST, EAST, NULL, &answered));
    UNTIL_MEMORY(skulk_world_step(world, 1));
    UNTIL_MEMORY(skulk_world_request_path(world, EAST, WEST, NULL, &waiting));

    skulk_bytes save;
    UNTIL_MEMORY(skulk_world_save(world, &save));
    UNTIL_MEMORY(skulk_world_load(world, save.data, save.size));
    skulk_bytes_free(&save);

    UNTIL_MEMORY(await(world, answered, &path));
    assert_close(path->length, WAY_ROUND, 0.01);
    UNTIL_MEMORY(await(world, waiting, &path));
    assert_close(path->length, WAY_ROUND, 0.01);

    skulk_world_destroy(world);
    assert_int_equal(heap.blocks, 0);
    return heap.requests - before;
}

static void no_failed_allocation_loses_a_request_or_leaks(void **state) {
    (void)state;
    long count = ask_with_failure(0);
    assert_true(count > 0);
    for (long fail_at = 1; fail_at <= count; fail_at++) ask_with_failure(fail_at);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_track_in_c_waits_for_its_path),
        cmocka_unit_test(a_track_sleeps_while_its_request_waits),
        cmocka_unit_test(too_many_waiting_requests_are_refused_and_old_answers_dropped),
        cmocka_unit_test(a_request_is_answered_on_an_edited_level),
        cmocka_unit_test(an_answer_through_a_link_outlives_that_link),
        cmocka_unit_test(no_failed_allocation_loses_a_request_or_leaks),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
