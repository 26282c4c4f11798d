// The calls of skulk/debug.h and skulk/listen.h, with null pointers, stale and foreign ids, and NaN.
#include "embed/misuse.h"

static const skulk_sketch *a_sketch(void) {
    static skulk_vec point;
    static skulk_sketch sketch;
    point = a_point(3, 3);

    skulk_sketch_init(&sketch);
    sketch.points = NEEDED(&point);
    sketch.point_count = 1;
    sketch.seconds = an_amount(1);
    return spoil("a null sketch") ? NULL : SIZED(&sketch);
}

static const skulk_observer *an_observer(void) {
    static skulk_observer observer;
    skulk_observer_init(&observer);
    return SIZED(&observer);
}

static const skulk_listen_options *some_options(void) {
    static skulk_listen_options options;
    skulk_listen_options_init(&options);
    options.has_socket = false;
    options.port = spoil("a port too high") ? 65536 : 0;
    options.token = spoil("a short token")          ? "abc"
                    : spoil("a colon in the token") ? "open:sesame"
                                                    : "opensesame";
    return SIZED(&options);
}

static skulk_world *listening_world(void) {
    skulk_listen_options options;
    skulk_listen_options_init(&options);
    options.has_socket = false;

    const char *address;
    if (!spoil("a world that does not listen")) skulk_world_listen(set.world, &options, &address);
    return WORLD;
}

static void debugging_refuses_wrong_arguments(void **state) {
    const skulk_verdict *verdicts;
    size_t count;
    MISUSE(skulk_agent_explain(WORLD, GUARD, NEEDED(&verdicts), NEEDED(&count)));
    MISUSE(skulk_agent_draw(WORLD, GUARD, a_sketch()));
    MISUSE(skulk_world_set_observer(WORLD, an_observer()));

    skulk_sketch_init(NULL);
    skulk_observer_init(NULL);
    skulk_engine_init_sized(NULL, sizeof(skulk_engine));
    assert_null(skulk_world_observer(NULL));
    assert_int_equal(skulk_inspect_level_version(NULL), 0);
    assert_int_equal(skulk_colour(NULL), 0);
    assert_int_equal(skulk_colour("#12aBc"), 0);
    assert_int_equal(skulk_colour("#12aBcf"), 0x12ABCFFF);
}

static void listening_refuses_wrong_arguments(void **state) {
    const char *address;
    const void *reply;
    size_t size;
    MISUSE(skulk_world_listen(WORLD, some_options(), NEEDED(&address)));
    MISUSE(skulk_world_relay(listening_world(), NEEDED("x"), 1, NEEDED(&reply), NEEDED(&size)));
    MISUSE(skulk_world_end_relay(listening_world()));
    MISUSE(skulk_world_stop_listening(WORLD));
    skulk_listen_options_init(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {misuse_test(debugging_refuses_wrong_arguments),
                                       misuse_test(listening_refuses_wrong_arguments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
