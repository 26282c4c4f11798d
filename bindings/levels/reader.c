// The readers' messages, and the shapes of flat formats.
#include "levels/reader.h"

#include "base/maths.h"
#include "levels/roles.h"
#include "platform/paths.h"
#include "platform/text.h"

#include <string.h>

// A message quotes the file, which may hold anything.
static void make_printable(char *text) {
    const char *end = text + strlen(text);
    while (text < end) {
        bool is_printable_ascii = *text >= ' ' && *text <= '~';
        size_t length = is_printable_ascii ? 1 : text_wide_length(text, (size_t)(end - text));
        if (length == 0) *text++ = '?';
        text += length;
    }
}

static void put_location_first(skulk_error *message, location where, const char *label) {
    if (where.line > 0)
        error_write(message, message->status, "%s:%zu: %s%s", where.path, where.line, label,
                    message->message);
    else
        error_write(message, message->status, "%s: %s%s", where.path, label, message->message);
    make_printable(message->message);
}

void reader_report(const level_reader *reader, location where, skulk_status status, const char *format, ...) {
    ASSERT(status != SKULK_OK);
    if (!reader->error) return;

    va_list arguments;
    va_start(arguments, format);
    error_write_list(reader->error, status, format, arguments);
    va_end(arguments);
    put_location_first(reader->error, where, "");
}

PRINTF_LIKE(4, 0)
static void give_note(const level_reader *reader, skulk_note_kind kind, location where, const char *format,
                      va_list arguments) {
    if (!reader->options.note) return;

    skulk_error note;
    error_write_list(&note, SKULK_BAD_DATA, format, arguments);
    put_location_first(&note, where, kind == SKULK_NOTE_WARNING ? "warning: " : "");
    reader->options.note(reader->options.note_user, kind, note.message);
}

void reader_warn(const level_reader *reader, location where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    give_note(reader, SKULK_NOTE_WARNING, where, format, arguments);
    va_end(arguments);
}

void reader_explain(const level_reader *reader, location where, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    give_note(reader, SKULK_NOTE_DETAIL, where, format, arguments);
    va_end(arguments);
}

skulk_status reader_leave_out(const level_reader *reader, skulk_status status, const char *what) {
    if (status != SKULK_BAD_DATA) return status;

    // The message starts with its file and line, which stay in front.
    char *place = reader->error->message;
    char *end_of_place = strstr(place, ": ");
    if (end_of_place) {
        *end_of_place = '\0';
        reader_warn(reader, whole_file(place), "%s; %s is left out", end_of_place + 2, what);
    }
    *reader->error = (skulk_error){0};
    return SKULK_OK;
}

bool reader_ignores(const level_reader *reader, const char *name) {
    return name_is_among(name, reader->options.ignore_layers, reader->options.ignore_layer_count);
}

const skulk_material_area *reader_find_material(const level_reader *reader, const char *material) {
    const skulk_material_area *areas = reader->options.areas_by_material;
    for (size_t i = 0; i < reader->options.material_count; i++)
        if (text_same_any_case(material, areas[i].material)) return &areas[i];
    return NULL;
}

skulk_status reader_create_level(const level_reader *reader, location where, skulk_up up, skulk_level **out) {
    skulk_level_options options;
    skulk_level_options_init(&options);
    options.allocator = *reader->memory;
    options.up = up;
    options.max_climb = reader->options.max_climb;
    return reader_locate_error(reader, where, skulk_level_create(&options, out, reader->error));
}

skulk_status reader_fork(const level_reader *reader, location where, level_reader *out) {
    *out = (level_reader){.options = reader->options, .memory = reader->memory, .error = &out->spare_error};
    out->options.note = NULL;
    return reader_create_level(reader, where, skulk_level_up(reader->level), &out->level);
}

skulk_status reader_locate_error(const level_reader *reader, location where, skulk_status status) {
    if (status == SKULK_OK) return SKULK_OK;

    if (status == SKULK_INVALID) status = SKULK_BAD_DATA;
    if (reader->error) reader_report(reader, where, status, "%s", reader->error->message);
    return status;
}

skulk_vec reader_point(const level_reader *reader, skulk_vec flat) {
    return swap_axes(reader->options.flat_up, flat);
}

static skulk_shape to_level_axes(const level_reader *reader, skulk_vec *points, size_t count) {
    for (size_t i = 0; i < count; i++) points[i] = reader_point(reader, points[i]);
    return (skulk_shape){points, count};
}

skulk_status reader_add_wall(const level_reader *reader, location where, skulk_vec *points, size_t count) {
    skulk_shape shape = to_level_axes(reader, points, count);
    return reader_locate_error(reader, where, skulk_level_add_wall(reader->level, shape, reader->error));
}

skulk_status reader_add_pit(const level_reader *reader, location where, skulk_vec *points, size_t count) {
    skulk_shape shape = to_level_axes(reader, points, count);
    return reader_locate_error(reader, where, skulk_level_add_pit(reader->level, shape, reader->error));
}

skulk_status reader_add_area(const level_reader *reader, location where, const char *name, double cost,
                             skulk_vec *points, size_t count) {
    skulk_shape shape = to_level_axes(reader, points, count);
    skulk_status status = skulk_level_add_area(reader->level, name, shape, cost, reader->error);
    return reader_locate_error(reader, where, status);
}

skulk_status reader_add_thin_wall(const level_reader *reader, location where, skulk_vec a, skulk_vec b,
                                  double half_width) {
    vec2 line = vec2_sub(plan(b), plan(a));
    double length = vec2_length(line);
    if (length == 0) return SKULK_OK;

    // Each corner is half a width past its end of the line, and half a width to one side.
    vec2 ahead = {line.x / length * half_width, line.y / length * half_width};
    vec2 left = {-ahead.y, ahead.x};
    skulk_vec corners[] = {
        {a.x - ahead.x - left.x, a.y - ahead.y - left.y, SKULK_GROUND},
        {b.x + ahead.x - left.x, b.y + ahead.y - left.y, SKULK_GROUND},
        {b.x + ahead.x + left.x, b.y + ahead.y + left.y, SKULK_GROUND},
        {a.x - ahead.x + left.x, a.y - ahead.y + left.y, SKULK_GROUND},
    };
    return reader_add_wall(reader, where, corners, COUNT_OF(corners));
}

char *reader_resolve_path(const level_reader *reader, const char *from_path, const char *name) {
    char *path = file_beside(reader->memory, from_path, name);
    if (!path) return NULL;

    // Editors write forward slashes everywhere, but people and scripts on Windows may not. On other systems,
    // a backslash in the level's own folder is a letter, and stays.
    char *start = SYSTEM_SEPARATOR == '/' ? path + strlen(path) - strlen(name) : path;
    for (char *at = start; *at; at++)
        if (*at == '\\') *at = '/';

    // Editors do this too, and a host's archive seldom knows "..".
    file_tidy(path);
    return path;
}
