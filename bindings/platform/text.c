#include "platform/text.h"

#include "platform/heap.h"
#include "platform/system.h"

#include <stdio.h>
#include <string.h>

static bool make_room(text_buffer *text, size_t more) {
    if (text->failed) return false;
    size_t wanted = more < SIZE_MAX - text->length ? text->length + more + 1 : SIZE_MAX;
    text->data = heap_grow(&text->heap, text->data, &text->capacity, wanted, 1);
    text->failed = !text->data || text->capacity < wanted;
    return !text->failed;
}

void text_add_bytes(text_buffer *text, const void *bytes, size_t count) {
    if (!make_room(text, count)) return;
    if (count > 0) memcpy(text->data + text->length, bytes, count);
    text->length += count;
    text->data[text->length] = '\0';
}

void text_add(text_buffer *text, const char *string) { text_add_bytes(text, string, strlen(string)); }

void text_format_list(text_buffer *text, const char *format, va_list arguments) {
    system_locale host = system_locale_enter();
    char piece[256];
    va_list again;
    va_copy(again, arguments);
    int length = vsnprintf(piece, sizeof piece, format, arguments);
    if (length < 0)
        text->failed = true;
    else if ((size_t)length < sizeof piece)
        text_add_bytes(text, piece, (size_t)length);
    else if (make_room(text, (size_t)length))
        text->length += (size_t)vsnprintf(text->data + text->length, (size_t)length + 1, format, again);
    va_end(again);
    system_locale_leave(host);
}

void text_format(text_buffer *text, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    text_format_list(text, format, arguments);
    va_end(arguments);
}

const char *text_string(const text_buffer *text) { return text->data ? text->data : ""; }

void text_cut(text_buffer *text, size_t length) {
    if (length >= text->length) return;
    text->length = length;
    text->data[length] = '\0';
}

void text_free(text_buffer *text) {
    heap_free(&text->heap, text->data);
    *text = (text_buffer){.heap = text->heap};
}

size_t text_wide_length(const char *text, size_t left) {
    static const uint32_t least[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned first = (unsigned char)text[0];
    size_t length = first >= 0xF8 ? 0 : first >= 0xF0 ? 4 : first >= 0xE0 ? 3 : first >= 0xC0 ? 2 : 0;
    if (length == 0 || length > left) return 0;
    uint32_t code = first & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xC0) != 0x80) return 0;
        code = code << 6 | ((unsigned char)text[i] & 0x3FU);
    }
    bool is_barred = (code >= 0xD800 && code <= 0xDFFF) || code == 0xFFFE || code == 0xFFFF;
    return code < least[length] || code > 0x10FFFF || is_barred ? 0 : length;
}

static int lower(char c) { return c >= 'A' && c <= 'Z' ? c - 'A' + 'a' : c; }

bool text_same_any_case(const char *a, const char *b) {
    while (*a && lower(*a) == lower(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}
