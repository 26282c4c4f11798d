/// For those who bind a script language. A game that uses Lua or plain C needs nothing from here.
///
/// Tables and functions of the language stay in the engine; the core keeps them in fields as SKULK_OBJECT
/// handles, and counts its uses of each with `retain` and `release`.
#ifndef SKULK_ENGINE_H
#define SKULK_ENGINE_H

#include <skulk/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

/// The objects that a save holds.
typedef struct skulk_packing {
    const uint32_t *objects;
    size_t count;
    bool lenient;   ///< For a hash: pass over what cannot be stored.
    size_t culprit; ///< On failure, set it to the index of the object that cannot be stored.
    skulk_bytes bytes;
} skulk_packing;

/// Fill it with skulk_engine_init. Any function may be NULL.
typedef struct skulk_engine {
    size_t size;
    void *user;

    /// In the engine's own unit of work: what one agent may do in a step, and all agents together. Those that
    /// the second leaves out think first in the next step.
    uint64_t agent_budget, step_budget;
    /// Bytes. Once the core holds this much, code can add no agents, behaviours or large conditions; and at a
    /// quarter more, no fields. The host is never refused.
    size_t memory_budget;

    /// Defines a behaviour that a spawn or a save names, and that the world lacks.
    skulk_status (*load)(void *user, const char *behaviour, skulk_error *error);
    /// Before each skulk_world_step, and after each of the short steps that it is cut into. No callback is
    /// running.
    void (*before_step)(void *user, double dt);
    void (*after_step)(void *user);
    /// Round a skulk_world_load. From the first on, `load` is to run its files afresh, so that nothing that
    /// they kept outlives the save: the core drops every behaviour that has an `anchor`. Unless `is_loaded`,
    /// the core has kept them after all, and the engine goes back to its own.
    skulk_status (*before_load)(void *user, skulk_error *error);
    void (*after_load)(void *user, bool is_loaded);

    void (*retain)(void *user, uint32_t object);
    void (*release)(void *user, uint32_t object);
    /// Gives an object as plain values, which last until the next call of the engine. Also on failure, it
    /// adds the entries that it has read to `entries`.
    skulk_status (*copy_out)(void *user, uint32_t object, skulk_value *out, uint64_t *entries,
                             skulk_error *error);
    /// Turns objects into bytes, calling skulk_engine_mention for each agent in them; and back. Each unpacked
    /// object has been retained once.
    skulk_status (*pack)(void *user, skulk_packing *packing, skulk_error *error);
    skulk_status (*unpack)(void *user, const void *data, size_t size, uint32_t *objects, size_t count,
                           skulk_error *error);

    /// Writes the "file:line" where a track of `function` waits, given the track's `memory`.
    void (*locate)(void *user, uintptr_t memory, char *where, size_t size);
    /// The `function` of the engine's own skulk_codes, which tells `locate`'s tracks from those in C.
    void (*function)(skulk_call *call);

    /// The world is being destroyed, and has released every object.
    void (*close)(void *user);

    /// Writes the "file:line" where code of `function` is defined, given the code's own `user`.
    void (*locate_code)(void *user, void *code_user, char *where, size_t size);
} skulk_engine;

// The struct has grown, so the macro passes its size. The function of that name serves older hosts.
SKULK_API void skulk_engine_init(skulk_engine *engine);
SKULK_API void skulk_engine_init_sized(skulk_engine *engine, size_t size);
#define skulk_engine_init(engine) skulk_engine_init_sized(engine, sizeof(skulk_engine))

/// A world has at most one engine.
SKULK_API skulk_status skulk_engine_attach(skulk_world *world, const skulk_engine *engine);

/// The engine's `user`; NULL if there is none.
SKULK_API void *skulk_engine_user(const skulk_world *world);
/// The world's allocator; a zeroed one for NULL.
SKULK_API skulk_allocator skulk_engine_allocator(const skulk_world *world);
/// Whether a step or one of the world's callbacks is running.
SKULK_API bool skulk_engine_is_busy(const skulk_world *world);

/// While the engine runs code of its own accord, such as a file that it loads, the world counts as busy. Each
/// call with true needs one with false. One with false that has no such partner does nothing.
SKULK_API void skulk_engine_set_busy(skulk_world *world, bool busy);

/// The edition of the behaviour whose code is running; the world's if none is. 0 for NULL.
SKULK_API uint32_t skulk_engine_edition(const skulk_world *world);

/// As skulk_agent_get, but gives objects as they are, and has the names of skulk_engine_edition.
SKULK_API skulk_status skulk_engine_get(skulk_world *world, skulk_agent agent, const char *name,
                                        skulk_value *out);
/// Replaces the plain table that the field reads as by the engine's own copy, so that scripts can change it.
SKULK_API skulk_status skulk_engine_adopt(skulk_world *world, skulk_agent agent, const char *name,
                                          uint32_t object);

/// From `pack`: the save is to hold this agent's last values, if it has been removed.
SKULK_API void skulk_engine_mention(skulk_world *world, skulk_agent agent);
/// From `unpack`: the id of the saved agent with this serial and slot.
SKULK_API skulk_agent skulk_engine_agent(const skulk_world *world, uint64_t serial, uint32_t slot);

/// Faults an agent that holds too much memory, and drops the objects in its fields.
SKULK_API skulk_status skulk_engine_evict(skulk_world *world, skulk_agent agent, const char *message);

/// Gives the host a log, error or reload event that is about no agent.
SKULK_API skulk_status skulk_engine_report(skulk_world *world, skulk_event_kind kind, const char *message);

/// Sets what skulk_world_error gives, and returns the error's status.
SKULK_API skulk_status skulk_engine_fail(skulk_world *world, const skulk_error *error);

/// Trigonometry that gives the same bits on every platform: the cosine and sine of an angle as x and y, and
/// the angle of a direction, from -pi to pi.
SKULK_API skulk_vec skulk_direction(double radians);
SKULK_API double skulk_angle(double x, double y);

/// The name among `names` that `name` is most likely a misspelling of, or NULL.
SKULK_API const char *skulk_suggest(const char *name, const char *const *names, size_t count);

#ifdef __cplusplus
}
#endif
#endif
