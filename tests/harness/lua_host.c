// Runs a Lua file with arguments, as lua5.4 does, with the module built in. It stands in for a stock
// interpreter on the platforms that have none. The module `test_system` does what the tests otherwise ask of
// a shell.
#include "platform/system.h"

#include <lauxlib.h>
#include <lua.h>
#include <lualib.h>

#include <stdio.h>

int luaopen_skulk(lua_State *L);

static int make_folder(lua_State *L) {
    skulk_error error;
    if (system_make_folder(luaL_checkstring(L, 1), &error) != SKULK_OK)
        return luaL_error(L, "%s", error.message);
    return 0;
}

// On Windows, Lua's own `io.open` does not take UTF-8.
static int write_file(lua_State *L) {
    size_t size;
    const char *text = luaL_checklstring(L, 2, &size);
    skulk_error error;
    if (system_write_file(luaL_checkstring(L, 1), text, size, &error) != SKULK_OK)
        return luaL_error(L, "%s", error.message);
    return 0;
}

static int open_test_system(lua_State *L) {
    static const luaL_Reg functions[] = {{"make_folder", make_folder}, {"write_file", write_file}, {0}};
    luaL_newlib(L, functions);
    return 1;
}

int main(int count, char **arguments) {
    lua_State *L = count > 1 ? luaL_newstate() : NULL;
    if (!L) return 2;
    luaL_openlibs(L);
    luaL_requiref(L, "skulk", luaopen_skulk, 0);
    luaL_requiref(L, "test_system", open_test_system, 0);

    lua_newtable(L);
    for (int i = 0; i < count; i++) {
        lua_pushstring(L, arguments[i]);
        lua_rawseti(L, -2, i - 1);
    }
    lua_setglobal(L, "arg");

    int failed = luaL_dofile(L, arguments[1]);
    if (failed) fprintf(stderr, "%s\n", luaL_tolstring(L, -1, NULL));
    lua_close(L);
    return failed;
}
