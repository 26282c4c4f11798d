// Classes of ASCII characters. Unlike those of <ctype.h>, no locale changes them.
#ifndef SKULK_PLATFORM_ASCII_H
#define SKULK_PLATFORM_ASCII_H

#include <stdbool.h>

static inline bool ascii_is_digit(char c) { return c >= '0' && c <= '9'; }
static inline bool ascii_is_upper(char c) { return c >= 'A' && c <= 'Z'; }
static inline bool ascii_is_lower(char c) { return c >= 'a' && c <= 'z'; }
static inline bool ascii_is_letter(char c) { return ascii_is_upper(c) || ascii_is_lower(c); }
static inline bool ascii_is_alphanumeric(char c) { return ascii_is_letter(c) || ascii_is_digit(c); }
/// Whether it can be part of an identifier.
static inline bool ascii_is_in_name(char c) { return ascii_is_alphanumeric(c) || c == '_'; }
static inline int ascii_to_lower(char c) { return ascii_is_upper(c) ? c - 'A' + 'a' : c; }

#endif
