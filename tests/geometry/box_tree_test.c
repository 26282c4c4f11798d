// The box tree saves work. No public call shows how much, so these tests count on the tree itself.
#include "support/test.h"

#include "geometry/box_tree.h"

enum { SIDE = 64, BOX_COUNT = SIDE * SIDE };

static const skulk_allocator C_LIBRARY = {0};

static bool count_visit(void *user, uint32_t item) {
    uint32_t *visits = user;
    visits[item]++;
    return true;
}

static void a_segment_visits_each_box_that_it_meets_and_few_others(void **state) {
    (void)state;
    enum { CROSSED_ROW = 21 };

    // The boxes are unit cubes in rows, with a gap of 1 between them.
    static box3 boxes[BOX_COUNT];
    for (int row = 0; row < SIDE; row++) {
        for (int column = 0; column < SIDE; column++) {
            vec3 low = {2 * column, 2 * row, 0};
            boxes[row * SIDE + column] = (box3){low, {low.x + 1, low.y + 1, 1}};
        }
    }
    box_tree tree = {0};
    assert_true(box_tree_build(&C_LIBRARY, &tree, boxes, BOX_COUNT));

    static uint32_t visits[BOX_COUNT];
    double y = 2 * CROSSED_ROW + 0.5;
    uint32_t tested =
        box_tree_along(&tree, (vec3){-1, y, 0.5}, (vec3){2 * SIDE, y, 0.5}, count_visit, visits);

    uint32_t visit_count = 0;
    for (int i = 0; i < BOX_COUNT; i++) {
        if (i / SIDE == CROSSED_ROW) assert_int_equal(visits[i], 1);
        visit_count += visits[i];
    }

    // A leaf has up to four boxes, and a few nodes lead to each leaf.
    assert_in_range(visit_count, SIDE, 4 * SIDE);
    assert_in_range(tested, 1, 8 * SIDE);
    box_tree_free(&C_LIBRARY, &tree);
}

// The most nodes on a way from node `id` down to a leaf.
static uint32_t depth_of(const box_tree *tree, uint32_t id) {
    if (tree->nodes.items[id].count > 0) return 1;

    uint32_t first = depth_of(tree, id + 1);
    uint32_t second = depth_of(tree, tree->nodes.items[id + 1].skip);
    return 1 + (first > second ? first : second);
}

// The build recurses, so a deep tree would overflow the stack on a large level.
static void boxes_that_all_share_a_corner_make_a_shallow_tree(void **state) {
    (void)state;
    static box3 boxes[BOX_COUNT];
    for (int i = 0; i < BOX_COUNT; i++) boxes[i] = (box3){{0, 0, 0}, {1 + i, BOX_COUNT - i, 1}};

    box_tree tree = {0};
    assert_true(box_tree_build(&C_LIBRARY, &tree, boxes, BOX_COUNT));
    assert_true(depth_of(&tree, 0) <= log2(BOX_COUNT));
    box_tree_free(&C_LIBRARY, &tree);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_segment_visits_each_box_that_it_meets_and_few_others),
        cmocka_unit_test(boxes_that_all_share_a_corner_make_a_shallow_tree),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
