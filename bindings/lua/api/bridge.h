// A world as one Lua state sees it. There are two sides: the host's own state, to which values cross as
// copies; and the scripts' state, whose tables and functions stay where they are, as objects.
#ifndef SKULK_LUA_BRIDGE_H
#define SKULK_LUA_BRIDGE_H

#include "lua/common/check.h"
#include "lua/common/order.h"
#include "lua/common/userdata.h"
#include "lua/guard/blame.h"
#include "lua/guard/memory.h"
#include "lua/guard/naming.h"

#include <skulk/engine.h>
#include <skulk/query.h>
#include <skulk/scene.h>

/// The userdata of a world's handle.
typedef struct bridge {
    skulk_world *world;     ///< NULL once it is closed.
    skulk_scripts *scripts; ///< Set on the scripts' side alone.
    skulk_scene *scene;     ///< Set on the host's side alone, where the handle owns it.
    skulk_up up;
    int handles; ///< A reference to a table: see handles.c.
    size_t until_sweep;
    /// What the world has lent is being pushed, so a finalizer of the host's must not call the world.
    bool is_borrowing;
} bridge;

// handles.c

/// Pushes a handle with no world yet. Its first user value is free for the caller.
bridge *bridge_create(lua_State *L);
void bridge_push_world(lua_State *L, const bridge *side);
/// Pushes nil for a zeroed id.
void bridge_push_agent(lua_State *L, bridge *side, skulk_agent id);
void bridge_push_obstacle(lua_State *L, bridge *side, skulk_obstacle id);
/// For an obstacle that is yet to be added: pushes a handle, which is filed once it has its id and is on top.
obstacle_handle *bridge_new_obstacle(lua_State *L, bridge *side);
void bridge_file_obstacle(lua_State *L, const obstacle_handle *handle);

// world.c

/// Makes the types of worlds, agents, obstacles and vectors, and pushes a table with what `skulk` has
/// everywhere. `host_methods`, which may be NULL, are added to those of worlds.
void bridge_open(lua_State *L, const luaL_Reg *host_methods);
/// Raises an error if the world is closed.
skulk_world *bridge_world(lua_State *L, const bridge *side);
bridge *bridge_check(lua_State *L, int index);
/// Raises the world's error unless `status` is SKULK_OK.
void bridge_try(lua_State *L, const bridge *side, skulk_status status);
/// The result of a command: true, or false if its agent is gone. Raises any other error.
int bridge_answer(lua_State *L, const bridge *side, skulk_status status);
/// On the scripts' side, puts the work of a call on the meter.
void bridge_charge(lua_State *L, const bridge *side, uint64_t work);
/// Makes a metatable that scripts cannot reach, and leaves it on the stack.
void bridge_new_type(lua_State *L, const char *name, const luaL_Reg *metamethods);

/// A number, a table with `radius`, or nothing for 0.
double bridge_read_radius(lua_State *L, int index);
/// Reads the table at `index`. What `out` points to is pushed, and lasts as long as that does.
void bridge_read_spawn(lua_State *L, bridge *side, int index, skulk_spawn *out);

// agent.c

void bridge_open_agents(lua_State *L);
/// NULL if the value is no agent. Raises an error if it is another world's; `side` may be NULL for any.
agent_handle *bridge_to_agent(lua_State *L, const bridge *side, int index);
agent_handle *bridge_check_agent(lua_State *L, const bridge *side, int index);
/// A move of `self` toward its second argument, which is an agent or a point.
skulk_move bridge_read_move(lua_State *L, const agent_handle *self, skulk_move_kind kind, const char *what);

// shapes.c

/// Adds `box` and `circle` to the table on top.
void bridge_add_shapes(lua_State *L);
/// Reads an outline. Its points are pushed, as a userdata.
skulk_shape bridge_read_shape(lua_State *L, skulk_up up, int index, const char *what);

#endif
