// One run, one hash: with every compiler, optimisation, platform and number of threads.
#include "stage.h"

// Any change to steering, paths or the format of a save changes this. Then put in the new one, and check it
// with `make test-repeat test-windows test-web`.
#define GOLDEN_HASH 0x0e062495a046908cU

static void run_backwards(void *user, void (*job)(void *context, uint32_t index), void *context,
                          uint32_t count) {
    *(uint32_t *)user += count > 1;
    while (count-- > 0) job(context, count);
}

static skulk_vec somewhere(skulk_world *world) {
    skulk_vec point;
    assert_ok(skulk_world_random_point(world, 0.5, &point));
    return point;
}

static uint64_t play(skulk_jobs jobs) {
    const skulk_vec crate[] = {{30, 30, 0}, {41.5, 33, 0}, {35, 47.25, 0}};
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.seed = 2026;
    options.jobs = jobs;
    skulk_world *world = stage_world(&options);
    stage_define_hunter(world);
    for (int i = 0; i < 1500; i++) {
        skulk_vec at = somewhere(world);
        skulk_agent agent =
            stage_spawn(world, i % 3 ? NULL : "hunter", i % 30 == 1 ? "Prey" : NULL, at.x, at.y);
        if (i % 3) assert_ok(skulk_agent_set_destination(world, agent, somewhere(world)));
    }
    stage_step(world, 60);
    assert_ok(skulk_obstacle_add(world, (skulk_shape){crate, 3}, NULL));
    stage_step(world, 60);
    uint64_t hash;
    assert_ok(skulk_world_hash(world, &hash));
    skulk_world_destroy(world);
    return hash;
}

static void a_seeded_run_has_the_same_hash_everywhere(void **state) {
    (void)state;
    uint32_t shared_out = 0;
    assert_int_equal(play((skulk_jobs){0}), GOLDEN_HASH);
    assert_int_equal(play((skulk_jobs){run_backwards, &shared_out, 3}), GOLDEN_HASH);
    assert_true(shared_out > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_seeded_run_has_the_same_hash_everywhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
