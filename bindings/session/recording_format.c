// The words by which a recording's file, and each kind of input in it, is known.
#include "session/recording_format.h"

#include "platform/files.h"

#include <string.h>

/// Stored files depend on each row's word and fields. Rows may be added, and their order means nothing.
static const input_format input_formats[] = {
    {"edit", INPUT_EDIT_FILE, 2, {FIELD_SUBJECT, FIELD_VALUE}},
    {"reload", INPUT_RELOAD, 0, {0}},
    {"walk", INPUT_WALK, 2, {FIELD_SUBJECT, FIELD_AT}},
    {"send", INPUT_SEND, 3, {FIELD_SUBJECT, FIELD_NAME, FIELD_VALUE}},
    {"hit", INPUT_HIT, 2, {FIELD_SUBJECT, FIELD_VALUE}},
    {"set", INPUT_SET, 3, {FIELD_SUBJECT, FIELD_NAME, FIELD_VALUE}},
    {"go", INPUT_GO, 2, {FIELD_SUBJECT, FIELD_NAME}},
    {"teleport", INPUT_TELEPORT, 2, {FIELD_SUBJECT, FIELD_AT}},
    {"remove", INPUT_REMOVE, 1, {FIELD_SUBJECT}},
    {"spawn", INPUT_SPAWN, 2, {FIELD_NAME, FIELD_AT}},
    {"block", INPUT_ADD_OBSTACLE, 2, {FIELD_AT, FIELD_VALUE}},
    {"push", INPUT_MOVE_OBSTACLE, 2, {FIELD_SUBJECT, FIELD_AT}},
    {"unblock", INPUT_REMOVE_OBSTACLE, 1, {FIELD_SUBJECT}},
    {"wall", INPUT_MOVE_WALL, 2, {FIELD_SUBJECT, FIELD_AT}},
    {"dig", INPUT_DIG, 2, {FIELD_AT, FIELD_VALUE}},
    {"flood", INPUT_FLOOD, 2, {FIELD_AT, FIELD_VALUE}},
    {"build", INPUT_BUILD, 2, {FIELD_AT, FIELD_VALUE}},
    {"hero", INPUT_SPAWN_PLAYER, 2, {FIELD_AT, FIELD_VALUE}},
};

_Static_assert(COUNT_OF(input_formats) == INPUT_KINDS, "each kind of input needs a stored form");

const input_format *input_format_of_word(const char *word) {
    for (size_t i = 0; i < COUNT_OF(input_formats); i++)
        if (strcmp(input_formats[i].word, word) == 0) return &input_formats[i];
    return NULL;
}

const input_format *input_format_of_kind(input_kind kind) {
    size_t row = 0;
    while (row + 1 < COUNT_OF(input_formats) && input_formats[row].kind != kind) row++;
    ASSERT(input_formats[row].kind == kind);
    return &input_formats[row];
}

bool recording_has_extension(const char *path) {
    return text_same_any_case(file_extension(path), RECORDING_EXTENSION);
}
