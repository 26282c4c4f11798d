#include "lua/guard/library.h"

#include "lua/api/convert.h"
#include "lua/guard/order.h"

#include <lualib.h>

// Lua 5.4.4 does not count the C stack across `coroutine.close`.
enum { MOST_NESTED_CLOSES = 8 };

static void charge_span(lua_State *L, lua_Integer first, lua_Integer last) {
    if (last >= first) sandbox_charge(L, ((lua_Unsigned)last - (lua_Unsigned)first) / 2 + 1);
}

static int scan_text(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) sandbox_charge(L, lua_rawlen(L, 1) / 8);
    return call_original(L);
}

static int string_byte(lua_State *L) {
    int count = call_original(L);
    sandbox_charge(L, (uint64_t)count / 4);
    return count;
}

static int string_rep(lua_State *L) {
    size_t length, gap;
    luaL_checklstring(L, 1, &length);
    lua_Integer count = luaL_checkinteger(L, 2);
    luaL_optlstring(L, 3, "", &gap);
    if (length + gap == 0) count = 0;
    if (count > 0 && (double)count * (double)(length + gap) - (double)gap > MOST_STRING_BYTES)
        return luaL_error(L, "out of memory: a string has at most %d MiB", MOST_STRING_BYTES >> 20);
    if (count > 0) sandbox_charge(L, (uint64_t)count / 8);
    lua_pushinteger(L, count);
    lua_replace(L, 2);
    return call_original(L);
}

// The end of the range is fixed here, since `__len` could answer the standard function otherwise.
static int call_with_range(lua_State *L, int first_argument) {
    luaL_checkany(L, 1);
    lua_settop(L, first_argument + 1);
    lua_Integer last = lua_isnil(L, -1) ? luaL_len(L, 1) : luaL_checkinteger(L, first_argument + 1);
    charge_span(L, luaL_optinteger(L, first_argument, 1), last);
    lua_pushinteger(L, last);
    lua_replace(L, first_argument + 1);
    return call_original(L);
}

static int table_concat(lua_State *L) { return call_with_range(L, 3); }
static int table_unpack(lua_State *L) { return call_with_range(L, 2); }

static int table_move(lua_State *L) {
    charge_span(L, luaL_checkinteger(L, 2), luaL_checkinteger(L, 3));
    return call_original(L);
}

static lua_Integer list_length(lua_State *L) {
    luaL_checktype(L, 1, LUA_TTABLE);
    lua_Integer length = luaL_len(L, 1);
    luaL_argcheck(L, length >= 0 && length < LUA_MAXINTEGER, 1, "the length is out of range");
    return length;
}

static int table_insert(lua_State *L) {
    int count = lua_gettop(L);
    lua_Integer end = list_length(L) + 1, at = count == 3 ? luaL_checkinteger(L, 2) : end;
    if (count != 2 && count != 3) return luaL_error(L, "wrong number of arguments to 'insert'");
    luaL_argcheck(L, at >= 1 && at <= end, 2, "position out of bounds");
    charge_span(L, at, end - 1);
    for (; end > at; end--) {
        lua_geti(L, 1, end - 1);
        lua_seti(L, 1, end);
    }
    lua_seti(L, 1, at);
    return 0;
}

static int table_remove(lua_State *L) {
    lua_Integer length = list_length(L), at = luaL_optinteger(L, 2, length);
    luaL_argcheck(L, at == length || (at >= 1 && at <= length + 1), 2, "position out of bounds");
    charge_span(L, at, length - 1);
    lua_geti(L, 1, at);
    for (; at < length; at++) {
        lua_geti(L, 1, at + 1);
        lua_seti(L, 1, at);
    }
    lua_pushnil(L);
    lua_seti(L, 1, at);
    return 1;
}

// Below the results are the message handler, or nothing, and then `true`.
static int finish_protected(lua_State *L, int status, lua_KContext below) {
    if (status == LUA_OK || status == LUA_YIELD) return lua_gettop(L) - (int)below;
    sandbox_charge(L, 0);
    lua_pushboolean(L, false);
    lua_insert(L, -2);
    return 2;
}

static int base_pcall(lua_State *L) {
    luaL_checkany(L, 1);
    lua_pushboolean(L, true);
    lua_insert(L, 1);
    return finish_protected(L, lua_pcallk(L, lua_gettop(L) - 2, LUA_MULTRET, 0, 0, finish_protected), 0);
}

// The error of an overrun comes from the hook, and its handler would run with hooks off.
static int guard_handler(lua_State *L) {
    if (sandbox_of(L)->meter.overrun != OVERRUN_NONE) return 1;
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, 1, 1);
    return 1;
}

static int base_xpcall(lua_State *L) {
    luaL_checktype(L, 2, LUA_TFUNCTION);
    lua_pushvalue(L, 2);
    lua_pushcclosure(L, guard_handler, 1);
    lua_pushboolean(L, true);
    lua_remove(L, 2);
    lua_rotate(L, 1, 2);
    return finish_protected(L, lua_pcallk(L, lua_gettop(L) - 3, LUA_MULTRET, 1, 1, finish_protected), 1);
}

static int base_setmetatable(lua_State *L) {
    if (lua_istable(L, 2)) {
        lua_pushliteral(L, "__gc");
        if (lua_rawget(L, 2) != LUA_TNIL)
            return luaL_error(
                L, "scripts cannot use __gc, which no budget could stop; use exit or a <close> variable");
        lua_pop(L, 1);
    }
    return call_original(L);
}

static int base_print(lua_State *L) {
    const sandbox *box = sandbox_of(L);
    const char *text = convert_join(L, 1, true);
    sandbox_charge(L, 100);
    if (box->print) box->print(box->user, text);
    return 0;
}

static int coroutine_close(lua_State *L) {
    sandbox *box = sandbox_of(L);
    if (box->closing >= MOST_NESTED_CLOSES) return luaL_error(L, "coroutine.close is nested too deep");
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    box->closing++;
    int status = lua_pcall(L, lua_gettop(L) - 1, LUA_MULTRET, 0);
    box->closing--;
    sandbox_charge(L, 0);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

static int native_charge(lua_State *L) {
    sandbox_charge(L, (uint64_t)luaL_checkinteger(L, 1));
    return 0;
}

// attempt(f, ...): as pcall, on a meter of its own, so that it catches an overrun too. After a failure it
// gives a message that names a script, and the work that was done.
static int native_attempt(lua_State *L) {
    sandbox *box = sandbox_of(L);
    meter outer = box->meter;
    box->meter = (meter){.budget = LOAD_BUDGET};
    lua_pushcfunction(L, sandbox_blame);
    lua_insert(L, 1);
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 1);
    uint64_t work = (box->meter.spent < LOAD_BUDGET ? box->meter.spent : LOAD_BUDGET) + box->meter.nested;
    box->meter = outer;
    box->meter.nested += work;
    if (status == LUA_ERRMEM) return lua_error(L);
    if (status != LUA_OK) lua_pushinteger(L, (lua_Integer)work);
    lua_pushboolean(L, status == LUA_OK);
    lua_replace(L, 1);
    return lua_gettop(L);
}

static int native_where(lua_State *L) { return sandbox_push_where(L, L); }

static int call_framed(lua_State *L) {
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, lua_gettop(L) - 1, LUA_MULTRET);
    return lua_gettop(L);
}

// framed(f): f as a C function. A tail call to that keeps its caller on the stack, to be named in errors.
static int native_framed(lua_State *L) {
    lua_pushcclosure(L, call_framed, 1);
    return 1;
}

static int native_suggest(lua_State *L) {
    const char *name = luaL_checkstring(L, 1);
    size_t count = (size_t)lua_rawlen(L, 2);
    const char **names = lua_newuserdatauv(L, count * sizeof *names, 0);
    for (size_t i = 0; i < count; i++) {
        names[i] = lua_rawgeti(L, 2, (lua_Integer)i + 1) == LUA_TSTRING ? lua_tostring(L, -1) : NULL;
        lua_pop(L, 1);
    }
    convert_push_guess(L, name, names, count);
    return 1;
}

static void replace(lua_State *L, const char *library, const luaL_Reg *functions) {
    lua_getglobal(L, library);
    for (; functions->name; functions++) {
        lua_getfield(L, -1, functions->name);
        lua_pushcclosure(L, functions->func, 1);
        lua_setfield(L, -2, functions->name);
    }
    lua_pop(L, 1);
}

static void guard_libraries(lua_State *L) {
    replace(L, LUA_GNAME,
            (const luaL_Reg[]){{"pcall", base_pcall},
                               {"xpcall", base_xpcall},
                               {"setmetatable", base_setmetatable},
                               {"tostring", naming_tostring},
                               {"tonumber", scan_text},
                               {"print", base_print},
                               {0}});
    replace(L, LUA_TABLIBNAME,
            (const luaL_Reg[]){{"concat", table_concat},
                               {"unpack", table_unpack},
                               {"move", table_move},
                               {"insert", table_insert},
                               {"remove", table_remove},
                               {0}});
    replace(L, LUA_STRLIBNAME,
            (const luaL_Reg[]){{"rep", string_rep},
                               {"byte", string_byte},
                               {"format", naming_format},
                               {"pack", scan_text},
                               {"packsize", scan_text},
                               {"unpack", scan_text},
                               {0}});
    replace(L, LUA_UTF8LIBNAME,
            (const luaL_Reg[]){{"len", scan_text}, {"offset", scan_text}, {"codepoint", scan_text}, {0}});
    replace(L, LUA_COLIBNAME, (const luaL_Reg[]){{"close", coroutine_close}, {0}});
    lua_getglobal(L, LUA_STRLIBNAME);
    library_add_patterns(L);
    lua_getglobal(L, LUA_MATHLIBNAME);
    library_add_maths(L);
    lua_pop(L, 2);
}

static void give_births(lua_State *L, const char *library) {
    lua_getglobal(L, library);
    int table = lua_gettop(L);
    order_push_keys(L, table, 0);
    for (lua_Integer i = 1; lua_rawgeti(L, table + 1, i) != LUA_TNIL; i++) {
        const char *name = lua_tostring(L, -1);
        if (lua_getfield(L, table, name) == LUA_TFUNCTION && sandbox_birth(L, -1) == 0) {
            lua_pushcclosure(L, lua_tocfunction(L, -1), 1);
            lua_setfield(L, table, name);
        }
        lua_settop(L, table + 1);
    }
    lua_settop(L, table - 1);
}

void library_run(lua_State *L, const char *name, int natives) {
    size_t size = 0;
    const char *text = embedded_lua(name, &size);
    natives = lua_absindex(L, natives);
    if (luaL_loadbufferx(L, text, size, "=[skulk]", "t") != LUA_OK) lua_error(L);
    lua_pushvalue(L, natives);
    lua_call(L, 1, 1);
}

void library_open(lua_State *L, bool trusted) {
    static const luaL_Reg libraries[] = {
        {LUA_GNAME, luaopen_base},        {LUA_COLIBNAME, luaopen_coroutine}, {LUA_TABLIBNAME, luaopen_table},
        {LUA_STRLIBNAME, luaopen_string}, {LUA_MATHLIBNAME, luaopen_math},    {LUA_UTF8LIBNAME, luaopen_utf8},
        {LUA_DBLIBNAME, luaopen_debug},   {LUA_IOLIBNAME, luaopen_io},        {LUA_OSLIBNAME, luaopen_os}};
    static const luaL_Reg natives[] = {{"charge", native_charge},
                                       {"attempt", native_attempt},
                                       {"where", native_where},
                                       {"framed", native_framed},
                                       {"suggest", native_suggest},
                                       {"compile_text", compile_text},
                                       {0}};
    // The real globals are for our own Lua alone, which needs `debug`.
    for (size_t i = 0; i < COUNT_OF(libraries) - (trusted ? 0 : 2); i++) {
        luaL_requiref(L, libraries[i].name, libraries[i].func, true);
        lua_pop(L, 1);
    }
    guard_libraries(L);
    for (size_t i = 0; i < COUNT_OF(libraries) - 3; i++) give_births(L, libraries[i].name);
    naming_reset(L);
    luaL_newlib(L, natives);
    order_add_natives(L);
    lua_pushboolean(L, trusted);
    lua_setfield(L, -2, "trusted");
    library_run(L, "environment", -1);
    lua_setfield(L, -2, "globals");
}
