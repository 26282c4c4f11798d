// `string.find`, `match`, `gmatch` and `gsub`, with their work on the meter.
#ifndef SKULK_LUA_GUARD_PATTERNS_H
#define SKULK_LUA_GUARD_PATTERNS_H

#include "lua/common/stack.h"

/// Puts them in the `string` table on top.
void patterns_add_functions(lua_State *L);

/// The C function of the iterators that `gmatch` gives.
int patterns_next_match(lua_State *L);

#endif
