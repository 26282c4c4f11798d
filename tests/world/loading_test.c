// What a host can rely on after a load, and after one that is refused.
#include "fixture.h"

// Loads a save of `from` into `to`.
static skulk_status copy_by_save(skulk_world *from, skulk_world *to) {
    skulk_bytes save;
    assert_ok(skulk_world_save(from, &save));
    skulk_status status = skulk_world_load(to, save.data, save.size);

    skulk_bytes_free(&save);
    return status;
}

// Takes events up to the first of this kind, which must be there.
static const skulk_event *next_event_of(skulk_world *world, skulk_event_kind kind) {
    const skulk_event *event = skulk_world_next_event(world);
    while (event && event->kind != kind) event = skulk_world_next_event(world);

    assert_non_null(event);
    return event;
}

static void bow(skulk_call *call) {
    if (call->kind == SKULK_CALL_START) assert_ok(skulk_call_act(call, call->agent, "bow", skulk_nil()));
    if (call->kind == SKULK_CALL_RESUME) assert_ok(skulk_agent_log(call->world, call->agent, "bowed"));
}

static skulk_world *world_for_actors(void) {
    skulk_world *world = fixture_world(NULL);
    fixture_define_track(world, "actor", (skulk_code){.function = bow});
    return world;
}

static void finishing_an_action_from_before_the_save_ends_none_in_a_new_world(void **state) {
    (void)state;
    skulk_world *saved = world_for_actors();
    fixture_spawn(saved, "actor", NULL, 20, 70);
    fixture_step(saved, 1);
    uint64_t old_action = next_event_of(saved, SKULK_EVENT_ACTION)->action;

    // The load restarts the track, which asks for its action again.
    skulk_world *loaded = world_for_actors();
    assert_ok(copy_by_save(saved, loaded));
    fixture_step(loaded, 1);
    uint64_t new_action = next_event_of(loaded, SKULK_EVENT_ACTION)->action;

    assert_ok(skulk_world_finish(loaded, old_action, skulk_nil()));
    fixture_step(loaded, 1);
    assert_string_equal(fixture_take_events(loaded), "");

    assert_ok(skulk_world_finish(loaded, new_action, skulk_nil()));
    fixture_step(loaded, 1);
    assert_string_equal(fixture_take_events(loaded), "bowed");
    skulk_world_destroy(loaded);
    skulk_world_destroy(saved);
}

// Hits the agent that `user` points to, and is gone.
static void explode(skulk_call *call) {
    if (call->kind != SKULK_CALL_START) return;

    const skulk_agent *victim = call->user;
    assert_ok(skulk_agent_send(call->world, *victim, "hit", skulk_nil()));
    assert_ok(skulk_agent_remove(call->world, call->agent));
}

static void a_save_keeps_the_last_values_of_a_removed_sender_whose_event_is_on_its_way(void **state) {
    (void)state;
    skulk_world *world = fixture_world(NULL);
    skulk_agent victim = fixture_spawn(world, NULL, NULL, 20, 70);
    fixture_define_track(world, "bomb", (skulk_code){.function = explode, .user = &victim});
    skulk_agent bomb = fixture_spawn(world, "bomb", NULL, 23, 70);
    assert_ok(skulk_agent_set(world, bomb, "damage", skulk_integer(40)));
    fixture_step(world, 1);

    assert_ok(copy_by_save(world, world));
    fixture_step(world, 1);
    skulk_agent sender = next_event_of(world, SKULK_EVENT_MESSAGE)->sender;

    skulk_value damage;
    assert_int_equal(skulk_agent_get(world, sender, "damage", &damage), SKULK_GONE);
    assert_close(skulk_value_number(damage, 0), 40, 0);
    skulk_world_destroy(world);
}

static skulk_world *world_with_seed(uint64_t seed) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.seed = seed;
    return fixture_world(&options);
}

static void a_world_takes_the_seed_of_a_save_only_if_the_load_succeeds(void **state) {
    (void)state;
    enum { SAVED_SEED = 11, OWN_SEED = 22 };
    skulk_world *saved = world_with_seed(SAVED_SEED);
    fixture_define_hunter(saved);
    fixture_spawn(saved, "hunter", NULL, 20, 70);

    // The save is sound, so this load gets as far as looking for the behaviour.
    skulk_world *world = world_with_seed(OWN_SEED);
    assert_int_equal(copy_by_save(saved, world), SKULK_NOT_FOUND);
    assert_int_equal(skulk_world_seed(world), OWN_SEED);

    fixture_define_hunter(world);
    assert_ok(copy_by_save(saved, world));
    assert_int_equal(skulk_world_seed(world), SAVED_SEED);
    skulk_world_destroy(world);
    skulk_world_destroy(saved);
}

static void the_level_version_never_comes_back_after_loads_and_new_levels(void **state) {
    (void)state;
    enum { CHANGES = 24 };
    skulk_world *world = fixture_world(NULL);
    skulk_level *level = fixture_level();

    // A renderer may look only once in several changes, so each version must differ from all before it.
    uint64_t versions[CHANGES];
    for (int i = 0; i < CHANGES; i++) {
        assert_ok(i < CHANGES / 2 ? skulk_world_set_level(world, level) : copy_by_save(world, world));
        versions[i] = skulk_inspect_level_version(world);
        for (int earlier = 0; earlier < i; earlier++) assert_int_not_equal(versions[i], versions[earlier]);
    }

    fixture_step(world, 1);
    assert_int_equal(skulk_inspect_level_version(world), versions[CHANGES - 1]);
    skulk_level_destroy(level);
    skulk_world_destroy(world);
}

static void a_load_or_a_spawn_in_a_world_without_scripts_says_that_none_are_open(void **unused) {
    (void)unused;
    skulk_world *with_actors = world_for_actors();
    skulk_world *without = fixture_world(NULL);
    skulk_spawn actor;
    skulk_spawn_init(&actor);
    actor.behaviour = "actor";
    assert_ok(skulk_agent_spawn(with_actors, &actor, NULL));

    assert_int_equal(skulk_agent_spawn(without, &actor, NULL), SKULK_NOT_FOUND);
    assert_contains(skulk_world_error(without), "no scripts open");
    assert_int_not_equal(copy_by_save(with_actors, without), SKULK_OK);
    assert_contains(skulk_world_error(without), "no scripts open");

    skulk_world_destroy(with_actors);
    skulk_world_destroy(without);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(finishing_an_action_from_before_the_save_ends_none_in_a_new_world),
        cmocka_unit_test(a_save_keeps_the_last_values_of_a_removed_sender_whose_event_is_on_its_way),
        cmocka_unit_test(a_world_takes_the_seed_of_a_save_only_if_the_load_succeeds),
        cmocka_unit_test(the_level_version_never_comes_back_after_loads_and_new_levels),
        cmocka_unit_test(a_load_or_a_spawn_in_a_world_without_scripts_says_that_none_are_open),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
