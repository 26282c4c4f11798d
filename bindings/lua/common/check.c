// Checks arguments and tables of options.
#include "lua/common/check.h"

#include "lua/common/userdata.h"

#include <math.h>
#include <skulk/engine.h>
#include <string.h>

const char *check_describe(lua_State *L, int index) {
    if (luaL_testudata(L, index, AGENT_TYPE)) return "an agent";
    if (luaL_testudata(L, index, OBSTACLE_TYPE)) return "an obstacle";
    if (luaL_testudata(L, index, REQUEST_TYPE)) return "a request";
    if (luaL_testudata(L, index, HANDLE_TYPE)) return "a handle";
    if (luaL_testudata(L, index, VECTOR_TYPE)) return "a vector";

    switch (lua_type(L, index)) {
    case LUA_TNONE:
    case LUA_TNIL: return "nil";
    case LUA_TBOOLEAN: return "a boolean";
    case LUA_TNUMBER: return "a number";
    case LUA_TSTRING: return "a string";
    case LUA_TTABLE: return "a table";
    case LUA_TFUNCTION: return "a function";
    case LUA_TTHREAD: return "a coroutine";
    default: return "a userdata";
    }
}

double check_number(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TNUMBER)
        luaL_error(L, "%s is %s; expected a number", what, check_describe(L, index));

    double number = lua_tonumber(L, index);
    if (!isfinite(number))
        luaL_error(L, "%s is %s; expected a finite number", what, isnan(number) ? "NaN" : "infinity");
    return number;
}

double check_non_negative(lua_State *L, int index, const char *what) {
    double number = check_number(L, index, what);
    if (number < 0)
        luaL_error(L, "%s is %s; expected a number from 0 up", what, luaL_tolstring(L, index, NULL));
    return number;
}

const char *check_text(lua_State *L, int index, const char *what) {
    if (lua_type(L, index) != LUA_TSTRING)
        luaL_error(L, "%s is %s; expected a string", what, check_describe(L, index));

    size_t length;
    const char *text = lua_tolstring(L, index, &length);
    if (strlen(text) != length) luaL_error(L, "%s holds a zero byte", what);
    return text;
}

static void check_table(lua_State *L, int index, const char *what) {
    if (!lua_istable(L, index)) luaL_error(L, "%s is %s; expected a table", what, check_describe(L, index));
}

size_t check_list(lua_State *L, int index, const char *what) {
    index = lua_absindex(L, index);
    check_table(L, index, what);

    size_t length = (size_t)lua_rawlen(L, index);
    if (stack_count_keys(L, index) != length)
        luaL_error(L, "%s is not a list: it has named keys, or a gap", what);
    return length;
}

bool check_is_among(const char *name, const char *const *names) {
    while (*names && strcmp(*names, name) != 0) names++;
    return *names != NULL;
}

uint32_t check_edition(lua_State *L, int table) {
    if (!check_push_option(L, table, "edition", LUA_TNUMBER)) return 0;

    check_number(L, -1, "\"edition\"");
    lua_Integer edition = lua_tointeger(L, -1);
    if (edition != 1 && edition != 2)
        luaL_error(L, "\"edition\" is %s; expected 1 or 2", luaL_tolstring(L, -1, NULL));
    return (uint32_t)edition;
}

const char *check_push_suggestion(lua_State *L, const char *name, const char *const *names, size_t count) {
    const char *best = skulk_suggest(name, names, count);
    return best ? lua_pushfstring(L, " (did you mean \"%s\"?)", best) : lua_pushliteral(L, "");
}

// `key` is NULL if it is no string.
static void raise_unknown_key(lua_State *L, const char *key, const char *what, const char *const *known) {
    size_t count = 0;
    luaL_Buffer list;
    luaL_buffinit(L, &list);
    for (; known[count]; count++) {
        if (count > 0) luaL_addstring(&list, ", ");
        luaL_addstring(&list, known[count]);
    }
    luaL_pushresult(&list);
    const char *names = lua_tostring(L, -1);

    if (!key) luaL_error(L, "%s has an item without a name; its keys are %s", what, names);
    const char *suggestion = check_push_suggestion(L, key, known, count);
    luaL_error(L, "%s has the unknown key \"%s\"%s; its keys are %s", what, key, suggestion, names);
}

void check_keys(lua_State *L, int index, const char *what, const char *const *known) {
    MARK_STACK(L);
    index = lua_absindex(L, index);
    check_table(L, index, what);

    for (lua_pushnil(L); lua_next(L, index); lua_pop(L, 1)) { // Stack: key, value
        const char *key = lua_type(L, -2) == LUA_TSTRING ? lua_tostring(L, -2) : NULL;
        if (!key || !check_is_among(key, known)) raise_unknown_key(L, key, what, known);
    }
    ASSERT_PUSHED(L, 0);
}

bool check_push_option(lua_State *L, int table, const char *key, int type) {
    // Callers leave their options on the stack, so each makes room for itself and for a message.
    enum { SLOTS = 4 };
    table = lua_absindex(L, table);
    luaL_checkstack(L, SLOTS, key);

    lua_pushstring(L, key);
    int found = lua_rawget(L, table);
    if (found == LUA_TNIL) return false;

    if (type != LUA_TNONE && found != type)
        luaL_error(L, "\"%s\" is %s; expected a %s", key, check_describe(L, -1), lua_typename(L, type));
    return true;
}

bool check_push_flag(lua_State *L, int table, const char *key) {
    return check_push_option(L, table, key, LUA_TBOOLEAN) && lua_toboolean(L, -1);
}
