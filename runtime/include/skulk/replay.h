/// Plays what record.h has recorded, and lets a script engine be recorded. It is for tools such as
/// `skulk run`, and for those who bind a script language. A game needs nothing from here.
#ifndef SKULK_REPLAY_H
#define SKULK_REPLAY_H

#include <skulk/world.h>

#ifdef __cplusplus
extern "C" {
#endif

/// What such a recording starts with.
#define SKULK_RECORDING_HEADING "skulk recording 2\n"

// Playing.

typedef struct skulk_replay skulk_replay;

/// Fill it with skulk_replay_options_init.
typedef struct skulk_replay_options {
    size_t size;
    skulk_allocator allocator;
    /// Gives the world an engine, unless it has one, and makes that as `description` says, which is what its
    /// `describe` gave, or a forgery. For Lua, this is skulk_scripts_restore.
    skulk_status (*restore_engine)(skulk_world *world, skulk_value description);
    /// Bytes, for the world and its scripts; 0 means 2 GiB. A forged recording could otherwise ask for any.
    size_t memory_limit;
} skulk_replay_options;

SKULK_API void skulk_replay_options_init(skulk_replay_options *options);

/// Makes the world at which the recording starts. `data` must outlast the replay, and may come from anybody.
/// Fails with SKULK_BAD_DATA if it is damaged.
SKULK_API skulk_status skulk_replay_open(const void *data, size_t size, const skulk_replay_options *options,
                                         skulk_replay **out, skulk_error *error);

/// Frees the replay and its world. NULL is allowed. Fails only as skulk_world_destroy does.
SKULK_API skulk_status skulk_replay_close(skulk_replay *replay);

/// Where a replay stands. Fill it with skulk_replay_view_init.
typedef struct skulk_replay_view {
    size_t size;
    /// It may be read, and its events taken. skulk_replay_go_to may put another in its place.
    skulk_world *world;
    const char *version;  ///< The SKULK_VERSION that made the recording.
    uint32_t step, steps; ///< How many have been played, and how many there are.
    double seconds;       ///< The sum of the steps that have been played.
    double length;        ///< That of all the steps.
    uint64_t hash;        ///< The world's, when the recording ended.
    bool is_over;         ///< All has been played, and the world has that hash.
} skulk_replay_view;

SKULK_API void skulk_replay_view_init(skulk_replay_view *view);
SKULK_API skulk_status skulk_replay_read(const skulk_replay *replay, skulk_replay_view *out);

/// Plays the host's calls up to its next step, and that step. With the last step, it also plays the calls
/// after that, and compares the hash. Fails with SKULK_BAD_DATA, and names the step, once the run is unlike
/// the recorded one; and with SKULK_LIMIT once it is over.
SKULK_API skulk_status skulk_replay_step(skulk_replay *replay, skulk_error *error);

/// Takes a snapshot, for skulk_replay_go_to. Fails with SKULK_UNSUPPORTED unless the world keeps its tracks.
SKULK_API skulk_status skulk_replay_snapshot(skulk_replay *replay, skulk_bytes *out, skulk_error *error);

/// Goes to a snapshot of this replay or, with NULL, to its start in a new world. After a failure, it plays
/// no further until this has succeeded.
SKULK_API skulk_status skulk_replay_go_to(skulk_replay *replay, const void *snapshot, size_t size,
                                          skulk_error *error);

// Engines. All that an engine gets from outside goes through these calls.

/// Set `size` and every function. Each takes the engine's `user`.
typedef struct skulk_recordable {
    size_t size;
    /// Gives all that `restore_engine` needs to load a save of this moment, as plain values that last until
    /// the engine is next called.
    skulk_status (*describe)(void *user, skulk_value *out, skulk_error *error);
    /// Follows `restore_engine`, once the save has been loaded. Until then the engine must ask nothing.
    void (*end_restore)(void *user);
    /// Does in a replay what was passed to skulk_engine_begin_input, or a forgery of that.
    void (*redo)(void *user, skulk_value input);
} skulk_recordable;

/// The world must have its engine. One that has not called this cannot be recorded.
SKULK_API skulk_status skulk_engine_set_recordable(skulk_world *world, const skulk_recordable *recordable);

/// Goes before a call of the host's that changes the engine; `input` describes that call. If it gives true,
/// skulk_engine_end_input must follow the call, and say whether it has run out of memory.
SKULK_API bool skulk_engine_begin_input(skulk_world *world, skulk_value input);
SKULK_API void skulk_engine_end_input(skulk_world *world, bool is_out_of_memory);

/// What the host has answered.
typedef struct skulk_answer {
    skulk_value first;
    const skulk_value *more;
    size_t more_count;
    const char *error; ///< NULL unless it has failed.
} skulk_answer;

/// Asks the host, by calling `ask` with a zeroed answer. A replay gives the recorded answer in place of that,
/// and makes the calls that the host made meanwhile; its answer lasts until the next. The name and the
/// arguments serve only to notice that a replay has gone astray.
SKULK_API skulk_answer skulk_engine_ask(skulk_world *world, const char *name, const skulk_value *arguments,
                                        size_t count, void (*ask)(void *user, skulk_answer *answer),
                                        void *user);

/// Says that a debugger's code runs, whose questions are no part of the run. If that code changes the world,
/// a recording is given up.
SKULK_API void skulk_engine_set_looking(skulk_world *world, bool is_looking);

#ifdef __cplusplus
}
#endif
#endif
