// Shows tables and functions without their addresses, which differ from run to run.
#include "lua/api/bridge.h"
#include "lua/guard/library.h"

#include <math.h>
#include <string.h>

#define NUMBERS "skulk.numbers"

void naming_reset(lua_State *L) {
    bridge_push_weak_table(L, "k");
    lua_setfield(L, LUA_REGISTRYINDEX, NUMBERS);
    sandbox_of(L)->named = 0;
}

static lua_Integer number_of(lua_State *L, int index) {
    lua_getfield(L, LUA_REGISTRYINDEX, NUMBERS);
    lua_pushvalue(L, index);
    lua_Integer number = lua_rawget(L, -2) == LUA_TNIL ? 0 : lua_tointeger(L, -1);
    if (number == 0) {
        number = (lua_Integer)++sandbox_of(L)->named;
        lua_pushvalue(L, index);
        lua_pushinteger(L, number);
        lua_rawset(L, -4);
    }
    lua_pop(L, 2);
    return number;
}

// False if Lua's own text for the value will do.
static bool push_name(lua_State *L, int index) {
    int type = lua_type(L, index);
    // Processors disagree on the sign of a NaN.
    if (type == LUA_TNUMBER && isnan(lua_tonumber(L, index))) return lua_pushliteral(L, "nan");
    if (type < LUA_TTABLE) return false;
    if (luaL_getmetafield(L, index, "__tostring") != LUA_TNIL) {
        lua_pop(L, 1);
        return false;
    }
    int top = lua_gettop(L);
    const char *kind =
        luaL_getmetafield(L, index, "__name") == LUA_TSTRING ? lua_tostring(L, -1) : lua_typename(L, type);
    lua_pushfstring(L, "%s: #%I", kind, number_of(L, index));
    lua_copy(L, -1, top + 1);
    lua_settop(L, top + 1);
    return true;
}

int naming_tostring(lua_State *L) { return push_name(L, 1) ? 1 : call_original(L); }

int naming_format(lua_State *L) {
    size_t length;
    const char *at = luaL_checklstring(L, 1, &length), *end = at + length;
    sandbox_charge(L, length / 4);
    for (int argument = 2; at < end && (at = memchr(at, '%', (size_t)(end - at))); at++) {
        if (*++at == '%') continue;
        at += strspn(at, "-+ #0123456789.");
        if (*at == 'p')
            return luaL_error(L, "scripts cannot format with %%p, since addresses differ from run to run");
        if (*at == 's' && argument <= lua_gettop(L) && push_name(L, argument)) lua_replace(L, argument);
        argument++;
    }
    return call_original(L);
}
