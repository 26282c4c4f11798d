// The part of the `skulk` module that scripts, scenes and hosts all have.
#ifndef SKULK_LUA_API_API_H
#define SKULK_LUA_API_API_H

#include "lua/common/stack.h"

/// Defines the types of worlds, obstacles, requests, agents and vectors, and pushes a table with `vec`,
/// `box`, `circle` and `version`. Higher layers give their own methods for worlds and for agents; either list
/// may be NULL.
void api_open(lua_State *L, const luaL_Reg *world_methods, const luaL_Reg *agent_methods);

#endif
