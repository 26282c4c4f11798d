// Serves the core's requests about the objects in agents' fields.
#ifndef SKULK_LUA_ENGINE_FIELDS_H
#define SKULK_LUA_ENGINE_FIELDS_H

#include <skulk/engine.h>

/// Sets the engine's `retain`, `release` and `copy_out`.
void fields_set_callbacks(skulk_engine *engine);

#endif
