// Gives lib/modules.lua the scripts' files, and calls it to load a behaviour, to reload, and around the load
// of a save.
#include "lua/engine/modules.h"

#include "lua/api/vector.h"
#include "lua/common/check.h"
#include "lua/engine/define.h"
#include "lua/engine/threads.h"
#include "lua/guard/naming.h"

#include <string.h>

// Calls from Lua

// read_file(name) gives the file's text; or nil, a message, and whether the file is missing.
static int native_read_file(lua_State *L) {
    skulk_error error;
    skulk_status status = recording_push_file(L, check_text(L, 1, "the file's name"), &error);
    if (status == SKULK_OK) return 1;
    if (status == SKULK_NO_MEMORY) return stack_raise_no_memory(L);

    lua_pushnil(L);
    lua_pushstring(L, error.message);
    lua_pushboolean(L, status == SKULK_NOT_FOUND);
    return 3;
}

// list_folder() gives the names in the scripts' folder, a line each, for guessing what a misspelt one means.
static int native_list_folder(lua_State *L) {
    return recording_push_listing(L) ? 1 : stack_raise_no_memory(L);
}

// lines_of_function(f) gives its file, first line and last line; or nothing, unless it is from a file.
static int native_lines_of_function(lua_State *L) {
    luaL_checktype(L, 1, LUA_TFUNCTION);
    lua_settop(L, 1);

    lua_Debug function;
    lua_pushvalue(L, 1);
    lua_getinfo(L, ">S", &function);
    if (function.source[0] != '@') return 0;

    lua_pushstring(L, function.source + 1);
    lua_pushinteger(L, function.linedefined);
    lua_pushinteger(L, function.lastlinedefined);
    return 3;
}

// Gives NULL if the agent has none.
static const char *behaviour_of(skulk_world *world, skulk_agent agent) {
    skulk_value name = skulk_nil();
    skulk_agent_get(world, agent, "behaviour", &name);
    return name.kind == SKULK_STRING ? name.as.string.text : NULL;
}

// running_behaviour() gives the name of the behaviour whose code is running, or nil.
static int native_running_behaviour(lua_State *L) {
    const skulk_scripts *scripts = scripts_of(L);
    lua_pushstring(L, scripts->call ? behaviour_of(scripts->world, scripts->call->agent) : NULL);
    return 1;
}

static bool has_behaviour(skulk_world *world, skulk_agent agent, const void *name) {
    const char *behaviour = behaviour_of(world, agent);
    return behaviour && strcmp(behaviour, name) == 0;
}

// is_in_use(name) gives whether any agent has that behaviour.
static int native_is_in_use(lua_State *L) {
    skulk_agent agent = scripts_find_agent(scripts_of(L), has_behaviour, luaL_checkstring(L, 1));
    lua_pushboolean(L, agent.serial != 0);
    return 1;
}

// call_with_own_random(name, f, ...) calls `f` with random numbers that come from the seed and `name` alone.
// So a file gives the same whenever it is run, and running it leaves the world's random numbers as they were.
static int native_call_with_own_random(lua_State *L) {
    enum { NAME = 1, FUNCTION };
    guard *guard = guard_of(L);
    guard_random outer = guard->random;

    guard->random = (guard_random){.state = skulk_world_seed(scripts_of(L)->world)};
    for (const char *at = lua_tostring(L, NAME); *at; at++)
        guard->random.state = guard_draw_random(guard) + (unsigned char)*at;

    recording_state *recording = &scripts_of(L)->recording;
    recording->files_running++;
    int status = lua_pcall(L, lua_gettop(L) - FUNCTION, LUA_MULTRET, 0);
    recording->files_running--;
    guard->random = outer;
    return status == LUA_OK ? lua_gettop(L) - NAME : lua_error(L);
}

// report_reload(files) tells the host which files have been reloaded, and which tracks could not be kept.
static int native_report_reload(lua_State *L) {
    skulk_scripts *scripts = scripts_of(L);
    const char *restarts = scripts->keeping.restarts;
    const char *message = lua_pushfstring(L, "%s%s", luaL_checkstring(L, 1), restarts ? restarts : "");
    memory_free(&scripts->memory, restarts);
    scripts->keeping.restarts = NULL;

    skulk_engine_report(scripts->world, SKULK_EVENT_RELOAD, message);
    keeping_explain_restarts(scripts);
    return 0;
}

void modules_add_natives(lua_State *L) {
    static const luaL_Reg natives[] = {{"read_file", native_read_file},
                                       {"list_folder", native_list_folder},
                                       {"lines_of_function", native_lines_of_function},
                                       {"running_behaviour", native_running_behaviour},
                                       {"is_in_use", native_is_in_use},
                                       {"call_with_own_random", native_call_with_own_random},
                                       {"report_reload", native_report_reload},
                                       {"define", define_behaviours},
                                       {0}};
    luaL_setfuncs(L, natives, 0);
}

// Calls into Lua

// It needs no budget, since lib/modules.lua gives each file a meter of its own.
static skulk_status call_modules(skulk_scripts *scripts, lua_CFunction function, void *context,
                                 skulk_error *error) {
    uint32_t loan_count = objects_loan_count(&scripts->objects);
    skulk_status status = guard_call(&scripts->guard, function, context, NO_BUDGET, error);
    objects_end_loans(&scripts->objects, loan_count);
    return status;
}

// lib/modules.lua returns a problem, or nil, where it could have raised an error. This raises the one on top.
static int raise_any_problem(lua_State *L) { return lua_isnil(L, -1) ? 0 : lua_error(L); }

typedef struct behaviour_request {
    const char *name;
    bool is_missing; // The answer: the behaviour has no file.
} behaviour_request;

static int run_load_behaviour(lua_State *L) {
    behaviour_request *request = lua_touserdata(L, CONTEXT_INDEX);
    scripts_push_native(L, "load_behaviour");
    lua_pushstring(L, request->name);
    lua_call(L, 1, 2); // Stack: problem, is_missing

    request->is_missing = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return raise_any_problem(L);
}

static skulk_status load_behaviour(void *user, const char *name, skulk_error *error) {
    skulk_scripts *scripts = user;
    behaviour_request request = {.name = name};

    // A host function may spawn in the middle of a reload. That behaviour is new, and swaps nothing.
    bool was_reloading = scripts->is_reloading;
    scripts->is_reloading = false;
    skulk_status status = call_modules(scripts, run_load_behaviour, &request, error);
    scripts->is_reloading = was_reloading;
    if (!request.is_missing) return status;

    error->status = SKULK_NOT_FOUND;
    return SKULK_NOT_FOUND;
}

static int run_reload(lua_State *L) {
    scripts_push_native(L, "reload");
    lua_call(L, 0, 1);
    return raise_any_problem(L);
}

skulk_status modules_reload(skulk_scripts *scripts, skulk_error *error) {
    ASSERT(!scripts->is_reloading && !scripts->call);
    scripts->is_reloading = true;
    skulk_engine_set_busy(scripts->world, true);

    skulk_status status = call_modules(scripts, run_reload, NULL, error);

    scripts->is_reloading = false;
    skulk_engine_set_busy(scripts->world, false);
    return status;
}

static int run_begin_load(lua_State *L) {
    scripts_push_native(L, "begin_load");
    lua_call(L, 0, 0);
    return 0;
}

static skulk_status before_load(void *user, skulk_error *error) {
    return call_modules(user, run_begin_load, NULL, error);
}

static int run_end_load(lua_State *L) {
    bool is_loaded = *(const bool *)lua_touserdata(L, CONTEXT_INDEX);
    skulk_scripts *scripts = scripts_of(L);
    naming_end_staging(L, is_loaded);
    scripts_push_native(L, "end_load");
    lua_pushboolean(L, is_loaded);
    lua_call(L, 1, 0);
    if (!is_loaded) return 0;

    // A world that has loaded a save must keep no trace of what it played before.
    if (!scripts->keeping.is_loading_image) threads_trim(scripts, 0);
    vector_clear_cache(L);
    keeping_explain_restarts(scripts);
    return 0;
}

static void after_load(void *user, bool is_loaded) {
    skulk_error ignored;
    call_modules(user, run_end_load, &is_loaded, &ignored);

    keeping_state *keeping = &((skulk_scripts *)user)->keeping;
    if (is_loaded && keeping->follows_saves)
        keeping->is_on = keeping->is_loading_image || keeping->was_on_at_first;
    keeping->is_loading_image = false;
}

void modules_set_callbacks(skulk_engine *engine) {
    engine->load = load_behaviour;
    engine->before_load = before_load;
    engine->after_load = after_load;
}
