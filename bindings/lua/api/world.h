// What both scripts and hosts can do with a world's handle.
#ifndef SKULK_LUA_API_WORLD_H
#define SKULK_LUA_API_WORLD_H

#include "lua/api/bridge.h"

/// Defines the type of worlds, with `more_methods`, which may be NULL, added to its own.
void world_define_type(lua_State *L, const luaL_Reg *more_methods);

/// Reads an optional radius: a number, a table with `radius`, or nothing for 0. It may push a value.
double world_read_radius(lua_State *L, int index);

/// Reads the `id` after the world. What Lua calls an id is a serial.
uint64_t world_check_serial(lua_State *L);

/// Reads the table at `index` as a spawn. It pushes an anchor, as convert_fields does.
void world_read_spawn(lua_State *L, bridge *bridge, int index, skulk_spawn *out);

#endif
