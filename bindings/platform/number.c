#include "platform/number.h"

#include "platform/system.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

// Below 10^15, both the digits and the power of ten are exact in a double.
enum { EXACT_DIGITS = 15, LONGEST_NUMBER = 400 };

static bool is_digit(char c) { return c >= '0' && c <= '9'; }

static size_t sign_length(const char *text, size_t length) {
    return length > 0 && (text[0] == '-' || text[0] == '+');
}

/// Nearly every number in a level is short and has no exponent: one division rounds it correctly.
static bool parse_short(const char *text, size_t length, double *out) {
    double digits = 0, scale = 1;
    size_t count = 0;
    bool in_fraction = false;
    for (size_t i = sign_length(text, length); i < length; i++) {
        if (text[i] == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        if (!is_digit(text[i]) || ++count > EXACT_DIGITS) return false;
        digits = digits * 10 + (text[i] - '0');
        if (in_fraction) scale *= 10;
    }
    if (count == 0) return false;
    *out = (text[0] == '-' ? -digits : digits) / scale;
    return true;
}

bool number_parse(const char *text, size_t length, double *out) {
    if (length == 0 || length > LONGEST_NUMBER) return false;
    if (parse_short(text, length, out)) return true;
    char copy[LONGEST_NUMBER + 1];
    memcpy(copy, text, length);
    copy[length] = '\0';
    // strtod would also take spaces, hexadecimal, "inf" and "nan".
    if (strspn(copy, "0123456789+-.eE") != length) return false;
    char *end;
    system_locale host = system_locale_enter();
    double value = strtod(copy, &end);
    system_locale_leave(host);
    if (end != copy + length || !isfinite(value)) return false;
    *out = value;
    return true;
}

bool number_parse_integer(const char *text, size_t length, int64_t *out) {
    size_t first = sign_length(text, length);
    if (first == length) return false;
    // Counted below zero, where there is room for one number more.
    int64_t value = 0;
    for (size_t i = first; i < length; i++) {
        int digit = text[i] - '0';
        if (!is_digit(text[i]) || value < (INT64_MIN + digit) / 10) return false;
        value = value * 10 - digit;
    }
    if (text[0] != '-' && value == INT64_MIN) return false;
    *out = text[0] == '-' ? value : -value;
    return true;
}

const char *number_format(double value, char out[NUMBER_TEXT_SIZE]) {
    system_locale host = system_locale_enter();
    for (int digits = EXACT_DIGITS; digits <= 17; digits++) {
        snprintf(out, NUMBER_TEXT_SIZE, "%.*g", digits, value);
        if (strtod(out, NULL) == value) break;
    }
    system_locale_leave(host);
    return out;
}
