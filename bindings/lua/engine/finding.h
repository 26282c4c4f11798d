// `find_point`: the wait for a search, and the choice among its points by a script's own score.
#ifndef SKULK_LUA_ENGINE_FINDING_H
#define SKULK_LUA_ENGINE_FINDING_H

#include "lua/api/bridge.h"

/// Asks for the search that the method's arguments describe. It leaves on the stack what the next needs.
skulk_status finding_begin(lua_State *L, const agent_handle *self);

/// The continuation of that wait. It returns the point, or nil.
int finding_return_point(lua_State *L, int status, lua_KContext unused);

#endif
