// Short text for people, built without allocating. What does not fit is left off.
#ifndef SKULK_BASE_PHRASE_H
#define SKULK_BASE_PHRASE_H

#include "base/error.h"

/// A zeroed one is empty.
typedef struct phrase {
    size_t length;
    char text[512];
} phrase;

void phrase_add(phrase *words, const char *format, ...) PRINTF_LIKE(2, 3);
/// With a decimal point, whatever the locale.
void phrase_add_number(phrase *words, double number);

/// Finds the likeliest meaning of a misspelt name: set `name`, offer each candidate, and read `best`.
typedef struct guess {
    const char *name, *best;
    size_t mistakes;
} guess;

void guess_offer(guess *search, const char *candidate);
/// Adds ` (did you mean "best"?)`, if there is a best.
void phrase_add_guess(phrase *words, const guess *search);

#endif
