// The calls of skulk/debugger.h and skulk/monitor.h, with null pointers, and stale and foreign ids.
#include "embed/misuse.h"

#include <skulk/debugger.h>
#include <skulk/monitor.h>

static void ignore_message(void *user, const char *json, size_t length) {}
static bool leave_at_once(void *user) { return false; }
static void ignore_track(void *user, const skulk_engine_track *track) {}

static void a_monitor_refuses_wrong_arguments(void **state) {
    MISUSE(skulk_engine_set_monitor(WORLD, NULL, NULL));
    MISUSE(skulk_engine_tracks(WORLD, GUARD, spoil("a null visitor") ? NULL : ignore_track, NULL));
    assert_null(skulk_engine_of(NULL));
}

static void a_debugger_refuses_wrong_arguments(void **state) {
    skulk_debugger *debugger;
    skulk_debugger_options options;
    skulk_debugger_options_init(NULL);
    skulk_debugger_options_init(&options);
    assert_int_equal(skulk_debugger_create(NULL, &debugger, NULL), SKULK_INVALID);
    assert_null(debugger);

    options.send = ignore_message;
    options.wait = leave_at_once;
    assert_int_equal(skulk_debugger_create(&options, NULL, NULL), SKULK_INVALID);
    assert_int_equal(skulk_debugger_create(&options, &debugger, NULL), SKULK_OK);

    assert_int_equal(skulk_debugger_watch(debugger, NULL, false, NULL), SKULK_INVALID);
    assert_int_equal(skulk_debugger_watch(NULL, NULL, false, NULL), SKULK_INVALID);
    assert_int_equal(skulk_debugger_receive(debugger, NULL, 2), SKULK_INVALID);
    assert_int_equal(skulk_debugger_receive(NULL, "{}", 2), SKULK_INVALID);
    assert_int_equal(skulk_debugger_get_phase(NULL), SKULK_DEBUGGER_ENDED);

    skulk_debugger_destroy(debugger);
    skulk_debugger_destroy(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {misuse_test(a_monitor_refuses_wrong_arguments),
                                       misuse_test(a_debugger_refuses_wrong_arguments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
