// The methods of agents for named slots. A script's `occupy` waits, and is in engine/waiting.c.
#ifndef SKULK_LUA_API_SLOTS_H
#define SKULK_LUA_API_SLOTS_H

#include "lua/api/bridge.h"

extern const luaL_Reg SLOT_METHODS[];

/// The arguments of `occupy`.
typedef struct slot_arguments {
    skulk_agent owner; ///< Zeroed for nil, which is as gone as a removed agent.
    const char *name;
    int64_t capacity; ///< -1 if none is given.
} slot_arguments;

slot_arguments slots_read_arguments(lua_State *L, const agent_handle *self);

/// A host's `occupy`, which cannot wait. It gives true, or false and "full" or "gone".
int slots_try_to_occupy(lua_State *L);

#endif
