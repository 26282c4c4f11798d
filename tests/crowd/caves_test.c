// Hundreds of walkers of mixed sizes, speeds and priorities, who cross a cave in all directions.
// SKULK_CROWD_CAVES sets how many seeds are tried.
#include "support/crowds.h"
#include "support/test.h"

#include <skulk/query.h>

#include <math.h>
#include <stdlib.h>

enum { MOST_WALKERS = 600, RATE = 20 };

/// One seed takes seconds, and under a sanitizer many times as long.
static uint64_t seed_count(uint64_t plain, uint64_t sanitized) {
    const char *wanted = getenv("SKULK_CROWD_CAVES");
    if (wanted) return strtoull(wanted, NULL, 10);
    return TEST_IS_SANITIZED ? sanitized : plain;
}

typedef struct walker {
    skulk_agent id;
    skulk_vec from;
    double radius;
} walker;

/// Spawns a walker clear of those before it, and sends it off. Returns the seconds of its free walk, or 0 if
/// this try has not worked out.
static double try_walker(skulk_world *world, uint64_t *random, walker *walkers, int index) {
    static const double radii[] = {0.3, 0.4, 0.5, 0.8};
    trip trip = {.radius = radii[index % 4], .speed = 2 + 4 * crowd_random(random)};
    assert_int_equal(skulk_world_random_point(world, trip.radius, &trip.from), SKULK_OK);
    assert_int_equal(skulk_world_random_point(world, trip.radius, &trip.to), SKULK_OK);
    for (int i = 0; i < index; i++)
        if (hypot(walkers[i].from.x - trip.from.x, walkers[i].from.y - trip.from.y) < 2) return 0;

    skulk_path_options options;
    skulk_path_options_init(&options);
    options.radius = trip.radius;
    const skulk_path *path;
    assert_int_equal(skulk_world_path(world, trip.from, trip.to, &options, &path), SKULK_OK);
    if (!path->complete) return 0;

    double seconds = path->length / trip.speed;
    walkers[index] = (walker){crowd_scene_spawn(world, &trip, 1), trip.from, trip.radius};
    assert_int_equal(skulk_agent_set(world, walkers[index].id, "priority", skulk_number(index % 3)),
                     SKULK_OK);
    return seconds;
}

/// Sends walkers between random points, and takes each away when it arrives.
static void expect_all_within_twice_the_longest_walk(const crowd_scene *scene, int count, uint64_t seed) {
    crowd_rules rules = {0};
    skulk_world_options_init(&rules.world);
    rules.world.seed = seed;
    skulk_world *world = crowd_scene_world(scene, &rules);

    static walker walkers[MOST_WALKERS];
    uint64_t random = seed;
    double longest = 0;
    for (int spawned = 0; spawned < count;) {
        double seconds = try_walker(world, &random, walkers, spawned);
        longest = fmax(longest, seconds);
        spawned += seconds > 0;
    }

    int arrived = 0;
    int failed = 0;
    int step = 0;
    for (; step < 2 * longest * RATE && arrived + failed < count; step++) {
        assert_int_equal(skulk_world_step(world, 1.0 / RATE), SKULK_OK);
        for (const skulk_event *event; (event = skulk_world_next_event(world));) {
            if (event->kind != SKULK_EVENT_ARRIVED) continue;
            ++*(event->message && event->message[0] ? &failed : &arrived);
            skulk_agent_remove(world, event->agent);
        }
    }

    skulk_world_destroy(world);
    if (arrived < count)
        test_fail("in seed %d, %d arrived and %d gave up in %d s; the longest walk is %.0f s", (int)seed,
                  arrived, failed, step / RATE, longest);
}

static void on_a_real_cave_600_all_arrive_within_twice_the_longest_walk(void **state) {
    crowd_scene scene;
    uint64_t seeds = seed_count(2, 0);
    if (seeds == 0 || !crowd_scene_read("lak303d", "../shared/data/maps/lak303d.map", "/dev/null", &scene))
        skip();

    for (uint64_t seed = 1; seed <= seeds; seed++)
        expect_all_within_twice_the_longest_walk(&scene, 600, seed);
    crowd_scene_free(&scene);
}

/// A winding row of chambers with ragged walls. Each narrows to a neck that is three or four cells wide.
static crowd_scene make_cave(uint64_t seed) {
    enum { CHAMBERS = 5, LENGTH = 36, DEPTH = 60, WIDEST = 26 };
    crowd_scene scene = crowd_scene_blank("cave", CHAMBERS * LENGTH, DEPTH);
    uint64_t random = seed;
    double middle = DEPTH / 2.0;

    for (int chamber = 0; chamber < CHAMBERS; chamber++) {
        double next_middle = DEPTH / 2.0 + 24 * (crowd_random(&random) - 0.5);
        double flare = 1 + 2 * crowd_random(&random);
        int neck = 3 + (int)(2 * crowd_random(&random));

        for (int x = 0; x < LENGTH; x++) {
            double from_neck = fmax(fmin(x, LENGTH - 1 - x) - 1, 0);
            double y = middle + (next_middle - middle) * fmin(fmax(x - 2, 0) / (LENGTH - 5), 1);
            double half = fmin(neck + flare * from_neck, WIDEST) / 2;
            int low = (int)(y - half - (from_neck > 0) * 2 * crowd_random(&random));
            int high = (int)(y + half + (from_neck > 0) * 2 * crowd_random(&random));
            crowd_scene_fill(&scene, chamber * LENGTH + x, low, chamber * LENGTH + x + 1, high,
                             SKULK_CELL_FLOOR);
        }
        middle = next_middle;
    }
    return scene;
}

static void in_generated_caves_250_all_arrive_within_twice_the_longest_walk(void **state) {
    for (uint64_t seed = 1; seed <= seed_count(4, 1); seed++) {
        crowd_scene scene = make_cave(seed);
        expect_all_within_twice_the_longest_walk(&scene, 250, seed);
        crowd_scene_free(&scene);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_a_real_cave_600_all_arrive_within_twice_the_longest_walk),
        cmocka_unit_test(in_generated_caves_250_all_arrive_within_twice_the_longest_walk),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
