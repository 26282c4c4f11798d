// The calls that suspend a track.
#ifndef SKULK_LUA_ENGINE_WAITING_H
#define SKULK_LUA_ENGINE_WAITING_H

#include "lua/common/stack.h"

/// An agent's moves and `act`, for api_open. A host's agents have them too, to say what a host can call
/// instead.
extern const luaL_Reg WAITING_METHODS[];

/// The `request_path` of scripts, for api_open, which takes the place of a host's.
extern const luaL_Reg WAITING_WORLD_METHODS[];

/// Adds `wait`, `branch` and `give_up` to the table of natives on top.
void waiting_add_natives(lua_State *L);

/// The continuations of most waits, and of `request_path`. keep/frames.c must know every continuation.
int waiting_return_result(lua_State *L, int status, lua_KContext unused);
int waiting_return_path(lua_State *L, int status, lua_KContext unused);

#endif
