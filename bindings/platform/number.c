// Parsing and formatting decimal numbers.
#include "platform/number.h"

#include "platform/ascii.h"
#include "platform/system.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum {
    EXACT_DIGITS = 15,      // Up to this many, both the digits and their power of ten are exact in a double.
    ROUND_TRIP_DIGITS = 17, // This many tell any two doubles apart.
    LONGEST_NUMBER = 400,
};

static size_t sign_length(const char *text, size_t length) {
    if (length == 0) return 0;
    return text[0] == '-' || text[0] == '+' ? 1 : 0;
}

// Nearly every number in a level is short and has no exponent, so that one division rounds it correctly.
// False for any other text.
static bool parse_short(const char *text, size_t length, double *out) {
    double digits = 0;
    double scale = 1;
    size_t digit_count = 0;
    bool in_fraction = false;

    for (size_t i = sign_length(text, length); i < length; i++) {
        if (text[i] == '.' && !in_fraction) {
            in_fraction = true;
            continue;
        }
        if (!ascii_is_digit(text[i]) || digit_count == EXACT_DIGITS) return false;

        digit_count++;
        digits = digits * 10 + (text[i] - '0');
        if (in_fraction) scale *= 10;
    }
    if (digit_count == 0) return false;

    *out = (text[0] == '-' ? -digits : digits) / scale;
    return true;
}

static bool parse_with_strtod(const char *text, size_t length, double *out) {
    if (length > LONGEST_NUMBER) return false;

    char copy[LONGEST_NUMBER + 1];
    memcpy(copy, text, length);
    copy[length] = '\0';

    // Left to itself, strtod would also take spaces, hexadecimal, "inf" and "nan".
    if (strspn(copy, "0123456789+-.eE") != length) return false;

    char *end;
    system_locale host = system_locale_enter();
    double value = strtod(copy, &end);
    system_locale_leave(host);
    if (end != copy + length || !isfinite(value)) return false;

    *out = value;
    return true;
}

bool number_parse(const char *text, size_t length, double *out) {
    if (length == 0) return false;
    if (parse_short(text, length, out)) return true;
    return parse_with_strtod(text, length, out);
}

bool number_parse_integer(const char *text, size_t length, int64_t *out) {
    size_t first_digit = sign_length(text, length);
    if (first_digit == length) return false;

    // The sum is kept below zero, where there is room for one number more.
    int64_t negated = 0;
    for (size_t i = first_digit; i < length; i++) {
        if (!ascii_is_digit(text[i])) return false;

        int digit = text[i] - '0';
        if (negated < (INT64_MIN + digit) / 10) return false;
        negated = negated * 10 - digit;
    }

    bool is_negative = text[0] == '-';
    if (!is_negative && negated == INT64_MIN) return false;
    *out = is_negative ? negated : -negated;
    return true;
}

const char *number_format(double value, char out[NUMBER_TEXT_SIZE]) {
    system_locale host = system_locale_enter();
    for (int digits = EXACT_DIGITS; digits <= ROUND_TRIP_DIGITS; digits++) {
        snprintf(out, NUMBER_TEXT_SIZE, "%.*g", digits, value);
        if (strtod(out, NULL) == value) break;
    }
    system_locale_leave(host);
    return out;
}
