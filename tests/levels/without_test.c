// A build without zlib and zstd. The linker takes this copy of the decoder in place of the library's.
#undef SKULK_WITH_ZLIB
#undef SKULK_WITH_ZSTD
#include "levels/tiled/cells.c" // NOLINT(bugprone-suspicious-include)

#include "levels/reading.h"

#include <stdio.h>

static void put_layer(const char *compression) {
    char body[256];
    snprintf(body, sizeof body,
             "<tileset/><layer name='walls'>\n<data encoding='base64' "
             "compression='%s'>AAAAAAEAAAA=</data></layer>",
             compression);
    put_map(2, 1, body);
}

static void a_compressed_layer_names_the_library_that_was_left_out(void **state) {
    const char *cases[][2] = {
        {"zlib",
         "a.tmx:3: a layer compressed with zlib or gzip needs zlib, which this Skulk was built without"},
        {"gzip",
         "a.tmx:3: a layer compressed with zlib or gzip needs zlib, which this Skulk was built without"},
        {"zstd",
         "a.tmx:3: a layer compressed with Zstandard needs zstd, which this Skulk was built without"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_layer(cases[i][0]);
        assert_refused("a.tmx", SKULK_UNSUPPORTED, cases[i][1]);
    }
}

static void a_layer_that_is_not_compressed_needs_neither(void **state) {
    put_layer("");
    skulk_world *world = world_of(read_level("a.tmx"));
    assert_true(is_floor(world, 8, 8) && !is_floor(world, 24, 8));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(a_compressed_layer_names_the_library_that_was_left_out),
        reading_test(a_layer_that_is_not_compressed_needs_neither),
    };
    return cmocka_run_group_tests(tests, reading_reset, NULL);
}
