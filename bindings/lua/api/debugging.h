// The methods of agents for debugging: `explain` and `draw`.
#ifndef SKULK_LUA_API_DEBUGGING_H
#define SKULK_LUA_API_DEBUGGING_H

#include "lua/api/bridge.h"

extern const luaL_Reg DEBUGGING_METHODS[];

#endif
