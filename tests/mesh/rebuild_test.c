// A change rebuilds only the mesh around it. No public call shows that, so the test asks what was rebuilt.
#include "support/test.h"

#include "nav/nav.h"

enum { PILLARS_PER_SIDE = 40, PILLAR_SPACING = 10, LEVEL_SIZE = PILLARS_PER_SIDE * PILLAR_SPACING };

typedef struct square {
    skulk_vec corners[4];
} square;

static square square_at(double x, double y, double size) {
    return (square){{{x, y, 0}, {x + size, y, 0}, {x + size, y + size, 0}, {x, y + size, 0}}};
}

static nav *hall_of_pillars(const skulk_allocator *memory) {
    skulk_level *level;
    square floor = square_at(0, 0, LEVEL_SIZE);
    assert_int_equal(skulk_level_create(NULL, &level, NULL), SKULK_OK);
    assert_int_equal(skulk_level_add_floor(level, (skulk_shape){floor.corners, 4}, NULL), SKULK_OK);

    for (int x = 1; x < LEVEL_SIZE; x += PILLAR_SPACING) {
        for (int y = 1; y < LEVEL_SIZE; y += PILLAR_SPACING) {
            square pillar = square_at(x, y, 2);
            assert_int_equal(skulk_level_add_wall(level, (skulk_shape){pillar.corners, 4}, NULL), SKULK_OK);
        }
    }

    nav *nav;
    assert_int_equal(nav_create(memory, level, &nav, NULL), SKULK_OK);
    skulk_level_destroy(level);
    return nav;
}

// The share of the level that has been rebuilt since the last call.
static double take_rebuilt_share(nav *nav) {
    uint32_t count;
    const nav_change *changes = nav_changes(nav, &count);

    double area = 0;
    for (uint32_t i = 0; i < count; i++) {
        box3 box = changes[i].box;
        area += (box.high.x - box.low.x) * (box.high.y - box.low.y);
    }
    nav_forget_changes(nav);
    return area / LEVEL_SIZE / LEVEL_SIZE;
}

static void assert_little_was_rebuilt(nav *nav) {
    const double most_share = 0.02;
    double share = take_rebuilt_share(nav);
    if (share == 0 || share > most_share) test_fail("%g of the level was rebuilt", share);
}

static void a_crate_that_comes_moves_and_goes_rebuilds_a_fiftieth_of_a_large_level_at_most(void **state) {
    (void)state;
    const skulk_allocator memory = {0};
    nav *nav = hall_of_pillars(&memory);
    nav_mesh *mesh;
    assert_int_equal(nav_mesh_acquire(nav, 0.5, &mesh, NULL), SKULK_OK);
    nav_forget_changes(nav);

    uint64_t crate;
    assert_int_equal(nav_obstacle_add(nav, square_at(135, 265, 2).corners, 4, &crate, NULL), SKULK_OK);
    assert_little_was_rebuilt(nav);

    assert_int_equal(nav_obstacle_move(nav, crate, square_at(136, 266, 2).corners, 4, NULL), SKULK_OK);
    assert_little_was_rebuilt(nav);

    assert_int_equal(nav_obstacle_remove(nav, crate, NULL), SKULK_OK);
    assert_little_was_rebuilt(nav);
    nav_mesh_release(nav, mesh);
    nav_destroy(nav);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_crate_that_comes_moves_and_goes_rebuilds_a_fiftieth_of_a_large_level_at_most),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
