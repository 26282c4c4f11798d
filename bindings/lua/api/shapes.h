// Shapes in Lua. A shape is a list of points, and its `height` is that of the points that have two numbers.
#ifndef SKULK_LUA_API_SHAPES_H
#define SKULK_LUA_API_SHAPES_H

#include "lua/common/stack.h"

#include <skulk/level.h>

/// Adds `box` and `circle` to the table on top.
void shapes_add_functions(lua_State *L);

/// Reads the shape at `index`, or raises an error that names `what`. It pushes a userdata that holds the
/// points.
skulk_shape shapes_read(lua_State *L, skulk_up up, int index, const char *what);

#endif
