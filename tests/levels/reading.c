#include "levels/reading.h"

#include "base/array.h"
#include "platform/files.h"
#include "platform/system.h"

#include <locale.h>
#include <stdio.h>

typedef struct memory_file {
    char *name, *data;
    size_t size;
} memory_file;

skulk_read_options options;
skulk_error error;

static ARRAY(memory_file) files;
static ARRAY(skulk_level *) levels;
static ARRAY(skulk_world *) worlds;

static text_buffer notes[2];

static void keep_note(void *user, skulk_note_kind kind, const char *message) {
    text_format(&notes[kind], "%s\n", message);
}

static void forget_notes(void) {
    for (size_t i = 0; i < COUNT_OF(notes); i++) text_free(&notes[i]);
}

const char *warnings(void) { return text_string(&notes[SKULK_NOTE_WARNING]); }
const char *details(void) { return text_string(&notes[SKULK_NOTE_DETAIL]); }

static skulk_status read_from_memory(void *user, const char *path, skulk_bytes *out) {
    for (size_t i = files.count; i-- > 0;) {
        if (strcmp(files.items[i].name, path) != 0) continue;
        *out = (skulk_bytes){.data = memory_copy_span(NULL, files.items[i].data, files.items[i].size),
                             .size = files.items[i].size};
        return SKULK_OK;
    }
    return SKULK_NOT_FOUND;
}

int reading_reset(void **state) {
    for (; files.count > 0; files.count--) {
        memory_free(NULL, files.items[files.count - 1].name);
        memory_free(NULL, files.items[files.count - 1].data);
    }
    while (worlds.count > 0) skulk_world_destroy(worlds.items[--worlds.count]);
    while (levels.count > 0) skulk_level_destroy(levels.items[--levels.count]);
    skulk_read_options_init(&options);
    options.files.read = read_from_memory;
    options.note = keep_note;
    forget_notes();
    setlocale(LC_ALL, "C");
    return 0;
}

void put_bytes(const char *name, const void *data, size_t size) {
    memory_file file = {memory_copy_span(NULL, name, strlen(name)), memory_copy_span(NULL, data, size), size};
    assert_true(array_push(NULL, &files, file));
}

void put_file(const char *name, const char *format, ...) {
    text_buffer text = {0};
    va_list arguments;
    va_start(arguments, format);
    text_format_list(&text, format, arguments);
    va_end(arguments);
    put_text(name, &text);
}

void put_map(int width, int height, const char *body) {
    put_file(
        "a.tmx",
        "<map orientation='orthogonal' width='%d' height='%d' tilewidth='16' tileheight='16'>\n%s\n</map>",
        width, height, body);
}

void put_text(const char *name, text_buffer *text) {
    put_bytes(name, text->data, text->length);
    text_free(text);
}

void put_json(const char *name, const char *text) {
    put_bytes(name, text, strlen(text));
    for (char *at = files.items[files.count - 1].data; (at = strchr(at, '\''));) *at = '"';
}

const char *put_sample(const char *folder, const char *name) {
    char path[256];
    skulk_bytes bytes;
    snprintf(path, sizeof path, "tests/fuzz/seeds/%s/%s", folder, name);
    assert_int_equal(file_read(NULL, NULL, path, SIZE_MAX / 2, &bytes, NULL), SKULK_OK);
    put_bytes(name, bytes.data, bytes.size);
    skulk_bytes_free(&bytes);
    return files.items[files.count - 1].data;
}

skulk_status try_reading(const char *name) {
    skulk_level *level;
    error = (skulk_error){0};
    forget_notes();
    skulk_status status = skulk_level_read(name, &options, &level, &error);
    assert_true((status == SKULK_OK) == (level != NULL));
    skulk_level_destroy(level);
    return status;
}

const skulk_level *read_level(const char *name) {
    skulk_level *level;
    forget_notes();
    if (skulk_level_read(name, &options, &level, &error) != SKULK_OK) test_fail("%s", error.message);
    assert_true(array_push(NULL, &levels, level));
    return level;
}

skulk_world *world_of(const skulk_level *level) {
    skulk_world *world;
    if (skulk_world_create(level, NULL, &world, &error) != SKULK_OK) test_fail("%s", error.message);
    assert_true(array_push(NULL, &worlds, world));
    return world;
}

bool levels_are_same(const skulk_level *a, const skulk_level *b) {
    skulk_bytes first, second;
    assert_int_equal(skulk_level_bake(a, &first, NULL), SKULK_OK);
    assert_int_equal(skulk_level_bake(b, &second, NULL), SKULK_OK);
    bool same = first.size == second.size && memcmp(first.data, second.data, first.size) == 0;
    skulk_bytes_free(&first);
    skulk_bytes_free(&second);
    return same;
}

bool is_floor(skulk_world *world, double x, double y) {
    skulk_vec nearest;
    assert_int_equal(skulk_world_snap(world, (skulk_vec){x, y, SKULK_GROUND}, 0, &nearest), SKULK_OK);
    return hypot(nearest.x - x, nearest.y - y) < 1e-3;
}

double path_length(skulk_world *world, skulk_vec from, skulk_vec to, double radius) {
    skulk_path_options wish;
    skulk_path_options_init(&wish);
    wish.radius = radius;
    const skulk_path *path;
    if (skulk_world_path(world, from, to, &wish, &path) != SKULK_OK)
        test_fail("%s", skulk_world_error(world));
    return path->complete ? path->length : -1;
}

void need_shared(const char *path) {
    if (!system_stamp(path).exists) skip();
    options.files = (skulk_files){0};
}
