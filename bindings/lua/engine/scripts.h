// The Lua engine of one world: what its files share.
#ifndef SKULK_LUA_SCRIPTS_H
#define SKULK_LUA_SCRIPTS_H

#include "lua/api/agent.h"
#include "lua/api/api.h"
#include "lua/api/handles.h"
#include "lua/api/shapes.h"
#include "lua/api/world.h"
#include "lua/common/check.h"
#include "lua/engine/sources.h"
#include "lua/guard/blame.h"
#include "lua/guard/memory.h"
#include "lua/guard/naming.h"

/// A scene's level, which reloads with its scripts.
typedef struct level_watch {
    source_list *sources;
    skulk_status (*rebuild)(void *user, skulk_error *error);
    void *user;
    skulk_error failure; ///< Of the last rebuild.
} level_watch;

struct skulk_scripts {
    guard guard;
    skulk_world *world;
    bridge *side;
    char *folder; ///< May be NULL.
    source_list sources;
    level_watch level;
    bool watches, has_new_source, is_reloading;
    double last_look, stepped_since_look;

    lua_State *scratch; ///< A thread that never runs, so its stack always has room.
    skulk_call *call;   ///< The one that is running, or NULL.
    bool has_waited;    ///< It has asked the scheduler for a wait.

    // References in the registry.
    int natives; ///< What lib/*.lua shares with C.
    int codes;   ///< Weak: the function behind each skulk_code, under its address.
    int copied;  ///< What the last copy_out points into.

    ARRAY(lua_State *) idle_threads; ///< Of tracks that have ended, for the next to start.
    object_table objects;
};

/// For a thread of the scripts' state.
static inline skulk_scripts *scripts_of(lua_State *L) { return guard_of(L)->user; }

/// Pushes `natives[name]`.
void scripts_push_native(lua_State *L, const char *name);
/// The oldest agent that `fits`; a zeroed id if there is none, or memory runs out.
skulk_agent scripts_find_agent(skulk_scripts *scripts,
                               bool (*fits)(skulk_world *world, skulk_agent agent, const void *wanted),
                               const void *wanted);
/// Evicts whoever holds too much, if memory is over its limit.
void scripts_relieve(skulk_scripts *scripts);

// fields.c: Lua values in the core's fields.

/// Each `serve` fills in the engine's functions that its file has.
void objects_serve(skulk_engine *engine);

// pack.c: objects in a save.

void pack_serve(skulk_engine *engine);

// code.c: calling Lua for the scheduler.

/// The function at `index`, which something else must keep alive for as long as the code is in use.
skulk_code code_of(lua_State *L, int index);
void code_serve(skulk_engine *engine);
/// Lets go of all but `kept` of the idle threads.
void code_trim_threads(skulk_scripts *scripts, size_t kept);

// waiting.c: the calls that suspend a track.

/// Each adds to the table on top: an agent's moves and `act`; `wait`, `branch` and `give_up`.
extern const luaL_Reg WAITING_METHODS[];
void waiting_add_natives(lua_State *L);

// when.c: conditions and rules.

void when_add_natives(lua_State *L);
/// NULL if the value is none.
const skulk_condition *when_to_condition(lua_State *L, int index);
const skulk_rule *when_to_rule(lua_State *L, int index);

// define.c

/// define(descriptions): hands lib/behaviour.lua's descriptions to the world.
int define_behaviours(lua_State *L);

// reload.c: modules, and reloading.

void reload_serve(skulk_engine *engine);
void reload_add_natives(lua_State *L);

#endif
