// Areas, pits and links, and the prices that agents and hosts put on them.
#include "nav/oracle.h"

#include <inttypes.h>

static void a_pit_stops_feet_but_not_eyes(void **state) {
    skulk_level *level = new_level();
    add_grid(level, 5,
             "..o.."
             "..o.."
             "..#.."
             ".....");
    add_floor(level, BOX(8, 0, 10, 4));
    add_pit(level, BOX(5, 0, 8, 1));
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(1, 1), AT(4, 1), 0), 1 + 2 * sqrt(5), 1e-12);
    assert_true(sees(world, AT(1, 1), AT(4, 1)));
    assert_false(sees(world, AT(1, 2.5), AT(4, 2.5)));
    assert_true(sees(world, AT(1, 0.5), AT(9, 0.5)));
    assert_false(sees(world, AT(4, 2), AT(9, 2)));
    assert_close(snapped(world, AT(2.4, 1), 0).x, 2, 0);
    skulk_world_destroy(world);
}

static void a_free_link_is_worth_walking_away_from_the_goal_for_and_goes_one_way(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 100, 10));
    add_link(level, "jump", AT(1, 5), AT(99, 5), 0, false);
    skulk_world *world = into_world(level);
    const skulk_path *path = find_path(world, AT(3, 5), AT(97, 5), 0);
    assert_close(path->cost, 4, 0);
    assert_close(path->length, 102, 0);
    assert_int_equal(path->count, 4);
    assert_close(find_path(world, AT(97, 5), AT(3, 5), 0)->cost, 94, 0);
    assert_close(find_path(world, AT(3, 5), AT(97, 5), 0.5)->cost, 4, 0);
    assert_close(find_path(world, AT(1, 5), AT(99, 5), 0)->cost, 0, 0);
    assert_close(find_priced_path(world, AT(3, 5), AT(97, 5), "jump", skulk_number(20))->cost, 24, 0);
    assert_close(find_priced_path(world, AT(3, 5), AT(97, 5), "jump", skulk_boolean(false))->cost, 94, 0);
    skulk_world_destroy(world);
}

static void links_join_islands_until_they_are_switched_off_or_covered(void **state) {
    skulk_level *level = new_level();
    for (int i = 0; i < 3; i++) add_floor(level, BOX(10 * i, 0, 10 * i + 6, 6));
    add_link(level, "plank", AT(6, 3), AT(10, 3), -1, true);
    add_link(level, "drop", AT(16, 3), AT(20, 3), -1, false);
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(1, 3), AT(25, 3), 0), 24, 0);
    assert_close(find_path(world, AT(1, 3), AT(25, 3), 0.5)->cost, 24, 1e-9);
    assert_close(path_length(world, AT(15, 3), AT(1, 3), 0), 14, 0);
    assert_close(path_end(find_path(world, AT(25, 3), AT(1, 3), 0)).x, 20, 0);
    assert_ok(skulk_world_set_cost(world, "drop", skulk_boolean(false)));
    assert_close(path_end(find_path(world, AT(1, 3), AT(25, 3), 0)).x, 16, 0);
    assert_ok(skulk_world_set_cost(world, "drop", skulk_nil()));
    skulk_obstacle crate;
    assert_ok(skulk_obstacle_add(world, BOX(9, 1, 12, 5), &crate));
    assert_close(path_end(find_path(world, AT(1, 3), AT(25, 3), 0)).x, 6, 0);
    assert_ok(skulk_obstacle_remove(world, crate));
    assert_close(path_length(world, AT(1, 3), AT(25, 3), 0), 24, 0);
    skulk_world_destroy(world);
}

static void a_locked_door_opens_to_its_key_alone(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 20, 10));
    add_wall(level, BOX(9, 0, 11, 4));
    add_wall(level, BOX(9, 6, 11, 9));
    add_area(level, "door", BOX(9, 4, 11, 6), 1);
    skulk_world *world = into_world(level);
    assert_int_equal(find_path(world, AT(1, 5), AT(19, 5), 0)->count, 2);
    assert_ok(skulk_world_set_cost(world, "door", skulk_boolean(false)));
    assert_close(path_length(world, AT(1, 5), AT(19, 5), 0), 2 + 2 * sqrt(80), 1e-9);
    assert_close(find_priced_path(world, AT(1, 5), AT(19, 5), "door", skulk_number(1))->length, 18, 0);
    const skulk_path *path = find_path(world, AT(1, 5), AT(9.5, 5), 0);
    assert_false(path->complete);
    assert_close(path_end(path).x, 9, 0);
    // Whoever stands in the doorway as it shuts can still walk out.
    assert_close(path_length(world, AT(10.5, 5), AT(19, 5), 0), 8.5, 1e-9);
    skulk_world_destroy(world);
}

/// The least cost from (1, 1) to (19, 19) over a strip from y = 8 to 12, by trying every place to cross.
static double across_strip(double cost) {
    double best = INFINITY;
    for (int i = 0; i <= 180000; i++) {
        double drift = i * 1e-4;
        best = fmin(best, hypot(18 - drift, 14) + cost * hypot(drift, 4));
    }
    return best;
}

static void a_path_bends_into_mud_as_light_does_into_water(void **state) {
    const double costs[] = {0.25, 0.9, 1.5, 3, 1000};
    for (size_t i = 0; i < sizeof costs / sizeof *costs; i++) {
        skulk_level *level = new_level();
        add_floor(level, BOX(0, 0, 20, 20));
        add_area(level, "mud", BOX(0, 8, 20, 12), costs[i]);
        skulk_world *world = into_world(level);
        const skulk_path *path = find_path(world, AT(1, 1), AT(19, 19), 0);
        assert_close(path->cost / across_strip(costs[i]), 1, 1e-4);
        assert_int_equal(path->count, 4);
        assert_close(find_priced_path(world, AT(1, 1), AT(19, 19), "mud", skulk_number(1))->cost,
                     18 * sqrt(2), 1e-12);
        skulk_world_destroy(world);
    }
}

static void a_path_goes_round_mud_when_that_is_cheaper(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 20, 20));
    add_area(level, "mud", BOX(8, 7, 12, 14), 3);
    skulk_world *world = into_world(level);
    assert_close(find_path(world, AT(4, 10), AT(16, 10), 0)->cost, 14, 1e-6);
    assert_close(find_path(world, AT(4, 10), AT(16, 10), 0.5)->cost, 14, 1e-6);
    assert_close(find_priced_path(world, AT(4, 10), AT(16, 10), "mud", skulk_number(1.25))->cost, 13, 1e-6);
    skulk_world_destroy(world);
}

static scene plan;

static void a_barred_area_is_as_good_as_a_wall(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(30); seed++) {
        random_stream random = {seed};
        do random_scene(&plan, &random, 12, seed % 2);
        while (plan.node_count < 3);
        skulk_level *level = scene_level(&plan, plan.count - 8);
        for (size_t i = plan.count - 8; i < plan.count; i++)
            add_area(level, "fire", shape_of(&plan.polygons[i]), 2);
        skulk_world *world = into_world(level);
        for (int i = 0; i < 20; i++) {
            skulk_vec from = random_point(world, 0), to = random_point(world, 0);
            if (!scene_is_free(&plan, from) || !scene_is_free(&plan, to)) continue;
            const skulk_path *path = find_priced_path(world, from, to, "fire", skulk_boolean(false));
            double wanted = scene_shortest(&plan, from, to);
            if (isinf(wanted) ? path->complete : !path->complete || fabs(path->length - wanted) > 1e-4)
                test_fail("seed %" PRIu64 ": %f, not %f", seed, path->length, wanted);
        }
        skulk_world_destroy(world);
    }
}

enum { PATCHES = 4, POINTS_PER_SIDE = 24, MOST_POINTS = PATCHES * 4 * POINTS_PER_SIDE + 2 };

typedef struct patch {
    double low[2], high[2], cost;
} patch;

/// The cost of a straight walk among patches that do not overlap. Their borders are plain floor.
static double walk_cost(const patch *patches, skulk_vec from, skulk_vec to) {
    double share = 1, start[] = {from.x, from.y}, along[] = {to.x - from.x, to.y - from.y};
    for (int i = 0; i < PATCHES; i++) {
        double enter = 0, leave = 1, margin = patches[i].cost > 1 ? 1e-9 : -1e-9;
        for (int axis = 0; axis < 2; axis++) {
            double a = (patches[i].low[axis] + margin - start[axis]) / (along[axis] + 1e-300);
            double b = (patches[i].high[axis] - margin - start[axis]) / (along[axis] + 1e-300);
            enter = fmax(enter, fmin(a, b));
            leave = fmin(leave, fmax(a, b));
        }
        share += fmax(leave - enter, 0) * (patches[i].cost - 1);
    }
    return share * distance(from, to);
}

/// Dijkstra's search among many points on the patches' borders.
static double cheapest_among(const patch *patches, skulk_vec from, skulk_vec to) {
    skulk_vec points[MOST_POINTS] = {from, to};
    double reach[MOST_POINTS] = {0};
    bool done[MOST_POINTS] = {false};
    for (int i = 0; i < MOST_POINTS - 2; i++) {
        const patch *p = &patches[i / 4 % PATCHES];
        int step = i / (4 * PATCHES);
        double t = (double)step / POINTS_PER_SIDE, dx = (p->high[0] - p->low[0]) * t,
               dy = (p->high[1] - p->low[1]) * t;
        const skulk_vec sides[] = {AT(p->low[0] + dx, p->low[1]), AT(p->high[0], p->low[1] + dy),
                                   AT(p->high[0] - dx, p->high[1]), AT(p->low[0], p->high[1] - dy)};
        points[i + 2] = sides[i % 4];
    }
    for (int i = 1; i < MOST_POINTS; i++) reach[i] = INFINITY;
    for (int next = 0; next != 1;) {
        done[next] = true;
        int nearest = 1;
        for (int i = 1; i < MOST_POINTS; i++) {
            if (done[i]) continue;
            reach[i] = fmin(reach[i], reach[next] + walk_cost(patches, points[next], points[i]));
            if (reach[i] < reach[nearest]) nearest = i;
        }
        next = nearest;
    }
    return reach[1];
}

static void among_areas_of_differing_cost_a_path_is_within_two_percent_of_a_fine_search(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(10); seed++) {
        random_stream random = {seed};
        patch patches[PATCHES];
        skulk_level *level = new_level();
        add_floor(level, BOX(0, 0, 20, 20));
        for (int i = 0; i < PATCHES; i++) {
            double x = i % 2 ? 10 : 0, y = i < 2 ? 0 : 10;
            patch *p = &patches[i];
            for (int axis = 0; axis < 2; axis++) {
                p->low[axis] = (axis ? y : x) + random_between(&random, 0.1, 3);
                p->high[axis] = (axis ? y : x) + random_between(&random, 7, 9.9);
            }
            p->cost = exp(random_between(&random, -1, 1.6));
            add_area(level, NULL, BOX(p->low[0], p->low[1], p->high[0], p->high[1]), p->cost);
        }
        skulk_world *world = into_world(level);
        for (int i = 0; i < 4; i++) {
            skulk_vec from = random_point(world, 0), to = random_point(world, 0);
            const skulk_path *path = find_path(world, from, to, 0);
            double ratio = path->cost / cheapest_among(patches, from, to);
            if (ratio > 1.02 || ratio < 0.85)
                test_fail("seed %" PRIu64 ": it costs %f times as much", seed, ratio);
        }
        skulk_world_destroy(world);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_pit_stops_feet_but_not_eyes),
        cmocka_unit_test(a_free_link_is_worth_walking_away_from_the_goal_for_and_goes_one_way),
        cmocka_unit_test(links_join_islands_until_they_are_switched_off_or_covered),
        cmocka_unit_test(a_locked_door_opens_to_its_key_alone),
        cmocka_unit_test(a_path_bends_into_mud_as_light_does_into_water),
        cmocka_unit_test(a_path_goes_round_mud_when_that_is_cheaper),
        cmocka_unit_test(a_barred_area_is_as_good_as_a_wall),
        cmocka_unit_test(among_areas_of_differing_cost_a_path_is_within_two_percent_of_a_fine_search),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
