// The `.skulk` format. The sample was written from the manual's tables, and not by skulk_level_bake.
#include "nav/worlds.h"

#include "base/bytes.h"

#include <stdio.h>

static skulk_error error;

/// With y up. It rises along x.
#define QUAD(x0, z0, x1, z1, y0, y1) SHAPE({x0, y0, z0}, {x1, y1, z0}, {x1, y1, z1}, {x0, y0, z1})

static void add_sample_spawns(skulk_level *level) {
    const skulk_entry loot = {skulk_integer(1), {SKULK_STRING, {.string = {"a\0b", 3}}}};
    const skulk_entry fields[] = {
        {skulk_string("health"), skulk_integer(-30)}, {skulk_string("speed"), skulk_number(2.5)},
        {skulk_string("awake"), skulk_boolean(true)}, {skulk_string("post"), skulk_point(AT3(1, 2, 3))},
        {skulk_string("spare"), skulk_nil()},         {skulk_string("loot"), skulk_table(&loot, 1)}};
    skulk_spawn zombie = {sizeof zombie, true, {1, SKULK_GROUND, 1}, "zombie", "Unt\xc3\xb6t", fields, 6};
    assert_ok(skulk_level_add_spawn(level, &zombie, NULL));
    assert_ok(skulk_level_add_spawn(level, &(skulk_spawn){.size = sizeof zombie}, NULL));
}

/// The level in version-1.skulk: one of everything that a level can hold, with nothing left at its default.
static skulk_level *sample_level(void) {
    skulk_level *level;
    assert_ok(skulk_level_create(&(skulk_level_options){sizeof(skulk_level_options), .up = SKULK_UP_Y, 0.5},
                                 &level, NULL));
    add_grid(level, 5,
             "..o.."
             "..#.."
             ".....");
    assert_ok(skulk_level_add_grid(level, &(skulk_grid){(uint8_t[]){1, 1}, 1, 2, {0, 4, 0}, 2, 0.5}, NULL));
    add_floor(level, QUAD(5, 0, 9, 3, 0, 2));
    add_wall(level, QUAD(6, 0, 7, 2, SKULK_GROUND, SKULK_GROUND));
    add_pit(level, QUAD(0, 2.5, 1, 3, 0, 0));
    add_area(level, "mud", QUAD(3, 0, 4, 3, SKULK_GROUND, SKULK_GROUND), 2);
    add_area(level, NULL, QUAD(10, 0, 11, 0.5, 2, 2), INFINITY);
    skulk_faces face = {(skulk_vec[]){{9, 2, 0}, {12, 2, 0}, {9, 2, 3}}, 3, (uint32_t[]){0, 1, 2}, NULL, 1};
    assert_ok(skulk_level_add_faces(level, &face, NULL));
    assert_ok(skulk_level_add_solids(level, &face, NULL));
    skulk_link jump = {sizeof jump, "jump", {2, SKULK_GROUND, 0.5}, {3, SKULK_GROUND, 0.5}, 0.25,
                       true,        "leap"};
    assert_ok(skulk_level_add_link(level, &jump, NULL));
    add_link(level, NULL, AT3(1, 4, 0.5), AT3(1, 0, 1.5), -1, false);
    add_sample_spawns(level);
    return level;
}

/// With room to spare after it.
static uint8_t sample[4096];

static size_t read_sample(void) {
    FILE *file = fopen("tests/nav/version-1.skulk", "rb");
    assert_non_null(file);
    size_t size = fread(sample, 1, sizeof sample, file);
    (void)fclose(file);
    return size;
}

/// Destroys the level.
static void assert_bakes_to_sample(skulk_level *level) {
    skulk_bytes baked;
    assert_ok(skulk_level_bake(level, &baked, NULL));
    assert_int_equal(baked.size, read_sample());
    assert_memory_equal(baked.data, sample, baked.size);
    skulk_bytes_free(&baked);
    skulk_level_destroy(level);
}

static skulk_level *unbaked(size_t size) {
    skulk_level *level;
    assert_ok(skulk_level_unbake(sample, size, NULL, &level, NULL));
    return level;
}

static void a_level_bakes_to_the_very_bytes_of_format_1_and_so_does_one_read_from_them(void **state) {
    assert_bakes_to_sample(sample_level());
    assert_bakes_to_sample(unbaked(read_sample()));
}

static void a_level_baked_in_format_1_is_the_level_that_was_built(void **state) {
    skulk_level *level = unbaked(read_sample());
    assert_int_equal(skulk_level_up(level), SKULK_UP_Y);
    assert_int_equal(skulk_level_spawn_count(level), 2);
    const skulk_spawn *spawn = skulk_level_spawn(level, 0);
    skulk_value fields = skulk_table(spawn->fields, spawn->field_count);
    assert_string_equal(spawn->behaviour, "zombie");
    assert_int_equal(skulk_value_get(fields, "health").as.integer, -30);
    assert_memory_equal(skulk_value_get(fields, "loot").as.table.entries[0].value.as.string.text, "a\0b", 4);
    assert_false(skulk_level_spawn(level, 1)->has_body);
    skulk_world *loaded = into_world(level), *built = into_world(sample_level());
    assert_close(find_path(loaded, AT3(1, 0, 0.5), AT3(5, 0, 0.5), 0)->cost, 4.25, 1e-6);
    assert_close(find_path(loaded, AT3(1, 4, 0.5), AT3(1, 0, 1.5), 0)->cost, sqrt(17), 1e-6);
    for (int i = 0; i < 100; i++)
        assert_same_path(loaded, built, random_point(built, 0), random_point(built, 0), 0);
    // A save loads only in a world whose level is the same in all but its spawns.
    skulk_bytes save;
    assert_ok(skulk_world_save(built, &save));
    assert_ok(skulk_world_load(loaded, save.data, save.size));
    skulk_bytes_free(&save);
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
        if (status == SKULK_OK)
            assert_true(isfinite(find_path(world, AT3(0.5, 0, 0.5), AT3(10, 2, 1), 0)->length));
        assert_true(status == SKULK_OK || status == SKULK_BAD_DATA);
        skulk_world_destroy(world);
        skulk_level_destroy(copy);
        bytes[i] ^= 0x41;
    }
    skulk_bytes_free(&baked);
    skulk_level_destroy(level);
}

static void extras_that_a_later_version_adds_are_skipped_unless_they_are_cut_off(void **state) {
    static const char extras[] = "HUBS\3\0\0\0abcNONE\0\0\0\0";
    size_t end = read_sample() - 8, size = end + sizeof extras - 1 + 8;
    memcpy(sample + end, extras, sizeof extras);
    mend_checksum(sample, size);
    skulk_level *level = unbaked(size), *refused;
    mend_checksum(sample, size - 1);
    assert_refused(skulk_level_unbake(sample, size - 1, NULL, &refused, &error), SKULK_BAD_DATA, "damaged");
    assert_bakes_to_sample(level);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_level_bakes_to_the_very_bytes_of_format_1_and_so_does_one_read_from_them),
        cmocka_unit_test(a_level_baked_in_format_1_is_the_level_that_was_built),
        cmocka_unit_test(a_baked_level_that_is_damaged_cut_off_or_too_new_is_refused),
        cmocka_unit_test(a_baked_level_with_any_byte_changed_and_a_good_checksum_loads_or_is_refused),
        cmocka_unit_test(extras_that_a_later_version_adds_are_skipped_unless_they_are_cut_off),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
