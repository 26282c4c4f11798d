#include "base/phrase.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

enum { LONGEST_GUESS = 64 };

void phrase_add(phrase *words, const char *format, ...) {
    char *end = words->text + words->length;
    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(end, sizeof words->text - words->length, format, arguments) < 0) *end = '\0';
    va_end(arguments);
    words->length += strlen(end);
}

void phrase_add_number(phrase *words, double number) { phrase_add(words, "%s", DECIMAL(number)); }

static bool same_letter(char a, char b) {
    return a == b || ((a | 32) == (b | 32) && (a | 32) >= 'a' && (a | 32) <= 'z');
}

static size_t fewest(size_t a, size_t b) { return a < b ? a : b; }

// Letters added, lost, changed or swapped with a neighbour; case is free.
static size_t count_mistakes(const char *a, size_t a_length, const char *b, size_t b_length) {
    size_t rows[3][LONGEST_GUESS + 1] = {{0}};
    for (size_t i = 0; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3], *two_above = rows[(i + 1) % 3];
        for (size_t j = 0; j <= b_length; j++) {
            if (i == 0 || j == 0) {
                row[j] = i + j;
                continue;
            }
            row[j] =
                fewest(fewest(above[j], row[j - 1]) + 1, above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]))
                row[j] = fewest(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void guess_offer(guess *search, const char *candidate) {
    if (!candidate) return;
    size_t length = strlen(search->name), candidate_length = strlen(candidate);
    if (length > LONGEST_GUESS || candidate_length > LONGEST_GUESS) return;
    size_t mistakes = count_mistakes(search->name, length, candidate, candidate_length);
    size_t allowed = length < 3 ? 0 : 1 + length / 7;
    if (mistakes > allowed || (search->best && mistakes >= search->mistakes)) return;
    search->best = candidate;
    search->mistakes = mistakes;
}

void phrase_add_guess(phrase *words, const guess *search) {
    if (search->best) phrase_add(words, " (did you mean \"%s\"?)", search->best);
}
