// Paths found on an obstacle graph are as short as those on a mesh with the same obstacles carved out of it,
// and depend on no history.
#include "nav/navs.h"

#include "nav/planning.h"

#include <inttypes.h>

enum { OBSTACLES = 14, QUERIES = 45 };

static skulk_level *level_for(uint64_t seed) { return seed % 2 ? rooms_level(3) : varied_level(seed / 2); }

/// Mostly a crate, on whole numbers so that it lines up with walls and with other crates; or else any
/// polygon.
static polygon random_obstacle(nav *nav, random_stream *random, bool may_be_concave) {
    vec3 at = random_floor_point(nav, random);
    uint64_t kind = random_bits(random) % 4;
    if (kind == 0) {
        polygon shape = random_polygon(random, 1, false);
        if (!may_be_concave) shape.count = 3;
        skulk_vec first = shape.points[0];
        for (size_t i = 0; i < shape.count; i++)
            shape.points[i] = AT(shape.points[i].x - first.x + at.x, shape.points[i].y - first.y + at.y);
        return shape;
    }

    double x = kind == 1 ? at.x : floor(at.x);
    double y = kind == 1 ? at.y : floor(at.y);
    double side = (double)(1 + random_bits(random) % 2);
    return (polygon){{AT(x, y), AT(x + side, y), AT(x + side, y + 1), AT(x, y + 1)}, 4};
}

static uint64_t uncarved_count(const nav *nav) {
    uint64_t total = 0;
    for (int method = 0; method < PATH_METHOD_COUNT; method++)
        total += nav->statistics.uncarved_answers[method];
    return total;
}

static double distance_short(const nav_path *path, vec3 goal) {
    return vec2_distance(plan(path->corners.items[path->corners.count - 1].at), plan(goal));
}

static vec2 start_of(const nav_path *path) { return plan(path->corners.items[0].at); }

/// Two places may be equally near to an end that is covered, so the plain search starts where the fast one
/// did.
static void assert_as_on_carved_mesh(nav *nav, nav_query query, const nav_path *fast, uint64_t seed) {
    const double rounding = 1e-4;
    vec2 from = plan(query.from.at);
    const nav_path *plain = ask_plain_search(nav, query);
    bool starts_as_near =
        fabs(vec2_distance(start_of(fast), from) - vec2_distance(start_of(plain), from)) <= rounding;

    query.from.at = fast->corners.items[0].at;
    plain = ask_plain_search(nav, query);
    bool ends_as_near = fabs(distance_short(fast, query.to) - distance_short(plain, query.to)) <= rounding;
    bool is_as_complete = fast->complete == plain->complete;

    vec3 goal = query.to;
    query.to = fast->corners.items[fast->corners.count - 1].at;
    plain = ask_plain_search(nav, query);
    if (!starts_as_near || !ends_as_near || !is_as_complete || fabs(fast->cost - plain->cost) > rounding)
        test_fail("seed %" PRIu64 ", (%.9g, %.9g) to (%.9g, %.9g): it costs %.9g, and not %.9g (%d %d %d)",
                  seed, from.x, from.y, goal.x, goal.y, fast->cost, plain->cost, starts_as_near, ends_as_near,
                  is_as_complete);
}

/// `path` must not be one that ask_nav gave.
static void assert_as_on_new_level(const nav *old, nav_query query, const nav_path *path, uint64_t seed) {
    nav *fresh = nav_of_level(level_for(seed));
    assert_ok(nav_inherit(fresh, old, NULL));
    if (!paths_are_identical(path, ask_nav(fresh, query)))
        test_fail("seed %" PRIu64 ": a new level gives another path to (%.9g, %.9g)", seed, query.to.x,
                  query.to.y);
    nav_destroy(fresh);
}

static void
among_moving_crates_an_obstacle_graph_finds_the_shortest_paths_whatever_its_history(void **state) {
    uint64_t uncarved = 0;
    uint64_t stopped_short = 0;
    uint64_t seeds = test_seed_count(16);
    for (uint64_t seed = 0; seed < seeds; seed++) {
        random_stream random = {seed};
        double radius = seed % 2 ? 0.4 : 0.15;
        nav *nav = nav_of_level(level_for(seed));
        if (seed % 3) prepare_fully(nav, radius);
        nav_path path = {0};

        for (uint64_t i = 0; i < OBSTACLES + QUERIES; i++) {
            polygon shape = random_obstacle(nav, &random, seed % 5 == 0);
            if (i < OBSTACLES) {
                add_nav_obstacle(nav, shape_of(&shape));
                continue;
            }
            if (i % 2)
                assert_ok(nav_obstacle_move(nav, 1 + random_bits(&random) % OBSTACLES, shape.points,
                                            shape.count, NULL));

            // Some ends are in or beside an obstacle.
            nav_query query = {.radius = radius, .from = {random_floor_point(nav, &random), NONE}};
            query.to = random_floor_point(nav, &random);
            if (i % 6 == 1) query.to = (vec3){shape.points[0].x + 0.3, shape.points[0].y + 0.2, SKULK_GROUND};

            uint64_t before = uncarved_count(nav);
            assert_ok(nav_find_path(nav, &query, &path, NULL));
            if (i % 9 == 0) assert_as_on_new_level(nav, query, &path, seed);
            if (uncarved_count(nav) == before) continue;

            assert_as_on_carved_mesh(nav, query, &path, seed);
            uncarved++;
            stopped_short += !path.complete;
        }
        array_free(nav->memory, &path.corners);
        nav_destroy(nav);
    }
    assert_true((uint64_t)uncarved > 12 * seeds && (uint64_t)stopped_short > seeds);
}

static void a_way_round_a_crate_needs_no_carved_mesh_for_its_radius(void **state) {
    nav *nav = nav_of_level(rooms_level(2));
    add_nav_obstacle(nav, BOX(3, 3, 5, 5));
    const nav_path *path = ask_nav(nav, (nav_query){.radius = 0.4, .from = {AT(2, 4), NONE}, .to = AT(6, 4)});

    // Two tangents of length sqrt(2 - r * r), two arcs, and the crate's side.
    double radius = 0.4 * 0.991;
    double angle = PI / 4 + asin(radius / sqrt(2));
    assert_close(path->length, 2 * sqrt(2 - radius * radius) + 2 * radius * angle + 2, 0.01);
    assert_null(nav->radii.items[1].carved);
    nav_destroy(nav);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(among_moving_crates_an_obstacle_graph_finds_the_shortest_paths_whatever_its_history),
        cmocka_unit_test(a_way_round_a_crate_needs_no_carved_mesh_for_its_radius),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
