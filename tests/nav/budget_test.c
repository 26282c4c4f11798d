// What a mesh is charged decides which obstacles are refused. No public call shows it short of that limit.
#include "nav/worlds.h"

#include "nav/state.h"

static int64_t excess_of(nav *level) {
    nav_mesh *mesh;
    assert_ok(nav_mesh_acquire(level, 0, &mesh, NULL));
    return mesh->nodes.items[0].excess;
}

static void a_mesh_that_a_load_builds_is_charged_what_the_first_one_was(void **state) {
    static const skulk_allocator memory = {0};
    const double third = 1.0 / 3;
    skulk_level *level = new_level();
    add_floor(level, SHAPE(AT(0, third), AT3(14, 4, 7), AT3(8 + third, 14, 0.5)));
    add_wall(level, SLAB(15 + third, 4, 8 + third, 15 + third, 7));
    add_wall(level, SHAPE(AT3(0, 0, 1), AT3(0, 12 + third, 0.5), AT(15, 2), AT(0, 4), AT(10, 12),
                          AT3(9 + third, 9 + third, 7), AT3(9, 6, 5)));
    add_wall(level, SHAPE(AT(4, 0), AT3(12, 0, 6), AT3(1 + third, 15, 1), AT3(0, 0, 0.5)));
    add_floor(level, BOX(third, third, 13 + third, 13 + third));
    add_floor(level, SHAPE(AT3(14 + third, 11 + third, 3.5), AT(6, 4), AT(0, 12)));
    nav *first, *again;
    assert_ok(nav_create(&memory, level, &first, NULL));
    assert_ok(nav_create_successor(first, &again, NULL));
    assert_int_equal(excess_of(first), excess_of(again));
    nav_destroy(again);
    nav_destroy(first);
    skulk_level_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_mesh_that_a_load_builds_is_charged_what_the_first_one_was),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
