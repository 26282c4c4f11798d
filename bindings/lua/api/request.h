// A host's requests for paths. Scripts have none, since their `request_path` waits.
#ifndef SKULK_LUA_API_REQUEST_H
#define SKULK_LUA_API_REQUEST_H

#include "lua/api/bridge.h"

void request_define_type(lua_State *L);

/// Asks for the path that the arguments describe, and leaves the handle of the request on top.
void request_open(lua_State *L, bridge *bridge);

/// Pushes a handle for the request with this serial, or nil if there never was one.
void request_push_by_serial(lua_State *L, bridge *bridge, uint64_t serial);

#endif
