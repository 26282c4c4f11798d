// What lib/debugger.lua and its two helpers need from C.
#ifndef SKULK_LUA_DEBUGGER_NATIVES_H
#define SKULK_LUA_DEBUGGER_NATIVES_H

#include "lua/debugger/debugger.h"

/// Pushes a table of the debugger's own natives, which falls back on the engine's.
void natives_push(lua_State *L, skulk_debugger *debugger);

/// Pushes another thread of the same state, which may be running or suspended.
void natives_push_thread(lua_State *L, lua_State *thread);

#endif
