// The game's own objects, which Lua holds as SKULK_HANDLE values. Each pair of a type and an id has one
// userdata in a state, so that they can be compared and used as keys.
#ifndef SKULK_LUA_API_HOST_OBJECTS_H
#define SKULK_LUA_API_HOST_OBJECTS_H

#include "lua/common/userdata.h"

/// Makes their metatable.
void host_objects_define_type(lua_State *L);

/// Pushes the userdata of a SKULK_HANDLE.
void host_objects_push(lua_State *L, const skulk_value *handle);

/// Pushes the table that has, under the name of each type that the host has added, a table of its methods.
void host_objects_push_types(lua_State *L);

/// Adds `handle(type, id)` to the module on top. Scripts do not get it, so they cannot forge an object.
void host_objects_add_constructor(lua_State *L);

#endif
