// Opens a world's Lua engine, attaches it to the world, and closes it with the world.
#include "lua/api/api.h"
#include "lua/api/handles.h"
#include "lua/engine/code.h"
#include "lua/engine/conditions.h"
#include "lua/engine/fields.h"
#include "lua/engine/modules.h"
#include "lua/engine/pack.h"
#include "lua/engine/reload.h"
#include "lua/engine/source_text.h"
#include "lua/engine/threads.h"
#include "lua/engine/waiting.h"
#include "lua/guard/library.h"
#include "lua/guard/memory.h"

// docs/limits.md lists these.
enum { DEFAULT_MEMORY_LIMIT = 256 * MIB, DEFAULT_AGENT_BUDGET = 5000000, DEFAULT_STEP_BUDGET = 20000000 };
enum { LEAST_MEMORY_LIMIT = 512 * KIB, LEAST_BUDGET = 1000 };

// What scripts may have the core hold is `memory_limit` again, and at least this.
enum { LEAST_CORE_MEMORY = 64 * MIB };

// How many idle threads are kept from one step to the next.
enum { MOST_IDLE_THREADS = 128 };

void skulk_scripts_options_init_sized(skulk_scripts_options *options, size_t size) {
    const skulk_scripts_options defaults = {.memory_limit = DEFAULT_MEMORY_LIMIT,
                                            .agent_budget = DEFAULT_AGENT_BUDGET,
                                            .step_budget = DEFAULT_STEP_BUDGET,
                                            .keep_tracks = -1};
    options_init(options, size, &defaults, sizeof defaults);
}

void(skulk_scripts_options_init)(skulk_scripts_options *options) {
    skulk_scripts_options_init_sized(options, offsetof(skulk_scripts_options, keep_tracks));
}

// Callbacks for the world and for the guard

static void after_step(void *user) {
    skulk_scripts *scripts = user;
    bridge_end_step(scripts->bridge);
    threads_trim(scripts, MOST_IDLE_THREADS);
    guard_collect_some(&scripts->guard);
    scripts_enforce_memory_limit(scripts);
}

// It also cleans up after an opening that failed halfway.
static void close_scripts(void *user) {
    skulk_scripts *scripts = user;
    skulk_allocator memory = scripts->memory;
    if (scripts->spectator.user) scripts->spectator.close(scripts->spectator.user);
    guard_close(&scripts->guard);
    sources_free(&scripts->sources);
    objects_free(&scripts->objects);
    array_free(&memory, &scripts->idle_threads);
    memory_free(&memory, scripts->keeping.restarts);
    memory_free(&memory, scripts->folder);
    memory_free(&memory, scripts);
}

static uint64_t draw_from_world(void *user) {
    const skulk_scripts *scripts = user;
    return skulk_world_random(scripts->world);
}

static void print_as_event(void *user, const char *text) {
    const skulk_scripts *scripts = user;
    if (scripts->call)
        skulk_agent_log(scripts->world, scripts->call->agent, text);
    else
        skulk_engine_report(scripts->world, SKULK_EVENT_LOG, text);
}

// Filling the Lua state

static void create_references(lua_State *L, skulk_scripts *scripts) {
    scripts->scratch = lua_newthread(L);
    luaL_ref(L, LUA_REGISTRYINDEX);
    scripts->objects = (object_table){.memory = &scripts->memory, .scratch = scripts->scratch};

    scripts->parking.keeper = lua_newthread(L);
    luaL_ref(L, LUA_REGISTRYINDEX);

    stack_push_weak_table(L, "v");
    scripts->functions = luaL_ref(L, LUA_REGISTRYINDEX);

    // Any value but nil reserves the reference.
    lua_pushboolean(L, false);
    scripts->last_copy = luaL_ref(L, LUA_REGISTRYINDEX);
}

static void push_world(lua_State *L, skulk_scripts *scripts) {
    scripts->bridge = handles_new_world(L);
    handles_anchor_living(L, scripts->bridge);
    scripts->bridge->guard = &scripts->guard;
    scripts->bridge->objects = &scripts->objects;
    bridge_attach(scripts->bridge, scripts->world);
}

static int fill_state(lua_State *L) {
    // Each of these files of lib/ needs those before it.
    static const char *const files[] = {"locations", "behaviour", "control",
                                        "search",    "modules",   "recording"};
    const skulk_scripts_options *options = lua_touserdata(L, CONTEXT_INDEX);
    skulk_scripts *scripts = scripts_of(L);
    create_references(L, scripts);

    library_open(L, options->trusted);
    int natives = lua_gettop(L);
    api_open(L, WAITING_WORLD_METHODS, WAITING_METHODS);
    lua_setfield(L, natives, "skulk");
    push_world(L, scripts);
    lua_setfield(L, natives, "world");
    waiting_add_natives(L);
    conditions_add_natives(L);
    modules_add_natives(L);
    source_text_add_natives(L);
    keeping_add_natives(L);

    for (size_t i = 0; i < COUNT_OF(files); i++) {
        library_run(L, files[i], natives);
        lua_pop(L, 1);
    }

    ASSERT(lua_gettop(L) == natives);
    scripts->natives = luaL_ref(L, LUA_REGISTRYINDEX);
    return 0;
}

// Opening

static skulk_status check_options(const char *folder, const skulk_scripts_options *options,
                                  skulk_error *error) {
    if (options->memory_limit > MOST_MEMORY_LIMIT)
        return error_set(error, SKULK_INVALID, "\"memory_limit\" is %zu; expected bytes, up to %zu",
                         options->memory_limit, (size_t)MOST_MEMORY_LIMIT);
    if (options->memory_limit < LEAST_MEMORY_LIMIT)
        return error_set(error, SKULK_INVALID, "\"memory_limit\" is %zu; expected bytes, from %d up",
                         options->memory_limit, LEAST_MEMORY_LIMIT);
    if (options->agent_budget < LEAST_BUDGET || options->step_budget < LEAST_BUDGET)
        return error_set(error, SKULK_INVALID, "\"agent_budget\" and \"step_budget\" must be at least %d",
                         LEAST_BUDGET);

    bool is_on_disk = folder && *folder && !options->files.read;
    if (is_on_disk && !system_stamp(folder).is_folder)
        return error_set(error, SKULK_NOT_FOUND, "%s: there is no such folder of scripts", folder);
    return SKULK_OK;
}

static skulk_status attach_engine(skulk_scripts *scripts, const skulk_scripts_options *options,
                                  skulk_error *error) {
    skulk_engine engine;
    skulk_engine_init(&engine);
    engine.user = scripts;
    engine.agent_budget = options->agent_budget;
    engine.step_budget = options->step_budget;
    engine.memory_budget =
        options->memory_limit > LEAST_CORE_MEMORY ? options->memory_limit : LEAST_CORE_MEMORY;

    engine.after_step = after_step;
    engine.close = close_scripts;
    engine.pack = pack_objects;
    engine.unpack = unpack_objects;
    code_set_callbacks(&engine);
    fields_set_callbacks(&engine);
    modules_set_callbacks(&engine);
    reload_set_callbacks(&engine);

    skulk_status status = skulk_engine_attach(scripts->world, &engine);
    if (status != SKULK_OK) return error_set(error, status, "%s", skulk_world_error(scripts->world));

    keeping_attach(scripts);
    recording_attach(scripts);
    return SKULK_OK;
}

// On success the world owns `scripts`.
static skulk_status start(skulk_scripts *scripts, const char *folder, skulk_scripts_options *options,
                          skulk_error *error) {
    if (folder) {
        scripts->folder = memory_copy_text(&scripts->memory, folder);
        if (!scripts->folder) return error_no_memory(error);
    }
    scripts->sources = (source_list){.memory = scripts->memory, .files = options->files};
    reload_init(scripts, options->watch);

    TRY(guard_open(&scripts->guard, scripts->memory, options->memory_limit, error));
    scripts->guard.random.draw = draw_from_world;
    scripts->guard.print = print_as_event;
    scripts->guard.user = scripts;
    TRY(guard_call(&scripts->guard, fill_state, options, NO_BUDGET, error));

    scripts->keeping.follows_saves = options->keep_tracks < 0;
    bool is_default = options->keep_tracks < 0 && skulk_engine_edition(scripts->world) >= 2;
    scripts->keeping.is_on = options->keep_tracks > 0 || is_default;
    scripts->keeping.was_on_at_first = scripts->keeping.is_on;
    TRY(keeping_open(scripts, error));
    return attach_engine(scripts, options, error);
}

static skulk_status create(skulk_world *world, const char *folder, const skulk_scripts_options *given,
                           skulk_scripts **out, skulk_error *error) {
    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    TRY(options_read(&options, sizeof options, given, "skulk_scripts_options_init", error));
    TRY(check_options(folder, &options, error));

    skulk_allocator memory = skulk_engine_allocator(world);
    skulk_scripts *scripts = memory_zeroed(&memory, 1, sizeof *scripts);
    if (!scripts) return error_no_memory(error);
    scripts->memory = memory;
    scripts->world = world;

    skulk_status status = start(scripts, folder, &options, error);
    if (status != SKULK_OK)
        close_scripts(scripts);
    else if (out)
        *out = scripts;
    return status;
}

skulk_status skulk_scripts_open(skulk_world *world, const char *folder, const skulk_scripts_options *options,
                                skulk_scripts **out) {
    if (out) *out = NULL;
    if (!world) return SKULK_INVALID;

    skulk_error error;
    if (create(world, folder, options, out, &error) == SKULK_OK) return SKULK_OK;
    return skulk_engine_fail(world, &error);
}
