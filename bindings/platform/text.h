// Text that does not depend on the host's locale: building it, and comparing it.
#ifndef SKULK_PLATFORM_TEXT_H
#define SKULK_PLATFORM_TEXT_H

#include "base/error.h"

/// A growing string. A zeroed one is empty, and uses the C library's memory. Once memory runs out `failed` is
/// set and further additions do nothing, so one check at the end serves.
typedef struct text_buffer {
    skulk_allocator heap;
    char *data; ///< NULL until something is added; then a zero byte follows the text.
    size_t length;
    size_t capacity;
    bool failed;
} text_buffer;

/// These two append a string, and `count` bytes of any value.
void text_add(text_buffer *text, const char *string);
void text_add_bytes(text_buffer *text, const void *bytes, size_t count);

/// These two append what printf would write in the "C" locale. No argument may point into `text`.
void text_format(text_buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_format_list(text_buffer *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/// The text so far, which lasts until the next change. It is never NULL.
const char *text_string(const text_buffer *text);

/// Cuts the text to at most `length` bytes.
void text_cut(text_buffer *text, size_t length);

/// Frees the text, and leaves the buffer empty and fit to use again.
void text_free(text_buffer *text);

/// The length of the multi-byte UTF-8 character at `text`, where `left` bytes may be read. It is 0 for ASCII,
/// for an ill-formed character, and for one that XML forbids.
size_t text_wide_length(const char *text, size_t left);

/// Whether `at` is the last byte of a line's end. The byte after it must be there to read.
static inline bool text_ends_line(const char *at) {
    bool is_lone_return = at[0] == '\r' && at[1] != '\n';
    return at[0] == '\n' || is_lone_return;
}

/// Whether two strings are equal but for the case of ASCII letters.
bool text_same_any_case(const char *a, const char *b);

#endif
