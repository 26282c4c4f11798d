// What Lua can do with an agent's handle: read and set its fields, and give the commands that take effect at
// once.
#ifndef SKULK_LUA_API_AGENT_H
#define SKULK_LUA_API_AGENT_H

#include "lua/api/bridge.h"

/// Defines the type of agents, with `more_methods` added to its own.
void agent_define_type(lua_State *L, const luaL_Reg *more_methods);

/// Reads the argument at `index`, an agent or a point, as a move of this `kind` for `self`.
skulk_move agent_read_move(lua_State *L, const agent_handle *self, int index, skulk_move_kind kind,
                           const char *what);

/// Reads a number from 0 up, or the field of `agent` that a string names. It may push values.
double agent_read_amount(lua_State *L, bridge *bridge, skulk_agent agent, int index, const char *what);

#endif
