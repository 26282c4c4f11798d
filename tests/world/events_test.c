// What floods of events cost, and what becomes of events when memory runs out.
#include "fixture.h"

#include "support/counting.h"

enum { MIB = 1 << 20 };

static skulk_world *world_with_allocator(skulk_allocator allocator) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = allocator;
    return fixture_world(&options);
}

static void the_memory_of_a_burst_of_small_events_goes_back_once_they_are_read(void **state) {
    (void)state;
    enum { BURST = 50000 };
    size_t bytes = 0;
    skulk_world *world = world_with_allocator(counting_allocator(&bytes));
    skulk_agent agent = fixture_spawn(world, NULL, NULL, 20, 70);
    size_t before = bytes;

    for (int i = 0; i < BURST; i++) assert_ok(skulk_agent_emit(world, agent, "spark", skulk_nil()));
    assert_true(bytes > before + 4 * (size_t)MIB);

    fixture_take_events(world);
    assert_in_range(bytes, 0, before + MIB);
    skulk_world_destroy(world);
}

static void past_128_mib_of_unread_events_the_oldest_go_and_an_error_counts_them(void **state) {
    (void)state;
    // Each event is a little over 1 MiB, so 127 fit.
    enum { EMITTED = 140, KEPT = 127 };
    skulk_world *world = fixture_world(NULL);
    skulk_agent agent = fixture_spawn(world, NULL, NULL, 20, 70);
    fixture_take_events(world);

    static char text[MIB + 1];
    memset(text, 'x', MIB);
    for (int i = 0; i < EMITTED; i++) {
        const skulk_entry data[] = {{skulk_string("index"), skulk_integer(i)},
                                    {skulk_string("text"), skulk_string(text)}};
        assert_ok(skulk_agent_emit(world, agent, "page", skulk_table(data, 2)));
    }

    const skulk_event *event = skulk_world_next_event(world);
    assert_int_equal(event->kind, SKULK_EVENT_ERROR);
    assert_contains(event->message, "13 events were dropped");

    for (int i = EMITTED - KEPT; i < EMITTED; i++) {
        event = skulk_world_next_event(world);
        assert_non_null(event);
        assert_int_equal(skulk_value_get(event->data, "index").as.integer, i);
    }
    assert_null(skulk_world_next_event(world));
    skulk_world_destroy(world);
}

// Its `user` counts the listeners that have heard.
static void listen_for_bang(skulk_call *call) {
    const skulk_condition bang = {.kind = SKULK_WHEN_HEARS, .name = "bang"};
    if (call->kind == SKULK_CALL_START) assert_ok(skulk_call_wait_for(call, &bang, -1));
    if (call->kind == SKULK_CALL_RESUME) (*(int *)call->user)++;
}

static void a_noise_that_runs_out_of_memory_is_heard_by_nobody(void **state) {
    (void)state;
    enum { LISTENER_COUNT = 12 };

    // Each round refuses a later allocation, until the noise needs no more than it gets.
    int refusals = 0;
    for (bool was_made = false; !was_made;) {
        test_heap heap = {0};
        int heard = 0;
        skulk_world *world = world_with_allocator(test_heap_allocator(&heap));
        fixture_define_track(world, "listener", (skulk_code){.function = listen_for_bang, .user = &heard});
        for (int i = 0; i < LISTENER_COUNT; i++) fixture_spawn(world, "listener", NULL, 10 + 2 * i, 70);
        fixture_step(world, 1);

        heap.fail_at = heap.requests + refusals + 1;
        skulk_status status = skulk_world_noise(world, "bang", (skulk_vec){20, 70, 0}, 50);
        heap.fail_at = 0;
        was_made = status == SKULK_OK;
        if (!was_made) {
            assert_int_equal(status, SKULK_NO_MEMORY);
            refusals++;
        }

        fixture_step(world, 1);
        assert_int_equal(heard, was_made ? LISTENER_COUNT : 0);
        skulk_world_destroy(world);
    }
    assert_true(refusals >= LISTENER_COUNT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_memory_of_a_burst_of_small_events_goes_back_once_they_are_read),
        cmocka_unit_test(past_128_mib_of_unread_events_the_oldest_go_and_an_error_counts_them),
        cmocka_unit_test(a_noise_that_runs_out_of_memory_is_heard_by_nobody),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
