// Walks a text file by lines and words. Lines may end in LF, CRLF or CR, and a byte order mark is passed
// over.
#ifndef SKULK_LEVELS_SCAN_H
#define SKULK_LEVELS_SCAN_H

#include "levels/reader.h"

typedef struct word {
    const char *text;
    size_t length; ///< 0 where there was no word.
} word;

typedef struct scanner {
    const reader *reading;
    const char *at, *end;
    place where;
} scanner;

/// For "%.*s": as much of a word as a message has room for.
#define WORD_SHOWN(w) (int)((w).length < 40 ? (w).length : 40), (w).text

/// Fails if the file is not UTF-8 text or its like.
skulk_status scan_begin(scanner *scan, const reader *reading, source_file file);

/// The next word of this line.
word scan_word_in_line(scanner *scan);
/// The next word, on whatever line.
word scan_word(scanner *scan);
/// Goes to the start of the next line. False at the end of the file.
bool scan_next_line(scanner *scan);

/// Whether `found` is `wanted`, which is in lower case, in any case.
bool word_is(word found, const char *wanted);

/// Each reads the next word, and fails with a message that calls it `what`.
skulk_status scan_integer(scanner *scan, const char *what, int64_t least, int64_t most, int64_t *out);
skulk_status scan_number(scanner *scan, const char *what, double *out);

#endif
