// Lua functions as skulk_code, which the scheduler calls.
#ifndef SKULK_LUA_ENGINE_CODE_H
#define SKULK_LUA_ENGINE_CODE_H

#include "lua/engine/scripts.h"

/// The code of the function at `index`. Something else must keep the function alive while the code is in use.
skulk_code code_from_function(lua_State *L, int index);

/// Sets the engine's `function` and `locate`.
void code_set_callbacks(skulk_engine *engine);

/// The continuation of the protected call that a track starts with.
int code_finish_function(lua_State *L, int status, lua_KContext unused);

#endif
