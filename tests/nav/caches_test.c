// A world's answers, and its future, depend on what a save of it holds, and on no cache or history.
#include "nav/oracle.h"

#include <skulk/agent.h>

#include <inttypes.h>

enum { OBSTACLES = 12 };

static void after_any_run_of_changes_paths_are_those_of_a_world_built_afresh(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(12); seed++) {
        random_stream random = {seed + 1000};
        skulk_world *world = into_world(busy_level(seed, seed % 5 == 0));
        polygon shapes[OBSTACLES];
        skulk_obstacle ids[OBSTACLES];
        size_t count = 0;
        for (int change = 0; change < 60; change++) {
            size_t which = random_bits(&random) % OBSTACLES;
            if (which >= count) {
                shapes[count] = random_polygon(&random, 1.5, seed % 2);
                assert_ok(skulk_obstacle_add(world, shape_of(&shapes[count]), &ids[count]));
                count++;
            } else if (change % 3) {
                shapes[which] = random_polygon(&random, 1.5, seed % 2);
                assert_ok(skulk_obstacle_move(world, ids[which], shape_of(&shapes[which])));
            } else {
                assert_ok(skulk_obstacle_remove(world, ids[which]));
                memmove(&ids[which], &ids[which + 1], (--count - which) * sizeof *ids);
                memmove(&shapes[which], &shapes[which + 1], (count - which) * sizeof *shapes);
            }
            find_path(world, random_point(world, 0), random_point(world, 0), change % 2 ? 0.2 : 0);
        }
        skulk_world *fresh = into_world(busy_level(seed, seed % 5 == 0));
        for (size_t i = 0; i < count; i++)
            assert_ok(skulk_obstacle_add(fresh, shape_of(&shapes[i]), &ids[i]));
        for (int i = 0; i < 30; i++)
            assert_same_path(world, fresh, random_point(world, 0), random_point(world, 0), i % 2 ? 0.2 : 0);
        skulk_world_destroy(world);
        skulk_world_destroy(fresh);
    }
}

/// Any change makes a world drop its table and its searches.
static void disturb(skulk_world *world, skulk_shape shape) {
    skulk_obstacle passing;
    assert_ok(skulk_obstacle_add(world, shape, &passing));
    assert_ok(skulk_obstacle_remove(world, passing));
}

/// Such slopes can be within a step of each other at a corner though no edge joins them. With a link that
/// saves time, not even a straight walk is taken without a search.
static void between_corners_of_slopes_that_cross_a_table_gives_the_very_paths_of_a_search(void **state) {
    static const skulk_vec corners[][6] = {
        {{2, 4, 0.5}, {6, 8, 0.5}, {2, 0, 1}, {0, 0, 1.5}, {6, 8, 1.5}, {0, 4, 0}},
        {{2, 4, 0}, {0, 0, 2}, {8, 2, 0}, {8, 8, 1.5}, {8, 2, 2}, {4, 2, 1}},
        {{2, 6, 1}, {2, 0, 2.5}, {4, 6, 1.5}, {2, 8, 2.5}, {8, 6, 1.5}, {2, 0, 2}}};
    for (size_t k = 0; k < sizeof corners / sizeof *corners; k++) {
        const skulk_vec *at = corners[k];
        skulk_world *worlds[2];
        for (int i = 0; i < 2; i++) {
            skulk_level *level = new_level();
            add_floor(level, (skulk_shape){at, 3});
            add_floor(level, (skulk_shape){at + 3, 3});
            add_link(level, NULL, at[0], at[1], 0.5, false);
            worlds[i] = into_world(level);
        }
        assert_ok(skulk_world_prepare_paths(worlds[0], 0));
        for (int pair = 0; pair < 36; pair++) {
            disturb(worlds[1], (skulk_shape){at, 3});
            assert_same_path(worlds[0], worlds[1], at[pair / 6], at[pair % 6], 0);
        }
        for (int i = 0; i < 2; i++) skulk_world_destroy(worlds[i]);
    }
}

/// Pillars in rows, among which very many ways are equally short.
static skulk_level *pillared_hall(bool with_links) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 31, 31));
    for (int x = 1; x < 30; x += 3)
        for (int y = 1; y < 30; y += 3) add_wall(level, BOX(x, y, x + 2, y + 2));
    if (with_links) add_link(level, NULL, AT(3.5, 3.5), AT(24.5, 9.5), 6, false);
    if (with_links) add_link(level, NULL, AT(3, 27), AT(27, 27), 12, true);
    return level;
}

static void a_world_that_has_been_asked_often_gives_the_very_paths_of_one_that_has_not(void **state) {
    for (uint64_t round = 0; round < test_seed_count(4); round++) {
        random_stream random = {round};
        double radius = round % 2 ? 0.3 : 0;
        skulk_world *warm = into_world(pillared_hall(round % 4 >= 2)),
                    *cold = into_world(pillared_hall(round % 4 >= 2));
        for (int i = 0; i < 1000; i++) find_path(warm, random_point(warm, 0), random_point(warm, 0), radius);
        skulk_vec goal = AT(0, 0);
        for (int i = 0; i < 120; i++) {
            if (i % 10 == 0) disturb(cold, BOX(1.2, 1.2, 1.8, 1.8));
            skulk_vec from =
                AT(0.5 * (double)(random_bits(&random) % 63), 0.5 + 3 * (double)(random_bits(&random) % 11));
            assert_same_path(warm, cold, from, goal, radius);
            if (i % 5 == 0) goal = from;
        }
        skulk_world_destroy(warm);
        skulk_world_destroy(cold);
    }
}

static void in_a_level_that_keeps_changing_paths_stay_those_of_a_quiet_one(void **state) {
    // The busy world never finishes a table, and so comes to search by landmarks.
    for (uint64_t seed = 0; seed < test_seed_count(4); seed++) {
        skulk_world *busy = into_world(busy_level(seed, seed % 5 == 2)),
                    *quiet = into_world(busy_level(seed, seed % 5 == 2));
        for (int i = 0; i < 500; i++) {
            if (i % 4 == 0) disturb(busy, BOX(13.2, 13.2, 13.8, 13.8));
            assert_same_path(busy, quiet, random_point(quiet, 0), random_point(quiet, 0), i % 2 ? 0.2 : 0);
        }
        skulk_world_destroy(busy);
        skulk_world_destroy(quiet);
    }
}

/// A busy level with areas from free to very dear, in the corner of a floor that is `width` across.
static skulk_level *priced_level(uint64_t seed, double width) {
    static const double costs[] = {0, 1e-4, 0.5, 3, 100, 1e6, INFINITY};
    random_stream random = {seed + 2000};
    skulk_level *level = busy_level(seed, seed % 5 == 0);
    add_floor(level, BOX(width - 1, 0, width, 1));
    for (uint64_t i = 0; i < seed % 4; i++) {
        polygon shape = random_polygon(&random, 3, seed % 2);
        add_area(level, NULL, shape_of(&shape), costs[random_bits(&random) % (sizeof costs / sizeof *costs)]);
    }
    return level;
}

static skulk_vec random_place(random_stream *random) {
    return AT(random_between(random, -2, SCENE_SIZE + 2), random_between(random, -2, SCENE_SIZE + 2));
}

static void a_table_gives_the_very_paths_of_a_search_at_any_prices_and_in_any_size_of_level(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(12); seed++) {
        random_stream random = {seed};
        double width = seed % 3 == 0 ? 14 : seed % 3 == 1 ? 2000 : 100000, radius = seed % 7 < 3 ? 0 : 0.2;
        skulk_world *listed = into_world(priced_level(seed, width)),
                    *searched = into_world(priced_level(seed, width));
        assert_ok(skulk_world_prepare_paths(listed, radius));
        for (int i = 0; i < 60; i++) {
            if (i % 4 == 0) disturb(searched, BOX(13.2, 13.2, 13.8, 13.8));
            skulk_vec from = random_place(&random);
            assert_same_path(listed, searched, from, random_place(&random), radius);
        }
        skulk_world_destroy(listed);
        skulk_world_destroy(searched);
    }
}

enum { BODIES = 30, RADII = 40 };

typedef struct game {
    skulk_world *world;
    random_stream random;
    skulk_agent bodies[BODIES];
    skulk_obstacle crate;
} game;

static double random_radius(random_stream *random) {
    return 0.101 + 0.003 * (double)(random_bits(random) % RADII);
}

static void spawn_body(game *play, skulk_agent *body) {
    skulk_entry radius = {skulk_string("radius"), skulk_number(random_radius(&play->random))};
    skulk_spawn spawn = {sizeof spawn, true, random_point(play->world, 0.3), NULL, NULL, &radius, 1};
    assert_ok(skulk_agent_spawn(play->world, &spawn, body));
    assert_ok(skulk_agent_set_destination(play->world, *body, random_place(&play->random)));
}

static game start_game(uint64_t seed) {
    game play = {.world = into_world(busy_level(3 * seed + 2, seed % 2)), .random = {seed}};
    for (int i = 0; i < BODIES; i++) spawn_body(&play, &play.bodies[i]);
    assert_ok(skulk_obstacle_add(play.world, BOX(5, 5, 6, 6), &play.crate));
    return play;
}

/// Replaces a body, changes the speed of another, moves the crate, and steps. Returns the hash.
static uint64_t play_turn(game *play) {
    skulk_agent *leaving = &play->bodies[random_bits(&play->random) % BODIES];
    assert_ok(skulk_agent_remove(play->world, *leaving));
    spawn_body(play, leaving);
    skulk_agent hurried = play->bodies[random_bits(&play->random) % BODIES];
    assert_ok(
        skulk_agent_set(play->world, hurried, "speed", skulk_number(random_between(&play->random, 1, 4))));
    polygon shape = random_polygon(&play->random, 2.5, false);
    assert_ok(skulk_obstacle_move(play->world, play->crate, shape_of(&shape)));
    assert_ok(skulk_world_step(play->world, 0.1));
    uint64_t hash;
    assert_ok(skulk_world_hash(play->world, &hash));
    return hash;
}

static skulk_bytes save_of(skulk_world *world) {
    skulk_bytes save;
    assert_ok(skulk_world_save(world, &save));
    return save;
}

static void load(skulk_world *world, skulk_bytes save) {
    assert_ok(skulk_world_load(world, save.data, save.size));
    skulk_bytes_free(&save);
}

/// Where a body stands when it is put against the level's left wall, which shows the radius of its mesh.
static double against_wall(skulk_world *world, skulk_agent body) {
    skulk_value position;
    assert_ok(skulk_agent_teleport(world, body, AT(-2, 6)));
    assert_ok(skulk_agent_get(world, body, "position", &position));
    return position.as.point.x;
}

static void a_load_rounds_up_the_radii_that_were_rounded_up_before_it_and_no_others(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(2); seed++) {
        game play = start_game(seed);
        double before[BODIES];
        for (int turn = 0; turn < 16; turn++) play_turn(&play);
        for (int i = 0; i < BODIES; i++) before[i] = against_wall(play.world, play.bodies[i]);
        load(play.world, save_of(play.world));
        for (int i = 0; i < BODIES; i++) assert_close(against_wall(play.world, play.bodies[i]), before[i], 0);
        skulk_world_destroy(play.world);
    }
}

static void a_save_has_one_future_whatever_the_world_did_before_loading_it(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(2); seed++) {
        game still = start_game(seed), rewound = start_game(seed), onward = rewound;
        skulk_bytes save = save_of(rewound.world);
        for (int turn = 0; turn < 8; turn++) play_turn(&onward);
        load(rewound.world, save);
        load(still.world, save_of(still.world));
        for (int turn = 0; turn < 8; turn++)
            if (play_turn(&still) != play_turn(&rewound)) test_fail("seed %" PRIu64 ", turn %d", seed, turn);
        skulk_world_destroy(still.world);
        skulk_world_destroy(rewound.world);
    }
}

static void no_query_between_steps_changes_a_run(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(2); seed++) {
        game quiet = start_game(seed), asked = start_game(seed);
        random_stream random = {seed + 3000};
        for (int turn = 0; turn < 12; turn++) {
            for (int i = 0; i < 3; i++) {
                skulk_vec from = snapped(asked.world, random_place(&random), random_radius(&random));
                skulk_vec to = random_place(&random);
                find_path(asked.world, from, to, random_radius(&random));
                find_priced_path(asked.world, from, to, "jump", skulk_number(turn));
                sees(asked.world, from, to);
            }
            assert_ok(skulk_world_prepare_paths(asked.world, random_radius(&random)));
            if (play_turn(&quiet) != play_turn(&asked)) test_fail("seed %" PRIu64 ", turn %d", seed, turn);
        }
        skulk_world_destroy(quiet.world);
        skulk_world_destroy(asked.world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_any_run_of_changes_paths_are_those_of_a_world_built_afresh),
        cmocka_unit_test(a_world_that_has_been_asked_often_gives_the_very_paths_of_one_that_has_not),
        cmocka_unit_test(in_a_level_that_keeps_changing_paths_stay_those_of_a_quiet_one),
        cmocka_unit_test(a_table_gives_the_very_paths_of_a_search_at_any_prices_and_in_any_size_of_level),
        cmocka_unit_test(between_corners_of_slopes_that_cross_a_table_gives_the_very_paths_of_a_search),
        cmocka_unit_test(a_load_rounds_up_the_radii_that_were_rounded_up_before_it_and_no_others),
        cmocka_unit_test(a_save_has_one_future_whatever_the_world_did_before_loading_it),
        cmocka_unit_test(no_query_between_steps_changes_a_run),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
