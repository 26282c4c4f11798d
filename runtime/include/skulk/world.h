/// A world: a level, the agents on it, and time. Use each world from one thread at a time; worlds share
/// nothing.
#ifndef SKULK_WORLD_H
#define SKULK_WORLD_H

#include <skulk/level.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct skulk_world skulk_world;

/// Fill it with skulk_world_options_init.
typedef struct skulk_world_options {
    size_t size;
    skulk_allocator allocator; ///< All of the world's memory, Lua's included.
    uint64_t seed;             ///< Equal seeds and equal input give equal runs.
    skulk_jobs jobs;           ///< Threads for steering. They never change a result.

    /// The host's own ray cast, from eye to eye, in place of the level's: true if nothing is between. It must
    /// not call Skulk. May be NULL.
    bool (*sight)(void *user, skulk_vec from, skulk_vec to);
    void *sight_user;

    /// 1, the default, or 2, which new programs should ask for: see docs/editions.md.
    uint32_t edition;
} skulk_world_options;

// The struct has grown, so the macro passes its size. The function of that name serves older hosts.
SKULK_API void skulk_world_options_init(skulk_world_options *options);
SKULK_API void skulk_world_options_init_sized(skulk_world_options *options, size_t size);
#define skulk_world_options_init(options) skulk_world_options_init_sized(options, sizeof(skulk_world_options))

/// `options` may be NULL. Fails with SKULK_BAD_DATA if the level has no floor.
SKULK_API skulk_status skulk_world_create(const skulk_level *level, const skulk_world_options *options,
                                          skulk_world **out, skulk_error *error);

/// Frees the world and its scripts, and runs no `exit`. NULL is allowed. Fails only with SKULK_BUSY, from
/// inside one of the world's own callbacks.
SKULK_API skulk_status skulk_world_destroy(skulk_world *world);

/// The message of the last call on `world` that failed. It lasts until the next one. Never NULL.
SKULK_API const char *skulk_world_error(const skulk_world *world);

/// Spawns the agents that `level` lists, in order: all of them, or none.
SKULK_API skulk_status skulk_world_populate(skulk_world *world, const skulk_level *level);

/// Puts the world on an edited level. Agents carry on from the nearest floor, and obstacles and edits stay.
/// Cells that have been set stay only if the level is the same as before.
/// In edition 2, a body that is left over a pit or the void stays there, with a SKULK_EVENT_UNGROUNDED.
SKULK_API skulk_status skulk_world_set_level(skulk_world *world, const skulk_level *level);

/// Advances by `dt` seconds, from 0 to 60: agents sense and think, then plan, steer and move. More than 1/20
/// s is cut into equal shorter steps. A script's error is an event, not a failure of the step. With
/// SKULK_NO_MEMORY the step is taken all the same, and some bodies wait for their paths.
SKULK_API skulk_status skulk_world_step(skulk_world *world, double dt);

/// Seconds stepped so far; 0 for NULL.
SKULK_API double skulk_world_time(const skulk_world *world);
SKULK_API skulk_up skulk_world_up(const skulk_world *world);

/// The seed of its options or, after a load, of the world that was saved; 0 for NULL.
SKULK_API uint64_t skulk_world_seed(const skulk_world *world);
/// The edition of its options, or that of the save that it last loaded if that is later; 0 for NULL.
SKULK_API uint32_t skulk_world_edition(const skulk_world *world);
/// The next 64 bits of the world's seeded random numbers, which a save holds; 0 for NULL.
SKULK_API uint64_t skulk_world_random(skulk_world *world);

typedef enum skulk_event_kind {
    /// `agent` went `from` (NULL at first) `to`; `message` says which rule or code led there.
    SKULK_EVENT_STATE,
    SKULK_EVENT_EMIT,      ///< A script's `emit`: `name`, `data`.
    SKULK_EVENT_ACTION,    ///< Play `name` with `data`, then pass `action` to skulk_world_finish.
    SKULK_EVENT_CANCELLED, ///< Stop playing `action`.
    SKULK_EVENT_MESSAGE,   ///< `sender` sent `name` and `data` to `agent`, which has no behaviour.
    SKULK_EVENT_SPAWNED,
    SKULK_EVENT_REMOVED,
    SKULK_EVENT_ARRIVED, ///< A walk ended. If short of its goal, `message` says why.
    SKULK_EVENT_LOG,     ///< `message`.
    /// `message`: a fault, in the state `from`; a file that would not reload; or a count of lost events.
    SKULK_EVENT_ERROR,
    SKULK_EVENT_RELOAD,    ///< `message` names the files.
    SKULK_EVENT_TRAPPED,   ///< An obstacle covers `agent`, which has nowhere to go and stays where it is.
    SKULK_EVENT_UNGROUNDED ///< The floor has gone from under `agent`, which stays where it is.
} skulk_event_kind;

/// What does not apply to an event is zero.
typedef struct skulk_event {
    skulk_event_kind kind;
    bool has_position;
    double time;
    skulk_agent agent;
    const char *tag;    ///< The agent's, at that moment.
    skulk_vec position; ///< The same.
    const char *from, *to;
    const char *name;
    skulk_value data;
    skulk_agent sender;
    uint64_t action;
    const char *message;
} skulk_event;

/// Takes the oldest unread event; NULL when there is none. It lasts until the next call.
SKULK_API const skulk_event *skulk_world_next_event(skulk_world *world);

/// "state", "emit" and so on, as Lua spells them; "" for no kind.
SKULK_API const char *skulk_event_kind_name(skulk_event_kind kind);

/// Ends an action. The script's `act` returns `result`, or true if that is nil; an agent at a link crosses it
/// unless `result` is false. Finishing an action that is over does nothing.
SKULK_API skulk_status skulk_world_finish(skulk_world *world, uint64_t action, skulk_value result);

/// Sets `count` to the number of actions that are open, and copies their ids, oldest first, if `capacity` has
/// room for them all. After the load of a save with tracks, a host that has not saved what it was playing
/// finishes these. `actions` may be NULL if `capacity` is 0.
SKULK_API skulk_status skulk_world_open_actions(skulk_world *world, uint64_t *actions, size_t capacity,
                                                size_t *count);

/// In the next step, `when.hears(name)` holds for agents within `radius` of `at`, walls or not.
SKULK_API skulk_status skulk_world_noise(skulk_world *world, const char *name, skulk_vec at, double radius);

/// Stores all but the level and the code. Fails with SKULK_INVALID, naming it, on a field that cannot be
/// stored.
SKULK_API skulk_status skulk_world_save(skulk_world *world, skulk_bytes *out);

/// Goes back to a save of the same level. Scripts' files run afresh, and tracks restart unless they are kept.
/// The ids of saved agents are good again, and those of later ones are gone; no event says so. A damaged save
/// gets SKULK_BAD_DATA, and changes nothing.
SKULK_API skulk_status skulk_world_load(skulk_world *world, const void *data, size_t size);

/// A digest of what a save would hold. It is equal for equal runs.
SKULK_API skulk_status skulk_world_hash(skulk_world *world, uint64_t *out);

#ifdef __cplusplus
}
#endif
#endif
