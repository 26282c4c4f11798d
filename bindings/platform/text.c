// The text buffer, and the checks on UTF-8 and on the case of letters.
#include "platform/text.h"

#include "base/memory.h"
#include "platform/ascii.h"
#include "platform/system.h"

#include <stdio.h>
#include <string.h>

enum { LEAST_GROWTH = 8, SHORT_PIECE_SIZE = 256 };

// Makes room for `more` bytes and a final zero, or else fails the buffer.
static bool make_room(text_buffer *text, size_t more) {
    if (text->failed) return false;

    // A size that would overflow becomes one that no allocator gives.
    size_t wanted = more < SIZE_MAX - text->length ? text->length + more + 1 : SIZE_MAX;
    if (wanted <= text->capacity) return true;

    size_t capacity = text->capacity + text->capacity / 2 + LEAST_GROWTH;
    if (capacity < wanted) capacity = wanted;
    char *data = memory_resize(&text->heap, text->data, capacity, 1);
    if (!data) {
        text->failed = true;
        return false;
    }

    text->data = data;
    text->capacity = capacity;
    return true;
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
    va_list again;
    va_copy(again, arguments);

    // Most pieces are short. A longer one is written a second time, now that its length is known.
    char piece[SHORT_PIECE_SIZE];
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
    memory_free(&text->heap, text->data);
    *text = (text_buffer){.heap = text->heap};
}

// The length of the multi-byte UTF-8 sequence that starts with `lead`, or 0 if none does.
static size_t sequence_length(unsigned lead) {
    if ((lead & 0xE0) == 0xC0) return 2;
    if ((lead & 0xF0) == 0xE0) return 3;
    if ((lead & 0xF8) == 0xF0) return 4;
    return 0;
}

static bool xml_allows(uint32_t code_point) {
    const uint32_t last_code_point = 0x10FFFF;
    bool is_surrogate = code_point >= 0xD800 && code_point <= 0xDFFF;
    bool is_noncharacter = code_point == 0xFFFE || code_point == 0xFFFF;
    return code_point <= last_code_point && !is_surrogate && !is_noncharacter;
}

size_t text_wide_length(const char *text, size_t left) {
    unsigned lead = (unsigned char)text[0];
    size_t length = sequence_length(lead);
    if (length == 0 || length > left) return 0;

    // Each later byte is the bits 10, and then six of the code point.
    uint32_t code_point = lead & (0x7FU >> length);
    for (size_t i = 1; i < length; i++) {
        unsigned byte = (unsigned char)text[i];
        if ((byte & 0xC0) != 0x80) return 0;
        code_point = code_point << 6 | (byte & 0x3F);
    }

    // A code point must be written in as few bytes as it can be.
    static const uint32_t least_for_length[] = {[2] = 0x80, [3] = 0x800, [4] = 0x10000};
    if (code_point < least_for_length[length]) return 0;
    return xml_allows(code_point) ? length : 0;
}

bool text_same_any_case(const char *a, const char *b) {
    while (*a && ascii_to_lower(*a) == ascii_to_lower(*b)) {
        a++;
        b++;
    }
    return *a == *b;
}
