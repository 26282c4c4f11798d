// What a host adds to its scripts: functions for `skulk.host`, types with methods, modules, and texts in
// place of files.
#include "lua/api/convert.h"
#include "lua/api/host_objects.h"
#include "lua/common/check.h"
#include "lua/engine/reload.h"

#include <skulk/extend.h>
#include <string.h>

// What a call costs a script, whatever the host does in it.
enum { HOST_CALL_WORK = 100 };

typedef struct host_function {
    void (*function)(skulk_host_call *call);
    void *user;
} host_function;

// The upvalues of call_host: a userdata with a host_function, and its name for messages. A method also has
// the name of its type.
enum { FUNCTION_UPVALUE = 1, NAME_UPVALUE, TYPE_UPVALUE };

// Converts all the values on the stack. Their array and their anchors are pushed.
static const skulk_value *convert_arguments(lua_State *L, bridge *bridge, int count) {
    luaL_checkstack(L, count + LUA_MINSTACK, "too many arguments");
    skulk_value *arguments = lua_newuserdatauv(L, (size_t)count * sizeof *arguments, 0);
    for (int i = 0; i < count; i++)
        arguments[i] = convert_plain(L, bridge, i + 1, "an argument for the host");
    return arguments;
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

    return recording_call_host(L, lua_tostring(L, lua_upvalueindex(NAME_UPVALUE)), target->function, &call);
}

// The host may rely on the first argument of a method.
static int call_method(lua_State *L) {
    const char *type = lua_tostring(L, lua_upvalueindex(TYPE_UPVALUE));
    const host_object *object = luaL_testudata(L, SELF_INDEX, HANDLE_TYPE);
    if (!object || strcmp(object->type, type) != 0) {
        const char *found = object ? luaL_tolstring(L, SELF_INDEX, NULL) : check_describe(L, SELF_INDEX);
        return luaL_error(L, "%s is called on %s; call it on a %s, with a colon",
                          lua_tostring(L, lua_upvalueindex(NAME_UPVALUE)), found, type);
    }
    return call_host(L);
}

bool scripts_is_host_function(lua_CFunction function) {
    return function == call_host || function == call_method;
}

void scripts_push_host_function(lua_State *L, const char *name, const char *type) {
    if (type) {
        host_objects_push_types(L);
        lua_getfield(L, -1, type);
        lua_remove(L, -2);
    } else {
        scripts_push_native(L, "host");
    }

    // The name starts with "host." or with "type:".
    size_t prefix_length = strlen(type ? type : "host") + 1;
    if (lua_istable(L, -1) && strlen(name) >= prefix_length) {
        lua_pushstring(L, name + prefix_length);
        lua_rawget(L, -2);
    } else {
        lua_pushnil(L);
    }
    lua_remove(L, -2);
}

// The arguments of the public calls below. Each uses the members that it needs.
typedef struct addition {
    const char *name;
    const char *text;
    const char *type;
    host_function function;
    lua_CFunction open;
    skulk_status refusal; // Of the Lua error that ends the call, unless it is SKULK_OK.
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
    enum { HOST_TABLE = CONTEXT_INDEX + 1 };
    const addition *addition = lua_touserdata(L, CONTEXT_INDEX);
    scripts_push_native(L, "host");
    lua_pushstring(L, addition->name);

    host_function *function = lua_newuserdatauv(L, sizeof *function, 0);
    *function = addition->function;
    lua_pushfstring(L, "host.%s", addition->name);
    lua_pushcclosure(L, call_host, NAME_UPVALUE); // Stack: host table, name, closure
    lua_rawset(L, HOST_TABLE);

    // Scripts can change that table, and not this one.
    scripts_push_native(L, "host_names");
    lua_pushboolean(L, true);
    lua_setfield(L, -2, addition->name);
    return 0;
}

static int run_add_type(lua_State *L) {
    addition *addition = lua_touserdata(L, CONTEXT_INDEX);
    size_t length = strlen(addition->type);
    addition->refusal = SKULK_INVALID;
    if (length == 0 || length > SKULK_MOST_TYPE_BYTES)
        luaL_error(L, "the type \"%s\" is no name of 1 to %d bytes", addition->type, SKULK_MOST_TYPE_BYTES);

    host_objects_push_types(L);
    luaL_getsubtable(L, -1, addition->type);
    return 0;
}

static int run_add_method(lua_State *L) {
    enum { TYPES = CONTEXT_INDEX + 1, METHODS };
    addition *addition = lua_touserdata(L, CONTEXT_INDEX);
    addition->refusal = SKULK_NOT_FOUND;
    host_objects_push_types(L);
    if (lua_getfield(L, TYPES, addition->type) != LUA_TTABLE)
        luaL_error(L, "there is no type \"%s\"; add it with skulk_scripts_add_type", addition->type);

    host_function *function = lua_newuserdatauv(L, sizeof *function, 0);
    *function = addition->function;
    lua_pushfstring(L, "%s:%s", addition->type, addition->name);
    lua_pushstring(L, addition->type);
    lua_pushcclosure(L, call_method, TYPE_UPVALUE);
    lua_setfield(L, METHODS, addition->name);
    return 0;
}

// The module joins the standard libraries, which `require` finds if no script has that name.
static int run_add_module(lua_State *L) {
    addition *addition = lua_touserdata(L, CONTEXT_INDEX);
    scripts_push_native(L, "trusted");
    if (!lua_toboolean(L, -1)) {
        addition->refusal = SKULK_INVALID;
        luaL_error(L, "the module \"%s\" needs scripts that are \"trusted\", since no guard sees into it",
                   addition->name);
    }

    scripts_push_native(L, "libraries");
    lua_pushcfunction(L, addition->open);
    lua_pushstring(L, addition->name);
    lua_call(L, 1, 1);
    if (lua_isnil(L, -1)) {
        lua_pop(L, 1);
        lua_pushboolean(L, true);
    }
    lua_setfield(L, -2, addition->name);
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

    if (error.status == SKULK_BAD_DATA && addition.refusal != SKULK_OK) error.status = addition.refusal;
    return skulk_engine_fail(scripts->world, &error);
}

// The same for an addition that a replay must make too. `call` says what `first` and `second` are.
static skulk_status add_recorded(skulk_scripts *scripts, lua_CFunction run_add, addition addition,
                                 engine_call call, const char *first, const char *second) {
    bool is_recorded = recording_begin_call(scripts, call, first, second);
    skulk_status status = add(scripts, run_add, addition);
    if (is_recorded) skulk_engine_end_input(scripts->world, status == SKULK_NO_MEMORY);
    return status;
}

skulk_status skulk_scripts_add_source(skulk_scripts *scripts, const char *name, const char *text) {
    if (!scripts) return SKULK_INVALID;
    if (!name) return fail_for_null(scripts, "name");
    if (!text) return fail_for_null(scripts, "text");

    addition source = {.name = name, .text = text};
    TRY(add_recorded(scripts, run_add_source, source, ENGINE_ADD_SOURCE, name, text));
    reload_note_added_source(scripts);
    return SKULK_OK;
}

skulk_status skulk_scripts_add_function(skulk_scripts *scripts, const char *name,
                                        void (*function)(skulk_host_call *call), void *user) {
    if (!scripts) return SKULK_INVALID;
    if (!name) return fail_for_null(scripts, "name");
    if (!function) return fail_for_null(scripts, "function");

    addition added = {.name = name, .function = {function, user}};
    return add_recorded(scripts, run_add_function, added, ENGINE_ADD_FUNCTION, name, NULL);
}

skulk_status skulk_scripts_add_type(skulk_scripts *scripts, const char *type) {
    if (!scripts) return SKULK_INVALID;
    if (!type) return fail_for_null(scripts, "type");

    return add_recorded(scripts, run_add_type, (addition){.type = type}, ENGINE_ADD_TYPE, type, NULL);
}

skulk_status skulk_scripts_add_method(skulk_scripts *scripts, const char *type, const char *name,
                                      void (*function)(skulk_host_call *call), void *user) {
    if (!scripts) return SKULK_INVALID;
    if (!type) return fail_for_null(scripts, "type");
    if (!name) return fail_for_null(scripts, "name");
    if (!function) return fail_for_null(scripts, "function");

    addition method = {.type = type, .name = name, .function = {function, user}};
    return add_recorded(scripts, run_add_method, method, ENGINE_ADD_METHOD, type, name);
}

skulk_status skulk_scripts_add_module(skulk_scripts *scripts, const char *name, lua_CFunction open) {
    if (!scripts) return SKULK_INVALID;
    if (!name) return fail_for_null(scripts, "name");
    if (!open) return fail_for_null(scripts, "open");

    return add(scripts, run_add_module, (addition){.name = name, .open = open});
}
