// Lua's standard library as scripts get it: without the outside world, with every call on the meter, and with
// the same results in every run.
//
// The natives are one table, through which C gives functions to lib/*.lua, and those files give theirs to C
// and to each other. Scripts never see it.
#ifndef SKULK_LUA_GUARD_LIBRARY_H
#define SKULK_LUA_GUARD_LIBRARY_H

#include "lua/common/stack.h"

/// Opens the libraries in a guarded state, and pushes the natives. Scripts that are `trusted` also get `io`,
/// `os` and `debug`.
void library_open(lua_State *L, bool trusted);

/// Runs lib/`name`.lua with the natives at the index `natives`, and pushes its result.
void library_run(lua_State *L, const char *name, int natives);

/// The text of lib/`name`.lua, which the build compiles in; NULL if there is none.
const char *embedded_lua(const char *name, size_t *size);

#endif
