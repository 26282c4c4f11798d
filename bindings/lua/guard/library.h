// Lua's standard library as scripts get it: without the outside world, with every call on the meter, and with
// the same results in every run.
#ifndef SKULK_LUA_LIBRARY_H
#define SKULK_LUA_LIBRARY_H

#include "lua/guard/sandbox.h"

/// Opens the libraries in a sandbox's state, and pushes the table of C helpers that lib/*.lua is given. Its
/// `globals` is the environment for scripts.
void library_open(lua_State *L, bool trusted);
/// Runs lib/`name`.lua with the helpers at `natives`, and pushes its result.
void library_run(lua_State *L, const char *name, int natives);

/// Calls the standard function that the running one replaces, which is its upvalue.
static inline int call_original(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }

/// `tostring` and `string.format` without addresses: objects are numbered as they are first shown, from the
/// last reset on.
int naming_tostring(lua_State *L);
int naming_format(lua_State *L);
void naming_reset(lua_State *L);

/// As `load(text, name, mode, environment)`, but it gives up on a text that takes too long. That is an
/// overrun or, if a fifth argument is true, a failure like a syntax error.
int compile_text(lua_State *L);

/// Each puts its functions in the table on top of the stack.
void library_add_patterns(lua_State *L);
void library_add_maths(lua_State *L);

/// The text of lib/`name`.lua, which the build compiles in; NULL if there is none.
const char *embedded_lua(const char *name, size_t *size);

#endif
