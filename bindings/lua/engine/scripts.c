// Opens a world's Lua, and lets the host add to it.
#include "lua/engine/scripts.h"

#include "lua/api/convert.h"
#include "lua/guard/library.h"

#include <stdio.h>
#include <string.h>

enum { LEAST_MEMORY = 512 << 10, LEAST_BUDGET = 1000, HOST_CALL_WORK = 100 };
enum { MOST_IDLE_THREADS = 128, LEAST_CORE_MEMORY = 64 << 20 };

void skulk_scripts_options_init(skulk_scripts_options *options) {
    if (!options) return;
    *options = (skulk_scripts_options){.size = sizeof *options,
                                       .memory_limit = (size_t)256 << 20,
                                       .agent_budget = 5000000,
                                       .step_budget = 20000000};
}

void scripts_push_native(lua_State *L, const char *name) {
    lua_rawgeti(L, LUA_REGISTRYINDEX, scripts_of(L)->natives);
    lua_getfield(L, -1, name);
    lua_remove(L, -2);
}

static void evict(skulk_scripts *scripts, skulk_agent agent, size_t bytes) {
    skulk_agent_view view;
    skulk_agent_view_init(&view);
    skulk_agent_read(scripts->world, agent, &view);
    char text[512];
    snprintf(text, sizeof text,
             "%s.lua: out of memory: the scripts may hold %zu KiB, and this agent holds %zu KiB",
             view.behaviour ? view.behaviour : "?", scripts->guard.heap.limit >> 10, bytes >> 10);
    skulk_engine_evict(scripts->world, agent, text);
}

skulk_agent scripts_find_agent(skulk_scripts *scripts,
                               bool (*fits)(skulk_world *world, skulk_agent agent, const void *wanted),
                               const void *wanted) {
    size_t count = 0;
    skulk_world_find(scripts->world, NULL, NULL, 0, &count);
    skulk_agent *agents = memory_zeroed(&scripts->guard.memory, count, sizeof *agents), found = {0};
    if (!agents || skulk_world_find(scripts->world, NULL, agents, count, &count) != SKULK_OK) count = 0;
    for (size_t i = 0; i < count && found.serial == 0; i++)
        if (fits(scripts->world, agents[i], wanted)) found = agents[i];
    memory_free(&scripts->guard.memory, agents);
    return found;
}

static bool is_owner(skulk_world *world, skulk_agent agent, const void *owner) {
    (void)world;
    return agent.slot + 1 == *(const size_t *)owner;
}

void scripts_relieve(skulk_scripts *scripts) {
    size_t owner = guard_enforce_limit(&scripts->guard);
    if (owner == 0) return;
    // What it has put where it cannot be dropped, such as in a module, is not held against it twice.
    size_t bytes = scripts->guard.heap.held.items[owner];
    scripts->guard.heap.held.items[owner] = 0;
    skulk_agent holder = scripts_find_agent(scripts, is_owner, &owner);
    if (holder.serial != 0) evict(scripts, holder, bytes);
}

static void after_step(void *user) {
    skulk_scripts *scripts = user;
    bridge_end_step(scripts->side);
    code_trim_threads(scripts, MOST_IDLE_THREADS);
    guard_collect_some(&scripts->guard);
    scripts_relieve(scripts);
}

static void destroy(void *user) {
    skulk_scripts *scripts = user;
    skulk_allocator heap = scripts->sources.heap;
    guard_close(&scripts->guard);
    sources_free(&scripts->sources);
    objects_free(&scripts->objects);
    memory_free(&heap, scripts->idle_threads.items);
    memory_free(&heap, scripts->folder);
    memory_free(&heap, scripts);
}

static uint64_t draw_random(void *user) { return skulk_world_random(((skulk_scripts *)user)->world); }

static void print_line(void *user, const char *text) {
    const skulk_scripts *scripts = user;
    if (scripts->call)
        skulk_agent_log(scripts->world, scripts->call->agent, text);
    else
        skulk_engine_report(scripts->world, SKULK_EVENT_LOG, text);
}

static int set_up(lua_State *L) {
    const skulk_scripts_options *options = lua_touserdata(L, 1);
    skulk_scripts *scripts = scripts_of(L);
    scripts->scratch = lua_newthread(L);
    luaL_ref(L, LUA_REGISTRYINDEX);
    stack_push_weak_table(L, "v");
    scripts->codes = luaL_ref(L, LUA_REGISTRYINDEX);
    lua_pushboolean(L, false);
    scripts->copied = luaL_ref(L, LUA_REGISTRYINDEX);

    library_open(L, options->trusted);
    api_open(L, NULL, WAITING_METHODS);
    lua_setfield(L, -2, "skulk");
    scripts->side = handles_new_world(L);
    scripts->side->world = scripts->world;
    scripts->objects = (object_table){.memory = &scripts->sources.heap, .scratch = scripts->scratch};
    scripts->side->guard = &scripts->guard;
    scripts->side->objects = &scripts->objects;
    scripts->side->up = skulk_world_up(scripts->world);
    lua_setfield(L, -2, "world");
    waiting_add_natives(L);
    when_add_natives(L);
    reload_add_natives(L);
    static const char *const files[] = {"places", "behaviour", "control", "modules"};
    for (size_t i = 0; i < COUNT_OF(files); i++) {
        library_run(L, files[i], -1);
        lua_pop(L, 1);
    }
    scripts->natives = luaL_ref(L, LUA_REGISTRYINDEX);
    return 0;
}

static skulk_status check_options(const char *folder, const skulk_scripts_options *options,
                                  skulk_error *error) {
    if (options->memory_limit < LEAST_MEMORY || options->memory_limit > SIZE_MAX / 4)
        return error_set(error, SKULK_INVALID, "\"memory_limit\" is %zu; expected bytes, from %d up",
                         options->memory_limit, LEAST_MEMORY);
    if (options->agent_budget < LEAST_BUDGET || options->step_budget < LEAST_BUDGET)
        return error_set(error, SKULK_INVALID, "\"agent_budget\" and \"step_budget\" must be at least %d",
                         LEAST_BUDGET);
    if (folder && *folder && !options->files.read && !system_stamp(folder).is_folder)
        return error_set(error, SKULK_NOT_FOUND, "%s: there is no such folder of scripts", folder);
    return SKULK_OK;
}

static skulk_status start(skulk_scripts *scripts, const char *folder, skulk_scripts_options *options,
                          skulk_error *error) {
    skulk_allocator heap = scripts->sources.heap;
    if (folder && !(scripts->folder = memory_copy_span(&heap, folder, strlen(folder))))
        return error_no_memory(error);
    TRY(guard_open(&scripts->guard, heap, options->memory_limit, error));
    scripts->guard.random.draw = draw_random;
    scripts->guard.print = print_line;
    scripts->guard.user = scripts;
    TRY(guard_call(&scripts->guard, set_up, options, NO_BUDGET, error));

    skulk_engine engine;
    skulk_engine_init(&engine);
    engine.user = scripts;
    engine.agent_budget = options->agent_budget;
    engine.step_budget = options->step_budget;
    engine.memory_budget =
        options->memory_limit > LEAST_CORE_MEMORY ? options->memory_limit : LEAST_CORE_MEMORY;
    engine.after_step = after_step;
    engine.close = destroy;
    code_serve(&engine);
    objects_serve(&engine);
    pack_serve(&engine);
    reload_serve(&engine);
    skulk_status status = skulk_engine_attach(scripts->world, &engine);
    return status == SKULK_OK ? SKULK_OK : error_set(error, status, "%s", skulk_world_error(scripts->world));
}

static skulk_status create(skulk_world *world, const char *folder, const skulk_scripts_options *options,
                           skulk_scripts **out, skulk_error *error) {
    skulk_scripts_options chosen;
    skulk_scripts_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_scripts_options_init", error));
    TRY(check_options(folder, &chosen, error));
    skulk_allocator heap = skulk_engine_allocator(world);
    skulk_scripts *scripts = memory_zeroed(&heap, 1, sizeof *scripts);
    if (!scripts) return error_no_memory(error);
    scripts->world = world;
    scripts->sources = (source_list){.heap = heap, .files = chosen.files};
    scripts->watches = chosen.watch;
    scripts->last_look = system_seconds();
    skulk_status status = start(scripts, folder, &chosen, error);
    if (status != SKULK_OK)
        destroy(scripts);
    else if (out)
        *out = scripts;
    return status;
}

skulk_status skulk_scripts_open(skulk_world *world, const char *folder, const skulk_scripts_options *options,
                                skulk_scripts **out) {
    skulk_error error;
    if (out) *out = NULL;
    if (!world) return SKULK_INVALID;
    return create(world, folder, options, out, &error) == SKULK_OK ? SKULK_OK
                                                                   : skulk_engine_fail(world, &error);
}

typedef struct host_function {
    void (*function)(skulk_host_call *call);
    void *user;
} host_function;

static int call_host(lua_State *L) {
    const host_function *target = lua_touserdata(L, lua_upvalueindex(1));
    skulk_scripts *scripts = scripts_of(L);
    int count = lua_gettop(L);
    meter_charge(L, HOST_CALL_WORK);
    luaL_checkstack(L, count + LUA_MINSTACK, "too many arguments");
    skulk_value *arguments = lua_newuserdatauv(L, (size_t)count * sizeof *arguments, 0);
    for (int i = 0; i < count; i++)
        arguments[i] = convert_plain(L, scripts->side, i + 1, "an argument for the host");
    skulk_host_call call = {
        .world = scripts->world, .user = target->user, .arguments = arguments, .count = (size_t)count};
    if (scripts->call) call.agent = scripts->call->agent;
    uint64_t spent = scripts->guard.meter.spent;
    target->function(&call);
    // The host's work and time are not the script's.
    scripts->guard.meter.spent = spent;
    scripts->guard.meter.last_clock = 0;
    if (call.error) return luaL_error(L, "host.%s: %s", lua_tostring(L, lua_upvalueindex(2)), call.error);
    size_t more = call.more && call.more_count < UINT16_MAX ? call.more_count : 0;
    luaL_checkstack(L, (int)more + LUA_MINSTACK, "too many results");
    convert_push(L, scripts->side, &call.result);
    for (size_t i = 0; i < more; i++) convert_push(L, scripts->side, &call.more[i]);
    return (int)more + 1;
}

typedef struct addition {
    const char *name, *text;
    host_function target;
} addition;

static int add(lua_State *L) {
    const addition *what = lua_touserdata(L, 1);
    scripts_push_native(L, what->text ? "sources" : "host");
    lua_pushstring(L, what->name);
    if (what->text) {
        lua_pushstring(L, what->text);
    } else {
        *(host_function *)lua_newuserdatauv(L, sizeof what->target, 0) = what->target;
        lua_pushvalue(L, -2);
        lua_pushcclosure(L, call_host, 2);
    }
    lua_rawset(L, -3);
    return 0;
}

// `missing` names the argument that is NULL, if one is.
static skulk_status add_to(skulk_scripts *scripts, addition what, const char *missing) {
    skulk_error error;
    if (!scripts) return SKULK_INVALID;
    if (!what.name || missing)
        error_write(&error, SKULK_INVALID, "\"%s\" is NULL", what.name ? missing : "name");
    else if (guard_call(&scripts->guard, add, &what, NO_BUDGET, &error) == SKULK_OK)
        return SKULK_OK;
    return skulk_engine_fail(scripts->world, &error);
}

skulk_status skulk_scripts_add_source(skulk_scripts *scripts, const char *name, const char *text) {
    TRY(add_to(scripts, (addition){.name = name, .text = text}, text ? NULL : "text"));
    scripts->has_new_source = true;
    return SKULK_OK;
}

skulk_status skulk_scripts_add_function(skulk_scripts *scripts, const char *name,
                                        void (*function)(skulk_host_call *call), void *user) {
    return add_to(scripts, (addition){.name = name, .target = {function, user}},
                  function ? NULL : "function");
}
