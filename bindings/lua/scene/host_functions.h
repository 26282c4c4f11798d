// A scene's `host` functions. They run in the scene's state, so their arguments and results are copies.
#ifndef SKULK_LUA_SCENE_HOST_FUNCTIONS_H
#define SKULK_LUA_SCENE_HOST_FUNCTIONS_H

#include "lua/scene/scene.h"

/// Gives the scripts the functions in the `host` and the `types` of the scene's table, which is at `table`.
void scene_add_host_functions(lua_State *L, skulk_scene *scene, int table);

#endif
