// A seeded run has one hash, with every compiler, optimisation, platform and number of threads.
#include "fixture.h"

// Any change to steering, paths or the format of a save changes this. Then put in the new one, and check it
// with `make test-repeat test-windows test-web`.
#define GOLDEN_HASH 0xb93d9f4ef5864bb2U

// One agent in three is a hunter, and the others walk. One in thirty is prey.
enum { AGENT_COUNT = 1500, HUNTER_EVERY = 3, PREY_EVERY = 30 };

// Stands in for the host's threads, with the jobs in reverse order. It counts the batches that had several.
static void run_backwards(void *user, void (*job)(void *context, uint32_t index), void *context,
                          uint32_t count) {
    uint32_t *shared_batches = user;
    if (count > 1) (*shared_batches)++;

    while (count-- > 0) job(context, count);
}

static skulk_vec random_point(skulk_world *world) {
    skulk_vec point;
    assert_ok(skulk_world_random_point(world, 0.5, &point));
    return point;
}

static void spawn_crowd(skulk_world *world) {
    for (int i = 0; i < AGENT_COUNT; i++) {
        bool is_hunter = i % HUNTER_EVERY == 0;
        bool is_prey = i % PREY_EVERY == 1;

        skulk_vec at = random_point(world);
        skulk_agent agent =
            fixture_spawn(world, is_hunter ? "hunter" : NULL, is_prey ? "Prey" : NULL, at.x, at.y);
        if (!is_hunter) assert_ok(skulk_agent_set_destination(world, agent, random_point(world)));
    }
}

// Plays for two seconds, with an obstacle that appears after the first, and gives the hash.
static uint64_t play(skulk_jobs jobs) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.seed = 2026;
    options.jobs = jobs;

    skulk_world *world = fixture_world(&options);
    fixture_define_hunter(world);
    spawn_crowd(world);

    const skulk_vec crate[] = {{30, 30, 0}, {41.5, 33, 0}, {35, 47.25, 0}};
    fixture_step(world, STEPS_PER_SECOND);
    assert_ok(skulk_obstacle_add(world, (skulk_shape){crate, 3}, NULL));
    fixture_step(world, STEPS_PER_SECOND);

    uint64_t hash;
    assert_ok(skulk_world_hash(world, &hash));
    skulk_world_destroy(world);
    return hash;
}

static void a_seeded_run_has_the_same_hash_everywhere(void **state) {
    (void)state;
    assert_int_equal(play((skulk_jobs){0}), GOLDEN_HASH);

    uint32_t shared_batches = 0;
    assert_int_equal(play((skulk_jobs){run_backwards, &shared_batches, 3}), GOLDEN_HASH);
    assert_true(shared_batches > 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {cmocka_unit_test(a_seeded_run_has_the_same_hash_everywhere)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
