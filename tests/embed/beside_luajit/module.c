// A module on Lua's C API, which knows nothing of Skulk.
#include <lauxlib.h>

static int double_it(lua_State *L) {
    lua_pushinteger(L, 2 * luaL_checkinteger(L, 1));
    return 1;
}

int luaopen_double(lua_State *L) {
    lua_pushcfunction(L, double_it);
    return 1;
}
