// A sleeping agent wakes in the very step in which its rule comes true, and looks no more than it must.
#include "fixture.h"

// Defines "lookout", which goes from Idle to Alert once `when` holds. `track` runs in Idle, and may be NULL.
static void define_lookout(skulk_world *world, skulk_condition when, void (*track)(skulk_call *call)) {
    const skulk_rule rule = {.when = when, .go = "Alert"};
    const skulk_code code = {.function = track};
    const skulk_state states[] = {
        {.name = "Idle", .rules = &rule, .rule_count = 1, .tracks = &code, .track_count = track ? 1 : 0},
        {.name = "Alert"}};

    skulk_behaviour lookout;
    skulk_behaviour_init(&lookout);
    lookout.root = (skulk_state){.name = "lookout", .states = states, .state_count = 2, .start = "Idle"};
    assert_ok(skulk_world_define(world, &lookout, 1));
}

static skulk_condition prey_is(skulk_when kind, double range) {
    return (skulk_condition){.kind = kind, .name = "Prey", .amount.number = range};
}

static skulk_condition target_is(skulk_when kind, double range) {
    return (skulk_condition){.kind = kind, .amount.number = range};
}

static bool is_alert(skulk_world *world, skulk_agent agent) {
    return strcmp(fixture_read(world, agent).state, "Alert") == 0;
}

// Spawns a body that stands just where it is put.
static skulk_agent spawn_driven(skulk_world *world, const char *tag, double x, double y) {
    skulk_agent agent = fixture_spawn(world, NULL, tag, x, y);
    assert_ok(skulk_agent_set(world, agent, "driven", skulk_boolean(true)));
    return agent;
}

// Waking.

static void a_target_that_flies_overhead_is_lost_in_the_step_that_takes_it_out_of_range(void **state) {
    (void)state;
    const double range = 10;
    const double altitude = 9.5;
    const double stride = 0.05;

    skulk_world *world = fixture_world(NULL);
    define_lookout(world, target_is(SKULK_WHEN_BEYOND, range), NULL);
    skulk_agent lookout = fixture_spawn(world, "lookout", NULL, 20, 70);
    skulk_agent bird = spawn_driven(world, NULL, 22, 70);
    assert_ok(skulk_agent_set(world, lookout, "target", skulk_agent_value(bird)));

    for (int step = 0; step < 100; step++) {
        double ahead = step * stride;
        assert_ok(skulk_agent_set_position(world, bird, (skulk_vec){20 + ahead, 70, altitude}, NULL, NULL));
        fixture_step(world, 1);
        assert_int_equal(is_alert(world, lookout), hypot(ahead, altitude) > range);
    }
    assert_true(is_alert(world, lookout));
    skulk_world_destroy(world);
}

// Waits for a friend in vain, and starts again ten times a second.
static void wait_for_friend(skulk_call *call) {
    if (call->kind == SKULK_CALL_CANCEL) return;

    const skulk_condition friend_is_near = {.kind = SKULK_WHEN_NEAR, .name = "Friend", .amount.number = 1};
    assert_ok(skulk_call_wait_for(call, &friend_is_near, 0.1));
}

static void a_track_that_watches_somebody_far_off_does_not_delay_a_rule_about_somebody_near(void **state) {
    (void)state;
    const double range = 5;
    const double stride = 0.07;

    skulk_world *world = fixture_world(NULL);
    define_lookout(world, prey_is(SKULK_WHEN_NEAR, range), wait_for_friend);
    skulk_agent lookout = fixture_spawn(world, "lookout", NULL, 20, 70);
    skulk_agent prey = spawn_driven(world, "Prey", 30, 70);
    spawn_driven(world, "Friend", 95, 5);

    for (int step = 0; step < 100; step++) {
        double distance = 10 - step * stride;
        assert_ok(skulk_agent_set_position(world, prey, (skulk_vec){20 + distance, 70, 0}, NULL, NULL));
        fixture_step(world, 1);
        assert_int_equal(is_alert(world, lookout), distance <= range);
    }
    assert_true(is_alert(world, lookout));
    skulk_world_destroy(world);
}

static void a_shorter_think_counts_from_the_next_step(void **state) {
    (void)state;
    skulk_world *world = fixture_world(NULL);
    define_lookout(world, prey_is(SKULK_WHEN_NEAR, 5), NULL);
    skulk_agent lookout = fixture_spawn(world, "lookout", NULL, 20, 70);
    assert_ok(skulk_agent_set(world, lookout, "think", skulk_number(1000)));
    fixture_step(world, 1);

    spawn_driven(world, "Prey", 23, 70);
    fixture_step(world, STEPS_PER_SECOND);
    assert_false(is_alert(world, lookout));

    assert_ok(skulk_agent_set(world, lookout, "think", skulk_number(0)));
    fixture_step(world, 1);
    assert_true(is_alert(world, lookout));
    skulk_world_destroy(world);
}

static void rise_after_a_second(skulk_call *call) {
    if (call->kind == SKULK_CALL_START) assert_ok(skulk_call_wait(call, 1));
    if (call->kind == SKULK_CALL_RESUME) assert_ok(skulk_call_go(call, "Risen"));
}

// Defines "skeleton", which lies in a final state for its first second.
static void define_skeleton(skulk_world *world) {
    const skulk_code rising = {.function = rise_after_a_second};
    const skulk_state states[] = {{.name = "Dead", .is_final = true, .tracks = &rising, .track_count = 1},
                                  {.name = "Risen"}};

    skulk_behaviour skeleton;
    skulk_behaviour_init(&skeleton);
    skeleton.root = (skulk_state){.name = "skeleton", .states = states, .state_count = 2, .start = "Dead"};
    assert_ok(skulk_world_define(world, &skeleton, 1));
}

static void a_target_that_leaves_its_final_state_is_noticed_in_the_next_step(void **state) {
    (void)state;
    skulk_world *world = fixture_world(NULL);
    define_skeleton(world);
    define_lookout(world, target_is(SKULK_WHEN_WITHIN, 5), NULL);
    skulk_agent skeleton = fixture_spawn(world, "skeleton", NULL, 23, 70);
    skulk_agent lookout = fixture_spawn(world, "lookout", NULL, 20, 70);
    assert_ok(skulk_agent_set(world, lookout, "target", skulk_agent_value(skeleton)));

    fixture_step(world, STEPS_PER_SECOND);
    assert_true(fixture_read(world, skeleton).is_final);
    assert_false(is_alert(world, lookout));

    fixture_step(world, 1);
    assert_false(fixture_read(world, skeleton).is_final);
    fixture_step(world, 1);
    assert_true(is_alert(world, lookout));
    skulk_world_destroy(world);
}

// Choosing a target.

static void of_two_that_are_equally_near_the_older_is_the_target_whichever_slots_they_reuse(void **state) {
    (void)state;
    for (int reuses_slot = 0; reuses_slot <= 1; reuses_slot++) {
        skulk_world *world = fixture_world(NULL);
        define_lookout(world, prey_is(SKULK_WHEN_NEAR, 5), NULL);

        skulk_agent passer_by = spawn_driven(world, NULL, 80, 80);
        skulk_agent older = spawn_driven(world, "Prey", 23, 70);
        if (reuses_slot) assert_ok(skulk_agent_remove(world, passer_by));
        skulk_agent younger = spawn_driven(world, "Prey", 17, 70);
        assert_int_equal(younger.slot < older.slot, reuses_slot);

        skulk_agent lookout = fixture_spawn(world, "lookout", NULL, 20, 70);
        fixture_step(world, 1);
        assert_true(skulk_agent_is(world, fixture_read(world, lookout).target, older));
        skulk_world_destroy(world);
    }
}

// The host's rays.

typedef struct ray_log {
    int count;
    skulk_vec from, to; ///< Of the last ray.
} ray_log;

static bool log_clear_ray(void *user, skulk_vec from, skulk_vec to) {
    ray_log *rays = user;
    *rays = (ray_log){rays->count + 1, from, to};
    return true;
}

static skulk_world *world_with_logged_rays(ray_log *rays) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.sight = log_clear_ray;
    options.sight_user = rays;
    return fixture_world(&options);
}

static void the_hosts_ray_runs_from_eye_to_eye_however_tall_each_body_is(void **state) {
    (void)state;
    ray_log rays = {0};
    skulk_world *world = world_with_logged_rays(&rays);
    skulk_agent giant = fixture_spawn(world, NULL, NULL, 20, 70);
    skulk_agent rat = fixture_spawn(world, NULL, NULL, 30, 70);
    assert_ok(skulk_agent_set(world, giant, "height", skulk_number(8)));
    assert_ok(skulk_agent_set(world, rat, "height", skulk_number(0.4)));

    // Eyes are three quarters of the way up.
    bool is_seen;
    assert_ok(skulk_agent_can_see(world, giant, rat, &is_seen));
    assert_close(rays.from.z, 6, 1e-6);
    assert_close(rays.to.z, 0.3, 1e-6);

    assert_ok(skulk_agent_can_see(world, rat, giant, &is_seen));
    assert_close(rays.from.z, 0.3, 1e-6);
    assert_close(rays.to.z, 6, 1e-6);
    skulk_world_destroy(world);
}

// A search in the order of spawning would cast a ray at each prey, since each is nearer than the last. Only
// the tree can start with the near ones.
static void a_lookout_finds_the_nearest_of_a_thousand_with_a_handful_of_rays(void **state) {
    (void)state;
    enum { PREY_COUNT = 1000, EARLIER_LOOKOUTS = 20, HANDFUL = 12 };
    ray_log rays = {0};
    skulk_world *world = world_with_logged_rays(&rays);
    define_lookout(world, prey_is(SKULK_WHEN_SEES, 100), NULL);

    skulk_agent nearest = {0};
    for (int i = 0; i < PREY_COUNT; i++) nearest = spawn_driven(world, "Prey", 95 - i * 0.08, 70);

    // The tree is built once earlier searches have shown the need.
    for (int i = 0; i < EARLIER_LOOKOUTS; i++) {
        skulk_agent earlier = fixture_spawn(world, "lookout", NULL, 5, 70);
        fixture_step(world, 1);
        assert_ok(skulk_agent_remove(world, earlier));
    }

    rays.count = 0;
    skulk_agent lookout = fixture_spawn(world, "lookout", NULL, 5, 70);
    fixture_step(world, 1);
    assert_true(skulk_agent_is(world, fixture_read(world, lookout).target, nearest));
    assert_in_range(rays.count, 1, HANDFUL);
    skulk_world_destroy(world);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_target_that_flies_overhead_is_lost_in_the_step_that_takes_it_out_of_range),
        cmocka_unit_test(a_track_that_watches_somebody_far_off_does_not_delay_a_rule_about_somebody_near),
        cmocka_unit_test(a_shorter_think_counts_from_the_next_step),
        cmocka_unit_test(a_target_that_leaves_its_final_state_is_noticed_in_the_next_step),
        cmocka_unit_test(of_two_that_are_equally_near_the_older_is_the_target_whichever_slots_they_reuse),
        cmocka_unit_test(the_hosts_ray_runs_from_eye_to_eye_however_tall_each_body_is),
        cmocka_unit_test(a_lookout_finds_the_nearest_of_a_thousand_with_a_handful_of_rays),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
