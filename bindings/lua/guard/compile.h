// Compiles a script's text, and gives up if that takes too long.
#ifndef SKULK_LUA_GUARD_COMPILE_H
#define SKULK_LUA_GUARD_COMPILE_H

#include "lua/common/stack.h"

/// The native compile_text(text, name, mode, environment [, is_file]), which works as `load` does. Taking too
/// long is an overrun; but for a file it is a failure like a syntax error, which gives nil and a message.
int compile_text(lua_State *L);

#endif
