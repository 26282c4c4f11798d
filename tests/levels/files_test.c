// What holds for every format, and the two plain text ones.
#include "levels/reading.h"

#include "platform/heap.h"
#include "platform/text.h"

#include <ctype.h>
#include <stdio.h>

static const struct {
    const char *folder, *name;
} samples[] = {{"grid", "room.map"},   {"mesh", "two.mesh"},   {"mesh", "three.mesh"},
               {"tiled", "crypt.tmx"}, {"tiled", "crypt.tmj"}, {"obj", "yard.obj"}};

static void put_resaved(const char *name, const char *text, const char *start, const char *line_end) {
    text_buffer saved = {0};
    text_add(&saved, start);
    for (; *text; text++) *text == '\n' ? text_add(&saved, line_end) : text_add_bytes(&saved, text, 1);
    put_bytes(name, saved.data, saved.length);
    text_free(&saved);
}

static void a_bom_line_ends_blank_lines_and_an_upper_case_name_change_nothing(void **state) {
    const char *ways[][2] = {{"\xEF\xBB\xBF", "\n"},
                             {"", "\r\n"},
                             {"", "\r"},
                             {"\n \n", "\n\n"},
                             {"\xEF\xBB\xBF\r\n", " \t\r\n\r\n"}};
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const char *text = put_sample(samples[i].folder, samples[i].name);
        const skulk_level *clean = read_level(samples[i].name);
        char name[64];
        snprintf(name, sizeof name, "mes cartes/é %s", samples[i].name);
        for (char *c = strchr(name, '.'); *c; c++) *c = (char)toupper(*c);
        for (size_t k = 0; k < COUNT_OF(ways); k++) {
            put_resaved(name, text, ways[k][0], ways[k][1]);
            if (!levels_are_same(clean, read_level(name))) test_fail("%s differs, saved in way %zu", name, k);
        }
    }
}

static void a_decimal_comma_locale_changes_nothing(void **state) {
    const skulk_level *clean[COUNT_OF(samples)];
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        put_sample(samples[i].folder, samples[i].name);
        clean[i] = read_level(samples[i].name);
    }
    test_use_decimal_comma();
    for (size_t i = 0; i < COUNT_OF(samples); i++)
        assert_true(levels_are_same(clean[i], read_level(samples[i].name)));
}

static void a_level_in_memory_or_baked_is_the_level_of_its_file(void **state) {
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const char *text = put_sample(samples[i].folder, samples[i].name);
        skulk_level *level;
        skulk_bytes baked;
        assert_int_equal(skulk_level_read_memory(samples[i].name, text, strlen(text), NULL, &level, NULL),
                         SKULK_OK);
        assert_true(levels_are_same(level, read_level(samples[i].name)));
        assert_int_equal(skulk_level_bake(level, &baked, NULL), SKULK_OK);
        put_bytes("whole.skulk", baked.data, baked.size);
        put_bytes("half.skulk", baked.data, baked.size / 2);
        assert_true(levels_are_same(level, read_level("whole.skulk")));
        assert_refused("half.skulk", SKULK_BAD_DATA, "half.skulk: ");
        skulk_bytes_free(&baked);
        skulk_level_destroy(level);
    }
}

// OBJ has no end mark, so a file cut between faces is a smaller level.
static void a_file_cut_off_anywhere_is_refused_with_its_name_and_line(void **state) {
    for (size_t i = 0; i < COUNT_OF(samples) - 1; i++) {
        const char *text = put_sample(samples[i].folder, samples[i].name), *name = samples[i].name;
        for (size_t size = 1; size < strlen(text) - 2; size++) {
            put_bytes(name, text, size);
            if (try_reading(name) != SKULK_BAD_DATA || strncmp(error.message, name, strlen(name)) != 0 ||
                !isdigit(error.message[strlen(name) + 1]))
                test_fail("%s cut to %zu bytes: \"%s\"", name, size, error.message);
        }
    }
}

static void any_allocation_may_fail_and_nothing_leaks(void **state) {
    put_file("linked.tsx", "<tileset name='set' tilecount='1'/>");
    put_file("linked.tx",
             "<template><tileset firstgid='1' source='linked.tsx'/><object gid='1'/></template>");
    for (size_t i = 0; i <= COUNT_OF(samples); i++) {
        const char *name = i < COUNT_OF(samples) ? samples[i].name : "endless.tmx";
        put_sample(i < COUNT_OF(samples) ? samples[i].folder : "tiled", name);
        for (long fail_at = 1;; fail_at++) {
            test_heap heap = {.fail_at = fail_at};
            options.allocator = test_heap_allocator(&heap);
            skulk_status status = try_reading(name);
            assert_int_equal(heap.blocks, 0);
            if (status != SKULK_OK && status != SKULK_NO_MEMORY) test_fail("%s", error.message);
            if (heap.requests >= fail_at) continue;
            assert_int_equal(status, SKULK_OK);
            assert_true(fail_at > 3);
            break;
        }
    }
}

static void a_missing_empty_or_foreign_file_is_refused_by_its_cause(void **state) {
    assert_refused("none.map", SKULK_NOT_FOUND, "none.map: no such file");
    assert_refused("level.png", SKULK_UNSUPPORTED, "level.png: a level's name must end in .map,");
    for (size_t i = 0; i < COUNT_OF(samples); i++) {
        const char *name = samples[i].name;
        put_bytes(name, "", 0);
        assert_refused(name, SKULK_BAD_DATA, "the file is empty");
        put_bytes(name, "\xFF\xFEv\0 \0", 6);
        assert_refused(name, SKULK_BAD_DATA, "UTF-16");
        put_file(name, "version https://git-lfs.github.com/spec/v1\n");
        assert_refused(name, SKULK_BAD_DATA, "Git LFS");
    }
}

static void sizes_past_the_limits_are_refused_from_the_header(void **state) {
    const char *files[][2] = {
        {"a.map", "type octile\nheight 100000\nwidth 100000\nmap\n."},
        {"a.map", "height 4294967296\nwidth 4294967296\nmap\n."},
        {"a.mesh", "mesh 3 2000000000 2000000000"},
        {"a.tmx", "<map width='100000' height='100000' tilewidth='8' tileheight='8'/>"},
        {"a.tmx", "<map infinite='1' tilewidth='8' tileheight='8'><layer><data><chunk x='0' y='0' width='1' "
                  "height='1'>0"
                  "</chunk><chunk x='900000' y='900000' width='1' height='1'>0</chunk></data></layer></map>"},
        {"a.obj", "v 0 0 0\nv 0 0 90000\nv 90000 0 0\nf 1 2 3"},
        {"a.obj", "v 0 0 0\nv 0 0 9\nv 9 1e9 0\nf 1 2 3"},
    };
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        put_file(files[i][0], "%s", files[i][1]);
        assert_refused(files[i][0], SKULK_LIMIT, "limit");
    }
}

static void a_grid_has_floors_walls_and_pits(void **state) {
    put_sample("grid", "room.map");
    skulk_world *world = world_of(read_level("room.map"));
    const char *floor[] = {"111111", "100011", "110111", "111111"};
    for (int y = 0; y < 4; y++)
        for (int x = 0; x < 6; x++) assert_int_equal(is_floor(world, x + 0.5, y + 0.5), floor[y][x] == '1');
    for (int x = 2; x <= 3; x++) {
        bool blocked;
        skulk_world_raycast(world, (skulk_vec){x + 0.5, 0.5, 0}, (skulk_vec){x + 0.5, 3.5, 0}, &blocked,
                            NULL);
        assert_int_equal(blocked, x == 2);
    }
}

static void a_wrong_grid_is_refused_with_its_line(void **state) {
    const char *cases[][2] = {
        {"..\n.\n..\n", "a.map:6: the row has 1 cells, and the width is 2"},
        {"..\n..\n", "a.map:6: the file is cut off: it has 2 rows, and its height is 3"},
        {"..\n..\n..\n..\n", "a.map:8: there are more rows"},
        {". .\n", "a.map:5: the row has a space"},
        {"\xC2\xB7.\n", "a.map:5: column 1"},
        {"@@\nWW\nTT\n", "a.map: the level has no floor"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("a.map", "type octile\nheight 3\nwidth 2\nmap\n%s", cases[i][0]);
        assert_refused("a.map", SKULK_BAD_DATA, cases[i][1]);
    }
}

static void the_faces_of_a_mesh_join_except_across_a_closed_edge(void **state) {
    put_sample("mesh", "two.mesh");
    put_sample("mesh", "three.mesh");
    skulk_vec left = {0.5, 1, 0}, right = {8.5, 1, 0};
    assert_close(path_length(world_of(read_level("two.mesh")), left, right, 0), 8, 1e-4);
    assert_close(path_length(world_of(read_level("three.mesh")), left, right, 0), 2 * sqrt(17), 1e-4);
}

static void a_wrong_mesh_is_refused_with_its_line(void **state) {
    const char *cases[][2] = {
        {"0 1\n1 3 1 2 4 0 0 0\n", "a.mesh:7: a vertex's index is 4, out of the range 1 to 3"},
        {"0 1\n1 3 1 2 3 0 0 2\n", "a.mesh:7: a neighbour's index is 2"},
        {"0 1,5\n", "a.mesh:6: a vertex's y is \"1,5\""},
        {"0 nan\n", "a.mesh:6: a vertex's y is \"nan\""},
        {"0 1\n0 3 1 2 3 0 0 0\n", "a.mesh: the level has no floor"},
        {"0 1\n1 3 1 2 3 0 0 0\n1\n", "a.mesh:8: there is more"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        put_file("a.mesh", "mesh\n3\n3 1\n0 0\n1 0\n%s", cases[i][0]);
        assert_refused("a.mesh", SKULK_BAD_DATA, cases[i][1]);
    }
    put_file("a.mesh", "mesh\n1\n");
    assert_refused("a.mesh", SKULK_UNSUPPORTED, "version 1");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        reading_test(a_bom_line_ends_blank_lines_and_an_upper_case_name_change_nothing),
        reading_test(a_decimal_comma_locale_changes_nothing),
        reading_test(a_level_in_memory_or_baked_is_the_level_of_its_file),
        reading_test(a_file_cut_off_anywhere_is_refused_with_its_name_and_line),
        reading_test(any_allocation_may_fail_and_nothing_leaks),
        reading_test(a_missing_empty_or_foreign_file_is_refused_by_its_cause),
        reading_test(sizes_past_the_limits_are_refused_from_the_header),
        reading_test(a_grid_has_floors_walls_and_pits),
        reading_test(a_wrong_grid_is_refused_with_its_line),
        reading_test(the_faces_of_a_mesh_join_except_across_a_closed_edge),
        reading_test(a_wrong_mesh_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, reading_reset, NULL);
}
