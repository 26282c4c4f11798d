// Building a level, refusing bad shapes, and the baked form.
#include "nav/worlds.h"

#include "base/bytes.h"

#include <stdio.h>

static skulk_error error;

#define assert_refused(call, status, words)      \
    do {                                         \
        assert_int_equal((call), (status));      \
        assert_contains(error.message, (words)); \
    } while (0)

static void a_bad_shape_is_refused_by_name_and_leaves_the_level_as_it_was(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(0, 0, 10, 10));
    assert_refused(skulk_level_add_floor(level, SHAPE(AT(0, 0), AT(1, 1)), &error), SKULK_INVALID,
                   "the floor has 2 points");
    assert_refused(skulk_level_add_wall(level, BOX(5, 0, 5, 10), &error), SKULK_INVALID,
                   "the wall has no area");
    assert_refused(skulk_level_add_pit(level, BOX(4, 0, NAN, 10), &error), SKULK_INVALID,
                   "point 2 of the pit is NaN");
    assert_refused(skulk_level_add_wall(level, BOX(4, 0, 6, 1e13), &error), SKULK_LIMIT,
                   "point 3 of the wall is further");
    assert_refused(skulk_level_add_area(level, "mud", BOX(4, 0, 6, 10), -1, &error), SKULK_INVALID,
                   "cost must be from 0");
    skulk_link link = {sizeof link, NULL, AT(0, 0), AT(INFINITY, 0), 1, false, NULL};
    assert_refused(skulk_level_add_link(level, &link, &error), SKULK_INVALID, "point 2 of the link");
    skulk_faces faces = {(skulk_vec[]){{0, 0, 0}, {1, 0, 0}, {0, 1, 0}}, 3, (uint32_t[]){0, 1, 3}, NULL, 1};
    assert_refused(skulk_level_add_faces(level, &faces, &error), SKULK_INVALID,
                   "uses vertex 3, and there are only 3");
    skulk_grid grid = {(uint8_t[]){1, 7}, 2, 1, {0, 0, 0}, 1, 1};
    assert_refused(skulk_level_add_grid(level, &grid, &error), SKULK_INVALID, "cell (1, 0) of the grid is 7");
    grid.width = grid.depth = 1000000;
    assert_refused(skulk_level_add_grid(level, &grid, &error), SKULK_LIMIT, "1000000 by 1000000");
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(1, 5), AT(9, 5), 0), 8, 0);
    skulk_world_destroy(world);
}

static void a_level_with_no_floor_left_is_refused(void **state) {
    skulk_level *level = new_level();
    skulk_world *world;
    assert_refused(skulk_world_create(level, NULL, &world, &error), SKULK_BAD_DATA, "no floor");
    add_floor(level, BOX(0, 0, 10, 10));
    add_wall(level, BOX(-1, -1, 5, 11));
    add_pit(level, BOX(5, -1, 11, 11));
    assert_refused(skulk_world_create(level, NULL, &world, &error), SKULK_BAD_DATA,
                   "all of it is wall or pit");
    skulk_level_destroy(level);
}

static void outlines_that_cross_themselves_or_repeat_points_are_repaired(void **state) {
    skulk_level *level = new_level();
    add_floor(level, SHAPE(AT(0, 0), AT(0, 0), AT(0, 10), AT(10, 10), AT(10, 10), AT(10, 0), AT(0, 0)));
    add_wall(level, SHAPE(AT(2, 4), AT(8, 6), AT(8, 4), AT(2, 6)));
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(5, 3), AT(5, 7), 0), 2 + 2 * sqrt(10), 1e-9);
    assert_close(snapped(world, AT(2.1, 5), 0).x, 2, 0);
    assert_close(snapped(world, AT(7.9, 5), 0).x, 8, 0);
    skulk_world_destroy(world);
}

static void hundreds_of_walls_on_one_spot_are_one_wall(void **state) {
    skulk_level *level = new_level();
    add_floor(level, BOX(-10, -10, 10, 10));
    for (int i = 0; i < 200; i++) {
        double x = 3 * cos(i * 0.1), y = 3 * sin(i * 0.1);
        add_wall(level, SHAPE(AT(x, y), AT(-x, -y), AT(-y, x)));
        add_wall(level, BOX(-1, -1, 1, 1));
    }
    skulk_world *world = into_world(level);
    assert_close(path_length(world, AT(-6, 0), AT(6, 0), 0), 2 * sqrt(27) + acos(-1), 0.01);
    assert_close(path_length(world, AT(-8, 0), AT(8, 0), 1), 2 * sqrt(48) + 4 * acos(-1) / 3, 0.02);
    skulk_world_destroy(world);
}

/// The level that is stored in version-1.skulk.
static skulk_level *sample_level(void) {
    skulk_level *level = new_level();
    add_grid(level, 5,
             "..o.."
             "..#.."
             ".....");
    add_floor(level, RAMP(5, 0, 0, 9, 3, 2));
    add_wall(level, BOX(6, 0, 7, 2));
    add_pit(level, BOX(0, 2.5, 1, 3));
    add_area(level, "mud", BOX(3, 0, 4, 3), 2);
    skulk_faces face = {(skulk_vec[]){{9, 0, 2}, {12, 0, 2}, {9, 3, 2}}, 3, (uint32_t[]){0, 1, 2}, NULL, 1};
    assert_ok(skulk_level_add_faces(level, &face, NULL));
    assert_ok(skulk_level_add_solids(level, &face, NULL));
    assert_ok(skulk_level_add_link(
        level, &(skulk_link){sizeof(skulk_link), "jump", AT(2, 0.5), AT(3, 0.5), 0.25, true, "leap"}, NULL));
    skulk_entry health = {skulk_string("health"), skulk_integer(30)};
    assert_ok(skulk_level_add_spawn(
        level, &(skulk_spawn){sizeof(skulk_spawn), true, AT(1, 1), "zombie", "Undead", &health, 1}, NULL));
    return level;
}

static void a_level_baked_in_format_1_still_loads(void **state) {
    char bytes[4096];
    FILE *file = fopen("tests/nav/version-1.skulk", "rb");
    assert_non_null(file);
    size_t size = fread(bytes, 1, sizeof bytes, file);
    (void)fclose(file);
    skulk_level *level;
    assert_ok(skulk_level_unbake(bytes, size, NULL, &level, NULL));
    assert_int_equal(skulk_level_spawn_count(level), 1);
    const skulk_spawn *spawn = skulk_level_spawn(level, 0);
    assert_string_equal(spawn->behaviour, "zombie");
    assert_string_equal(spawn->tag, "Undead");
    assert_int_equal(skulk_value_get(skulk_table(spawn->fields, spawn->field_count), "health").as.integer,
                     30);
    skulk_world *loaded = into_world(level), *built = into_world(sample_level());
    assert_close(find_path(loaded, AT(1, 0.5), AT(5, 0.5), 0)->cost, 4.25, 1e-6);
    for (int i = 0; i < 100; i++)
        assert_same_path(loaded, built, random_point(built, 0), random_point(built, 0), 0);
    skulk_world_destroy(loaded);
    skulk_world_destroy(built);
}

static void mend_checksum(uint8_t *bytes, size_t size) {
    uint64_t sum = hash_bytes(bytes, size - 8);
    for (size_t i = 0; i < 8; i++) bytes[size - 8 + i] = (uint8_t)(sum >> (8 * i));
}

static void a_baked_level_that_is_damaged_cut_off_or_too_new_is_refused(void **state) {
    skulk_level *level = sample_level(), *copy;
    skulk_bytes baked;
    assert_ok(skulk_level_bake(level, &baked, NULL));
    uint8_t *bytes = baked.data;
    for (size_t size = 0; size < baked.size; size++)
        assert_int_equal(skulk_level_unbake(bytes, size, NULL, &copy, NULL), SKULK_BAD_DATA);
    bytes[40] ^= 1;
    assert_refused(skulk_level_unbake(bytes, baked.size, NULL, &copy, &error), SKULK_BAD_DATA, "damaged");
    bytes[8] = 2;
    mend_checksum(bytes, baked.size);
    assert_refused(skulk_level_unbake(bytes, baked.size, NULL, &copy, &error), SKULK_UNSUPPORTED,
                   "version 2");
    skulk_bytes_free(&baked);
    skulk_level_destroy(level);
}

static void a_baked_level_with_any_byte_changed_and_a_good_checksum_loads_or_is_refused(void **state) {
    skulk_level *level = sample_level();
    skulk_bytes baked;
    assert_ok(skulk_level_bake(level, &baked, NULL));
    uint8_t *bytes = baked.data;
    for (size_t i = 12; i < baked.size - 8; i++) {
        skulk_level *copy;
        skulk_world *world = NULL;
        bytes[i] ^= 0x41;
        mend_checksum(bytes, baked.size);
        skulk_status status = skulk_level_unbake(bytes, baked.size, NULL, &copy, NULL);
        if (status == SKULK_OK) status = skulk_world_create(copy, NULL, &world, NULL);
        if (status == SKULK_OK) assert_true(isfinite(find_path(world, AT(0.5, 0.5), AT(10, 1), 0)->length));
        assert_true(status == SKULK_OK || status == SKULK_BAD_DATA);
        skulk_world_destroy(world);
        skulk_level_destroy(copy);
        bytes[i] ^= 0x41;
    }
    skulk_bytes_free(&baked);
    skulk_level_destroy(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_bad_shape_is_refused_by_name_and_leaves_the_level_as_it_was),
        cmocka_unit_test(a_level_with_no_floor_left_is_refused),
        cmocka_unit_test(outlines_that_cross_themselves_or_repeat_points_are_repaired),
        cmocka_unit_test(hundreds_of_walls_on_one_spot_are_one_wall),
        cmocka_unit_test(a_level_baked_in_format_1_still_loads),
        cmocka_unit_test(a_baked_level_that_is_damaged_cut_off_or_too_new_is_refused),
        cmocka_unit_test(a_baked_level_with_any_byte_changed_and_a_good_checksum_loads_or_is_refused),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
