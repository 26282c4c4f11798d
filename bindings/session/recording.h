// All that went into a run: every version of every file that the scene read, and every input with its step.
// recording_format.h has the stored form.
#ifndef SKULK_SESSION_RECORDING_H
#define SKULK_SESSION_RECORDING_H

#include "base/array.h"
#include "platform/system.h"

enum {
    STEPS_PER_SECOND = 60, ///< Stored recordings count in these steps, so this cannot change.
    MOST_SECONDS = 7 * 24 * 3600,
    MOST_STEPS_IN_RUN = MOST_SECONDS * STEPS_PER_SECOND,
    MOST_RECORDED_FILES = 1 << 15
};

/// Recordings store these by name, so their order is free.
typedef enum input_kind {
    INPUT_EDIT_FILE,       ///< File `subject` now has the contents `value`, an index of `versions`.
    INPUT_RELOAD,          ///< The scripts and the level are read again.
    INPUT_WALK,            ///< Agent `subject` sets out for `at`.
    INPUT_SEND,            ///< Agent `subject` gets the event `name`, with `value` as its data.
    INPUT_HIT,             ///< Agent `subject` gets the event "hit", with `value` as its `damage`.
    INPUT_SET,             ///< The field `name` of agent `subject` becomes `value`.
    INPUT_GO,              ///< Agent `subject` goes to the state `name`.
    INPUT_TELEPORT,        ///< Agent `subject` is put at `at`.
    INPUT_REMOVE,          ///< Agent `subject` is removed.
    INPUT_SPAWN,           ///< An agent with the behaviour `name` appears at `at`.
    INPUT_SPAWN_PLAYER,    ///< A "Player" with no behaviour, and the radius `value`, appears at `at`.
    INPUT_ADD_OBSTACLE,    ///< A square obstacle, `value` wide, appears at `at`.
    INPUT_MOVE_OBSTACLE,   ///< Obstacle `subject` moves to `at`.
    INPUT_REMOVE_OBSTACLE, ///< Obstacle `subject` is removed.
    INPUT_MOVE_WALL,       ///< The level's wall `subject` moves by `at`.
    INPUT_DIG,             ///< A square of floor, `value` wide, is laid at `at`.
    INPUT_FLOOD,           ///< A square pit, `value` wide, opens at `at`.
    INPUT_BUILD,           ///< As INPUT_ADD_OBSTACLE, but the obstacle can be broken.
    INPUT_KINDS
} input_kind;

/// One thing that was done to the world from outside.
typedef struct input {
    uint32_t step; ///< How many steps came before it.
    input_kind kind;
    uint64_t subject; ///< An agent's serial, or the index of a file, an obstacle or a wall.
    const char *name; ///< NULL counts as "".
    skulk_vec at;
    skulk_value value; ///< It is never a table. Of an agent, only the serial counts.
} input;

/// What a file held at some moment.
typedef struct file_version {
    char *data; ///< NULL where there was no such file.
    size_t size;
} file_version;

typedef struct recorded_file {
    char *path;
    size_t first_version;   ///< An index of `versions`: the file as it was first read.
    size_t current_version; ///< An index of `versions`: the file at the step that is being played.

    // These two are not stored. They serve to notice changes on the disk.
    file_stamp compared_stamp; ///< The stamp when the contents were last compared.
    file_stamp polled_stamp;   ///< The stamp at the last poll.
} recorded_file;

/// A zeroed one is empty. It owns all that it points to.
typedef struct recording {
    char *skulk_version; ///< The version that wrote it, if it came from a file that says; or NULL.
    char *scene;         ///< The path of the scene or the level.
    bool has_seed;
    int64_t seed;
    uint32_t steps;
    uint32_t first_step; ///< It is 0 unless there is a `start`.
    /// The moment that a recording from the middle of a game starts at, as moments.h has it; or no data. Of
    /// the inputs before that, it holds only those that changed the scripts or the level.
    file_version start;
    uint32_t inputs_before_start;
    bool has_hash;
    uint64_t hash; ///< The world's hash after `steps`.
    ARRAY(recorded_file) files;
    ARRAY(file_version) versions;
    ARRAY(input) inputs; ///< In the order of their steps.
} recording;

/// Whether an input changes what a save leaves out.
static inline bool input_changes_scene(const input *input) {
    return input->kind == INPUT_EDIT_FILE || input->kind == INPUT_RELOAD || input->kind == INPUT_MOVE_WALL;
}

/// Frees all that it owns, and leaves it empty.
void recording_free(recording *recording);

/// Appends a version, and takes `data` over, also on failure. False if memory ran out.
bool recording_add_version(recording *recording, char *data, size_t size);
/// Frees the newest version, to which nothing may refer.
void recording_drop_last_version(recording *recording);

/// Appends a file that starts out as `version`. It copies `path`. False if memory ran out.
bool recording_add_file(recording *recording, const char *path, size_t version);
/// NULL if the recording holds no such file. The pointer lasts until a file is added.
const recorded_file *recording_find_file(const recording *recording, const char *path);
/// Carries out an INPUT_EDIT_FILE: its version becomes the file's current one.
void recording_apply_edit(recording *recording, const input *edit);
/// Makes each file's current version what it was just before the input `index`.
void recording_seek_files(recording *recording, size_t index);

/// Puts a deep copy of `added` at `index`. False, with nothing changed, if memory ran out.
bool recording_insert_input(recording *recording, size_t index, const input *added);
/// Drops all the inputs from `first` on.
void recording_drop_inputs(recording *recording, size_t first);
/// Drops the edits of files and the reloads from `first` on, and keeps the other inputs.
void recording_drop_edits(recording *recording, size_t first);

#endif
