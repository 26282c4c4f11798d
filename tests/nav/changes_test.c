// Obstacles that come and go, and the memory that they and queries take.
#include "nav/oracle.h"
#include "support/counting.h"

#include <stdlib.h>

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
    int changes = TEST_IS_SANITIZED ? 20000 : 100000;
    for (int i = 0; i < changes; i++) {
        double x = random_between(&random, 0, 38), y = random_between(&random, 0, 38);
        if (i % 4 == 0) assert_ok(skulk_obstacle_add(world, BOX(x, y, x + 2, y + 2), &crate));
        if (i % 4 == 1 || i % 4 == 2) assert_ok(skulk_obstacle_move(world, crate, BOX(x, y, x + 3, y + 1)));
        if (i % 4 == 3) assert_ok(skulk_obstacle_remove(world, crate));
        if (i % 25 == 0) find_path(world, AT(1, 39), AT(39, 1), 0);
        size_t *most = i < changes / 10 ? &early : &late;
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
        cmocka_unit_test(the_next_query_sees_an_obstacle_come_move_and_go),
        cmocka_unit_test(memory_is_flat_over_100000_changes),
        cmocka_unit_test(memory_is_bounded_however_many_radii_are_asked_for),
        cmocka_unit_test(when_any_one_allocation_fails_nothing_leaks_and_nothing_changes),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
