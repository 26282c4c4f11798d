// Replaces the standard functions that could escape the meter, or give different results in different runs.
#ifndef SKULK_LUA_GUARD_REPLACEMENTS_H
#define SKULK_LUA_GUARD_REPLACEMENTS_H

#include "lua/common/stack.h"

/// Changes the global libraries of a guarded state, which must be open.
void replacements_install(lua_State *L);

#endif
