// Runs a scene's file. It may be a modder's, so it runs in a guard, as do its `host` functions.
#ifndef SKULK_LUA_SCENE_FILE_H
#define SKULK_LUA_SCENE_FILE_H

#include "lua/scene/scene.h"

/// Gives the scene's guarded state its libraries and its `skulk` module.
void scene_prepare_state(lua_State *L);

/// Reads and runs the file, and pushes its table. A level's file becomes a scene of that level.
void scene_run_file(lua_State *L, skulk_scene *scene);

#endif
