// A bridge joins one Lua state to one world, and is the userdata of that world's handle. It is on one of two
// sides:
//
// - On the scripts' side, calls go on the meter, and tables and functions stay in Lua, as objects.
// - On a host's side, calls are free, and values cross as copies. A scene's file is on this side too.
#ifndef SKULK_LUA_API_BRIDGE_H
#define SKULK_LUA_API_BRIDGE_H

#include "lua/api/objects.h"
#include "lua/api/resizing.h"
#include "lua/common/userdata.h"
#include "lua/guard/guard.h"

#include <skulk/engine.h>
#include <skulk/scene.h>

struct bridge {
    skulk_world *world; ///< NULL until it is attached, and once it is closed.
    skulk_up up;
    uint32_t edition;        ///< The world's, when it was attached.
    const char *hidden_name; ///< The last name of edition 2 that the running code has read in edition 1.

    // handles.c keeps these three.
    int handles;        ///< The registry's reference to the table of handles.
    int living_handles; ///< The same for the table of living agents, on the scripts' side alone.
    size_t until_sweep; ///< How many more handles are filed before those of removed agents are swept.

    /// Data that the world has lent is being pushed, so a finalizer of the host's must not call the world.
    bool is_borrowing;

    /// Set where a host's handle owns the scene of its world.
    skulk_scene *scene;

    // These are for the scripts' side; on a host's they stay zero.
    guard *guard;
    object_table *objects;
    resizing *resizing;      ///< That of the behaviour's code that is running, or NULL.
    uint64_t entries_copied; ///< Of tables, ever.
    size_t spawns_this_step; ///< Agents with a behaviour that scripts have spawned.
    size_t spawns_last_step;
};

static inline bool bridge_is_for_scripts(const bridge *bridge) { return bridge->guard != NULL; }

void bridge_attach(bridge *bridge, skulk_world *world);

/// Gives the world, once it is up to date. Raises an error if it is closed, or if a finalizer has interrupted
/// a call on it.
skulk_world *bridge_world(lua_State *L, const bridge *bridge);
/// The bridge of the world's handle at `index`, checked as by bridge_world.
bridge *bridge_check(lua_State *L, int index);

/// Raises the world's error unless `status` is SKULK_OK.
void bridge_try(lua_State *L, const bridge *bridge, skulk_status status);
/// The same, but it lets SKULK_GONE pass too: a removed agent is no mistake of the caller's.
void bridge_try_unless_gone(lua_State *L, const bridge *bridge, skulk_status status);
/// Ends a command: returns true to Lua, or false if its agent is gone. Raises any other error.
int bridge_return_status(lua_State *L, const bridge *bridge, skulk_status status);

/// As meter_charge and meter_charge_slow, on the scripts' side alone.
void bridge_charge(lua_State *L, const bridge *bridge, uint64_t work);
void bridge_charge_slow(lua_State *L, const bridge *bridge, uint64_t work);

/// On the scripts' side, counts a spawn, or raises an error if there is no memory for one more agent's track.
/// A script that spawns without end holds little itself, so this is where it is stopped.
void bridge_count_spawn(lua_State *L, bridge *bridge);
/// Starts the next step's count of spawns.
void bridge_end_step(bridge *bridge);

#endif
