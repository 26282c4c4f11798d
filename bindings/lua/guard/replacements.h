// Replaces the standard functions that could escape the meter, or give different results in different runs.
#ifndef SKULK_LUA_GUARD_REPLACEMENTS_H
#define SKULK_LUA_GUARD_REPLACEMENTS_H

#include "lua/common/stack.h"

/// Changes the global libraries of a guarded state, which must be open.
void replacements_install(lua_State *L);

/// The continuation of `pcall` and `xpcall`, whose context is their count of message handlers.
int replacements_finish_pcall(lua_State *L, int status, lua_KContext handler_count);

/// Replaces a script's message handler, on top, with the closure that `xpcall` gives Lua for it.
void replacements_wrap_handler(lua_State *L);

#endif
