// A scene's `level`: the name of a file, or a table of shapes, which may start from a file or from triangles.
#ifndef SKULK_LUA_SCENE_LEVEL_H
#define SKULK_LUA_SCENE_LEVEL_H

#include "lua/scene/scene.h"

/// Reads the level of the scene's table, which is at `table`, into `next_level`. It sets `level_file` too.
void scene_read_level(lua_State *L, skulk_scene *scene, int table);

#endif
