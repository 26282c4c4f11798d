// Building phrases, and the edit distance behind "did you mean".
#include "base/phrase.h"

#include "base/assert.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

// Names that are longer than LONGEST_GUESS get no guess. One of SHORTEST_MISSPELLING letters may hold one
// mistake, and one more for every LETTERS_PER_MISTAKE of its letters.
enum { LONGEST_GUESS = 64, SHORTEST_MISSPELLING = 3, LETTERS_PER_MISTAKE = 7 };

void phrase_add(phrase *phrase, const char *format, ...) {
    ASSERT(phrase->length < sizeof phrase->text);
    char *end = phrase->text + phrase->length;

    va_list arguments;
    va_start(arguments, format);
    if (vsnprintf(end, sizeof phrase->text - phrase->length, format, arguments) < 0) *end = '\0';
    va_end(arguments);

    phrase->length += strlen(end);
}

void phrase_add_number(phrase *phrase, double number) { phrase_add(phrase, "%s", DECIMAL(number)); }

static int lower_case(char letter) { return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter; }
static bool same_letter(char a, char b) { return lower_case(a) == lower_case(b); }
static size_t fewest(size_t a, size_t b) { return a < b ? a : b; }

// How many letters must be added, dropped, changed or swapped with a neighbour to turn `a` into `b`. This is
// the optimal string alignment distance, with a change of case free.
static size_t edit_distance(const char *a, size_t a_length, const char *b, size_t b_length) {
    ASSERT(b_length <= LONGEST_GUESS);

    // Entry j of row i is the distance between the first i letters of `a` and the first j of `b`. A row needs
    // only the two before it, so three take turns.
    size_t rows[3][LONGEST_GUESS + 1] = {{0}};
    for (size_t j = 0; j <= b_length; j++) rows[0][j] = j;

    for (size_t i = 1; i <= a_length; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];

        row[0] = i;
        for (size_t j = 1; j <= b_length; j++) {
            size_t by_adding_or_dropping = fewest(above[j], row[j - 1]) + 1;
            size_t by_changing = above[j - 1] + !same_letter(a[i - 1], b[j - 1]);
            row[j] = fewest(by_adding_or_dropping, by_changing);

            if (i < 2 || j < 2) continue;
            bool is_swap = same_letter(a[i - 1], b[j - 2]) && same_letter(a[i - 2], b[j - 1]);
            if (is_swap) row[j] = fewest(row[j], two_above[j - 2] + 1);
        }
    }
    return rows[a_length % 3][b_length];
}

void guess_offer(guess *guess, const char *candidate) {
    if (!candidate) return;

    size_t length = strlen(guess->name);
    size_t candidate_length = strlen(candidate);
    if (length > LONGEST_GUESS || candidate_length > LONGEST_GUESS) return;

    size_t mistakes = edit_distance(guess->name, length, candidate, candidate_length);
    size_t allowed = length < SHORTEST_MISSPELLING ? 0 : 1 + length / LETTERS_PER_MISTAKE;
    if (mistakes > allowed) return;
    if (guess->best && mistakes >= guess->mistakes) return;

    guess->best = candidate;
    guess->mistakes = mistakes;
}

void phrase_add_guess(phrase *phrase, const guess *guess) {
    if (guess->best) phrase_add(phrase, " (did you mean \"%s\"?)", guess->best);
}
