// Standard functions that do much in C, where the count hook cannot see it, or that could catch an overrun.
// Each replacement has the function that it replaces as its upvalue.
#include "lua/guard/replacements.h"

#include "lua/guard/guard.h"
#include "lua/guard/maths.h"
#include "lua/guard/naming.h"
#include "lua/guard/patterns.h"

#include <lualib.h>
#include <string.h>

// How much of each kind of work takes as long as one instruction.
enum {
    ITEMS_MOVED_PER_WORK = 2,
    BYTES_PUSHED_PER_WORK = 4,
    BYTES_FORMATTED_PER_WORK = 4,
    BYTES_SCANNED_PER_WORK = 8,
    REPEATS_PER_WORK = 8
};

enum { PRINT_WORK = 100 };

// Lua 5.4.4 does not count the C stack across `coroutine.close`.
enum { MOST_NESTED_CLOSES = 8 };

static int call_original(lua_State *L) { return lua_tocfunction(L, lua_upvalueindex(1))(L); }

// Puts the upvalue below the arguments, ready for a call, and gives how many of those there are.
static int insert_upvalue(lua_State *L) {
    int argument_count = lua_gettop(L);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    return argument_count;
}

// Strings

// Stands for each function whose time goes with the length of its first argument.
static int scan_text(lua_State *L) {
    if (lua_type(L, 1) == LUA_TSTRING) meter_charge(L, lua_rawlen(L, 1) / BYTES_SCANNED_PER_WORK);
    return call_original(L);
}

static int string_byte(lua_State *L) {
    int count = call_original(L);
    meter_charge(L, (uint64_t)count / BYTES_PUSHED_PER_WORK);
    return count;
}

static int string_rep(lua_State *L) {
    enum { TEXT = 1, COUNT, SEPARATOR };
    size_t length;
    size_t separator_length;
    luaL_checklstring(L, TEXT, &length);
    lua_Integer count = luaL_checkinteger(L, COUNT);
    luaL_optlstring(L, SEPARATOR, "", &separator_length);

    // Lua's own would repeat an empty string as often as it is told.
    if (length + separator_length == 0) count = 0;

    if (count > 0) {
        double total = (double)count * (double)(length + separator_length) - (double)separator_length;
        if (total > MOST_STRING_BYTES)
            return luaL_error(L, "out of memory: a string has at most %d MiB", MOST_STRING_BYTES / MIB);
        meter_charge(L, (uint64_t)count / REPEATS_PER_WORK);
    }

    lua_pushinteger(L, count);
    lua_replace(L, COUNT);
    return call_original(L);
}

// Keeps addresses out of the result: `%p` is refused, and the arguments of `%s` are replaced with their
// names.
static int string_format(lua_State *L) {
    enum { FORMAT = 1 };
    size_t length;
    const char *at = luaL_checklstring(L, FORMAT, &length);
    const char *end = at + length;
    meter_charge(L, length / BYTES_FORMATTED_PER_WORK);

    for (int argument = FORMAT + 1; at < end; at++) {
        at = memchr(at, '%', (size_t)(end - at));
        if (!at) break;
        at++;
        if (*at == '%') continue;

        // Pass over the flags, the width and the precision.
        at += strspn(at, "-+ #0123456789.");
        if (*at == 'p')
            return luaL_error(L, "scripts cannot format with %%p, since addresses differ from run to run");

        bool shows_value = *at == 's' && argument <= lua_gettop(L);
        if (shows_value && naming_push_name(L, argument)) lua_replace(L, argument);
        argument++;
    }
    return call_original(L);
}

// Tables

static void charge_range(lua_State *L, lua_Integer first, lua_Integer last) {
    if (last < first) return;
    meter_charge(L, ((lua_Unsigned)last - (lua_Unsigned)first) / ITEMS_MOVED_PER_WORK + 1);
}

// For a function that takes a list, and ends with the two optional bounds of a range in it.
static int call_with_range(lua_State *L, int first_argument) {
    enum { LIST_ARGUMENT = 1 };
    int last_argument = first_argument + 1;
    luaL_checkany(L, LIST_ARGUMENT);
    lua_settop(L, last_argument);

    bool has_last = !lua_isnil(L, last_argument);
    lua_Integer last = has_last ? luaL_checkinteger(L, last_argument) : luaL_len(L, LIST_ARGUMENT);
    charge_range(L, luaL_optinteger(L, first_argument, 1), last);

    // The end of the range is passed on, since `__len` could give the standard function another answer.
    lua_pushinteger(L, last);
    lua_replace(L, last_argument);
    return call_original(L);
}

// table.concat(list, separator, first, last)
static int table_concat(lua_State *L) { return call_with_range(L, 3); }

// table.unpack(list, first, last)
static int table_unpack(lua_State *L) { return call_with_range(L, 2); }

static int table_move(lua_State *L) {
    enum { FIRST = 2, LAST };
    charge_range(L, luaL_checkinteger(L, FIRST), luaL_checkinteger(L, LAST));
    return call_original(L);
}

// `insert` and `remove` are written out, so that they ask `__len` just once.
static lua_Integer check_length(lua_State *L, int table) {
    luaL_checktype(L, table, LUA_TTABLE);
    lua_Integer length = luaL_len(L, table);
    luaL_argcheck(L, length >= 0 && length < LUA_MAXINTEGER, table, "the length is out of range");
    return length;
}

// table.insert(table, [position,] value)
static int table_insert(lua_State *L) {
    enum { TABLE = 1, POSITION };
    int argument_count = lua_gettop(L);
    lua_Integer end = check_length(L, TABLE) + 1;
    if (argument_count != 2 && argument_count != 3)
        return luaL_error(L, "wrong number of arguments to 'insert'");

    lua_Integer position = argument_count == 3 ? luaL_checkinteger(L, POSITION) : end;
    luaL_argcheck(L, position >= 1 && position <= end, POSITION, "position out of bounds");
    charge_range(L, position, end - 1);

    for (lua_Integer i = end; i > position; i--) {
        lua_geti(L, TABLE, i - 1);
        lua_seti(L, TABLE, i);
    }
    lua_seti(L, TABLE, position); // The value is on top.
    return 0;
}

// table.remove(table [, position])
static int table_remove(lua_State *L) {
    enum { TABLE = 1, POSITION };
    lua_Integer length = check_length(L, TABLE);
    lua_Integer position = luaL_optinteger(L, POSITION, length);
    bool is_in_range = position >= 1 && position <= length + 1;
    luaL_argcheck(L, is_in_range || position == length, POSITION, "position out of bounds");
    charge_range(L, position, length - 1);

    lua_geti(L, TABLE, position); // This is the result.
    for (; position < length; position++) {
        lua_geti(L, TABLE, position + 1);
        lua_seti(L, TABLE, position);
    }
    lua_pushnil(L);
    lua_seti(L, TABLE, position);
    return 1;
}

// Protected calls, none of which may keep an overrun in

// Ends `pcall` and `xpcall`, also after a yield. The stack holds `handler_count` message handlers, then
// `true`, and then the results or the error.
int replacements_finish_pcall(lua_State *L, int status, lua_KContext handler_count) {
    if (status == LUA_OK || status == LUA_YIELD) return lua_gettop(L) - (int)handler_count;

    meter_raise_if_overrun(L);
    lua_pushboolean(L, false);
    lua_insert(L, -2);
    return 2;
}

static int base_pcall(lua_State *L) {
    luaL_checkany(L, 1);
    int argument_count = lua_gettop(L) - 1;
    lua_pushboolean(L, true);
    lua_insert(L, 1); // Stack: true, function, arguments

    int status = lua_pcallk(L, argument_count, LUA_MULTRET, 0, 0, replacements_finish_pcall);
    return replacements_finish_pcall(L, status, 0);
}

// Its upvalue is the script's message handler. That is skipped after an overrun, whose error comes from the
// hook, because it would run with hooks off.
static int call_handler_unless_overrun(lua_State *L) {
    if (guard_of(L)->meter.overrun != OVERRUN_NONE) return 1;

    insert_upvalue(L);
    lua_call(L, 1, 1);
    return 1;
}

void replacements_wrap_handler(lua_State *L) { lua_pushcclosure(L, call_handler_unless_overrun, 1); }

static int base_xpcall(lua_State *L) {
    enum { GIVEN_HANDLER = 2, WRAPPED_HANDLER = 1 };
    luaL_checktype(L, GIVEN_HANDLER, LUA_TFUNCTION);
    int argument_count = lua_gettop(L) - GIVEN_HANDLER;

    lua_pushvalue(L, GIVEN_HANDLER);
    replacements_wrap_handler(L);
    lua_pushboolean(L, true);
    lua_remove(L, GIVEN_HANDLER);
    lua_rotate(L, 1, 2); // Stack: wrapped handler, true, function, arguments

    int status = lua_pcallk(L, argument_count, LUA_MULTRET, WRAPPED_HANDLER, 1, replacements_finish_pcall);
    return replacements_finish_pcall(L, status, 1);
}

static int coroutine_close(lua_State *L) {
    guard *guard = guard_of(L);
    if (guard->close_depth >= MOST_NESTED_CLOSES) return luaL_error(L, "coroutine.close is nested too deep");

    // The call is protected so that the depth is put back after an error too.
    int argument_count = insert_upvalue(L);
    guard->close_depth++;
    int status = lua_pcall(L, argument_count, LUA_MULTRET, 0);
    guard->close_depth--;

    meter_raise_if_overrun(L);
    return status == LUA_OK ? lua_gettop(L) : lua_error(L);
}

// The rest of the base library

static int base_setmetatable(lua_State *L) {
    enum { METATABLE = 2 };
    if (lua_istable(L, METATABLE)) {
        lua_pushliteral(L, "__gc");
        if (lua_rawget(L, METATABLE) != LUA_TNIL)
            return luaL_error(
                L, "scripts cannot use __gc, which no budget could stop; use exit or a <close> variable");
        lua_pop(L, 1);
    }
    return call_original(L);
}

static int base_tostring(lua_State *L) { return naming_push_name(L, 1) ? 1 : call_original(L); }

static int base_print(lua_State *L) {
    const guard *guard = guard_of(L);
    const char *text = naming_push_joined(L, 1, true);
    meter_charge(L, PRINT_WORK);
    if (guard->print) guard->print(guard->user, text);
    return 0;
}

static void replace(lua_State *L, const char *library_name, const luaL_Reg *functions) {
    lua_getglobal(L, library_name);
    int library = lua_gettop(L);
    for (const luaL_Reg *function = functions; function->name; function++) {
        lua_getfield(L, library, function->name);
        ASSERT(lua_iscfunction(L, -1));
        lua_pushcclosure(L, function->func, 1);
        lua_setfield(L, library, function->name);
    }
    lua_pop(L, 1);
}

void replacements_install(lua_State *L) {
    static const luaL_Reg base[] = {{"pcall", base_pcall},
                                    {"xpcall", base_xpcall},
                                    {"setmetatable", base_setmetatable},
                                    {"tostring", base_tostring},
                                    {"tonumber", scan_text},
                                    {"print", base_print},
                                    {0}};
    static const luaL_Reg table[] = {{"concat", table_concat}, {"unpack", table_unpack}, {"move", table_move},
                                     {"insert", table_insert}, {"remove", table_remove}, {0}};
    static const luaL_Reg string[] = {{"rep", string_rep},
                                      {"byte", string_byte},
                                      {"format", string_format},
                                      {"pack", scan_text},
                                      {"packsize", scan_text},
                                      {"unpack", scan_text},
                                      {0}};
    static const luaL_Reg utf8[] = {{"len", scan_text}, {"offset", scan_text}, {"codepoint", scan_text}, {0}};
    static const luaL_Reg coroutine[] = {{"close", coroutine_close}, {0}};

    MARK_STACK(L);
    replace(L, LUA_GNAME, base);
    replace(L, LUA_TABLIBNAME, table);
    replace(L, LUA_STRLIBNAME, string);
    replace(L, LUA_UTF8LIBNAME, utf8);
    replace(L, LUA_COLIBNAME, coroutine);

    // These have no use for the originals.
    lua_getglobal(L, LUA_STRLIBNAME);
    patterns_add_functions(L);
    lua_getglobal(L, LUA_MATHLIBNAME);
    maths_add_functions(L);
    lua_pop(L, 2);
    ASSERT_PUSHED(L, 0);
}
