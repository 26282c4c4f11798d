// The state of one world's Lua engine. The engine serves the core through skulk_engine: it loads behaviours,
// runs their code, and saves their tables. open.c puts it together.
#ifndef SKULK_LUA_ENGINE_SCRIPTS_H
#define SKULK_LUA_ENGINE_SCRIPTS_H

#include "lua/api/bridge.h"
#include "lua/engine/keeping.h"
#include "lua/engine/parking.h"
#include "lua/engine/recording.h"
#include "lua/engine/sources.h"

/// A scene's level, which reloads with its scripts.
typedef struct level_watch {
    source_list *sources; ///< NULL if there is no scene.
    skulk_status (*rebuild)(void *user, skulk_error *error);
    void *user;
    skulk_error result; ///< Of the last rebuild.
} level_watch;

/// When to reload, which reload.c decides.
typedef struct reload_state {
    bool is_watching;      ///< Steps poll the files.
    bool has_added_source; ///< The host has given a text since the last reload.
    double last_poll;      ///< By the clock.
    double game_time_since_poll;
    level_watch level;
} reload_state;

/// What the engine tells a debugger, besides what the guard's watcher does. A zeroed one stands for none.
typedef struct spectator {
    void *user;
    void (*before_step)(void *user);
    void (*before_call)(void *user, const skulk_call *call);
    void (*close)(void *user); ///< The scripts are about to go.
} spectator;

struct skulk_scripts {
    skulk_allocator memory;
    skulk_world *world;
    guard guard;    ///< Its `user` is this struct.
    bridge *bridge; ///< Lua owns it.
    object_table objects;
    lua_State *scratch; ///< A thread that never runs, so its stack always has room.

    // References in the registry.
    int natives;   ///< See guard/library.h.
    int functions; ///< A weak table of the function behind each skulk_code, under its address.
    int last_copy; ///< The anchor of the last object that was copied for the core.

    // The running code: code.c, threads.c and waiting.c.
    skulk_call *call;       ///< NULL while none is running.
    bool has_asked_to_wait; ///< The running track has asked the scheduler for a wait.
    ARRAY(lua_State *) idle_threads;
    parking parking;

    // The files: modules.c and reload.c.
    char *folder; ///< May be NULL.
    source_list sources;
    bool is_reloading; ///< Files are running for a reload, which keeps the world busy.
    reload_state reload;

    spectator spectator;
    keeping_state keeping;
    recording_state recording;
};

/// The engine of any thread of the scripts' state.
static inline skulk_scripts *scripts_of(lua_State *L) { return guard_of(L)->user; }

/// Pushes `natives[name]`.
void scripts_push_native(lua_State *L, const char *name);

typedef bool agent_filter(skulk_world *world, skulk_agent agent, const void *wanted);

/// The oldest agent that passes `filter`; a zeroed id if there is none, or if memory runs out.
skulk_agent scripts_find_agent(skulk_scripts *scripts, agent_filter *filter, const void *wanted);

/// If Lua's memory is over its limit even after a full collection, evicts the agent that holds most.
void scripts_enforce_memory_limit(skulk_scripts *scripts);

/// Whether the C function is that of every function, or of every method, that a host adds. Their upvalues
/// after the first are names, which scripts_push_host_function takes.
bool scripts_is_host_function(lua_CFunction function);

/// Pushes the host's function that has this name in messages; or nil. `type` is NULL unless it is a method.
void scripts_push_host_function(lua_State *L, const char *name, const char *type);

#endif
