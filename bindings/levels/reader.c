#include "levels/reader.h"

#include "platform/text.h"

#include <math.h>
#include <string.h>

static void make_printable(char *text) {
    for (const char *end = text + strlen(text); text < end;) {
        size_t length = *text >= ' ' && *text <= '~' ? 1 : text_wide_length(text, (size_t)(end - text));
        if (length == 0) *text++ = '?';
        text += length;
    }
}

void reader_report(const reader *reading, place where, skulk_status status, const char *format, ...) {
    skulk_error *error = reading->error;
    va_list arguments;
    va_start(arguments, format);
    fail_write_list(error, status, format, arguments);
    va_end(arguments);
    if (!error) return;
    if (where.line > 0)
        fail_write(error, status, "%s:%zu: %s", where.path, where.line, error->message);
    else
        fail_write(error, status, "%s: %s", where.path, error->message);
    make_printable(error->message);
}

skulk_status reader_blame(const reader *reading, place where, skulk_status status) {
    if (status == SKULK_INVALID) status = SKULK_BAD_DATA;
    if (status != SKULK_OK && reading->error)
        reader_report(reading, where, status, "%s", reading->error->message);
    return status;
}

skulk_vec reader_point(const reader *reading, skulk_vec flat) {
    return reading->options.flat_up == SKULK_UP_Y ? (skulk_vec){flat.x, flat.z, flat.y} : flat;
}

skulk_status reader_add_wall(const reader *reading, place where, skulk_vec *points, size_t count) {
    for (size_t i = 0; i < count; i++) points[i] = reader_point(reading, points[i]);
    return reader_blame(reading, where,
                        skulk_level_add_wall(reading->level, (skulk_shape){points, count}, reading->error));
}

skulk_status reader_add_fence(const reader *reading, place where, skulk_vec a, skulk_vec b,
                              double half_width) {
    double length = sqrt((b.x - a.x) * (b.x - a.x) + (b.y - a.y) * (b.y - a.y));
    if (length == 0) return SKULK_OK;
    double x = (b.x - a.x) / length * half_width, y = (b.y - a.y) / length * half_width;
    skulk_vec corners[] = {{a.x - x + y, a.y - y - x, SKULK_GROUND},
                           {b.x + x + y, b.y + y - x, SKULK_GROUND},
                           {b.x + x - y, b.y + y + x, SKULK_GROUND},
                           {a.x - x - y, a.y - y + x, SKULK_GROUND}};
    return reader_add_wall(reading, where, corners, COUNT_OF(corners));
}
