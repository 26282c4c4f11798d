// The calls of skulk/obstacles.h, with null pointers, stale and foreign ids, and NaN.
#include "embed/misuse.h"

static const skulk_obstacle_options *some_options(void) {
    static skulk_obstacle_options options;
    skulk_obstacle_options_init(&options);
    options.blocks = spoil("an unknown kind") ? (skulk_blocks)3 : SKULK_BLOCKS_FEET;
    options.height = spoil("NaN for height") ? NAN : spoil("a height of 0") ? 0 : 2;
    options.cost = spoil("NaN for cost") ? NAN : spoil("a cost below 0") ? -INFINITY : 5;
    options.owner = spoil("a foreign owner")   ? set.foreign
                    : spoil("a removed owner") ? set.removed
                                               : set.guard;
    return SIZED(&options);
}

static const skulk_path *a_path(void) {
    static const skulk_path other = {0};
    const skulk_path *path;
    assert_int_equal(skulk_world_path(set.world, (skulk_vec){1, 1, 0}, (skulk_vec){3, 3, 0}, NULL, &path),
                     SKULK_OK);
    return spoil("a path of the host's own") ? &other : NEEDED(path);
}

static void obstacles_refuse_wrong_arguments(void **state) {
    const skulk_obstacle *list;
    skulk_obstacle one;
    skulk_agent owner;
    size_t count;
    MISUSE(skulk_obstacle_add_with(WORLD, a_shape(), some_options(), NULL));
    MISUSE(skulk_path_obstacles(WORLD, a_path(), NEEDED(&list), NEEDED(&count)));
    MISUSE(skulk_obstacle_owner(WORLD, an_obstacle(), NEEDED(&owner)));
    assert_int_equal(skulk_call_obstacle(NULL, &one), SKULK_INVALID);
    skulk_obstacle_options_init(NULL);
}

int main(void) {
    const struct CMUnitTest tests[] = {misuse_test(obstacles_refuse_wrong_arguments)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
