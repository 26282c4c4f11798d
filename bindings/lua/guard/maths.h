// The functions of `math` whose results could differ between runs or platforms, written so that they cannot.
#ifndef SKULK_LUA_GUARD_MATHS_H
#define SKULK_LUA_GUARD_MATHS_H

#include "lua/common/stack.h"

/// Puts them in the `math` table on top, and removes the functions that only an older Lua has.
void maths_add_functions(lua_State *L);

#endif
