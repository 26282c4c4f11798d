// The crowd's promises, on generated levels. SKULK_CROWD_SEEDS sets how many seeds of each kind are tried,
// and `make test-crowds` tries thousands. A failure is shrunk, and printed as a Lua program.
#include "trial.h"

#include "support/test.h"

#include <stdlib.h>

static trial current;

static uint64_t seed_count(uint64_t usual) {
    const char *wanted = getenv("SKULK_CROWD_SEEDS");
    return wanted ? strtoull(wanted, NULL, 10) : usual;
}

static void expect_promises_kept(trial *trial) {
    trial_result result = trial_play(trial, NULL, NULL);
    if (!result.is_valid)
        test_fail("seed %d of %s has no path", (int)trial->seed, trial_kind_name(trial->kind));
    const char *broken = trial_broken_promise(&result);
    if (!broken) return;

    trial_shrink(trial);
    trial_print(trial, stdout);
    test_fail("in seed %d of %s, %s; it shrinks to the %d bodies that are printed", (int)trial->seed,
              trial_kind_name(trial->kind), broken, trial->body_count);
}

static void try_seeds(trial_kind kind) {
    for (uint64_t seed = 0; seed < seed_count(8); seed++) {
        trial_generate(&current, kind, seed);
        expect_promises_kept(&current);
    }
}

static void all_arrive_and_keep_apart_in_mazes_of_one_lane(void **state) { try_seeds(TRIAL_MAZE); }
static void all_arrive_and_keep_apart_in_caves(void **state) { try_seeds(TRIAL_CAVE); }
static void all_arrive_and_keep_apart_in_rooms_with_doors(void **state) { try_seeds(TRIAL_ROOMS); }
static void all_arrive_and_keep_apart_among_dead_ends(void **state) { try_seeds(TRIAL_DEAD_ENDS); }
static void all_arrive_and_keep_apart_on_slopes(void **state) { try_seeds(TRIAL_SLOPE); }
static void all_arrive_and_keep_apart_on_spiral_ramps(void **state) { try_seeds(TRIAL_SPIRAL); }
static void all_arrive_and_keep_apart_on_stacked_floors_with_links(void **state) { try_seeds(TRIAL_STOREYS); }

static void a_body_alone_follows_a_complete_path_to_its_very_end(void **state) {
    for (uint64_t seed = 0; seed < seed_count(20); seed++) {
        for (int kind = 0; kind < TRIAL_KINDS; kind++) {
            trial_generate(&current, (trial_kind)kind, seed);
            current.body_count = 1;
            expect_promises_kept(&current);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(all_arrive_and_keep_apart_in_mazes_of_one_lane),
        cmocka_unit_test(all_arrive_and_keep_apart_in_caves),
        cmocka_unit_test(all_arrive_and_keep_apart_in_rooms_with_doors),
        cmocka_unit_test(all_arrive_and_keep_apart_among_dead_ends),
        cmocka_unit_test(all_arrive_and_keep_apart_on_slopes),
        cmocka_unit_test(all_arrive_and_keep_apart_on_spiral_ramps),
        cmocka_unit_test(all_arrive_and_keep_apart_on_stacked_floors_with_links),
        cmocka_unit_test(a_body_alone_follows_a_complete_path_to_its_very_end),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
