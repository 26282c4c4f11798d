// Builds a scene's world from its table.
#ifndef SKULK_LUA_SCENE_BUILD_H
#define SKULK_LUA_SCENE_BUILD_H

#include "lua/scene/scene.h"

/// Builds the world of the table at `index`, and attaches it to `bridge`, whose handle must be on top. After
/// a Lua error the scene is fit only for skulk_scene_close.
void scene_build(lua_State *L, skulk_scene *scene, bridge *bridge, int index);

#endif
