// Walks a text file by lines and words. Lines may end in LF, CRLF or CR, and a byte order mark is passed
// over.
#ifndef SKULK_LEVELS_SCANNER_H
#define SKULK_LEVELS_SCANNER_H

#include "levels/reader.h"

/// A run of characters between blanks. It points into the file.
typedef struct word {
    const char *text;
    size_t length; ///< 0 where there was no word.
} word;

typedef struct scanner {
    const level_reader *reader;
    const char *at;
    const char *end;
    location where; ///< The line that `at` is in.
} scanner;

enum { WORD_MOST_SHOWN = 40 };

/// The two arguments of "%.*s" that show as much of a word as a message has room for.
#define WORD_SHOWN(word) (int)((word).length < WORD_MOST_SHOWN ? (word).length : WORD_MOST_SHOWN), (word).text

/// As bad_data, past_limit and reader_push, at the scanner's line.
#define scan_bad_data(scanner, ...) bad_data((scanner)->reader, (scanner)->where, __VA_ARGS__)
#define scan_past_limit(scanner, ...) past_limit((scanner)->reader, (scanner)->where, __VA_ARGS__)
#define scan_push(scanner, array, ...) reader_push((scanner)->reader, (scanner)->where, array, __VA_ARGS__)

/// Starts at the top of `file`, which it borrows. Fails if the file is not text in UTF-8 or its like.
skulk_status scan_begin(scanner *scanner, const level_reader *reader, source_file file);

/// Takes the next word of this line.
word scan_word_in_line(scanner *scanner);

/// Takes the next word, on whatever line.
word scan_word(scanner *scanner);

/// Goes to the start of the next line. False at the end of the file.
bool scan_next_line(scanner *scanner);

/// Takes the next word as a whole number from `least` to `most`, or fails with a message that calls it
/// `what`.
skulk_status scan_integer(scanner *scanner, const char *what, int64_t least, int64_t most, int64_t *out);

/// The same for any finite number.
skulk_status scan_number(scanner *scanner, const char *what, double *out);

/// Whether `found` is the word `wanted` in any case. `wanted` is in lower case.
bool word_is(word found, const char *wanted);

#endif
