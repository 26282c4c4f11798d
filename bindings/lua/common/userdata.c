// Makes the metatables of Skulk's userdata.
#include "lua/common/userdata.h"

void userdata_define(lua_State *L, const userdata_type *type) {
    MARK_STACK(L);
    luaL_newmetatable(L, type->name);
    int metatable = lua_gettop(L);
    if (type->metamethods) luaL_setfuncs(L, type->metamethods, 0);

    // With this field, `getmetatable` gives the name in place of the table.
    lua_pushstring(L, type->name);
    lua_setfield(L, metatable, "__metatable");

    if (type->methods) {
        lua_newtable(L);
        stack_add_functions(L, type->methods);
        if (type->more_methods) stack_add_functions(L, type->more_methods);
        if (type->index) lua_pushcclosure(L, type->index, 1);
        lua_setfield(L, metatable, "__index");
    }

    lua_pop(L, 1);
    ASSERT_PUSHED(L, 0);
}

void userdata_add_methods(lua_State *L, const char *name, const luaL_Reg *methods) {
    MARK_STACK(L);
    luaL_getmetatable(L, name);
    lua_getfield(L, -1, "__index");
    lua_getupvalue(L, -1, 1); // Stack: metatable, index, methods
    stack_add_functions(L, methods);

    lua_pop(L, 3);
    ASSERT_PUSHED(L, 0);
}
