// What a planner is given: carved meshes of its own, lower bounds, and the bare level's paths.
#include "nav/navs.h"

#include "nav/planning.h"

#include <inttypes.h>
#include <stdlib.h>

static nav_bound_goal goal_for(nav *nav, const nav_query *query) {
    return (nav_bound_goal){query->to, query->radius, nav->name_costs, query->prices, query->price_count};
}

static double bound_from(nav_bound *bound, vec3 point) {
    double cost;
    assert_true(nav_bound_from_point(bound, point, &cost));
    return cost;
}

/// A query between two places where its radius fits.
static nav_query random_query(nav *nav, random_stream *random, double radius) {
    nav_mesh *mesh;
    nav_spot ends[2];
    assert_ok(nav_mesh_acquire(nav, radius, &mesh, NULL));
    assert_true(nav_random_spot(mesh, random, &ends[0]) && nav_random_spot(mesh, random, &ends[1]));
    nav_mesh_release(nav, mesh);
    return (nav_query){.radius = radius, .from.at = ends[0].at, .to = ends[1].at};
}

static void on_the_bare_level_a_bound_is_the_shortest_length_from_every_point_and_corner(void **state) {
    static scene scene;
    nav_bound bound = {0};
    int corners_found = 0;

    for (uint64_t seed = 0; seed < test_seed_count(20); seed++) {
        random_stream random = {seed + 8000};
        random_scene(&scene, &random, 15, false);
        if (scene.node_count < 3) continue;
        nav *nav = nav_of_level(scene_level(&scene, scene.count));

        for (int i = 0; i < 10; i++) {
            nav_query query = random_query(nav, &random, 0);
            nav_bound_goal goal = goal_for(nav, &query);
            assert_ok(nav_bound_aim(nav, &bound, &goal, NULL));
            assert_int_equal(bound.kind, NAV_BOUND_TABLE);

            double shortest = scene_shortest(&scene, query.from.at, query.to);
            double cost = bound_from(&bound, query.from.at);
            assert_true(isinf(shortest) ? isinf(cost) : fabs(cost - shortest) < 2e-3);

            // The oracle's nodes lie just off the corners. Where two walls cross, the corner is no node.
            for (size_t k = scene.floor_count; k < scene.count; k++) {
                vec3 corner = scene.polygons[k].points[0];
                if (!nav_bound_from_node(&bound, snap_to_lattice(&nav->level->lattice, plan(corner)), 0, 0,
                                         &cost))
                    continue;
                for (size_t node = 0; node < scene.node_count; node++) {
                    if (distance(scene.nodes[node], corner) > 1e-3) continue;
                    shortest = scene_shortest(&scene, scene.nodes[node], query.to);
                    assert_true(isinf(shortest) ? isinf(cost) : fabs(cost - shortest) < 3e-3);
                    corners_found++;
                }
            }
            assert_false(nav_bound_from_node(&bound, snap_to_lattice(&nav->level->lattice, plan(query.to)), 0,
                                             0, &cost));
        }
        nav_destroy(nav);
    }
    nav_bound_free(&bound);
    assert_true(corners_found > 100);
}

static void no_path_costs_less_than_the_bound_whatever_the_obstacles_and_prices(void **state) {
    static const char *const names[] = {"gate", "mud", "jump"};
    static const double costs[] = {0.5, 1, 2, INFINITY};
    double bounds = 0;
    double paths = 0;

    for (uint64_t seed = 0; seed < test_seed_count(42); seed++) {
        random_stream random = {seed};
        nav *nav = nav_of_level(varied_level(seed));
        polygon shape = random_polygon(&random, 1.5, false);
        add_nav_obstacle(nav, shape_of(&shape));
        nav_bound bound = {0};

        for (int i = 0; i < 20; i++) {
            nav_price price = {nav_find_name(nav, names[random_bits(&random) % 3]),
                               costs[random_bits(&random) % 4]};
            nav_query query = random_query(nav, &random, seed % 3 ? 0.1 : 0);
            query.prices = &price;
            query.price_count = (uint32_t)i % 2;
            nav_bound_goal goal = goal_for(nav, &query);
            assert_ok(nav_bound_aim(nav, &bound, &goal, NULL));

            const nav_path *path = ask_nav(nav, query);
            if (!path->complete) continue;
            double cost = bound_from(&bound, query.from.at);
            double slack = nav->bare->own_prices.is_uniform ? 1 : 1.03;
            if (cost > slack * path->cost)
                test_fail("seed %" PRIu64 ": %g is above %g", seed, cost, path->cost);
            bounds += cost;
            paths += path->cost;
        }
        nav_bound_free(&bound);
        nav_destroy(nav);
    }
    assert_true(bounds > 0.8 * paths);
}

static void landmarks_bound_a_level_too_large_for_a_table(void **state) {
    random_stream random = {3};
    nav *nav = nav_of_level(rooms_level(100));
    nav_bound bound = {0};
    double bounds = 0;
    double paths = 0;

    for (int i = 0; i < 10; i++) {
        nav_query query = random_query(nav, &random, 0);
        nav_bound_goal goal = goal_for(nav, &query);
        assert_ok(nav_bound_aim(nav, &bound, &goal, NULL));
        assert_int_equal(bound.kind, NAV_BOUND_LANDMARKS);

        double cost = bound_from(&bound, query.from.at);
        double shortest = ask_nav(nav, query)->cost;
        assert_true(cost <= shortest);
        bounds += cost;
        paths += shortest;
    }
    assert_true(bounds > 0.8 * paths);
    nav_bound_free(&bound);
    nav_destroy(nav);
}

static void neither_bounds_nor_bare_paths_nor_their_work_depend_on_what_was_prepared_or_asked(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(12); seed++) {
        random_stream random = {seed};
        nav *navs[2] = {nav_of_level(varied_level(seed)), nav_of_level(varied_level(seed))};
        nav_bound bounds[2] = {{0}, {0}};
        nav_path paths[2] = {0};
        polygon shape = random_polygon(&random, 1.5, false);
        for (int k = 0; k < 2; k++) add_nav_obstacle(navs[k], shape_of(&shape));
        prepare_fully(navs[1], 0.15);

        for (int i = 0; i < 20; i++) {
            nav_query query = random_query(navs[1], &random, 0.15);
            nav_bare_query bare = {.radius = query.radius, .from = query.from.at, .to = query.to};
            double costs[2];
            nav_bare_answer answers[2];
            for (int k = 0; k < 2; k++) {
                nav_bound_goal goal = goal_for(navs[k], &query);
                assert_ok(nav_bound_aim(navs[k], &bounds[k], &goal, NULL));
                if (k == 1) ask_nav(navs[k], query);
                costs[k] = bound_from(&bounds[k], query.from.at);
                assert_ok(nav_find_bare_path(navs[k], &bare, &paths[k], &answers[k], NULL));
            }

            assert_true(costs[0] == costs[1] && bounds[0].work == bounds[1].work);
            assert_true(answers[0].has_path && answers[0].work > 0 && answers[0].work == answers[1].work);
            assert_true(answers[0].is_current == answers[1].is_current &&
                        paths_are_identical(&paths[0], &paths[1]));
            if (answers[0].is_current) assert_true(paths_are_identical(&paths[0], ask_nav(navs[1], query)));
        }

        assert_int_equal(navs[0]->radii.count, 1);
        for (int k = 0; k < 2; k++) {
            free(paths[k].corners.items);
            nav_destroy(navs[k]);
            nav_bound_free(&bounds[k]);
        }
    }
}

static void assert_same_floor(const nav_mesh *one, const nav_mesh *other) {
    const mesh_node *a = &one->nodes.items[MESH_ROOT];
    const mesh_node *b = &other->nodes.items[MESH_ROOT];
    assert_true(a->floor_area == b->floor_area && a->sides == b->sides && a->excess == b->excess);
}

static void a_carved_mesh_catches_up_an_obstacle_at_a_time_and_goes_back_to_a_saved_list(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(10); seed++) {
        random_stream random = {seed};
        nav *nav = nav_of_level(varied_level(seed));
        carved_mesh *own = carved_mesh_create(nav_bare_mesh(nav));
        carved_mesh *saved = NULL;

        for (int round = 0; round < 6; round++) {
            for (int i = 0; i < 8; i++) {
                polygon shape = random_polygon(&random, 1.5, seed % 2);
                uint64_t id = 1 + random_bits(&random) % (nav->last_obstacle + 1);
                if (i % 4 == 3)
                    (void)nav_obstacle_remove(nav, id, NULL);
                else if (nav_obstacle_move(nav, id, shape.points, shape.count, NULL) != SKULK_OK || i % 2)
                    add_nav_obstacle(nav, shape_of(&shape));
            }

            obstacle_difference next = {0};
            while (obstacle_lists_differ(&own->obstacles, nav_obstacles(nav), next.id, &next))
                assert_true(carved_mesh_put(own, nav_builder(nav), next.id, next.wanted, CARVE_ANY_TANGLE));
            assert_same_floor(&own->mesh, &nav_current_mesh(nav)->mesh);
            if (round == 1) saved = carved_mesh_copy(own);
        }

        assert_true(carved_mesh_set(own, nav_builder(nav), &saved->obstacles));
        assert_same_floor(&own->mesh, &saved->mesh);
        assert_true(carved_mesh_set(own, nav_builder(nav), &(obstacle_list){0}));
        assert_same_floor(&own->mesh, nav_bare_mesh(nav));

        carved_mesh_destroy(own);
        carved_mesh_destroy(saved);
        nav_destroy(nav);
    }
}

static void a_successor_shares_the_tables_and_carves_only_what_differs(void **state) {
    const nav_query query = {.radius = 0.3, .from.at = AT(2, 2), .to = AT(12, 12)};
    nav *old = nav_of_level(rooms_level(6));
    prepare_fully(old, query.radius);
    add_nav_obstacle(old, SHAPE(AT(11, 11), AT(12, 11.1), AT(13, 11), AT(13, 13), AT(11, 13)));
    add_nav_obstacle(old, BOX(35, 35, 37, 37));
    double cost = ask_nav(old, query)->cost;
    const carved_mesh *with_radius = old->radii.items[1].carved;
    int64_t work = with_radius->work;

    nav *fresh;
    assert_ok(nav_create_successor(old, &fresh, NULL));
    assert_ok(nav_inherit(fresh, old, NULL));
    assert_close(ask_nav(old, query)->cost, cost, 0);
    nav_destroy(old);

    assert_close(ask_nav(fresh, query)->cost, cost, 0);
    assert_int_equal(fresh->statistics.carved_answers[PATH_BY_SEARCH_WITH_TABLE], 1);
    assert_int_equal(nav_current_mesh(fresh)->work, 0);
    assert_true(fresh->radii.items[1].carved == with_radius && with_radius->work == work);
    nav_destroy(fresh);
}

static void an_obstacle_that_slides_inside_rock_rebuilds_nothing(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 20, 20));
    add_wall(level, SHAPE(AT(10, 2), AT(18, 10), AT(10, 18), AT(2, 10)));
    nav *nav = nav_of_level(level);
    uint64_t id = add_nav_obstacle(nav, BOX(9, 9, 11, 11));
    assert_ok(nav_obstacle_move(nav, id, BOX(11, 11, 13, 13).points, 4, NULL));

    uint32_t count;
    nav_changes(nav, &count);
    assert_int_equal(count, 0);

    assert_ok(nav_obstacle_move(nav, id, BOX(13, 13, 15, 15).points, 4, NULL));
    nav_changes(nav, &count);
    assert_true(count > 0);
    assert_false(ask_nav(nav, (nav_query){.from.at = AT(19, 19), .to = AT(14.5, 14.5)})->complete);
    nav_destroy(nav);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(on_the_bare_level_a_bound_is_the_shortest_length_from_every_point_and_corner),
        cmocka_unit_test(no_path_costs_less_than_the_bound_whatever_the_obstacles_and_prices),
        cmocka_unit_test(landmarks_bound_a_level_too_large_for_a_table),
        cmocka_unit_test(neither_bounds_nor_bare_paths_nor_their_work_depend_on_what_was_prepared_or_asked),
        cmocka_unit_test(a_carved_mesh_catches_up_an_obstacle_at_a_time_and_goes_back_to_a_saved_list),
        cmocka_unit_test(a_successor_shares_the_tables_and_carves_only_what_differs),
        cmocka_unit_test(an_obstacle_that_slides_inside_rock_rebuilds_nothing),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
