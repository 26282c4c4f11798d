// Obstacles, caches and memory: a world's answers depend on what is in it now, and on nothing else.
#include "nav/oracle.h"
#include "support/counting.h"

#include <stdlib.h>

enum { OBSTACLES = 12 };

/// A level with some of everything; with `stacked`, under a bridge.
static skulk_level *busy_level(uint64_t seed, bool stacked) {
    random_stream random = {seed};
    skulk_level *level = new_level();
    add_floor(level, BOX(-2, -2, SCENE_SIZE + 2, SCENE_SIZE + 2));
    for (int i = 0; i < 30; i++) {
        polygon shape = random_polygon(&random, 1.2, seed % 2);
        if (i < 3 && seed % 3 == 0)
            add_area(level, "mud", shape_of(&shape), 2);
        else
            add_wall(level, shape_of(&shape));
    }
    if (seed % 4 < 2) add_link(level, "jump", AT(0, 0), AT(9, 11), 3, seed % 8 < 4);
    if (stacked) add_floor(level, RAMP(-1, 4, 0, 3, 7, 3));
    if (stacked) add_floor(level, SLAB(3, 1, 11, 10, 3));
    return level;
}

static void after_any_run_of_changes_paths_are_those_of_a_world_built_afresh(void **state) {
    for (uint64_t seed = 0; seed < seed_count(12); seed++) {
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
    for (uint64_t round = 0; round < seed_count(4); round++) {
        random_stream random = {round};
        double radius = round % 2 ? 0.3 : 0;
        skulk_world *warm = into_world(pillared_hall(round % 4 >= 2)),
                    *cold = into_world(pillared_hall(round % 4 >= 2));
        for (int i = 0; i < 1000; i++) find_path(warm, random_point(warm, 0), random_point(warm, 0), radius);
        skulk_vec goal = AT(0, 0);
        for (int i = 0; i < 120; i++) {
            // Any change makes a world drop its table and its searches.
            skulk_obstacle passing;
            if (i % 10 == 0) {
                assert_ok(skulk_obstacle_add(cold, BOX(1.2, 1.2, 1.8, 1.8), &passing));
                assert_ok(skulk_obstacle_remove(cold, passing));
            }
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
    for (uint64_t seed = 0; seed < seed_count(4); seed++) {
        skulk_world *busy = into_world(busy_level(seed, seed % 5 == 2)),
                    *quiet = into_world(busy_level(seed, seed % 5 == 2));
        for (int i = 0; i < 500; i++) {
            skulk_obstacle passing;
            if (i % 4 == 0) {
                assert_ok(skulk_obstacle_add(busy, BOX(13.2, 13.2, 13.8, 13.8), &passing));
                assert_ok(skulk_obstacle_remove(busy, passing));
            }
            assert_same_path(busy, quiet, random_point(quiet, 0), random_point(quiet, 0), i % 2 ? 0.2 : 0);
        }
        skulk_world_destroy(busy);
        skulk_world_destroy(quiet);
    }
}

static void the_next_query_sees_an_obstacle_come_move_and_go(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 10, 10));
    skulk_world *world = into_world(level);
    skulk_obstacle crate;
    assert_ok(skulk_obstacle_add(world, BOX(4, 4, 6, 7), &crate));
    assert_close(path_length(world, AT(1, 5), AT(9, 5), 0), 2 + 2 * sqrt(10), 1e-12);
    assert_false(sees(world, AT(1, 5), AT(9, 5)));
    assert_ok(skulk_obstacle_move(world, crate, BOX(4, -1e9, 6, 1e9)));
    assert_close(path_end(find_path(world, AT(1, 5), AT(9, 5), 0)).x, 4, 0);
    assert_int_equal(skulk_obstacle_move(world, crate, SHAPE(AT(0, 0), AT(1, 1), AT(2, 2))), SKULK_INVALID);
    assert_contains(skulk_world_error(world), "no area");
    assert_false(find_path(world, AT(1, 5), AT(9, 5), 0.5)->complete);
    assert_ok(skulk_obstacle_remove(world, crate));
    assert_close(path_length(world, AT(1, 5), AT(9, 5), 0.5), 8, 0);
    assert_int_equal(skulk_obstacle_remove(world, crate), SKULK_GONE);
    skulk_world_destroy(world);
}

static skulk_world *counted_world(size_t *bytes) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = counting_allocator(bytes);
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 40, 40));
    for (int i = 0; i < 5; i++) add_wall(level, BOX(8 * i + 2, 7 * i + 2, 8 * i + 5, 7 * i + 9));
    skulk_world *world;
    assert_ok(skulk_world_create(level, &options, &world, NULL));
    skulk_level_destroy(level);
    return world;
}

static void memory_is_flat_over_100000_changes(void **state) {
    size_t bytes = 0, early = 0, late = 0;
    skulk_world *world = counted_world(&bytes);
    random_stream random = {1};
    skulk_obstacle crate;
    for (int i = 0; i < 100000; i++) {
        double x = random_between(&random, 0, 38), y = random_between(&random, 0, 38);
        if (i % 4 == 0) assert_ok(skulk_obstacle_add(world, BOX(x, y, x + 2, y + 2), &crate));
        if (i % 4 == 1 || i % 4 == 2) assert_ok(skulk_obstacle_move(world, crate, BOX(x, y, x + 3, y + 1)));
        if (i % 4 == 3) assert_ok(skulk_obstacle_remove(world, crate));
        if (i % 25 == 0) find_path(world, AT(1, 39), AT(39, 1), 0);
        size_t *most = i < 10000 ? &early : &late;
        if (bytes > *most) *most = bytes;
    }
    assert_true(late <= early + early / 4);
    skulk_world_destroy(world);
    assert_int_equal(bytes, 0);
}

static void memory_is_bounded_however_many_radii_are_asked_for(void **state) {
    size_t bytes = 0, early = 0;
    skulk_world *world = counted_world(&bytes);
    for (int i = 0; i < 400; i++) {
        double radius = 0.3 + i * 0.001;
        assert_close(snapped(world, AT(-1, 20), radius).x / radius, 0.995, 0.005);
        find_path(world, AT(1, 39), AT(39, 1), radius);
        if (i == 20) early = bytes;
    }
    assert_true(bytes <= early + early / 4);
    skulk_world_destroy(world);
}

/// Calls until there is memory. The allocator fails just once.
#define INSIST(call)                                  \
    do {                                              \
        skulk_status first = (call);                  \
        if (first != SKULK_OK) {                      \
            assert_int_equal(first, SKULK_NO_MEMORY); \
            assert_ok(call);                          \
        }                                             \
    } while (0)

/// Uses all of navigation, and returns the sum of some paths' costs.
static double tour(test_heap *heap) {
    skulk_level_options level_options;
    skulk_level_options_init(&level_options);
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = level_options.allocator = test_heap_allocator(heap);
    skulk_level *level, *copy;
    skulk_world *world;
    skulk_bytes baked;
    INSIST(skulk_level_create(&level_options, &level, NULL));
    INSIST(
        skulk_level_add_grid(level, &(skulk_grid){(uint8_t[]){1, 1, 2, 1}, 2, 2, {0, 0, 0}, 10, 10}, NULL));
    INSIST(skulk_level_add_floor(level, SHAPE({2, 2, 0}, {8, 2, 3}, {8, 5, 3}, {2, 5.5, 0.1}), NULL));
    INSIST(skulk_level_add_floor(level, SLAB(8, 2, 14, 5, 3), NULL));
    INSIST(skulk_level_add_area(level, "gate", BOX(15, 8, 16, 9), INFINITY, NULL));
    INSIST(skulk_level_add_link(
        level, &(skulk_link){sizeof(skulk_link), "jump", AT3(13, 3, 3), AT(19, 19), 1, false, "leap"}, NULL));
    INSIST(skulk_level_bake(level, &baked, NULL));
    INSIST(skulk_level_unbake(baked.data, baked.size, &options.allocator, &copy, NULL));
    INSIST(skulk_world_create(copy, &options, &world, NULL));
    skulk_obstacle crate;
    double sum = 0;
    for (int i = 0; i < 8; i++) {
        if (i == 2) INSIST(skulk_obstacle_add(world, BOX(9, 6, 12, 11), &crate));
        if (i == 4) INSIST(skulk_obstacle_move(world, crate, BOX(11, 12, 19, 13)));
        if (i == 6) INSIST(skulk_obstacle_remove(world, crate));
        const skulk_path *path;
        INSIST(skulk_world_path(world, AT(1, 9), AT(i < 6 ? 12 : 3, 18),
                                &(skulk_path_options){sizeof(skulk_path_options), 0.4 * (i % 2), {0}},
                                &path));
        sum += path->cost;
    }
    skulk_bytes_free(&baked);
    skulk_world_destroy(world);
    skulk_level_destroy(level);
    skulk_level_destroy(copy);
    return sum;
}

static void when_any_one_allocation_fails_nothing_leaks_and_nothing_changes(void **state) {
    test_heap whole = {0};
    double wanted = tour(&whole);
    for (long i = 1; i <= whole.requests; i++) {
        test_heap heap = {.fail_at = i};
        assert_close(tour(&heap), wanted, 0);
        assert_int_equal(heap.blocks, 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(after_any_run_of_changes_paths_are_those_of_a_world_built_afresh),
        cmocka_unit_test(a_world_that_has_been_asked_often_gives_the_very_paths_of_one_that_has_not),
        cmocka_unit_test(in_a_level_that_keeps_changing_paths_stay_those_of_a_quiet_one),
        cmocka_unit_test(the_next_query_sees_an_obstacle_come_move_and_go),
        cmocka_unit_test(memory_is_flat_over_100000_changes),
        cmocka_unit_test(memory_is_bounded_however_many_radii_are_asked_for),
        cmocka_unit_test(when_any_one_allocation_fails_nothing_leaks_and_nothing_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
