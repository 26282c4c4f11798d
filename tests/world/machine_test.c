// State machines in plain C, and what a debugger sees of them.
#include "fixture.h"

#include <stdio.h>

// Running.

static void a_machine_in_c_notices_chases_and_bites(void **state) {
    (void)state;
    enum { DAMAGE = 7 };
    skulk_world *world = fixture_world(NULL);
    fixture_define_hunter(world);

    // The wall is between the two.
    skulk_agent hunter = fixture_spawn(world, "hunter", NULL, 45, 30);
    skulk_agent prey = fixture_spawn(world, NULL, "Prey", 54, 30);

    // The host finishes each bite at once, and its result comes back in the hit.
    int hits = 0;
    for (int step = 0; step < 12 * STEPS_PER_SECOND; step++) {
        fixture_step(world, 1);
        for (const skulk_event *event; (event = skulk_world_next_event(world));) {
            if (event->kind == SKULK_EVENT_ACTION)
                assert_ok(skulk_world_finish(world, event->action, skulk_integer(DAMAGE)));
            if (event->kind != SKULK_EVENT_MESSAGE) continue;

            assert_true(skulk_agent_is(world, event->sender, hunter));
            assert_true(skulk_agent_is(world, event->agent, prey));
            assert_int_equal(event->data.as.integer, DAMAGE);
            hits++;
        }
    }

    // The way round the wall is about 25 long, which leaves some 3.5 s for a bite every 0.52 s.
    assert_in_range(hits, 6, 8);

    assert_ok(skulk_agent_remove(world, prey));
    fixture_step(world, 1);
    assert_string_equal(fixture_take_events(world), "Idle");
    skulk_world_destroy(world);
}

// The agent is removed while its track runs, so only the track's return may free it.
static void remove_self_and_claim_to_be_idle(skulk_call *call) {
    assert_ok(skulk_agent_remove(call->world, call->agent));
    skulk_engine_set_busy(call->world, false);
}

static void an_engine_ends_only_the_busy_spells_that_it_has_begun(void **state) {
    (void)state;
    skulk_world *world = fixture_world(NULL);
    fixture_define_track(world, "quitter", (skulk_code){.function = remove_self_and_claim_to_be_idle});
    fixture_spawn(world, "quitter", NULL, 10, 10);
    fixture_step(world, 1);
    assert_false(skulk_engine_is_busy(world));

    skulk_engine_set_busy(world, true);
    skulk_engine_set_busy(world, true);
    skulk_engine_set_busy(world, false);
    assert_int_equal(skulk_world_step(world, 0), SKULK_BUSY);
    skulk_engine_set_busy(world, false);
    assert_ok(skulk_world_destroy(world));
}

static void add_turns(void *user, const skulk_timing_view *timing) {
    if (timing->is_behaviour) *(uint64_t *)user += timing->count;
}

static void waiting_agents_are_not_woken_while_the_player_walks_far_away(void **state) {
    (void)state;
    skulk_world *world = fixture_world(NULL);
    fixture_define_hunter(world);

    // The hunters stand in a block of 20 by 10, and the prey walks along the far side of the floor.
    for (int row = 0; row < 10; row++)
        for (int column = 0; column < 20; column++)
            fixture_spawn(world, "hunter", NULL, 2 + column * 2, 60 + row * 2);
    skulk_agent prey = fixture_spawn(world, NULL, "Prey", 95, 5);
    assert_ok(skulk_agent_set_destination(world, prey, (skulk_vec){60, 5, 0}));
    fixture_step(world, 1);

    uint64_t turns = 0;
    for (int step = 0; step < 5 * STEPS_PER_SECOND; step++) {
        fixture_step(world, 1);
        assert_ok(skulk_inspect_timings(world, add_turns, &turns));
    }
    assert_int_equal(turns, 0);

    assert_ok(skulk_agent_teleport(world, prey, (skulk_vec){20, 55, 0}));
    fixture_step(world, 1);
    assert_ok(skulk_inspect_timings(world, add_turns, &turns));
    assert_in_range(turns, 1, 200);
    skulk_world_destroy(world);
}

// Memory.

// In each round, the prey walks to one point and back, with five seconds for each leg.
static void play_hunt(skulk_world *world, skulk_agent prey, int rounds) {
    enum { LEG_STEPS = 5 * STEPS_PER_SECOND };

    for (int step = 0; step < rounds * 2 * LEG_STEPS; step++) {
        if (step % LEG_STEPS == 0) {
            bool is_way_back = step / LEG_STEPS % 2 == 1;
            assert_ok(skulk_agent_set_destination(world, prey, (skulk_vec){is_way_back ? 20 : 26, 80, 0}));
        }

        fixture_step(world, 1);
        for (const skulk_event *event; (event = skulk_world_next_event(world));)
            if (event->kind == SKULK_EVENT_ACTION)
                assert_ok(skulk_world_finish(world, event->action, skulk_nil()));
    }
}

static skulk_world *counted_world_with_hunter(test_heap *heap) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = test_heap_allocator(heap);

    skulk_world *world = fixture_world(&options);
    fixture_define_hunter(world);
    fixture_spawn(world, "hunter", NULL, 23, 85);
    return world;
}

static void a_step_in_steady_state_allocates_nothing(void **state) {
    (void)state;
#ifdef __SANITIZE_ADDRESS__
    skip(); // Under the sanitizer, freed blocks are not kept for reuse.
#endif
    test_heap heap = {0};
    skulk_world *world = counted_world_with_hunter(&heap);
    skulk_agent prey = fixture_spawn(world, NULL, "Prey", 20, 80);
    assert_ok(skulk_world_prepare_paths(world, 0.5));

    // The first rounds fill the caches and the pools.
    play_hunt(world, prey, 3);
    long requests = heap.requests;
    play_hunt(world, prey, 3);
    assert_int_equal(heap.requests, requests);

    skulk_world_destroy(world);
    assert_int_equal(heap.blocks, 0);
}

static void memory_is_flat_while_agents_come_and_go(void **state) {
    (void)state;
    test_heap heap = {0};
    skulk_world *world = counted_world_with_hunter(&heap);

    // Each round uses a new agent and a new name. The second half may need no more memory than the first.
    enum { HALF_OF_ROUNDS = 2000 };
    long peaks[2] = {0, 0};
    for (int round = 0; round < 2 * HALF_OF_ROUNDS; round++) {
        char name[32];
        snprintf(name, sizeof name, "name %d", round);
        skulk_agent prey = fixture_spawn(world, NULL, "Prey", 20, 80);
        assert_ok(skulk_agent_set(world, prey, name, skulk_string(name)));
        assert_ok(skulk_agent_send(world, prey, name, skulk_agent_value(prey)));

        fixture_step(world, 2);
        assert_ok(skulk_agent_remove(world, prey));
        fixture_take_events(world);

        long *peak = &peaks[round / HALF_OF_ROUNDS];
        if (heap.blocks > *peak) *peak = heap.blocks;
    }

    assert_in_range(peaks[1], 1, peaks[0] + 2);
    skulk_world_destroy(world);
}

// Removing and spawning.

static void a_held_agent_keeps_its_last_values(void **state) {
    (void)state;
    skulk_world *world = fixture_world(NULL);
    skulk_agent held = fixture_spawn(world, NULL, NULL, 5, 6);
    skulk_agent loose = fixture_spawn(world, NULL, NULL, 9, 9);
    assert_ok(skulk_agent_hold(world, held));
    assert_ok(skulk_agent_remove(world, held));
    assert_ok(skulk_agent_remove(world, loose));

    // Enough others come and go for the records of removed agents to be collected.
    for (int i = 0; i < 200; i++) {
        assert_ok(skulk_agent_remove(world, fixture_spawn(world, NULL, NULL, 1, 1)));
        fixture_take_events(world);
        fixture_step(world, 1);
    }

    skulk_value position;
    assert_int_equal(skulk_agent_get(world, held, "position", &position), SKULK_GONE);
    assert_close(position.as.point.y, 6, 0);
    assert_int_equal(skulk_agent_get(world, loose, "position", &position), SKULK_GONE);
    assert_int_equal(position.kind, SKULK_NIL);
    skulk_world_destroy(world);
}

static void the_spawns_of_a_level_come_all_or_none(void **state) {
    (void)state;
    skulk_level *level = fixture_level();
    skulk_world *world = fixture_world(NULL);

    skulk_spawn spawn;
    skulk_spawn_init(&spawn);
    spawn.at = (skulk_vec){5, 5, 0};
    assert_ok(skulk_level_add_spawn(level, &spawn, NULL));
    assert_ok(skulk_world_populate(world, level));

    uint64_t before;
    assert_ok(skulk_world_hash(world, &before));

    // With a second spawn that is far off the floor, the first is not made either.
    spawn.at.x = 5000;
    assert_ok(skulk_level_add_spawn(level, &spawn, NULL));
    assert_int_equal(skulk_world_populate(world, level), SKULK_NOT_FOUND);
    assert_contains(skulk_world_error(world), "spawn at 5000, 5");

    uint64_t after;
    assert_ok(skulk_world_hash(world, &after));
    assert_true(before == after);
    skulk_world_destroy(world);
    skulk_level_destroy(level);
}

// Inspecting.

// What the visitors below have been shown, as "[a|b|c]" for each item, with "-" for NULL.
static char shown[1024];

static void show(const char *a, const char *b, const char *c) {
    size_t length = strlen(shown);
    snprintf(shown + length, sizeof shown - length, "[%s|%s|%s]", a ? a : "-", b ? b : "-", c ? c : "-");
}

static void show_track(void *user, const skulk_track_view *track) {
    (void)user;
    show(track->state, track->where, track->what);
}

static void show_edge(void *user, const skulk_edge_view *edge) {
    (void)user;
    show(edge->from, edge->label, edge->to);
}

static void show_range(void *user, const skulk_range_view *range) {
    *(double *)user = range->radius;
    show(range->field, range->go, NULL);
}

static void show_given_field(void *user, const skulk_field_view *field) {
    (void)user;
    static const char *const origins[] = {"own", "spawn", "params"};
    if (field->origin != SKULK_FROM_DEFAULT) show(field->name, origins[field->origin], NULL);
}

static void a_debugger_sees_fields_ranges_tracks_and_edges(void **state) {
    (void)state;
    skulk_world *world = fixture_world(NULL);
    fixture_define_hunter(world);
    skulk_agent hunter = fixture_spawn(world, "hunter", "Enemy", 20, 80);
    assert_ok(skulk_agent_set(world, hunter, "anger", skulk_number(1)));
    fixture_step(world, 1);

    double radius = 0;
    assert_ok(skulk_inspect_fields(world, hunter, show_given_field, NULL));
    assert_ok(skulk_inspect_ranges(world, hunter, show_range, &radius));
    assert_string_equal(shown, "[anger|own|-][notice|params|-][tag|spawn|-][notice|Chase|-]");
    assert_close(radius, 10, 0);

    // The chase begins in the next step, and then runs for half a second.
    fixture_spawn(world, NULL, "Prey", 29, 80);
    fixture_step(world, 1 + STEPS_PER_SECOND / 2);

    shown[0] = '\0';
    assert_ok(skulk_inspect_tracks(world, hunter, show_track, NULL));
    assert_ok(skulk_inspect_edges(world, "hunter", show_edge, NULL));
    assert_string_equal(shown, "[Chase|here:5|race][Chase|here:5|move_to #2][Chase|here:5|19.5 s]"
                               "[Idle|near(\"Prey\", \"notice\")|Chase][Bite|beyond(2)|Idle]");
    skulk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_machine_in_c_notices_chases_and_bites),
        cmocka_unit_test(an_engine_ends_only_the_busy_spells_that_it_has_begun),
        cmocka_unit_test(waiting_agents_are_not_woken_while_the_player_walks_far_away),
        cmocka_unit_test(a_step_in_steady_state_allocates_nothing),
        cmocka_unit_test(memory_is_flat_while_agents_come_and_go),
        cmocka_unit_test(a_held_agent_keeps_its_last_values),
        cmocka_unit_test(the_spawns_of_a_level_come_all_or_none),
        cmocka_unit_test(a_debugger_sees_fields_ranges_tracks_and_edges),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
