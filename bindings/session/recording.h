// All that went into a run: every version of every file that the scene read, and every input with its step.
// docs/tools.md describes the stored form.
#ifndef SKULK_SESSION_RECORDING_H
#define SKULK_SESSION_RECORDING_H

#include "base/array.h"
#include "platform/system.h"
#include "platform/text.h"

#define RECORDING_EXTENSION ".skrec"

enum {
    STEPS_PER_SECOND = 60,
    MOST_SECONDS = 7 * 24 * 3600,
    MOST_RECORDED_FILES = 1 << 15,
    MOST_RECORDING_BYTES = 1 << 30
};

typedef enum input_kind {
    INPUT_FILE,     ///< File `subject` now has the contents `value`, an index of `versions`.
    INPUT_RELOAD,   ///< Scripts and level are read again.
    INPUT_WALK,     ///< Agent `subject` sets out for `at`.
    INPUT_SEND,     ///< It gets the event `name`, with `value` as its data.
    INPUT_HIT,      ///< It gets the event "hit", with `value` as its `damage`.
    INPUT_SET,      ///< Its field `name` becomes `value`.
    INPUT_GO,       ///< It goes to the state `name`.
    INPUT_TELEPORT, ///< It is put at `at`.
    INPUT_REMOVE,
    INPUT_SPAWN,   ///< An agent with the behaviour `name` appears at `at`.
    INPUT_BLOCK,   ///< A square obstacle, `value` wide, appears at `at`.
    INPUT_PUSH,    ///< Obstacle `subject` moves to `at`.
    INPUT_UNBLOCK, ///< It goes.
    INPUT_WALL,    ///< The level's wall `subject` moves by `at`.
    INPUT_HERO,    ///< A "Player" with no behaviour, and the radius `value`, appears at `at`.
    INPUT_KINDS
} input_kind;

typedef struct input {
    uint32_t step; ///< How many steps came before it.
    input_kind kind;
    uint64_t subject; ///< An agent's serial, or an index.
    const char *name; ///< NULL counts as "".
    skulk_vec at;
    skulk_value value; ///< No table. Of an agent, only the serial counts.
} input;

typedef struct file_version {
    char *data; ///< NULL where there was no such file.
    size_t size;
} file_version;

typedef struct recorded_file {
    char *path;
    size_t first, current;     ///< Indices of `versions`: as first read, and at the step being played.
    file_stamp compared, seen; ///< On the disk: when its contents were last compared, and at the last look.
} recorded_file;

/// A zeroed one is empty. It owns all that it points to.
typedef struct recording {
    char *maker; ///< The version of Skulk that wrote it, if it came from a file that says.
    char *scene;
    bool has_seed;
    int64_t seed;
    uint32_t steps;
    bool has_hash;
    uint64_t hash; ///< The world's, after `steps`.
    ARRAY(recorded_file) files;
    ARRAY(file_version) versions;
    ARRAY(input) inputs; ///< In the order of their steps.
} recording;

void recording_free(recording *tape);

// These three are false if memory ran out.
/// Takes `data` over, also on failure.
bool recording_add_version(recording *tape, char *data, size_t size);
bool recording_add_file(recording *tape, const char *path, size_t version);
bool recording_insert(recording *tape, size_t index, const input *added);

/// Drops the inputs from `index` on: all of them, or only changes of files and reloads.
void recording_drop(recording *tape, size_t index, bool only_edits);

bool recording_is_named(const char *path);
void recording_write(const recording *tape, text_buffer *out);
/// Fills a zeroed `tape` from `text`, which a zero byte follows, and overwrites it. `path` is for messages.
/// Free it also on failure.
skulk_status recording_parse(recording *tape, const char *path, char *text, size_t size, skulk_error *error);
skulk_status recording_read(recording *tape, const char *path, skulk_error *error);

#endif
