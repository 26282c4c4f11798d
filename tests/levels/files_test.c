// What holds for every format, and the two plain text ones.
#include "levels/reading.h"

#include "base/memory.h"
#include "platform/system.h"

#include <ctype.h>
#include <stdio.h>
#include <sys/stat.h>
#include <unistd.h>

static const struct {
    const char *folder, *name;
} samples[] = {
    {"grid", "room.map"},   {"mesh", "two.mesh"},  {"mesh", "three.mesh"}, {"tiled", "crypt.tmx"},
    {"tiled", "crypt.tmj"}, {"ldtk", "keep.ldtk"}, {"obj", "yard.obj"},
#ifdef SKULK_WITH_TINYGLTF
    {"gltf", "yard.gltf"},
#endif
};

static void put_resaved(const char *name, const char *text, const char *start, const char *line_end) {
    text_buffer saved = {0};
    text_add(&saved, start);
    for (; *text; text++) *text == '\n' ? text_add(&saved, line_end) : text_add_bytes(&saved, text, 1);
    put_text(name, &saved);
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

// OBJ has no end mark; solid_test.c has the cuts that can be told. gltf_test.c has those of glTF.
static void a_file_cut_off_anywhere_is_refused_with_its_name_and_line(void **state) {
    for (size_t i = 0; strcmp(samples[i].folder, "obj") != 0; i++) {
        const char *text = put_sample(samples[i].folder, samples[i].name), *name = samples[i].name;
        for (size_t size = 1; size < strlen(text) - 2; size++) {
            put_bytes(name, text, size);
            if (try_reading(name) != SKULK_BAD_DATA || strncmp(error.message, name, strlen(name)) != 0 ||
                !isdigit(error.message[strlen(name) + 1]))
                test_fail("%s cut to %zu bytes: \"%s\"", name, size, error.message);
        }
    }
}

static void put_all_samples(void) {
    for (size_t i = 0; i < COUNT_OF(samples); i++) put_sample(samples[i].folder, samples[i].name);
    put_sample("tiled", "endless.tmx");
    put_file("linked.tsx", "<tileset name='set' tilecount='1'/>");
    put_file("linked.tx",
             "<template><tileset firstgid='1' source='linked.tsx'/><object gid='1'/></template>");
}

static void fail_each_allocation(const char *name) {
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

static void any_allocation_may_fail_and_nothing_leaks(void **state) {
    put_all_samples();
    options.cell_size = 0.5;
    for (size_t i = 0; i < COUNT_OF(samples); i++) fail_each_allocation(samples[i].name);
    fail_each_allocation("endless.tmx");

    put_sample("tiled", "hexagons.tmx");
    options.edition = 2;
    fail_each_allocation("hexagons.tmx");

    options.max_drop = options.max_jump = 3;
    options.lowest_agent = 1.5;
    options.areas_by_material = &(skulk_material_area){"Water", NULL, 2};
    options.material_count = 1;
    fail_each_allocation(samples[COUNT_OF(samples) - 1].name);

    options.has_clip = true;
    options.clip_high = (skulk_vec){14, 0, 5};
    fail_each_allocation("yard.obj");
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
        put_bytes(name, "v\r\n\rv\0\0\0", 8);
        assert_refused(name, SKULK_BAD_DATA, ":3: found a zero byte");
    }
}

static void a_message_shows_only_printable_text_from_the_file(void **state) {
    put_file("é.map", "\x1B[2J\x89PNGü\xC3");
    assert_refused("é.map", SKULK_BAD_DATA, "é.map:1: found \"?[2J?PNGü?\" where");
}

static void a_pipe_device_folder_or_loop_of_links_is_refused_as_a_level_and_as_a_tileset(void **state) {
    options.files = (skulk_files){0};
    assert_int_equal(mkfifo(test_scratch("pipe.tmx"), 0600), 0);
    assert_int_equal(symlink("/dev/zero", test_scratch("device.tmx")), 0);
    assert_int_equal(mkdir(test_scratch("folder.tmx"), 0700), 0);
    assert_int_equal(symlink("loop.tmx", test_scratch("loop.tmx")), 0);
    const char *cases[][2] = {{"pipe.tmx", "pipe.tmx: is a pipe or device"},
                              {"device.tmx", "device.tmx: is a pipe or device"},
                              {"folder.tmx", "folder.tmx: is a folder"},
                              {"loop.tmx", "loop.tmx: cannot be read: "}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char map[128];
        snprintf(map, sizeof map, "<map tilewidth='8' tileheight='8'><tileset source='%s'/></map>",
                 cases[i][0]);
        assert_refused(test_scratch(cases[i][0]), SKULK_IO, cases[i][1]);
        assert_refused(test_scratch_file("names.tmx", map), SKULK_IO, cases[i][1]);
    }
}

static skulk_vec turned(skulk_vec p) { return (skulk_vec){p.x, p.z, p.y}; }

static void a_flat_file_with_y_up_is_the_same_level_lying_in_x_and_z(void **state) {
    put_all_samples();
    const char *names[] = {"room.map", "three.mesh", "crypt.tmx", "endless.tmx"};
    for (size_t i = 0; i < COUNT_OF(names); i++) {
        options.flat_up = SKULK_UP_Z;
        const skulk_level *flat = read_level(names[i]);
        options.flat_up = SKULK_UP_Y;
        const skulk_level *lying = read_level(names[i]);
        assert_true(skulk_level_up(flat) == SKULK_UP_Z && skulk_level_up(lying) == SKULK_UP_Y);
        skulk_world *plain = world_of(flat), *other = world_of(lying);
        for (int query = 0; query < 50; query++) {
            skulk_vec a, b;
            skulk_world_random_point(plain, 0, &a);
            skulk_world_random_point(plain, 0, &b);
            assert_close(path_length(other, turned(a), turned(b), 0), path_length(plain, a, b, 0), 1e-9);
        }
    }
    const skulk_spawn *guard = skulk_level_spawn(read_level("crypt.tmx"), 0);
    skulk_value route = skulk_value_get(skulk_table(guard->fields, guard->field_count), "waypoints");
    assert_true(guard->at.y == 0 && guard->at.z == 8 && route.as.table.entries[2].value.as.point.z == 4);
}

typedef struct errand {
    const char *name;
    skulk_level *level;
} errand;

static void read_again_and_again(void *context) {
    errand *job = context;
    for (int i = 0; i < 20; i++) {
        skulk_level_destroy(job->level);
        if (skulk_level_read(job->name, &options, &job->level, NULL) != SKULK_OK) return;
    }
}

static void threads_that_read_at_once_each_get_the_level_that_one_gets_alone(void **state) {
    errand jobs[2 * COUNT_OF(samples)];
    system_thread *threads[COUNT_OF(jobs)];
    put_all_samples();
    options.note = NULL; // The tests keep all notes in one buffer.
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        jobs[i] = (errand){samples[i / 2].name, NULL};
        threads[i] = system_thread_start(NULL, read_again_and_again, &jobs[i]);
    }
    for (size_t i = 0; i < COUNT_OF(jobs); i++) system_thread_join(NULL, threads[i]);
    for (size_t i = 0; i < COUNT_OF(jobs); i++) {
        assert_true(levels_are_same(jobs[i].level, read_level(jobs[i].name)));
        skulk_level_destroy(jobs[i].level);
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
        reading_test(a_message_shows_only_printable_text_from_the_file),
        reading_test(a_pipe_device_folder_or_loop_of_links_is_refused_as_a_level_and_as_a_tileset),
        reading_test(a_flat_file_with_y_up_is_the_same_level_lying_in_x_and_z),
        reading_test(threads_that_read_at_once_each_get_the_level_that_one_gets_alone),
        reading_test(a_grid_has_floors_walls_and_pits),
        reading_test(a_wrong_grid_is_refused_with_its_line),
        reading_test(the_faces_of_a_mesh_join_except_across_a_closed_edge),
        reading_test(a_wrong_mesh_is_refused_with_its_line),
    };
    return cmocka_run_group_tests(tests, reading_reset, NULL);
}
