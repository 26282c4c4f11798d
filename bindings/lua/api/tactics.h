// The methods of skulk/tactics.h that take effect at once, but for those about slots. The moves that wait are
// in engine/waiting.c.
#ifndef SKULK_LUA_API_TACTICS_H
#define SKULK_LUA_API_TACTICS_H

#include "lua/api/bridge.h"

#include <skulk/tactics.h>

extern const luaL_Reg TACTICS_AGENT_METHODS[];
extern const luaL_Reg TACTICS_WORLD_METHODS[];

/// Reads the table of a move's options at `index`, which may be absent. `known` has the keys that this move
/// takes, and ends with NULL. It leaves values on the stack.
skulk_move_options tactics_read_move_options(lua_State *L, const agent_handle *self, int index,
                                             const char *move, const char *const *known);

#endif
