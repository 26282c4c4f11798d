// The methods by which a host's world lets a debugger attach.
#ifndef SKULK_LUA_HOST_LISTENING_H
#define SKULK_LUA_HOST_LISTENING_H

#include "lua/api/bridge.h"

extern const luaL_Reg LISTENING_METHODS[];

#endif
