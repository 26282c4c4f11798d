// The questions that steering asks of a mesh, which have no public call of their own.
#include "nav/oracle.h"

#include "nav/nav.h"
#include "nav/save.h"
#include "path/face_search.h"
#include "path/roadmap.h"

#include <stdlib.h>

static const skulk_allocator memory = {0};
static scene plan_of_seed;

/// Destroys the level.
static nav *into_nav(skulk_level *level, double radius, nav_mesh **mesh) {
    nav *made;
    assert_ok(nav_create(&memory, level, &made, NULL));
    assert_ok(nav_mesh_acquire(made, radius, mesh, NULL));
    skulk_level_destroy(level);
    return made;
}

static nav *random_nav(uint64_t seed, random_stream *random, double radius, nav_mesh **mesh) {
    *random = (random_stream){seed};
    do random_scene(&plan_of_seed, random, 15, seed % 2);
    while (plan_of_seed.node_count < 3);
    return into_nav(scene_level(&plan_of_seed, plan_of_seed.count), radius, mesh);
}

static void a_shoved_body_slides_along_walls_and_never_into_one(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(10); seed++) {
        random_stream random;
        nav_mesh *mesh;
        nav *level = random_nav(seed, &random, 0.3, &mesh);
        nav_spot spot;
        double heading = 0;
        for (int i = 0; i < 600 && (i % 100 || nav_random_spot(mesh, &random, &spot)); i++) {
            vec3 before = spot.at;
            heading += random_between(&random, -0.3, 0.3);
            nav_slide(mesh, &spot, vec2_add(plan(before), vec2_scale(vec2_from_angle(heading), 0.1)));
            assert_true(scene_clearance(&plan_of_seed, spot.at, spot.at) >= 0.297);
            assert_true(distance(before, spot.at) <= 0.2);
        }
        nav_destroy(level);
    }
}

static void a_walk_reaches_each_corner_of_a_path_in_turn(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(20); seed++) {
        random_stream random;
        nav_query query = {0};
        nav *level = random_nav(seed, &random, seed % 4 < 2 ? 0 : 0.25, &query.mesh);
        nav_path path = {0};
        nav_spot goal;
        for (int i = 0; i < 20 && nav_random_spot(query.mesh, &random, &query.from); i++) {
            assert_true(nav_random_spot(query.mesh, &random, &goal));
            query.to = goal.at;
            assert_ok(nav_find_path(level, &query, &path, NULL));
            for (uint32_t k = 1; k < path.corners.count; k++)
                assert_true(nav_walk(query.mesh, &query.from, plan(path.corners.items[k].at)));
        }
        free(path.corners.items);
        nav_destroy(level);
    }
}

static void the_nearest_wall_is_as_far_as_brute_force_says_and_the_room_is_no_more(void **state) {
    for (uint64_t seed = 0; seed < test_seed_count(10); seed++) {
        random_stream random;
        nav_mesh *mesh;
        nav *level = random_nav(seed, &random, 0, &mesh);
        nav_spot spot;
        for (int i = 0; i < 100 && nav_random_spot(mesh, &random, &spot); i++) {
            nav_wall walls[3];
            double clearance = scene_clearance(&plan_of_seed, spot.at, spot.at);
            assert_true(nav_room(mesh, spot) <= clearance);
            assert_int_equal(nav_walls_near_priced(mesh, spot, clearance - 1e-6, NULL, 0, walls, 3), 0);
            assert_true(nav_walls_near_priced(mesh, spot, clearance + 1e-6, NULL, 0, walls, 3) > 0);
        }
        nav_destroy(level);
    }
}

static void a_barred_area_stops_a_shove_and_a_change_of_cost_stops_an_even_walk(void **state) {
    skulk_level *shapes = new_level();
    add_floor(shapes, BOX(0, 0, 10, 10));
    add_area(shapes, "mud", BOX(4, 0, 6, 10), 2);
    nav_mesh *mesh;
    nav *level = into_nav(shapes, 0, &mesh);
    nav_price barred = {nav_find_name(level, "mud"), INFINITY}, plain = {barred.name, 1};
    nav_spot start, spot;
    assert_true(nav_snap(mesh, AT(3, 3), &start));
    spot = start;
    nav_slide_priced(mesh, &spot, (vec2){5, 7}, &barred, 1);
    assert_close(distance(spot.at, AT(4, 7)), 0, 1e-6);
    spot = start;
    assert_false(nav_walk_even(mesh, &spot, (vec2){9, 3}, NULL, 0));
    assert_close(spot.at.x, 4, 0);
    assert_true(nav_walk_even(mesh, &spot, (vec2){9, 3}, &plain, 1));
    nav_destroy(level);
}

static void a_rough_way_keeps_clear_of_walls_and_is_seldom_much_longer_than_the_shortest(void **state) {
    double rough = 0, shortest = 0;
    for (uint64_t seed = 0; seed < test_seed_count(20); seed++) {
        random_stream random;
        nav_mesh *mesh;
        nav *level = random_nav(seed, &random, 0.05, &mesh);
        roadmap *roadmap = roadmap_create(mesh, NULL, 0, false);
        assert_true(roadmap_update(roadmap, 1));
        bend_array bends = {0};
        for (int i = 0; i < 10; i++) {
            nav_query query = {.mesh = mesh};
            nav_path path = {0};
            nav_spot to;
            mesh_point start, goal;
            assert_true(nav_random_spot(mesh, &random, &query.from) && nav_random_spot(mesh, &random, &to));
            query.to = to.at;
            assert_ok(nav_find_path(level, &query, &path, NULL));
            free(path.corners.items);
            if (!path.complete || !mesh_point_of_spot(mesh, query.from, &start) ||
                !mesh_point_of_spot(mesh, to, &goal))
                continue;
            bends.count = 0;
            assert_true(face_search_run(&roadmap->graph, start, goal, &bends));
            assert_true(bends_refine(&roadmap->graph, &bends, 0));
            assert_true(same_point(bends.items[0].place.at, start.at) &&
                        same_point(bends.items[bends.count - 1].place.at, goal.at));
            for (uint32_t k = 1; k < bends.count; k++) {
                vec3 a = mesh_point_position(mesh, bends.items[k - 1].place),
                     b = mesh_point_position(mesh, bends.items[k].place);
                assert_true(scene_clearance(&plan_of_seed, a, b) >= 0.0495);
                rough += distance(a, b);
            }
            shortest += path.length;
        }
        free(bends.items);
        roadmap_destroy(roadmap);
        nav_destroy(level);
    }
    assert_close(rough / shortest, 1.05, 0.05);
}

/// How far from a wall the mesh for `radius` keeps a body.
static double clearance_for(nav *level, double radius) {
    nav_mesh *mesh;
    nav_spot spot;
    assert_ok(nav_mesh_acquire(level, radius, &mesh, NULL));
    assert_true(nav_snap(mesh, AT(0, 10), &spot));
    nav_mesh_release(level, mesh);
    return spot.at.x / 0.991;
}

static void radii_that_are_taken_up_in_steps_count_as_in_use_for_a_minute_and_across_a_save(void **state) {
    skulk_level *shapes = new_level();
    add_floor(shapes, BOX(0, 0, 20, 20));
    nav_mesh *mesh;
    nav *first = into_nav(shapes, 0, &mesh), *level;
    for (int i = 0; i < 40; i++) {
        nav_begin_step(first);
        assert_close(clearance_for(first, 0.501 + 0.001 * i), i < 16 ? 0.501 + 0.001 * i : 0.625, 1e-6);
        nav_end_step(first, 0.1);
    }
    nav_snapshot snapshot = nav_take_snapshot(first);
    assert_ok(nav_create_successor(first, &level, NULL));
    assert_ok(nav_restore_snapshot(level, &snapshot, NULL));
    assert_close(clearance_for(level, 0.501), 0.501, 1e-6);
    assert_close(clearance_for(level, 0.6), 0.625, 1e-6);
    nav_end_step(level, 57);
    assert_close(clearance_for(level, 0.6), 0.6, 1e-6);
    nav_destroy(level);
    nav_destroy(first);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_shoved_body_slides_along_walls_and_never_into_one),
        cmocka_unit_test(a_walk_reaches_each_corner_of_a_path_in_turn),
        cmocka_unit_test(the_nearest_wall_is_as_far_as_brute_force_says_and_the_room_is_no_more),
        cmocka_unit_test(a_barred_area_stops_a_shove_and_a_change_of_cost_stops_an_even_walk),
        cmocka_unit_test(a_rough_way_keeps_clear_of_walls_and_is_seldom_much_longer_than_the_shortest),
        cmocka_unit_test(radii_that_are_taken_up_in_steps_count_as_in_use_for_a_minute_and_across_a_save),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
