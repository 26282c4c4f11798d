// What Lua can do with obstacles: add, move and remove them.
#ifndef SKULK_LUA_API_OBSTACLE_H
#define SKULK_LUA_API_OBSTACLE_H

#include "lua/api/bridge.h"

/// What a script pays for a call that changes the meshes or their costs.
enum { LEVEL_EDIT_WORK = 10000 };

void obstacle_define_type(lua_State *L);

/// Adds an obstacle with the shape at `index` and the options after it, and leaves its handle on top, above a
/// value of its own.
void obstacle_add(lua_State *L, bridge *bridge, int index);

#endif
