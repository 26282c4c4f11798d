// Shows values as text without their addresses.
#include "lua/guard/naming.h"

#include "lua/guard/guard.h"

#include <math.h>

// The registry's key for a weak table of the number that each object has been given.
#define NUMBERS_KEY "skulk.numbers"

void naming_reset(lua_State *L) {
    stack_push_weak_table(L, "k");
    lua_setfield(L, LUA_REGISTRYINDEX, NUMBERS_KEY);
    guard_of(L)->named_count = 0;
}

// The registry's key for the table that a load has read. It holds the last number that was given under 0.
#define STAGED_KEY "skulk.staged_numbers"

void naming_push_numbers(lua_State *L) { lua_getfield(L, LUA_REGISTRYINDEX, NUMBERS_KEY); }

void naming_stage(lua_State *L, uint64_t count) {
    lua_pushinteger(L, (lua_Integer)count);
    lua_rawseti(L, -2, 0);
    lua_setfield(L, LUA_REGISTRYINDEX, STAGED_KEY);
}

void naming_end_staging(lua_State *L, bool is_loaded) {
    bool is_staged = lua_getfield(L, LUA_REGISTRYINDEX, STAGED_KEY) != LUA_TNIL;
    lua_pushnil(L);
    lua_setfield(L, LUA_REGISTRYINDEX, STAGED_KEY);
    if (!is_loaded || !is_staged) {
        lua_pop(L, 1);
        if (is_loaded) naming_reset(L);
        return;
    }

    lua_rawgeti(L, -1, 0);
    guard_of(L)->named_count = (uint64_t)lua_tointeger(L, -1);
    lua_pop(L, 1);
    lua_pushnil(L);
    lua_rawseti(L, -2, 0);
    lua_setfield(L, LUA_REGISTRYINDEX, NUMBERS_KEY);
}

static lua_Integer number_of(lua_State *L, int index) {
    MARK_STACK(L);
    lua_getfield(L, LUA_REGISTRYINDEX, NUMBERS_KEY);
    int numbers = lua_gettop(L);

    lua_pushvalue(L, index);
    bool is_new = lua_rawget(L, numbers) == LUA_TNIL;

    // A debugger must not use up a number, so what has none yet shows with 0.
    if (guard_of(L)->is_looking) is_new = false;
    lua_Integer number = is_new ? (lua_Integer)++guard_of(L)->named_count : lua_tointeger(L, -1);
    if (is_new) {
        lua_pushvalue(L, index);
        lua_pushinteger(L, number);
        lua_rawset(L, numbers);
    }

    lua_pop(L, 2);
    ASSERT_PUSHED(L, 0);
    return number;
}

bool naming_push_name(lua_State *L, int index) {
    ASSERT(index > 0);
    int type = lua_type(L, index);

    // Processors disagree on the sign of a NaN.
    if (type == LUA_TNUMBER && isnan(lua_tonumber(L, index))) {
        lua_pushliteral(L, "nan");
        return true;
    }

    bool is_object = type >= LUA_TTABLE;
    if (!is_object) return false;
    if (luaL_getmetafield(L, index, "__tostring") != LUA_TNIL) {
        lua_pop(L, 1);
        return false;
    }

    // luaL_getmetafield may or may not push a value, so the result is put in its place afterwards.
    int result = lua_gettop(L) + 1;
    bool has_type_name = luaL_getmetafield(L, index, "__name") == LUA_TSTRING;
    const char *type_name = has_type_name ? lua_tostring(L, -1) : lua_typename(L, type);
    lua_pushfstring(L, "%s: #%I", type_name, number_of(L, index));
    lua_copy(L, -1, result);
    lua_settop(L, result);
    return true;
}

const char *naming_push_joined(lua_State *L, int first, bool is_guarded) {
    int last = lua_gettop(L);
    luaL_Buffer text;
    luaL_buffinit(L, &text);

    for (int i = first; i <= last; i++) {
        if (i > first) luaL_addchar(&text, ' ');
        if (is_guarded) {
            // The guard's `tostring` shows no addresses.
            lua_getglobal(L, "tostring");
            lua_pushvalue(L, i);
            lua_call(L, 1, 1);
        } else {
            luaL_tolstring(L, i, NULL);
        }
        luaL_addvalue(&text);
    }

    luaL_pushresult(&text);
    ASSERT(lua_gettop(L) == last + 1);
    return lua_tostring(L, -1);
}
