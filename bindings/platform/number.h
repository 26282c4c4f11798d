// Decimal numbers with a point, whatever the host's locale.
#ifndef SKULK_PLATFORM_NUMBER_H
#define SKULK_PLATFORM_NUMBER_H

#include <skulk/types.h>

enum { NUMBER_TEXT_SIZE = 32 };

/// True if the `length` bytes of `text` are one finite decimal number, such as `-1.5e3`, and nothing else.
bool number_parse(const char *text, size_t length, double *out);

/// The same for a whole number that fits 64 bits.
bool number_parse_integer(const char *text, size_t length, int64_t *out);

/// Writes a short text that reads back as exactly `value`, and returns `out`.
const char *number_format(double value, char out[NUMBER_TEXT_SIZE]);

#endif
