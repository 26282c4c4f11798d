// A scene's `agents`: reading, spawning and comparing them.
#ifndef SKULK_LUA_SCENE_SPAWNS_H
#define SKULK_LUA_SCENE_SPAWNS_H

#include "lua/scene/scene.h"

/// Reads the `agents` of the scene's table, which is at `table`. It pushes an anchor that holds the result,
/// or nil.
const skulk_spawn *scene_read_spawns(lua_State *L, skulk_scene *scene, int table, size_t *count);

/// Spawns the level's own agents, and then the scene's.
void scene_spawn_all(lua_State *L, skulk_scene *scene);

/// Whether two spawns are alike in every member and field.
bool scene_spawns_are_equal(const skulk_spawn *a, const skulk_spawn *b);

#endif
