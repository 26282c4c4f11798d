// A handle is the userdata that stands for a world, an agent or an obstacle. Each has just one in a Lua
// state, so that handles can be compared and used as keys.
#ifndef SKULK_LUA_API_HANDLES_H
#define SKULK_LUA_API_HANDLES_H

#include "lua/api/bridge.h"

/// The user value of a world's handle that is free for whoever made the handle.
enum { WORLD_FREE_USER_VALUE = 1 };

/// Pushes the handle of a world that is yet to be attached, and gives its bridge, which Lua owns.
bridge *handles_new_world(lua_State *L);
/// For the scripts' side, whose world lasts as long as its state: keeps the living agents' handles where they
/// are found soonest. The world's handle must be on top, and stays there.
void handles_anchor_living(lua_State *L, bridge *bridge);
/// Marks a bridge as closed, and lets go of its handles. It may be closed already.
void handles_close_world(lua_State *L, bridge *bridge);

// These raise an error if the world is closed.

void handles_push_world(lua_State *L, const bridge *bridge);
/// Pushes nil for a zeroed id.
void handles_push_agent(lua_State *L, bridge *bridge, skulk_agent id);
void handles_push_obstacle(lua_State *L, bridge *bridge, skulk_obstacle id);

/// Pushes a handle for an obstacle that is yet to be added, so that running out of memory cannot lose one.
obstacle_handle *handles_new_obstacle(lua_State *L, bridge *bridge);
/// Files the handle from handles_new_obstacle, once it has its id. It must be on top, and stays there.
void handles_file_obstacle(lua_State *L, const obstacle_handle *handle);

/// The agent at `index`, or NULL if the value is none. Raises an error if it is of another world than
/// `bridge`'s. A NULL `bridge` allows any.
agent_handle *handles_to_agent(lua_State *L, const bridge *bridge, int index);
/// The same, but it raises an error for any other value too, and if the agent's world is closed.
agent_handle *handles_check_agent(lua_State *L, const bridge *bridge, int index);

#endif
