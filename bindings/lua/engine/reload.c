// Finds the scripts' files for lib/modules.lua, and has it reload them: when asked, or when a look finds a
// change.
#include "lua/api/convert.h"
#include "lua/api/vector.h"
#include "lua/engine/scripts.h"
#include "lua/guard/library.h"
#include "platform/text.h"

#include <string.h>

// A change counts once two looks agree on it, so it takes at most twice this, of game time or of the clock's.
#define LOOK_EVERY 0.06

enum { MOST_SCRIPTS = 16384 };

// read(file): its text; or nil, why not, and whether it is missing.
static int native_read(lua_State *L) {
    skulk_scripts *scripts = scripts_of(L);
    const char *name = check_text(L, 1, "the file's name");
    skulk_error error;
    skulk_status status;
    if (!scripts->folder)
        status = error_set(&error, SKULK_NOT_FOUND, "the world has no folder of scripts");
    else if (scripts->sources.sources.count > MOST_SCRIPTS)
        status = error_set(&error, SKULK_LIMIT, "%s: a world asks for at most %d files", name, MOST_SCRIPTS);
    else
        status = sources_push(L, &scripts->sources, scripts->folder, name, &error);
    if (status == SKULK_OK) return 1;
    if (status == SKULK_NO_MEMORY) return stack_raise_no_memory(L);
    lua_pushnil(L);
    lua_pushstring(L, error.message);
    lua_pushboolean(L, status == SKULK_NOT_FOUND);
    return 3;
}

static bool add_name(void *user, const char *name) {
    text_buffer *names = user;
    text_format(names, "%s\n", name);
    return names->length < MOST_STRING_BYTES / 2;
}

// list(): the names in the scripts' folder, a line each, for guessing what a misspelt one means.
static int native_list(lua_State *L) {
    const skulk_scripts *scripts = scripts_of(L);
    text_buffer names = {.heap = scripts->guard.memory};
    if (scripts->folder && !scripts->sources.files.read)
        system_list_folder(scripts->folder, add_name, &names, NULL);
    bool is_pushed = stack_try_push_string(L, names.data, names.length);
    text_free(&names);
    return is_pushed ? 1 : stack_raise_no_memory(L);
}

static const char *behaviour_of(skulk_world *world, skulk_agent agent) {
    skulk_value name = skulk_nil();
    skulk_agent_get(world, agent, "behaviour", &name);
    return name.kind == SKULK_STRING ? name.as.string.text : NULL;
}

// running(): the behaviour whose code is running, or nil.
static int native_running(lua_State *L) {
    const skulk_scripts *scripts = scripts_of(L);
    lua_pushstring(L, scripts->call ? behaviour_of(scripts->world, scripts->call->agent) : NULL);
    return 1;
}

static bool has_behaviour(skulk_world *world, skulk_agent agent, const void *name) {
    const char *behaviour = behaviour_of(world, agent);
    return behaviour && strcmp(behaviour, name) == 0;
}

static int native_is_in_use(lua_State *L) {
    lua_pushboolean(L, scripts_find_agent(scripts_of(L), has_behaviour, luaL_checkstring(L, 1)).serial != 0);
    return 1;
}

// apart(name, f, ...): calls `f` with random numbers that come from the seed and `name` alone. So a file
// gives the same whenever it is run, and running it leaves the world's luck as it was.
static int native_apart(lua_State *L) {
    guard *guard = guard_of(L);
    uint64_t (*random)(void *user) = guard->random.draw, luck = guard->random.state;
    guard->random.draw = NULL;
    guard->random.state = skulk_world_seed(scripts_of(L)->world);
    for (const char *at = lua_tostring(L, 1); *at; at++)
        guard->random.state = guard_draw_random(guard) + (unsigned char)*at;
    int status = lua_pcall(L, lua_gettop(L) - 2, LUA_MULTRET, 0);
    guard->random.draw = random;
    guard->random.state = luck;
    return status == LUA_OK ? lua_gettop(L) - 1 : lua_error(L);
}

// announce(files): tells the host of a reload.
static int native_announce(lua_State *L) {
    skulk_engine_report(scripts_of(L)->world, SKULK_EVENT_RELOAD, luaL_checkstring(L, 1));
    return 0;
}

void reload_add_natives(lua_State *L) {
    static const luaL_Reg natives[] = {{"read", native_read},         {"list", native_list},
                                       {"running", native_running},   {"is_in_use", native_is_in_use},
                                       {"announce", native_announce}, {"apart", native_apart},
                                       {"define", define_behaviours}, {0}};
    luaL_setfuncs(L, natives, 0);
}

typedef struct load_job {
    const char *name;
    bool is_missing;
} load_job;

static int run_load(lua_State *L) {
    load_job *job = lua_touserdata(L, 1);
    scripts_push_native(L, "load_behaviour");
    lua_pushstring(L, job->name);
    lua_call(L, 1, 2);
    job->is_missing = lua_toboolean(L, -1);
    lua_pop(L, 1);
    return lua_isnil(L, -1) ? 0 : lua_error(L);
}

static skulk_status call_modules(skulk_scripts *scripts, lua_CFunction function, void *context,
                                 skulk_error *error) {
    uint32_t lent = objects_loan_count(&scripts->objects);
    skulk_status status = guard_call(&scripts->guard, function, context, NO_BUDGET, error);
    objects_end_loans(&scripts->objects, lent);
    return status;
}

static skulk_status load(void *user, const char *behaviour, skulk_error *error) {
    skulk_scripts *scripts = user;
    load_job job = {behaviour, false};
    // A host function may spawn in the middle of a reload; that behaviour is new, and swaps nothing.
    bool was_reloading = scripts->is_reloading;
    scripts->is_reloading = false;
    skulk_status status = call_modules(scripts, run_load, &job, error);
    scripts->is_reloading = was_reloading;
    return job.is_missing ? (error->status = SKULK_NOT_FOUND) : status;
}

static int run_reload(lua_State *L) {
    scripts_push_native(L, "reload");
    lua_call(L, 0, 1);
    return lua_isnil(L, -1) ? 0 : lua_error(L);
}

// A file that stays broken fails every reload, but is reported as an event only when something `has_changed`.
static skulk_status reload_scripts(skulk_scripts *scripts, bool has_changed, skulk_error *error) {
    sources_accept(&scripts->sources);
    scripts->has_new_source = false;
    scripts->is_reloading = true;
    skulk_engine_set_busy(scripts->world, true);
    skulk_status status = call_modules(scripts, run_reload, NULL, error);
    scripts->is_reloading = false;
    skulk_engine_set_busy(scripts->world, false);
    if (status != SKULK_OK && has_changed)
        skulk_engine_report(scripts->world, SKULK_EVENT_ERROR, error->message);
    guard_collect_some(&scripts->guard);
    return status;
}

static void reload_level(skulk_scripts *scripts) {
    level_watch *level = &scripts->level;
    sources_accept(level->sources);
    level->failure.status = level->rebuild(level->user, &level->failure);
    if (level->failure.status != SKULK_OK)
        skulk_engine_report(scripts->world, SKULK_EVENT_ERROR, level->failure.message);
}

skulk_status skulk_scripts_reload(skulk_scripts *scripts) {
    skulk_error error;
    if (!scripts) return SKULK_INVALID;
    if (skulk_engine_is_busy(scripts->world)) {
        error_write(&error, SKULK_BUSY,
                    "cannot reload a world from inside its own callback; do it after the step");
        return skulk_engine_fail(scripts->world, &error);
    }
    if (scripts->level.sources && sources_look(scripts->level.sources) != SOURCES_SAME) reload_level(scripts);
    bool has_changed = sources_look(&scripts->sources) != SOURCES_SAME || scripts->has_new_source;
    if (reload_scripts(scripts, has_changed, &error) != SKULK_OK)
        return skulk_engine_fail(scripts->world, &error);
    return scripts->level.failure.status == SKULK_OK
               ? SKULK_OK
               : skulk_engine_fail(scripts->world, &scripts->level.failure);
}

static void before_step(void *user, double dt) {
    skulk_scripts *scripts = user;
    if (!scripts->watches) return;
    double now = system_seconds();
    scripts->stepped_since_look += dt;
    if (scripts->stepped_since_look < LOOK_EVERY && now - scripts->last_look < LOOK_EVERY) return;
    // With steps this far apart, waiting for a second look would take longer than any editor does to save.
    bool is_rare = scripts->stepped_since_look > 2 * LOOK_EVERY || now - scripts->last_look > 2 * LOOK_EVERY;
    scripts->stepped_since_look = 0;
    scripts->last_look = now;
    source_news level = scripts->level.sources ? sources_look(scripts->level.sources) : SOURCES_SAME;
    if (level == SOURCES_CHANGED || (level == SOURCES_CHANGING && is_rare)) reload_level(scripts);
    source_news code = sources_look(&scripts->sources);
    skulk_error error;
    if (code == SOURCES_CHANGED || (code == SOURCES_CHANGING && is_rare) || scripts->has_new_source)
        reload_scripts(scripts, true, &error);
}

static int run_begin_load(lua_State *L) {
    scripts_push_native(L, "begin_load");
    lua_call(L, 0, 0);
    return 0;
}

static skulk_status before_load(void *user, skulk_error *error) {
    return call_modules(user, run_begin_load, NULL, error);
}

// A world that has loaded a save must keep no trace of what it played before.
static int run_end_load(lua_State *L) {
    bool is_loaded = *(const bool *)lua_touserdata(L, 1);
    scripts_push_native(L, "end_load");
    lua_pushboolean(L, is_loaded);
    lua_call(L, 1, 0);
    if (!is_loaded) return 0;
    code_trim_threads(scripts_of(L), 0);
    vector_clear_cache(L);
    naming_reset(L);
    return 0;
}

static void after_load(void *user, bool is_loaded) {
    skulk_error error;
    call_modules(user, run_end_load, &is_loaded, &error);
}

void reload_serve(skulk_engine *engine) {
    engine->load = load;
    engine->before_load = before_load;
    engine->after_load = after_load;
    engine->before_step = before_step;
}
