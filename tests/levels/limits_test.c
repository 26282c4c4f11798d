// Each limit of level files that is cheap to reach is refused by name, and within a cap on memory.
#include "levels/reading.h"
#include "support/counting.h"

#include "base/memory.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

enum { KIB = 1 << 10, MIB = 1 << 20 };

#define MAP "<map width='8' height='8' tilewidth='8' tileheight='8'>"

static void assert_past_limit(const char *name, const char *message, size_t most_bytes) {
    byte_tally bytes = {0};
    options.allocator = peak_allocator(&bytes);
    assert_refused(name, SKULK_LIMIT, message);
    options.allocator = (skulk_allocator){0};
    assert_int_equal(bytes.held, 0);
    assert_in_range(bytes.peak, 0, most_bytes);
}

static void repeat(text_buffer *text, const char *piece, int times) {
    for (int i = 0; i < times; i++) text_add(text, piece);
}

static void put_repeated(const char *name, const char *start, const char *piece, int times, const char *end) {
    text_buffer text = {0};
    text_add(&text, start);
    repeat(&text, piece, times);
    text_add(&text, end);
    put_text(name, &text);
}

static void a_size_past_its_limit_is_refused_from_the_header(void **state) {
    const char *files[][3] = {
        {"a.map", "type octile\nheight 8193\nwidth 8192\nmap\n.", "the limit is 67108864 cells"},
        {"a.map", "height 4294967296\nwidth 4294967296\nmap\n.", "the limit is 67108864 cells"},
        {"a.mesh", "mesh 3 8388609 1", "the limits are 8388608 and 4194304"},
        {"a.mesh", "mesh 3 3 4194305", "the limits are 8388608 and 4194304"},
        {"a.mesh", "mesh 3 1 1 0 0 1 4097", "the limit of 4096 corners"},
        {"a.tmx", "<map width='8193' height='8192' tilewidth='8' tileheight='8'/>", "the limit is 67108864"},
        {"a.tmx",
         "<map infinite='1' tilewidth='8' tileheight='8'><layer><data><chunk width='1' height='1'>0</chunk>"
         "<chunk x='8192' y='8191' width='1' height='1'>0</chunk></data></layer></map>",
         "the map is 8193 by 8192 tiles"},
        {"a.tmx",
         "<map width='8192' height='8192' tilewidth='8' tileheight='8'><layer/><layer/><layer/><layer/>"
         "<layer width='1' height='1'/></map>",
         "the limit of 268435456 tiles in all layers"},
        {"a.obj", "v 0 0 0\nv 0 0 6952\nv 6952 0 0\nf 1 2 3", "the limit of 536870912 cells"},
        {"a.obj", "v 0 0 0\nv 0 0 18001\nv 9 0 0\nf 1 2 3", "60000 along a side"},
        {"a.obj", "v 0 0 0\nv 0 0 9\nv 9 2401 0\nf 1 2 3", "the limit of 8000 times its cell_size"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        put_file(files[i][0], "%s", files[i][1]);
        assert_past_limit(files[i][0], files[i][2], 64 * KIB);
    }
}

static void a_file_past_512_mib_alone_or_with_its_map_is_never_read(void **state) {
    options.files = (skulk_files){0};
    assert_int_equal(truncate(test_scratch_file("huge.obj", ""), 512 * MIB + 1), 0);
    assert_int_equal(truncate(test_scratch_file("huge.tsx", ""), 512 * MIB - 9), 0);
    assert_past_limit(test_scratch("huge.obj"), "larger than the limit of 536870912 bytes", 0);
    assert_past_limit(test_scratch_file("a.tmx", MAP "<tileset source='huge.tsx'/></map>"),
                      "huge.tsx, the map's files are past the limit of 536870912 bytes", 64 * KIB);
}

static void too_many_tilesets_or_templates_are_refused(void **state) {
    put_repeated("a.tmx", MAP, "<tileset/>", 4097, "</map>");
    assert_past_limit("a.tmx", "the limit of 4096 tilesets", 2 * MIB);

    text_buffer map = {0};
    text_add(&map, MAP "<objectgroup>");
    for (int i = 0; i < 4097; i++) {
        char name[32];
        snprintf(name, sizeof name, "%d.tx", i * 7 % 4097);
        put_file(name, "<template><object/></template>");
        text_format(&map, "<object template='%s'/><object template='./%s'/>\n", name, name);
    }
    text_add(&map, "</objectgroup></map>");
    put_text("a.tmx", &map);
    assert_past_limit("a.tmx", "a.tmx:4097: past the limit of 4096 tilesets and templates", 6 * MIB);
}

static void too_deep_too_wide_or_too_much_markup_is_refused(void **state) {
    put_repeated("a.tmx", "<map>", "<a>", 128, "");
    assert_past_limit("a.tmx", "nested past the limit of 128", 128 * KIB);
    put_repeated("a.tmj", "{\"a\":", "[", 128, "");
    assert_past_limit("a.tmj", "128 nested", 64 * KIB);
    put_repeated("a.tmj", "{", "\"a\":1,", 256, "\"a\":1}");
    assert_past_limit("a.tmj", "the limit of 256 attributes in one map", 64 * KIB);
    put_repeated("a.tmj", "{\"a\":[", "1,1,1,1,1,1,1,1,", 1 << 20, "1]}");
    assert_past_limit("a.tmj", "the limit of 8388608 values", 33 * MIB);
}

static void a_template_a_tile_or_a_route_counts_in_full_for_each_use(void **state) {
    const char *message = "the templates, tiles and routes are past the limit of 536870912 bytes";
    put_repeated("a.tx", "<template><object name='", "0123456789abcdef", MIB / 16, "'/></template>");
    put_repeated("a.tmx", MAP "<objectgroup>", "<object template='a.tx'/>", 513, "</objectgroup></map>");
    assert_past_limit("a.tmx", message, 8 * MIB);

    put_repeated("a.tsx", "<tileset><tile type='", "0123456789abcdef", MIB / 16, "'/></tileset>");
    put_repeated("a.tmx", MAP "<tileset source='a.tsx'/><objectgroup>", "<object gid='1'/>", 513,
                 "</objectgroup></map>");
    assert_past_limit("a.tmx", message, 8 * MIB);

    put_repeated("a.tx", "<template><object><polyline points='0,0 1,1' note='", "0123456789abcdef", MIB / 16,
                 "'/></object></template>");
    put_repeated("a.tmx",
                 MAP "<objectgroup name='walls'><object id='1' template='a.tx'/><object><properties>"
                     "<property name='behaviour' value='guard'/><property name='routes' type='list'>",
                 "<item type='object' value='1'/>", 513,
                 "</property></properties></object></objectgroup></map>");
    assert_past_limit("a.tmx", message, 8 * MIB);
}

static void faces_with_too_many_corners_or_cells_are_refused_before_any_is_baked(void **state) {
    put_repeated("a.obj", "v 0 0 0\nf", " 1", 16385, "\n");
    assert_past_limit("a.obj", "a.obj:2: past the limit of 16384 corners", 256 * KIB);

    text_buffer face = {0};
    text_add(&face, "f");
    repeat(&face, " 1", 16384);
    text_add(&face, "\n");
    put_repeated("a.obj", "v 0 0 0\n", face.data, 4, "");
    assert_past_limit("a.obj", "the limit of 500000000 tests of corners", MIB);
    put_repeated("a.obj", "v 0 0 0\n", face.data, 257, "");
    assert_past_limit("a.obj", "a.obj:258: past the limit of 4194304 triangles", 40 * MIB);
    text_free(&face);

    put_repeated("a.obj", "v 0 0 0\nv 0 0 1200\nv 1200 0 0\n", "f 1 2 3\n", 17, "");
    assert_past_limit("a.obj", "and the limit is 134217728", 64 * KIB);
}

static void geometry_in_memory_has_the_limits_of_a_file(void **state) {
    skulk_vec vertex = {0};
    uint32_t index = 0, corners = 16385;
    const skulk_faces cases[] = {{&vertex, (1 << 23) + 1, &index, NULL, 1},
                                 {&vertex, 1, &index, NULL, (1 << 22) + 1},
                                 {&vertex, 1, &index, &corners, 1}};
    skulk_level *level;
    for (size_t i = 0; i < COUNT_OF(cases); i++)
        assert_int_equal(skulk_level_read_geometry(&cases[i], NULL, &level, NULL), SKULK_LIMIT);
}

/// Square floors, in rows of `across` that are `pitch` apart. Each is `rise` above the last.
static void put_squares(int count, double side, int across, double pitch, double rise) {
    text_buffer obj = {0};
    for (int i = 0, row = 0; i < count; row = ++i / across) {
        double x = i % across * pitch, y = i * rise, z = row * pitch;
        text_format(&obj, "v %g %g %g\nv %g %g %g\nv %g %g %g\nv %g %g %g\nf -4 -3 -2 -1\n", x, y, z, x, y,
                    z + side, x + side, y, z + side, x + side, y, z);
    }
    put_text("a.obj", &obj);
}

// Recast counts a column's storeys in a byte, so 256 look like none.
static void sixty_two_storeys_are_baked_and_more_are_refused(void **state) {
    put_squares(62, 4, 1, 0, 3);
    skulk_vec top;
    assert_int_equal(skulk_world_snap(world_of(read_level("a.obj")), (skulk_vec){2, 184, 2}, 0, &top),
                     SKULK_OK);
    assert_close(top.y, 61 * 3, 0.01);
    for (int storeys = 63; storeys <= 256; storeys += 193) {
        put_squares(storeys, 4, 1, 0, 3);
        assert_past_limit("a.obj", "a.obj: the geometry is past the limit of 62 storeys", 256 * KIB);
    }
}

static void more_regions_than_recast_can_number_are_refused_and_not_left_out(void **state) {
    put_squares(33000, 1.7, 200, 2.1, 0);
    assert_past_limit("a.obj", "a.obj: the geometry is past the limit of 32767 regions", 32 * MIB);
}

static size_t address_space(void) {
    unsigned long pages = 0;
    char line[128];
    FILE *file = fopen("/proc/self/statm", "r");
    if (file && fgets(line, sizeof line, file)) pages = strtoul(line, NULL, 10);
    if (file) fclose(file);
    return pages * (size_t)sysconf(_SC_PAGESIZE);
}

/// Reads the file in one child after another, each with `step` more bytes to live on, until one succeeds.
static void starve(const char *name, size_t step) {
    for (size_t room = 0;; room += step) {
        pid_t child = fork();
        if (child == 0) {
            skulk_level *level;
            signal(SIGSEGV, SIG_DFL);
            rlim_t cap = address_space() + room;
            setrlimit(RLIMIT_AS, &(struct rlimit){cap, cap});
            _exit((int)skulk_level_read(name, &options, &level, NULL));
        }
        int ending;
        assert_int_equal(waitpid(child, &ending, 0), child);
        if (ending == 0 && room > 0) return;
        if (!WIFEXITED(ending) || WEXITSTATUS(ending) != SKULK_NO_MEMORY)
            test_fail("%s, with %zu bytes, ended as %#x", name, room, (unsigned)ending);
    }
}

/// QEMU accepts a limit on addresses, and ignores it.
static bool takes_limit_on_addresses(void) {
    struct rlimit old, now;
    getrlimit(RLIMIT_AS, &old);
    struct rlimit wanted = {address_space() + ((rlim_t)1 << 30), old.rlim_max};
    setrlimit(RLIMIT_AS, &wanted);
    getrlimit(RLIMIT_AS, &now);
    setrlimit(RLIMIT_AS, &old);
    return now.rlim_cur == wanted.rlim_cur;
}

// These two libraries take their memory from malloc, so only the system can refuse it to them.
static void memory_that_runs_out_inside_recast_or_cjson_is_reported_as_that(void **state) {
    // A sanitizer has taken terabytes of addresses already, and serves malloc from those.
    if (address_space() == 0 || address_space() > (uint64_t)1 << 36) skip();
    if (!takes_limit_on_addresses()) skip();

    put_squares(60, 6, 1, 0, 3);
    starve("a.obj", 64 * KIB);
    put_repeated("a.tmj",
                 "{\"width\":1,\"height\":1,\"tilewidth\":8,\"tileheight\":8,\"layers\":[{\"type\":"
                 "\"objectgroup\",\"name\":\"walls\"}],\"note\":[",
                 "1,", 50000, "1]}");
    starve("a.tmj", 256 * KIB);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        // First, while malloc has no freed memory to fall back on.
        reading_test(memory_that_runs_out_inside_recast_or_cjson_is_reported_as_that),
        reading_test(a_size_past_its_limit_is_refused_from_the_header),
        reading_test(a_file_past_512_mib_alone_or_with_its_map_is_never_read),
        reading_test(too_many_tilesets_or_templates_are_refused),
        reading_test(too_deep_too_wide_or_too_much_markup_is_refused),
        reading_test(a_template_a_tile_or_a_route_counts_in_full_for_each_use),
        reading_test(faces_with_too_many_corners_or_cells_are_refused_before_any_is_baked),
        reading_test(geometry_in_memory_has_the_limits_of_a_file),
        reading_test(sixty_two_storeys_are_baked_and_more_are_refused),
        reading_test(more_regions_than_recast_can_number_are_refused_and_not_left_out),
    };
    return cmocka_run_group_tests(tests, reading_reset, NULL);
}
