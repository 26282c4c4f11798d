// Hands behaviours that were written in Lua to the world.
#ifndef SKULK_LUA_ENGINE_DEFINE_H
#define SKULK_LUA_ENGINE_DEFINE_H

#include "lua/common/stack.h"

/// The native define(descriptions), which takes a list of lib/behaviour.lua's descriptions. It defines all of
/// them, or raises the world's error and defines none.
int define_behaviours(lua_State *L);

#endif
