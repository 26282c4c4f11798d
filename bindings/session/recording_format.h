// The stored form of a recording, a .skrec file. It has a record to a line, in words of printable ASCII, so
// that it survives mail and editors. docs/recording-format.md describes the records.
//
// The format is released. Everything in it is spelled as a word, never as the number of an enum.
#ifndef SKULK_SESSION_RECORDING_FORMAT_H
#define SKULK_SESSION_RECORDING_FORMAT_H

#include "platform/text.h"
#include "session/recording.h"

#define RECORDING_EXTENSION ".skrec"

/// A game's recording has another form, which game_replay.h plays.
enum { RECORDING_FORMAT_VERSION = 1, GAME_RECORDING_VERSION = 2, MOST_RECORDING_BYTES = 1 << 30 };

/// Whether `path` has a recording's extension, in any case.
bool recording_has_extension(const char *path);

/// Appends the stored form to `out`, which notes it if memory runs out.
void recording_write(const recording *recording, text_buffer *out);
/// Writes the stored form to a file: all of it, or nothing. SKULK_LIMIT if it would be too large to read.
skulk_status recording_save(const recording *recording, const char *path, skulk_error *error);

/// Fills an empty `recording` from `text`, which a zero byte follows, and which is overwritten. `path` is
/// for messages, which also give the line. Free the recording also on failure.
skulk_status recording_parse(recording *recording, const char *path, char *text, size_t size,
                             skulk_error *error);

// The reader and the writer share the rest.

/// The members of an input that a record can hold, each as one word.
typedef enum input_field { FIELD_SUBJECT, FIELD_NAME, FIELD_AT, FIELD_VALUE } input_field;

enum { MOST_INPUT_FIELDS = 3 };

/// How one kind of input is stored: `at STEP WORD FIELD...`.
typedef struct input_format {
    const char *word;
    input_kind kind;
    size_t field_count;
    input_field fields[MOST_INPUT_FIELDS];
} input_format;

/// NULL if no input is stored as `word`.
const input_format *input_format_of_word(const char *word);
/// Every kind has one.
const input_format *input_format_of_kind(input_kind kind);

#endif
