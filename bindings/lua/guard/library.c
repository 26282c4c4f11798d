// Opens the standard libraries in a guarded state, and makes the natives that lib/*.lua builds on.
#include "lua/guard/library.h"

#include "lua/common/check.h"
#include "lua/guard/blame.h"
#include "lua/guard/compile.h"
#include "lua/guard/keys.h"
#include "lua/guard/memory.h"
#include "lua/guard/naming.h"
#include "lua/guard/replacements.h"

#include <lualib.h>

// The libraries that every script gets, if not whole.
static const luaL_Reg SAFE_LIBRARIES[] = {{LUA_GNAME, luaopen_base},       {LUA_COLIBNAME, luaopen_coroutine},
                                          {LUA_TABLIBNAME, luaopen_table}, {LUA_STRLIBNAME, luaopen_string},
                                          {LUA_MATHLIBNAME, luaopen_math}, {LUA_UTF8LIBNAME, luaopen_utf8}};

// charge(work) puts work on the meter, and raises an error if that has overrun.
static int native_charge(lua_State *L) {
    meter_charge(L, (uint64_t)luaL_checkinteger(L, 1));
    return 0;
}

// metered_pcall(f, ...) is pcall on a meter of its own, so that it catches an overrun too. After a failure it
// gives false, a message that names a script, and the work that was done.
static int native_metered_pcall(lua_State *L) {
    enum { HANDLER = 1, FUNCTION };
    guard *guard = guard_of(L);
    meter outer = guard->meter;
    guard->meter = (meter){.budget = LOAD_BUDGET};

    lua_pushcfunction(L, blame_handler);
    lua_insert(L, HANDLER);
    int status = lua_pcall(L, lua_gettop(L) - FUNCTION, LUA_MULTRET, HANDLER);

    uint64_t spent = guard->meter.spent < LOAD_BUDGET ? guard->meter.spent : LOAD_BUDGET;
    uint64_t work = spent + guard->meter.nested;
    guard_restore_meter(guard, outer);
    guard->meter.nested += work;

    if (status == LUA_ERRMEM) return lua_error(L);
    if (status != LUA_OK) lua_pushinteger(L, (lua_Integer)work);

    // The first result takes the handler's place.
    lua_pushboolean(L, status == LUA_OK);
    lua_replace(L, HANDLER);
    return lua_gettop(L);
}

// script_location() gives the "file:line" of the innermost running script, or nothing.
static int native_script_location(lua_State *L) { return blame_push_location(L, L) ? 1 : 0; }

static int call_upvalue(lua_State *L) {
    int argument_count = lua_gettop(L);
    lua_pushvalue(L, lua_upvalueindex(1));
    lua_insert(L, 1);
    lua_call(L, argument_count, LUA_MULTRET);
    return lua_gettop(L);
}

// as_c_function(f) wraps `f` in a C function. A tail call to that keeps its caller on the stack, where an
// error can name it.
static int native_as_c_function(lua_State *L) {
    lua_pushcclosure(L, call_upvalue, 1);
    return 1;
}

// The arguments of `redirect`, and the upvalues of the function that it gives.
enum { REDIRECTED_FUNCTION = 1, REDIRECTED_FROM, REDIRECTED_TO };

static int call_redirected(lua_State *L) {
    if (lua_rawequal(L, 1, lua_upvalueindex(REDIRECTED_FROM)))
        lua_copy(L, lua_upvalueindex(REDIRECTED_TO), 1);
    return lua_tocfunction(L, lua_upvalueindex(REDIRECTED_FUNCTION))(L);
}

// redirect(f, from, to) gives a function that is the plain C function `f`, but that takes `to` in place of a
// first argument `from`.
static int native_redirect(lua_State *L) {
    ASSERT(lua_iscfunction(L, REDIRECTED_FUNCTION) && lua_gettop(L) == REDIRECTED_TO);
    lua_pushcclosure(L, call_redirected, REDIRECTED_TO);
    return 1;
}

// suggest(name, names) gives ` (did you mean "other"?)`, or "".
static int native_suggest(lua_State *L) {
    enum { NAME = 1, NAMES };
    const char *name = luaL_checkstring(L, NAME);
    size_t count = (size_t)lua_rawlen(L, NAMES);

    const char **names = lua_newuserdatauv(L, count * sizeof *names, 0);
    for (size_t i = 0; i < count; i++) {
        bool is_string = lua_rawgeti(L, NAMES, (lua_Integer)i + 1) == LUA_TSTRING;
        names[i] = is_string ? lua_tostring(L, -1) : NULL;
        lua_pop(L, 1);
    }

    check_push_suggestion(L, name, names, count);
    return 1;
}

static void open_as_global(lua_State *L, const char *name, lua_CFunction open) {
    luaL_requiref(L, name, open, true);
    lua_pop(L, 1);
}

// Turns the bare C functions of a library into closures, in the order of their names. That gives each a
// creation number, so a script can use it as a key.
static void number_functions(lua_State *L, const char *library_name) {
    lua_getglobal(L, library_name);
    int library = lua_gettop(L);
    int names = library + 1;
    keys_push_sorted(L, library);

    for (lua_Integer i = 1; lua_rawgeti(L, names, i) != LUA_TNIL; i++) {
        const char *name = lua_tostring(L, -1);
        bool is_function = lua_getfield(L, library, name) == LUA_TFUNCTION; // Stack: name, value
        if (is_function && guard_creation_number(L, -1) == 0) {
            lua_pushcclosure(L, lua_tocfunction(L, -1), 1);
            lua_setfield(L, library, name);
        }
        lua_settop(L, names);
    }
    lua_settop(L, library - 1);
}

// The real globals are for Skulk's own Lua alone, which needs `debug`. lib/environment.lua picks from them
// what scripts may see.
static void open_globals(lua_State *L, bool trusted) {
    for (size_t i = 0; i < COUNT_OF(SAFE_LIBRARIES); i++)
        open_as_global(L, SAFE_LIBRARIES[i].name, SAFE_LIBRARIES[i].func);
    open_as_global(L, LUA_DBLIBNAME, luaopen_debug);
    if (trusted) {
        open_as_global(L, LUA_IOLIBNAME, luaopen_io);
        open_as_global(L, LUA_OSLIBNAME, luaopen_os);
    }

    replacements_install(L);
    for (size_t i = 0; i < COUNT_OF(SAFE_LIBRARIES); i++) number_functions(L, SAFE_LIBRARIES[i].name);
    naming_reset(L);
}

void library_run(lua_State *L, const char *name, int natives) {
    MARK_STACK(L);
    natives = lua_absindex(L, natives);
    size_t size = 0;
    const char *text = embedded_lua(name, &size);
    ASSERT(text);

    if (luaL_loadbufferx(L, text, size, "=" OWN_CHUNK_NAME, "t") != LUA_OK) lua_error(L);

    // Saves name the functions of these files.
    luaL_getsubtable(L, natives, "chunks");
    lua_pushvalue(L, -2);
    lua_setfield(L, -2, name);
    lua_pop(L, 1);

    lua_pushvalue(L, natives);
    lua_call(L, 1, 1);
    ASSERT_PUSHED(L, 1);
}

void library_open(lua_State *L, bool trusted) {
    static const luaL_Reg functions[] = {{"charge", native_charge},
                                         {"metered_pcall", native_metered_pcall},
                                         {"script_location", native_script_location},
                                         {"as_c_function", native_as_c_function},
                                         {"redirect", native_redirect},
                                         {"describe_stack", blame_describe_stack},
                                         {"raise_again", blame_raise_again},
                                         {"suggest", native_suggest},
                                         {"compile_text", compile_text},
                                         {0}};
    MARK_STACK(L);
    open_globals(L, trusted);

    luaL_newlib(L, functions);
    int natives = lua_gettop(L);
    keys_add_natives(L);
    lua_pushboolean(L, trusted);
    lua_setfield(L, natives, "trusted");

    library_run(L, "traversal", natives);
    lua_pop(L, 1);

    // This is the table that the scripts' globals are read from.
    library_run(L, "environment", natives);
    lua_setfield(L, natives, "globals");
    ASSERT_PUSHED(L, 1);
}
