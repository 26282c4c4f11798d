// The methods of a host's worlds that skulk/host.h gives to C.
#ifndef SKULK_LUA_HOST_ENTITIES_H
#define SKULK_LUA_HOST_ENTITIES_H

#include "lua/common/stack.h"

/// `set_user_data`, `user_data`, `set_positions` and `desired_velocities`.
extern const luaL_Reg ENTITY_WORLD_METHODS[];

#endif
