// The settings of Skulk's own Lua. lua.h includes this file as its LUA_USER_H, so Lua's source needs no
// patch.
#ifndef SKULK_LUA_OWN_SETTINGS_H
#define SKULK_LUA_OWN_SETTINGS_H

// The build writes this header from Lua's. It puts "skulk_" before each of Lua's global names, so that this
// Lua never meets a host's.
#include "skulk_lua_names.h"

#include <skulk/types.h>

// Lua's C API is exported, for the modules of skulk_scripts_add_module.
#undef LUA_API
#define LUA_API SKULK_API extern

#if (defined(__unix__) || defined(__APPLE__)) && !defined(__EMSCRIPTEN__) && !defined(LUA_USE_POSIX)
#define LUA_USE_POSIX
#endif

// `a <= b` falls back on `__lt`, as in the Lua that distributions build.
#define LUA_COMPAT_LT_LE

// Strings hash alike in every run.
#define luai_makeseed(L) 0x5c01c5eeU

/// Lua's `^`. The C library's `pow` differs by platform, and this one does not.
double skulk_power(double base, double exponent);
#define luai_numpow(L, base, exponent) ((void)(L), skulk_power(base, exponent))

// A debugger must learn when a function that holds a breakpoint starts or resumes, and a hook on every call
// would slow all code. So guard/watch.c defines luaD_hookcall, and calls Lua's own under another name.
#ifdef ldo_c
#undef luaD_hookcall
#define luaD_hookcall skulk_stock_hookcall
#endif

struct lua_State;
void skulk_before_resume(struct lua_State *thread);
#define luai_userstateresume(L, count) skulk_before_resume(L)

#endif
