/// For an engine whose tracks can outlive reloads and saves. A game needs nothing from here: it turns that on
/// with `keep_tracks`.
///
/// The core keeps what each track waits for, and the engine keeps where its code stands. This holds for the
/// behaviours that have an `anchor`. The tracks of any other restart.
#ifndef SKULK_KEEPING_H
#define SKULK_KEEPING_H

#include <skulk/engine.h>

#ifdef __cplusplus
extern "C" {
#endif

/// A track that is suspended. What the engine sets must last until its next callback.
typedef struct skulk_kept_track {
    uintptr_t memory;                 ///< As in its calls. `unpack` sets it, also for one that has a problem.
    const skulk_condition *condition; ///< `unpack` and `carry_over` set it if the track waits for one.
    const char *problem;              ///< They set it to "file:line: why" if the track must restart.
} skulk_kept_track;

/// All of the engine's that the core holds.
typedef struct skulk_keeping {
    uint32_t *objects; ///< Those in fields. `unpack` sets them, and retains each once.
    size_t object_count;
    /// The `user` of each track that a state lists. `unpack` and `carry_over` set each to that of the code
    /// which has taken its place, or to any other address.
    void **codes;
    size_t code_count;
    skulk_kept_track *tracks;
    size_t track_count;

    bool is_hash;   ///< For `pack`: pass over what cannot be stored, and what decides nothing.
    bool is_edited; ///< `unpack` sets it if the scripts are not those that were saved.
    /// If `pack` fails, it sets one of these to the index of what cannot be stored.
    size_t culprit_object, culprit_track;
    skulk_bytes bytes; ///< From `pack`. The core frees them, also after a failure.
} skulk_keeping;

/// Set `size` and every function. Each takes the engine's `user`.
typedef struct skulk_keeper {
    size_t size;
    /// Whether tracks are kept at present. If not, a save that holds them still opens, and they restart.
    bool (*is_on)(void *user);

    /// These take the place of the engine's `pack` and `unpack`. `prepare` comes after `before_load`, and
    /// before any behaviour is loaded.
    skulk_status (*pack)(void *user, skulk_keeping *keeping, skulk_error *error);
    skulk_status (*prepare)(void *user, const void *data, size_t size, skulk_error *error);
    skulk_status (*unpack)(void *user, const void *data, size_t size, skulk_keeping *keeping,
                           skulk_error *error);

    /// Behaviours are being replaced. After a failure, all tracks restart.
    skulk_status (*carry_over)(void *user, skulk_keeping *keeping, skulk_error *error);
    /// Says, a line for each reason, which tracks that has restarted. It is not called if there are none.
    void (*note_restarts)(void *user, const char *text);

    /// Frees a track that a load has replaced, or has failed to restore. None of its code may run.
    void (*drop)(void *user, uintptr_t memory);
} skulk_keeper;

/// The world must have its engine.
SKULK_API skulk_status skulk_engine_set_keeper(skulk_world *world, const skulk_keeper *keeper);

#ifdef __cplusplus
}
#endif
#endif
