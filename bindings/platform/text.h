// A growing piece of text, and comparisons that no locale changes.
#ifndef SKULK_PLATFORM_TEXT_H
#define SKULK_PLATFORM_TEXT_H

#include "platform/fail.h"

/// A zeroed one is empty, and uses the C library's memory. Once memory runs out `failed` is set and further
/// additions do nothing, so one check at the end serves.
typedef struct text_buffer {
    skulk_allocator heap;
    char *data; ///< NULL until something is added; then a zero byte follows the text.
    size_t length, capacity;
    bool failed;
} text_buffer;

void text_add(text_buffer *text, const char *string);
void text_add_bytes(text_buffer *text, const void *bytes, size_t count);
/// As printf in the "C" locale. No argument may point into `text`.
void text_format(text_buffer *text, const char *format, ...) PRINTF_LIKE(2, 3);
void text_format_list(text_buffer *text, const char *format, va_list arguments) PRINTF_LIKE(2, 0);

/// The text so far; never NULL.
const char *text_string(const text_buffer *text);
/// Keeps the first `length` bytes.
void text_cut(text_buffer *text, size_t length);
/// Leaves it empty, and fit to use again.
void text_free(text_buffer *text);

/// The length of the UTF-8 character past ASCII at `text`; 0 if it is ill-formed, or one that XML forbids.
size_t text_wide_length(const char *text, size_t left);

/// Whether `at` is the last byte of a line's end. The byte after it must be there to read.
static inline bool text_ends_line(const char *at) { return *at == '\n' || (*at == '\r' && at[1] != '\n'); }

/// Whether two strings are equal but for the case of ASCII letters.
bool text_same_any_case(const char *a, const char *b);

#endif
