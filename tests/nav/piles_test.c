// Obstacles that pile up, as when a game adds one in every frame, leave the right floor in a small mesh.
#include "nav/navs.h"

#include "nav/planning.h"

enum { PILE_SIZE = 60 };

static nav *open_floor(void) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 40, 40));
    return nav_of_level(level);
}

static polygon square_at(double x, double y, double angle) {
    polygon square = {.count = 4};
    for (int i = 0; i < 4; i++) {
        double u = i == 1 || i == 2 ? 1 : -1;
        double v = i > 1 ? 1 : -1;
        square.points[i] = AT(x + u * cos(angle) - v * sin(angle), y + u * sin(angle) + v * cos(angle));
    }
    return square;
}

static const mesh_node *root_of(const nav *nav) {
    return &nav_current_mesh(nav)->mesh.nodes.items[MESH_ROOT];
}

static void a_thousand_copies_on_one_spot_make_the_mesh_of_one_until_the_last_is_gone(void **state) {
    nav *nav = open_floor();
    double whole = root_of(nav)->floor_area;
    add_nav_obstacle(nav, BOX(10, 10, 12, 12));
    mesh_node of_one = *root_of(nav);

    for (int i = 1; i < 1000; i++) add_nav_obstacle(nav, BOX(10, 10, 12, 12));
    for (uint64_t id = 1; id <= 1000; id++) {
        assert_true(root_of(nav)->floor_area == of_one.floor_area && root_of(nav)->sides == of_one.sides);
        assert_int_equal(root_of(nav)->excess, 0);
        assert_ok(nav_obstacle_remove(nav, id, NULL));
    }
    assert_true(root_of(nav)->floor_area == whole);
    nav_destroy(nav);
}

static void a_box_that_creeps_along_leaves_a_mesh_that_hardly_grows(void **state) {
    nav *nav = open_floor();
    for (int i = 0; i < 600; i++) add_nav_obstacle(nav, BOX(10 + 0.01 * i, 10, 12 + 0.01 * i, 12));

    assert_true(root_of(nav)->sides < 400);
    assert_int_equal(root_of(nav)->excess, 0);
    double length = ask_nav(nav, (nav_query){.from.at = AT(10, 9), .to = AT(17.99, 13)})->length;
    assert_close(length, 3 + hypot(7.99, 1), 1e-5);
    nav_destroy(nav);
}

static bool is_inside(const polygon *square, skulk_vec at) {
    for (size_t i = 0; i < square->count; i++) {
        skulk_vec a = square->points[i];
        skulk_vec b = square->points[(i + 1) % square->count];
        if ((b.x - a.x) * (at.y - a.y) < (b.y - a.y) * (at.x - a.x)) return false;
    }
    return true;
}

static void assert_floor_is_outside(nav *nav, const polygon *squares, const bool *is_there,
                                    random_stream *random) {
    for (int i = 0; i < 400; i++) {
        skulk_vec at = AT(random_between(random, 17, 25), random_between(random, 17, 25));
        bool is_covered = false;
        for (int k = 0; k < PILE_SIZE; k++) is_covered |= is_there[k] && is_inside(&squares[k], at);

        nav_spot spot;
        assert_true(nav_snap(&nav_current_mesh(nav)->mesh, at, &spot));
        assert_int_equal(distance(spot.at, at) > 0, is_covered);
    }
}

static void a_random_pile_covers_just_what_its_obstacles_do_whatever_came_and_went(void **state) {
    static const skulk_allocator memory = {0};
    for (uint64_t seed = 0; seed < test_seed_count(8); seed++) {
        random_stream random = {seed};
        vec2 step = {random_between(&random, 0, 0.05), seed % 2 ? random_between(&random, 0, 0.05) : 0};
        double angle = seed % 4 < 2 ? 0 : atan2(step.y, step.x);
        double jitter = seed % 3 ? 0 : 0.1;

        nav *nav = open_floor();
        polygon squares[PILE_SIZE];
        bool is_there[PILE_SIZE];
        for (int i = 0; i < PILE_SIZE; i++) {
            squares[i] =
                square_at(20 + step.x * i, 20 + step.y * i + random_between(&random, 0, jitter), angle);
            add_nav_obstacle(nav, shape_of(&squares[i]));
            is_there[i] = true;
        }
        assert_floor_is_outside(nav, squares, is_there, &random);

        for (int i = 0; i < PILE_SIZE / 2; i++) {
            uint64_t gone = random_bits(&random) % PILE_SIZE;
            (void)nav_obstacle_remove(nav, gone + 1, NULL);
            is_there[gone] = false;
        }
        assert_floor_is_outside(nav, squares, is_there, &random);

        // A mesh that is carved all at once is the same.
        skulk_level *level = new_level();
        add_floor(level, BOX(0, 0, 40, 40));
        struct nav *fresh;
        assert_ok(nav_create(&memory, level, &fresh, NULL));
        assert_ok(nav_inherit(fresh, nav, NULL));
        assert_true(root_of(fresh)->floor_area == root_of(nav)->floor_area);
        assert_int_equal(root_of(fresh)->sides, root_of(nav)->sides);

        const nav_path *path =
            ask_nav(nav, (nav_query){.radius = 0.2, .from.at = AT(15, 20), .to = AT(30, 21)});
        for (uint32_t i = 0; i < path->corners.count; i++)
            for (int k = 0; k < PILE_SIZE; k++)
                assert_false(is_there[k] && is_inside(&squares[k], path->corners.items[i].at));

        skulk_level_destroy(level);
        nav_destroy(fresh);
        nav_destroy(nav);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_thousand_copies_on_one_spot_make_the_mesh_of_one_until_the_last_is_gone),
        cmocka_unit_test(a_box_that_creeps_along_leaves_a_mesh_that_hardly_grows),
        cmocka_unit_test(a_random_pile_covers_just_what_its_obstacles_do_whatever_came_and_went),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
