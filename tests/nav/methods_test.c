// Each fast method of finding a path really answers, and gives what a plain search would.
#include "nav/navs.h"

#include <inttypes.h>

static uint64_t total_of(const uint64_t counts[PATH_METHOD_COUNT]) {
    uint64_t total = 0;
    for (int method = 0; method < PATH_METHOD_COUNT; method++) total += counts[method];
    return total;
}

static nav_query random_query(nav *nav, random_stream *random, double radius) {
    vec3 from = random_floor_point(nav, random);
    return (nav_query){.radius = radius, .from.at = from, .to = random_floor_point(nav, random)};
}

/// An answer from the mesh that a plain search uses must be identical. One from the bare mesh may take
/// another of two equally short ways, and cross between costs at other gates.
static void assert_as_plain_search(nav *nav, nav_query query, uint64_t seed) {
    uint64_t carved_before = total_of(nav->statistics.carved_answers);
    const nav_path *fast = ask_nav(nav, query);
    bool is_same_mesh = total_of(nav->statistics.carved_answers) > carved_before || nav->obstacles.count == 0;
    is_same_mesh &= query.price_count == 0 || total_of(nav->statistics.carved_answers) > carved_before;
    double tolerance = nav->asker_prices.is_uniform ? 1e-5 : 0.03 * fast->cost;

    const nav_path *plain = ask_plain_search(nav, query);
    bool agrees = fast->complete == plain->complete && fabs(fast->cost - plain->cost) <= tolerance;
    if (!agrees || (is_same_mesh && !paths_are_identical(fast, plain)))
        test_fail("seed %" PRIu64 ", (%.17g, %.17g) to (%.17g, %.17g), radius %g: it costs %.17g, not %.17g",
                  seed, query.from.at.x, query.from.at.y, query.to.x, query.to.y, query.radius, fast->cost,
                  plain->cost);
}

static void at_rest_the_bare_table_answers_all_that_is_not_a_straight_line(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(21); seed++) {
        random_stream random = {seed};
        double radius = seed % 4 == 0 ? 0 : 0.05 * (double)(seed % 4);
        nav *nav = nav_of_level(varied_level(seed));
        prepare_fully(nav, radius);
        for (int i = 0; i < 40; i++) assert_as_plain_search(nav, random_query(nav, &random, radius), seed);

        const uint64_t *answers = nav->statistics.bare_answers;
        assert_true(answers[PATH_BY_TABLE] > 10);
        assert_int_equal(answers[PATH_BY_TABLE] + answers[PATH_BY_STRAIGHT_LINE], 40);
        assert_int_equal(nav->statistics.search_steps, 0);
        nav_destroy(nav);
    }
}

static void among_moving_obstacles_and_at_any_prices_the_table_answers_or_guides(void **state) {
    static const char *const names[] = {"gate", "mud", "jump"};
    static const double costs[] = {0.5, 1, 2, INFINITY};
    nav_statistics all = {0};

    for (uint64_t seed = 0; seed < test_seed_count(42); seed++) {
        random_stream random = {seed};
        double radius = seed % 4 == 0 ? 0 : 0.05 * (double)(seed % 4);
        nav *nav = nav_of_level(varied_level(seed));
        prepare_fully(nav, radius);

        for (uint64_t i = 0; i < 40; i++) {
            polygon shape = random_polygon(&random, 1, seed % 2);
            if (i < 4) add_nav_obstacle(nav, shape_of(&shape));
            if (i >= 4 && i % 3 == 0)
                assert_ok(nav_obstacle_move(nav, 1 + i % 4, shape.points, shape.count, NULL));

            nav_price price = {nav_find_name(nav, names[random_bits(&random) % 3]),
                               costs[random_bits(&random) % 4]};
            if (i == 30) assert_ok(nav_set_cost(nav, price.name, price.cost, NULL));
            nav_query query = random_query(nav, &random, radius);
            query.prices = &price;
            query.price_count = i % 2;
            assert_as_plain_search(nav, query, seed);
        }

        for (int method = 0; method < PATH_METHOD_COUNT; method++) {
            all.bare_answers[method] += nav->statistics.bare_answers[method];
            all.carved_answers[method] += nav->statistics.carved_answers[method];
        }
        nav_destroy(nav);
    }
    assert_true(all.bare_answers[PATH_BY_TABLE] > 100);
    assert_true(all.carved_answers[PATH_BY_SEARCH_WITH_TABLE] > 4 * all.carved_answers[PATH_BY_SEARCH] + 100);
}

static void among_obstacles_every_path_is_as_short_as_brute_force_says(void **state) {
    enum { WALLS = 16, OBSTACLES = 4 };
    static scene scene;
    uint64_t from_table = 0;
    uint64_t guided = 0;

    for (uint64_t seed = 0; seed < test_seed_count(30); seed++) {
        random_stream random = {seed + 7000};
        random_scene(&scene, &random, WALLS, false);
        if (scene.node_count < 3) continue;
        nav *nav = nav_of_level(scene_level(&scene, scene.count - OBSTACLES));
        prepare_fully(nav, 0);
        for (size_t i = scene.count - OBSTACLES; i < scene.count; i++)
            add_nav_obstacle(nav, shape_of(&scene.polygons[i]));

        for (int i = 0; i < 20; i++) {
            nav_query query = random_query(nav, &random, 0);
            if (!scene_is_free(&scene, query.from.at) || !scene_is_free(&scene, query.to)) continue;

            const nav_path *path = ask_nav(nav, query);
            double shortest = scene_shortest(&scene, query.from.at, query.to);
            assert_int_equal(path->complete, isfinite(shortest));
            if (path->complete) assert_close(path->length, shortest, 1e-3);
        }
        from_table += nav->statistics.bare_answers[PATH_BY_TABLE];
        guided += nav->statistics.carved_answers[PATH_BY_SEARCH_WITH_TABLE];
        nav_destroy(nav);
    }
    assert_true(from_table > 20 && guided > 20);
}

static void a_path_that_nothing_touches_needs_no_carved_mesh_for_its_radius(void **state) {
    nav *nav = nav_of_level(rooms_level(4));
    add_nav_obstacle(nav, SHAPE(AT(27, 27), AT(28, 27.1), AT(29, 27), AT(29, 29), AT(27, 29)));
    assert_true(ask_nav(nav, (nav_query){.radius = 0.4, .from.at = AT(2, 2), .to = AT(14, 14)})->complete);
    assert_null(nav->radii.items[1].carved);

    assert_false(ask_nav(nav, (nav_query){.radius = 0.4, .from.at = AT(2, 2), .to = AT(28, 28)})->complete);
    assert_non_null(nav->radii.items[1].carved);
    nav_destroy(nav);
}

static void searches_earn_a_table_for_a_new_radius_and_one_for_obstacles_that_stay(void **state) {
    random_stream random = {1};
    nav *nav = nav_of_level(rooms_level(6));
    for (int i = 0; i < 1500; i++) ask_nav(nav, random_query(nav, &random, 0.3));
    assert_true(nav->statistics.bare_answers[PATH_BY_SEARCH_WITH_TABLE] > 0);
    assert_true(nav->statistics.bare_answers[PATH_BY_TABLE] > 0);

    // An obstacle graph cannot hold an obstacle that is not convex.
    add_nav_obstacle(nav, SHAPE(AT(10, 20), AT(24, 21), AT(38, 20), AT(38, 28), AT(10, 28)));
    for (int i = 0; i < 1500; i++) ask_nav(nav, random_query(nav, &random, 0.3));
    nav->statistics = (nav_statistics){0};
    for (int i = 0; i < 50; i++) assert_as_plain_search(nav, random_query(nav, &random, 0.3), 0);
    assert_true(nav->statistics.carved_answers[PATH_BY_TABLE] > 5);
    assert_int_equal(nav->statistics.search_steps, 0);
    nav_destroy(nav);
}

static void a_level_too_large_for_a_table_is_searched_by_landmarks_in_fewer_steps(void **state) {
    enum { QUERIES = 6 };
    skulk_level *level = rooms_level(100);
    add_link(level, NULL, AT(100, 100), AT(300, 404), 200, false);
    nav *nav = nav_of_level(level);

    uint64_t steps[2];
    for (int is_prepared = 0; is_prepared < 2; is_prepared++) {
        random_stream random = {2};
        nav->statistics = (nav_statistics){0};
        for (int i = 0; i < QUERIES; i++) {
            nav_query query = random_query(nav, &random, 0);
            query.from.at.x /= 4;
            query.to.x = 600 + query.to.x / 4;
            assert_as_plain_search(nav, query, 0);
        }
        steps[is_prepared] = nav->statistics.search_steps;

        path_method method = is_prepared ? PATH_BY_SEARCH_WITH_LANDMARKS : PATH_BY_SEARCH;
        assert_int_equal(nav->statistics.bare_answers[method], QUERIES);
        prepare_fully(nav, 0);
    }
    assert_true(steps[1] < steps[0] / 2);
    nav_destroy(nav);
}

enum { HALL_SIDE = 1000, TIP_PLACES = 4000 };

static skulk_level *empty_hall(void) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, HALL_SIDE, HALL_SIDE));
    return level;
}

/// Finds two places on the hall's middle line at which corners have arcs of one hash to the ends of a path.
static void find_tips_that_tie(double *low, double *high) {
    nav *nav = nav_of_level(empty_hall());
    static uint32_t hashes[TIP_PLACES];
    for (int i = 0; i < TIP_PLACES; i++) {
        double y = 20 + i / 8.0;
        ipoint at = snap_to_lattice(&nav->level->lattice, (vec2){HALL_SIDE / 2.0, y});
        hashes[i] = arc_hash(ENDPOINT_SALT, node_salt(at, 0));
        for (int k = 0; k + 64 < i; k++) {
            if (hashes[k] != hashes[i]) continue;
            *low = 20 + k / 8.0;
            *high = y;
            nav_destroy(nav);
            return;
        }
    }
    test_fail("no two of %d places tie", TIP_PLACES);
}

static void two_ways_of_exactly_one_weight_give_the_same_path_with_a_table_and_without(void **state) {
    double low = 0;
    double high = 0;
    find_tips_that_tie(&low, &high);
    double middle = (low + high) / 2;
    skulk_shape diamond = SHAPE(AT(500, low), AT(501, middle), AT(500, high), AT(499, middle));

    for (int way = 0; way < 2; way++) {
        nav_query query = {.from.at = AT(way ? 100 : 900, middle), .to = AT(way ? 900 : 100, middle)};
        nav *nav = nav_of_level(empty_hall());
        add_nav_obstacle(nav, diamond);

        // The search finds the tie, and has the table settle it.
        double first_tip = ask_nav(nav, query)->corners.items[1].at.y;
        assert_int_equal(nav->statistics.settled_ties, 1);
        assert_close(ask_nav(nav, query)->corners.items[1].at.y, first_tip, 0);
        assert_int_equal(nav->statistics.carved_answers[PATH_BY_TABLE], 2);

        // So does a mesh with another history, whose edges have other indices.
        random_stream random = {(uint64_t)way};
        for (int i = 0; i < 8; i++) {
            polygon passing = random_polygon(&random, 3, false);
            assert_ok(nav_obstacle_move(nav, 1, passing.points, passing.count, NULL));
            ask_nav(nav, (nav_query){.from.at = AT(0, 0), .to = AT(20, 20)});
            assert_ok(nav_obstacle_move(nav, 1, diamond.points, diamond.count, NULL));
            assert_close(ask_nav(nav, query)->corners.items[1].at.y, first_tip, 0);
        }
        nav_destroy(nav);
    }
}

static void between_the_corners_of_random_slopes_that_cross_a_table_gives_what_a_search_does(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(300); seed++) {
        random_stream random = {seed};
        skulk_vec corners[6];
        for (int i = 0; i < 6; i++) {
            corners[i].x = 2.0 * (double)(random_bits(&random) % 5);
            corners[i].y = 2.0 * (double)(random_bits(&random) % 5);
            corners[i].z = 0.5 * (double)(random_bits(&random) % 6);
        }

        skulk_level *level = new_level();
        if (skulk_level_add_floor(level, (skulk_shape){corners, 3}, NULL) != SKULK_OK ||
            skulk_level_add_floor(level, (skulk_shape){corners + 3, 3}, NULL) != SKULK_OK) {
            skulk_level_destroy(level);
            continue;
        }
        if (seed % 2) add_link(level, NULL, corners[0], corners[1 + seed / 2 % 5], 0.5, false);

        nav *nav = nav_of_level(level);
        for (int pair = 0; pair < 36; pair++)
            assert_as_plain_search(nav, (nav_query){.from.at = corners[pair / 6], .to = corners[pair % 6]},
                                   seed);
        assert_int_equal(nav->statistics.search_steps, 0);
        nav_destroy(nav);
    }
}

static void a_goal_in_a_barred_area_is_never_reached(void **state) {
    for (int i = 0; i < 8; i++) {
        skulk_level *level = new_level();
        add_floor(level, BOX(0, 0, 10, 10));
        add_area(level, NULL, BOX(4, 4, 6, 6), INFINITY);
        nav *nav = nav_of_level(level);

        double along = i % 2 ? 4.2 : 5.8;
        vec3 goal = i / 2 % 2 ? AT(along, 5) : AT(5, along);
        assert_false(
            ask_nav(nav, (nav_query){.radius = i < 4 ? 0.5 : 0, .from.at = AT(1, 1), .to = goal})->complete);
        nav_destroy(nav);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(at_rest_the_bare_table_answers_all_that_is_not_a_straight_line),
        cmocka_unit_test(among_moving_obstacles_and_at_any_prices_the_table_answers_or_guides),
        cmocka_unit_test(among_obstacles_every_path_is_as_short_as_brute_force_says),
        cmocka_unit_test(a_path_that_nothing_touches_needs_no_carved_mesh_for_its_radius),
        cmocka_unit_test(searches_earn_a_table_for_a_new_radius_and_one_for_obstacles_that_stay),
        cmocka_unit_test(a_level_too_large_for_a_table_is_searched_by_landmarks_in_fewer_steps),
        cmocka_unit_test(two_ways_of_exactly_one_weight_give_the_same_path_with_a_table_and_without),
        cmocka_unit_test(between_the_corners_of_random_slopes_that_cross_a_table_gives_what_a_search_does),
        cmocka_unit_test(a_goal_in_a_barred_area_is_never_reached),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
