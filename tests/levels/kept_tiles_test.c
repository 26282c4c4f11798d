// A bake that keeps its tiles gives the level that a fresh bake does, and takes only the tiles that have
// changed.
#include "levels/reading.h"

/// A yard of 330 by 9, which is three tiles, with a ledge, a pond, and a low roof at `roof_x`.
static void put_yard(double roof_x) {
    const char *quad = "f -4 -3 -2 -1\n";
    put_file("a.obj",
             "v 0 0 0\nv 0 0 9\nv 320 0 9\nv 320 0 0\n%s"
             "v 320 1.5 0\nv 320 1.5 9\nv 330 1.5 9\nv 330 1.5 0\n%s"
             "v %g 1.6 0\nv %g 1.6 6\nv %g 1.6 6\nv %g 1.6 0\n%s"
             "usemtl Water\nv 150 0.1 2\nv 150 0.1 7\nv 160 0.1 7\nv 160 0.1 2\n%s",
             quad, quad, roof_x, roof_x, roof_x + 5, roof_x + 5, quad, quad);
}

/// Reads with the kept tiles, and then without.
static void assert_as_fresh(skulk_bytes *kept, const char *detail) {
    options.kept_tiles = kept;
    const skulk_level *level = read_level("a.obj");
    if (detail)
        assert_contains(details(), detail);
    else
        assert_null(strstr(details(), "tiles"));

    options.kept_tiles = NULL;
    assert_true(levels_are_same(level, read_level("a.obj")));
}

static void only_the_tiles_that_have_changed_are_baked_again(void **state) {
    static const skulk_material_area water = {"Water", "water", 4};
    options.areas_by_material = &water;
    options.material_count = 1;
    options.lowest_agent = 1;
    options.max_drop = 2;
    options.has_clip = true;
    options.clip_high = (skulk_vec){330, 0, 9};

    skulk_bytes kept = {0};
    put_yard(20);
    assert_as_fresh(&kept, NULL);
    assert_as_fresh(&kept, "0 of 3 tiles");
    put_yard(30);
    assert_as_fresh(&kept, "1 of 3 tiles");
    put_yard(140);
    assert_as_fresh(&kept, "2 of 3 tiles");

    options.max_climb = 0.5;
    assert_as_fresh(&kept, NULL);
    ((char *)kept.data)[kept.size / 2] ^= 1;
    assert_as_fresh(&kept, NULL);
    skulk_bytes_free(&kept);
}

static void a_scene_of_one_tile_is_not_baked_again_until_it_changes(void **state) {
    skulk_bytes kept = {0};
    put_yard(20);
    assert_as_fresh(&kept, NULL);
    assert_as_fresh(&kept, "0 of 1 tiles");

    // A file that cannot be read leaves the tiles as they were.
    options.kept_tiles = &kept;
    put_file("a.obj", "v 0 0");
    assert_int_not_equal(try_reading("a.obj"), SKULK_OK);
    put_yard(20);
    assert_as_fresh(&kept, "0 of 1 tiles");

    put_yard(30);
    assert_as_fresh(&kept, NULL);
    skulk_bytes_free(&kept);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(only_the_tiles_that_have_changed_are_baked_again),
        reading_test(a_scene_of_one_tile_is_not_baked_again_until_it_changes),
    };
    return cmocka_run_group_tests(tests, reading_reset, NULL);
}
