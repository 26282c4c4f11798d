// Puts a scene's world on its edited level. The agents that are in play stay as they are.
#ifndef SKULK_LUA_SCENE_REBUILD_H
#define SKULK_LUA_SCENE_REBUILD_H

#include "lua/scene/scene.h"

/// For reload_watch_level, with the scene as `user`. On failure the old level stays, and the message names a
/// file.
skulk_status scene_rebuild_level(void *user, skulk_error *error);

#endif
