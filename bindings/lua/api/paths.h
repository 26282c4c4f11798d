// What `path` and `request_path` share: their arguments, and the table of a path.
#ifndef SKULK_LUA_API_PATHS_H
#define SKULK_LUA_API_PATHS_H

#include "lua/api/bridge.h"

typedef struct path_arguments {
    skulk_vec from;
    skulk_vec to;
    skulk_path_options options;
} path_arguments;

/// Reads `from, to [, options]` after the world. It may push values, to which the options point.
path_arguments paths_read_arguments(lua_State *L, bridge *bridge);

/// Pushes a list of the path's points, with its `length`, `cost`, `complete` and `links`.
void paths_push(lua_State *L, bridge *bridge, const skulk_path *path);

#endif
