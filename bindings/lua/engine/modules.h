// The C side of lib/modules.lua, which runs the scripts' files.
#ifndef SKULK_LUA_ENGINE_MODULES_H
#define SKULK_LUA_ENGINE_MODULES_H

#include "lua/engine/scripts.h"

/// Adds what lib/modules.lua calls to the table of natives on top.
void modules_add_natives(lua_State *L);

/// Runs the files that have changed, and swaps them in. On failure the old code plays on, and `error` has the
/// first problem.
skulk_status modules_reload(skulk_scripts *scripts, skulk_error *error);

/// Sets the engine's `load`, `before_load` and `after_load`.
void modules_set_callbacks(skulk_engine *engine);

#endif
