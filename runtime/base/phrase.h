// The parts of messages for people: short text that is built without allocating, and guesses at what a
// misspelt name was meant to be.
#ifndef SKULK_BASE_PHRASE_H
#define SKULK_BASE_PHRASE_H

#include "base/error.h"

/// A zeroed phrase is empty. What does not fit is left off.
typedef struct phrase {
    size_t length;
    char text[512];
} phrase;

/// Appends text as printf would write it.
void phrase_add(phrase *phrase, const char *format, ...) PRINTF_LIKE(2, 3);

/// Appends a number with a decimal point, whatever the locale.
void phrase_add_number(phrase *phrase, double number);

/// The search for the likeliest meaning of a misspelt name. Set `name`, offer each candidate, and read
/// `best`.
typedef struct guess {
    const char *name;
    const char *best; ///< NULL while no candidate is near enough.
    size_t mistakes;  ///< The edit distance from `name` to `best`.
} guess;

/// Keeps `candidate`, which is borrowed and may be NULL, if it is near enough and nearer than the best so
/// far.
void guess_offer(guess *guess, const char *candidate);

/// Appends ` (did you mean "best"?)`, if there is a best.
void phrase_add_guess(phrase *phrase, const guess *guess);

#endif
