// Whole crowds, judged by support/crowds.h; and what must hold of any run.
#include "support/crowds.h"
#include "support/test.h"

#include "platform/pool.h"

#include <stdio.h>

static void expect_flow(crowd_scene scene, crowd_rules rules, double seconds) {
    rules.seconds = seconds;
    crowd_score score = crowd_scene_play(&scene, &rules);
    int count = scene.trip_count;
    crowd_scene_free(&scene);
    if (score.arrived < count || score.overlap > 0.02 || score.wall_depth > 0.02 || score.speed > 1.0001)
        test_fail(
            "%s, at %g steps a second: %d of %d arrived within %g s; overlap %.3f, wall %.3f, speed %.3f",
            scene.name, rules.steps_per_second, score.arrived, count, seconds, score.overlap,
            score.wall_depth, score.speed);
}

static const crowd_rules SETTINGS[] = {
    {.steps_per_second = 60}, {.steps_per_second = 20}, {.steps_per_second = 240}, {.scale = 32}};
enum { SETTING_COUNT = sizeof SETTINGS / sizeof SETTINGS[0] };

static void crowds_get_through_doors_corridors_and_crossings_at_any_step_and_scale(void **state) {
    for (int i = 0; i < SETTING_COUNT; i++) {
        expect_flow(crowd_scene_passage(1, 1, 16, 0), SETTINGS[i], 25);
        expect_flow(crowd_scene_passage(2, 1, 12, 12), SETTINGS[i], 30);
        expect_flow(crowd_scene_passage(1, 12, 4, 4), SETTINGS[i], 35);
        expect_flow(crowd_scene_counterflow(4, 5), SETTINGS[i], 25);
        expect_flow(crowd_scene_crossing(3, 3), SETTINGS[i], 25);
        expect_flow(crowd_scene_circle(24), SETTINGS[i], 15);
    }
}

static void everybody_arrives_in_random_rooms(void **state) {
    for (uint64_t seed = 1; seed <= 10; seed++)
        expect_flow(crowd_scene_rooms(seed, 40, seed % 3 == 0), SETTINGS[seed % 2], 120);
}

static void everybody_arrives_in_random_mazes_of_one_lane(void **state) {
    for (uint64_t seed = 1; seed <= 10; seed++)
        expect_flow(crowd_scene_maze(seed, 8), SETTINGS[seed % 2], 200);
}

/// Skips the test if the scene's files are not there.
static void expect_shared_flow(const char *name, double seconds) {
    char map[128];
    char trips[128];
    snprintf(map, sizeof map, "../shared/data/crowds/%s.map", name);
    snprintf(trips, sizeof trips, "../shared/data/crowds/%s.crowd", name);

    crowd_scene scene;
    if (!crowd_scene_read(name, map, trips, &scene)) skip();
    expect_flow(scene, SETTINGS[1], seconds);
}

static void the_shared_scenes_take_about_as_long_as_detour_crowd_was_recorded_to(void **state) {
    // These are simulated seconds, which no machine changes. `make bench T=crowd_flow` measures them again.
    static const struct {
        const char *name;
        double detour_crowd_seconds;
    } recorded[] = {{"doorway", 46.6}, {"counterflow", 47}, {"circle", 44.2}, {"two-way-door", 28.3}};
    const double allowed_ratio = 1.2;

    for (size_t i = 0; i < sizeof recorded / sizeof recorded[0]; i++)
        expect_shared_flow(recorded[i].name, allowed_ratio * recorded[i].detour_crowd_seconds);
    expect_shared_flow("side-door", 50);
    expect_shared_flow("two-doors", 45);
}

static void the_shared_single_file_scene_ends_within_a_limit_of_our_own(void **state) {
    // DetourCrowd deadlocks in this scene, so it has no time to compare with.
    const double chosen_limit_seconds = 29.4;
    expect_shared_flow("single-file", chosen_limit_seconds);
}

static uint64_t hash_of(skulk_world *world) {
    uint64_t hash = 0;
    assert_int_equal(skulk_world_hash(world, &hash), SKULK_OK);
    return hash;
}

static skulk_world *start(const crowd_scene *scene, const skulk_world_options *options) {
    crowd_rules rules = {0};
    if (options) rules.world = *options;
    skulk_world *world = crowd_scene_world(scene, &rules);
    for (int i = 0; i < scene->trip_count; i++) crowd_scene_spawn(world, &scene->trips[i], 1);
    return world;
}

static void run(skulk_world *world, int steps) {
    for (; steps > 0; steps--) {
        assert_int_equal(skulk_world_step(world, 1.0 / 60), SKULK_OK);
        while (skulk_world_next_event(world)) continue;
    }
}

static void any_number_of_threads_gives_the_same_bits(void **state) {
    crowd_scene scene = crowd_scene_crossing(16, 12);
    uint64_t hashes[4];
    for (uint32_t i = 0; i < 4; i++) {
        skulk_world_options options;
        skulk_world_options_init(&options);
        assert_int_equal(thread_pool_start(&options.allocator, i + 1, &options.jobs, NULL), SKULK_OK);
        skulk_world *world = start(&scene, &options);
        run(world, 150);
        hashes[i] = hash_of(world);
        skulk_world_destroy(world);
        thread_pool_stop(&options.jobs);
        assert_int_equal(hashes[i], hashes[0]);
    }
    crowd_scene_free(&scene);
}

static void a_crowd_saved_in_a_crush_goes_on_as_if_it_had_not_been(void **state) {
    crowd_scene scene = crowd_scene_passage(2, 1, 25, 25);
    skulk_world *world = start(&scene, NULL);
    run(world, 300);
    skulk_bytes save;
    assert_int_equal(skulk_world_save(world, &save), SKULK_OK);
    run(world, 300);
    uint64_t hash = hash_of(world);
    assert_int_equal(skulk_world_load(world, save.data, save.size), SKULK_OK);
    run(world, 300);
    assert_int_equal(hash_of(world), hash);
    skulk_bytes_free(&save);
    skulk_world_destroy(world);
    crowd_scene_free(&scene);
}

static void steps_stop_allocating_once_the_crowd_is_under_way(void **state) {
    test_heap heap = {0};
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = test_heap_allocator(&heap);
    crowd_scene scene = crowd_scene_counterflow(5, 8);
    skulk_world *world = start(&scene, &options);
    run(world, 60);
    long requests = heap.requests;
    run(world, 400);
    assert_int_equal(heap.requests, requests);
    skulk_world_destroy(world);
    assert_int_equal(heap.blocks, 0);
    crowd_scene_free(&scene);
}

static void everybody_still_arrives_whichever_allocation_of_a_step_fails(void **state) {
    crowd_scene scene = crowd_scene_passage(1, 2, 3, 2);
    for (long failing = 1, requests = 1; failing <= requests; failing++) {
        test_heap heap = {0};
        skulk_world_options options;
        skulk_world_options_init(&options);
        options.allocator = test_heap_allocator(&heap);
        skulk_world *world = start(&scene, &options);
        long before = heap.requests;
        heap.fail_at = before + failing;
        for (int step = 0; step < 500; step++) skulk_world_step(world, 1.0 / 20);
        requests = heap.requests - before;
        skulk_vec at[5];
        size_t count;
        assert_int_equal(skulk_world_positions(world, NULL, at, 5, &count), SKULK_OK);
        for (int i = 0; i < 5; i++) assert_close(at[i].x, scene.trips[i].to.x, 1);
        skulk_world_destroy(world);
        assert_int_equal(heap.blocks, 0);
    }
    crowd_scene_free(&scene);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(crowds_get_through_doors_corridors_and_crossings_at_any_step_and_scale),
        cmocka_unit_test(everybody_arrives_in_random_rooms),
        cmocka_unit_test(everybody_arrives_in_random_mazes_of_one_lane),
        cmocka_unit_test(the_shared_scenes_take_about_as_long_as_detour_crowd_was_recorded_to),
        cmocka_unit_test(the_shared_single_file_scene_ends_within_a_limit_of_our_own),
        cmocka_unit_test(any_number_of_threads_gives_the_same_bits),
        cmocka_unit_test(a_crowd_saved_in_a_crush_goes_on_as_if_it_had_not_been),
        cmocka_unit_test(steps_stop_allocating_once_the_crowd_is_under_way),
        cmocka_unit_test(everybody_still_arrives_whichever_allocation_of_a_step_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
