// Indexes the text of a script for lib/locations.lua. Patterns could do it, but would take a third of the
// time of every reload.
#ifndef SKULK_LUA_ENGINE_SOURCE_TEXT_H
#define SKULK_LUA_ENGINE_SOURCE_TEXT_H

#include "lua/common/stack.h"

/// Adds `split_lines` and `find_key_lines` to the table on top.
void source_text_add_natives(lua_State *L);

#endif
