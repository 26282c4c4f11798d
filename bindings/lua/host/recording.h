// The methods by which a host in Lua records its world.
#ifndef SKULK_LUA_HOST_RECORDING_H
#define SKULK_LUA_HOST_RECORDING_H

#include "lua/api/bridge.h"

extern const luaL_Reg RECORDING_METHODS[];

#endif
