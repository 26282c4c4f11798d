// The readers' messages, and the walls of flat formats.
#include "levels/reader.h"

#include "base/maths.h"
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

void reader_report(const level_reader *reader, location where, skulk_status status, const char *format, ...) {
    ASSERT(status != SKULK_OK);
    skulk_error *error = reader->error;
    if (!error) return;

    va_list arguments;
    va_start(arguments, format);
    error_write_list(error, status, format, arguments);
    va_end(arguments);

    if (where.line > 0)
        error_write(error, status, "%s:%zu: %s", where.path, where.line, error->message);
    else
        error_write(error, status, "%s: %s", where.path, error->message);
    make_printable(error->message);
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

skulk_status reader_add_wall(const level_reader *reader, location where, skulk_vec *points, size_t count) {
    for (size_t i = 0; i < count; i++) points[i] = reader_point(reader, points[i]);

    skulk_status status = skulk_level_add_wall(reader->level, (skulk_shape){points, count}, reader->error);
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
