// Runs a Lua file with arguments, as lua5.4 does, in a process that is built with the sanitizers.
#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <stdio.h>

int main(int count, char **arguments) {
    lua_State *lua = count > 1 ? luaL_newstate() : NULL;
    if (!lua) return 2;
    luaL_openlibs(lua);
    lua_newtable(lua);
    for (int i = 0; i < count; i++) {
        lua_pushstring(lua, arguments[i]);
        lua_rawseti(lua, -2, i - 1);
    }
    lua_setglobal(lua, "arg");
    int failed = luaL_dofile(lua, arguments[1]);
    if (failed) fprintf(stderr, "%s\n", luaL_tolstring(lua, -1, NULL));
    lua_close(lua);
    return failed;
}
