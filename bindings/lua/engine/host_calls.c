// What a host adds to its scripts: functions for `skulk.host`, and texts in place of files.
#include "lua/api/convert.h"
#include "lua/engine/reload.h"

// What a call costs a script, whatever the host does in it.
enum { HOST_CALL_WORK = 100 };

// Further results are ignored unless there are fewer than this.
enum { MOST_RESULTS = UINT16_MAX };

typedef struct host_function {
    void (*function)(skulk_host_call *call);
    void *user;
} host_function;

// The upvalues of call_host: a userdata with a host_function, and its name.
enum { FUNCTION_UPVALUE = 1, NAME_UPVALUE };

// Converts all the values on the stack. Their array and their anchors are pushed.
static const skulk_value *convert_arguments(lua_State *L, bridge *bridge, int count) {
    luaL_checkstack(L, count + LUA_MINSTACK, "too many arguments");
    skulk_value *arguments = lua_newuserdatauv(L, (size_t)count * sizeof *arguments, 0);
    for (int i = 0; i < count; i++)
        arguments[i] = convert_plain(L, bridge, i + 1, "an argument for the host");
    return arguments;
}

// Gives how many it has pushed.
static int push_results(lua_State *L, bridge *bridge, const skulk_host_call *call) {
    size_t more_count = call->more && call->more_count < MOST_RESULTS ? call->more_count : 0;
    luaL_checkstack(L, (int)more_count + LUA_MINSTACK, "too many results");

    convert_push(L, bridge, &call->result);
    for (size_t i = 0; i < more_count; i++) convert_push(L, bridge, &call->more[i]);
    return 1 + (int)more_count;
}

static int call_host(lua_State *L) {
    const host_function *target = lua_touserdata(L, lua_upvalueindex(FUNCTION_UPVALUE));
    skulk_scripts *scripts = scripts_of(L);
    int argument_count = lua_gettop(L);
    meter_charge(L, HOST_CALL_WORK);

    skulk_world *world = bridge_world(L, scripts->bridge);
    skulk_host_call call = {.world = world, .user = target->user, .count = (size_t)argument_count};
    call.arguments = convert_arguments(L, scripts->bridge, argument_count);
    if (scripts->call) call.agent = scripts->call->agent;

    // The host's work and time are not the script's.
    meter *meter = &scripts->guard.meter;
    uint64_t spent = meter->spent;
    target->function(&call);
    meter->spent = spent;
    meter->last_clock = 0;

    if (call.error)
        return luaL_error(L, "host.%s: %s", lua_tostring(L, lua_upvalueindex(NAME_UPVALUE)), call.error);
    return push_results(L, scripts->bridge, &call);
}

// The arguments of the two public calls below. Each uses `name` and one other member.
typedef struct addition {
    const char *name;
    const char *text;
    host_function function;
} addition;

static int run_add_source(lua_State *L) {
    const addition *addition = lua_touserdata(L, CONTEXT_INDEX);
    scripts_push_native(L, "sources");
    lua_pushstring(L, addition->name);
    lua_pushstring(L, addition->text); // Stack: sources, name, text
    lua_rawset(L, -3);
    return 0;
}

static int run_add_function(lua_State *L) {
    enum { HOST_TABLE = CONTEXT_INDEX + 1, NAME };
    const addition *addition = lua_touserdata(L, CONTEXT_INDEX);
    scripts_push_native(L, "host");
    lua_pushstring(L, addition->name);

    host_function *function = lua_newuserdatauv(L, sizeof *function, 0);
    *function = addition->function;
    lua_pushvalue(L, NAME);
    lua_pushcclosure(L, call_host, NAME_UPVALUE); // Stack: host table, name, closure
    lua_rawset(L, HOST_TABLE);
    return 0;
}

static skulk_status fail_for_null(const skulk_scripts *scripts, const char *argument) {
    skulk_error error;
    error_write(&error, SKULK_INVALID, "\"%s\" is NULL", argument);
    return skulk_engine_fail(scripts->world, &error);
}

static skulk_status add(skulk_scripts *scripts, lua_CFunction run_add, addition addition) {
    skulk_error error;
    if (guard_call(&scripts->guard, run_add, &addition, NO_BUDGET, &error) == SKULK_OK) return SKULK_OK;
    return skulk_engine_fail(scripts->world, &error);
}

skulk_status skulk_scripts_add_source(skulk_scripts *scripts, const char *name, const char *text) {
    if (!scripts) return SKULK_INVALID;
    if (!name) return fail_for_null(scripts, "name");
    if (!text) return fail_for_null(scripts, "text");

    TRY(add(scripts, run_add_source, (addition){.name = name, .text = text}));
    reload_note_added_source(scripts);
    return SKULK_OK;
}

skulk_status skulk_scripts_add_function(skulk_scripts *scripts, const char *name,
                                        void (*function)(skulk_host_call *call), void *user) {
    if (!scripts) return SKULK_INVALID;
    if (!name) return fail_for_null(scripts, "name");
    if (!function) return fail_for_null(scripts, "function");

    return add(scripts, run_add_function, (addition){.name = name, .function = {function, user}});
}
