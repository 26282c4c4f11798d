// Small steps on the stack of any Lua state.
#include "lua/common/stack.h"

void stack_append(lua_State *L, int list) {
    ASSERT(lua_istable(L, list));
    lua_rawseti(L, list, (lua_Integer)lua_rawlen(L, list) + 1);
}

size_t stack_count_keys(lua_State *L, int table) {
    ASSERT(table > 0 && lua_istable(L, table));
    size_t count = 0;
    for (lua_pushnil(L); lua_next(L, table); lua_pop(L, 1)) count++;
    return count;
}

void stack_push_weak_table(lua_State *L, const char *mode) {
    lua_newtable(L);
    lua_createtable(L, 0, 1); // Stack: table, metatable
    lua_pushstring(L, mode);
    lua_setfield(L, -2, "__mode");
    lua_setmetatable(L, -2);
}

void stack_add_functions(lua_State *L, const luaL_Reg *functions) {
    ASSERT(lua_istable(L, -1));
    lua_pushnil(L); // The unused upvalue that makes each one a closure.
    luaL_setfuncs(L, functions, 1);
}

// Takes the address of the bytes, and their number.
static int push_string(lua_State *L) {
    lua_pushlstring(L, lua_touserdata(L, 1), (size_t)lua_tointeger(L, 2));
    return 1;
}

bool stack_try_push_string(lua_State *L, const void *bytes, size_t size) {
    lua_pushcfunction(L, push_string);
    lua_pushlightuserdata(L, (void *)bytes);
    lua_pushinteger(L, (lua_Integer)size);
    if (lua_pcall(L, 2, 1, 0) == LUA_OK) return true;

    lua_pop(L, 1); // The error's message.
    return false;
}

int stack_raise_no_memory(lua_State *L) {
    // Lua knows this text as its own, and raises it with LUA_ERRMEM.
    lua_pushliteral(L, "not enough memory");
    return lua_error(L);
}

int stack_return_bytes(lua_State *L, skulk_bytes *bytes) {
    bool is_pushed = stack_try_push_string(L, bytes->data, bytes->size);
    skulk_bytes_free(bytes);
    return is_pushed ? 1 : stack_raise_no_memory(L);
}
