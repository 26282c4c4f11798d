// Builds a scene's world from its table, and rebuilds its level when that is edited.
#include "lua/scene.h"

#include "lua/convert.h"
#include "lua/scripts.h"
#include "platform/files.h"
#include "platform/pool.h"

#include <math.h>
#include <string.h>

void skulk_scene_options_init(skulk_scene_options *options) {
    if (options) *options = (skulk_scene_options){.size = sizeof *options, .watch = -1};
}

skulk_scene *scene_create(const skulk_scene_options *options) {
    skulk_scene *scene = heap_take(options ? &options->allocator : NULL, 1, sizeof *scene);
    if (!scene) return NULL;
    if (options)
        scene->options = *options;
    else
        skulk_scene_options_init(&scene->options);
    scene->sources = (source_list){.heap = scene->options.allocator, .files = scene->options.files};
    return scene;
}

skulk_status skulk_scene_close(skulk_scene *scene) {
    if (!scene) return SKULK_OK;
    TRY(skulk_world_destroy(scene->world));
    skulk_allocator heap = scene->options.allocator;
    if (scene->side) scene->side->world = NULL;
    sandbox_close(&scene->box);
    thread_pool_stop(&scene->jobs);
    skulk_level_destroy(scene->level);
    skulk_level_destroy(scene->next_level);
    sources_free(&scene->sources);
    heap_free(&heap, scene->path);
    heap_free(&heap, scene->level_file);
    heap_free(&heap, scene->title);
    heap_free(&heap, scene->folder);
    heap_free(&heap, scene);
    return SKULK_OK;
}

void scene_fail(lua_State *L, skulk_scene *scene, const skulk_error *error) {
    scene->status = error->status;
    lua_pushstring(L, error->message);
    lua_error(L);
}

// `what`, which may be NULL, goes before the world's message.
static void try_world(lua_State *L, skulk_scene *scene, skulk_status status, const char *what) {
    if (status == SKULK_OK) return;
    skulk_error error;
    // A script's own message starts with its file and line already.
    bool is_placed = !what || status == SKULK_BAD_DATA;
    fail_write(&error, status, "%s%s%s", is_placed ? "" : what, is_placed ? "" : ": ",
               skulk_world_error(scene->world));
    scene_fail(L, scene, &error);
}

const char *scene_push_path(lua_State *L, const skulk_scene *scene, const char *name) {
    if (!scene->path || file_is_absolute(name)) return lua_pushstring(L, name);
    lua_pushlstring(L, scene->path, (size_t)(file_name(scene->path) - scene->path));
    lua_pushstring(L, name);
    lua_concat(L, 2);
    return lua_tostring(L, -1);
}

char *scene_keep_text(lua_State *L, skulk_scene *scene, const char *text) {
    char *copy = heap_copy_text(&scene->options.allocator, text, strlen(text));
    if (!copy) sandbox_out_of_memory(L);
    return copy;
}

// Pushes the table that the world's handle keeps, and gives its index.
static int push_kept(lua_State *L, const skulk_scene *scene) {
    bridge_push_world(L, scene->side);
    lua_getiuservalue(L, -1, 1);
    lua_remove(L, -2);
    return lua_gettop(L);
}

skulk_status scene_call(skulk_scene *scene, lua_CFunction function, void *context, skulk_error *error) {
    skulk_status status = SKULK_OK;
    scene->status = SKULK_BAD_DATA;
    if (scene->box.L) {
        sandbox_collect_some(&scene->box);
        status = sandbox_call(&scene->box, function, context, LOAD_BUDGET, error);
    } else {
        lua_State *L = scene->thread;
        if (!lua_checkstack(L, 2)) return fail_no_memory(error);
        lua_pushcfunction(L, function);
        lua_pushlightuserdata(L, context);
        if (lua_pcall(L, 1, 0, 0) == LUA_OK) return SKULK_OK;
        status =
            fail_with(error, SKULK_BAD_DATA, "%s",
                      lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error that is no string");
        lua_pop(L, 1);
    }
    return status == SKULK_BAD_DATA ? (error->status = scene->status) : status;
}

typedef struct host_entry {
    skulk_scene *scene;
    lua_Integer index; // Of the function, in the kept table.
} host_entry;

static int run_host_function(lua_State *L) {
    skulk_host_call *call = lua_touserdata(L, 1);
    const host_entry *entry = call->user;
    bridge *side = entry->scene->side;
    int kept = push_kept(L, entry->scene);
    luaL_checkstack(L, (int)call->count + LUA_MINSTACK, "too many arguments");
    lua_rawgeti(L, kept, entry->index);
    for (size_t i = 0; i < call->count; i++) convert_push(L, side, &call->arguments[i]);
    lua_call(L, (int)call->count, LUA_MULTRET);
    int count = lua_gettop(L) - kept;
    if (count == 0) return 0;
    luaL_checkstack(L, count + LUA_MINSTACK, "too many results");
    skulk_value *results = lua_newuserdatauv(L, (size_t)count * sizeof *results, 0);
    for (int i = 0; i < count; i++) results[i] = convert_plain(L, side, kept + 1 + i, "its result");
    // All that the results point to is on the stack, and must outlast this call.
    lua_createtable(L, 2 * count + 1, 0);
    lua_insert(L, kept + 1);
    for (int i = 2 * count + 1; i > 0; i--) lua_rawseti(L, kept + 1, i);
    lua_setfield(L, kept, "results");
    call->result = results[0];
    call->more = results + 1;
    call->more_count = (size_t)count - 1;
    return 0;
}

static void call_host_function(skulk_host_call *call) {
    skulk_scene *scene = ((const host_entry *)call->user)->scene;
    if (scene_call(scene, run_host_function, call, &scene->host_failure) != SKULK_OK)
        call->error = scene->host_failure.message;
}

static void add_host_functions(lua_State *L, skulk_scene *scene, int table, int kept) {
    if (!convert_option(L, table, "host", LUA_TTABLE)) return;
    int functions = lua_gettop(L);
    for (lua_pushnil(L); lua_next(L, functions);) {
        const char *name = convert_text(L, -2, "a name in \"host\"");
        if (!lua_isfunction(L, -1))
            luaL_error(L, "host.%s is %s; expected a function", name, convert_type(L, -1));
        lua_Integer index = (lua_Integer)lua_rawlen(L, kept) + 1;
        lua_rawseti(L, kept, index);
        host_entry *entry = lua_newuserdatauv(L, sizeof *entry, 0);
        *entry = (host_entry){scene, index};
        lua_rawseti(L, kept, index + 1);
        try_world(L, scene, skulk_scripts_add_function(scene->scripts, name, call_host_function, entry),
                  NULL);
    }
}

// A whole number from 0 to `most`, or `otherwise`.
static uint64_t read_count(lua_State *L, int table, const char *key, uint64_t most, uint64_t otherwise) {
    if (!convert_option(L, table, key, LUA_TNUMBER)) return otherwise;
    int is_whole;
    lua_Integer count = lua_tointegerx(L, -1, &is_whole);
    if (!is_whole || (uint64_t)count > most)
        luaL_error(L, "\"%s\" is %s; expected a whole number from 0 to %I", key,
                   isnan(lua_tonumber(L, -1)) ? "NaN" : luaL_tolstring(L, -1, NULL),
                   (lua_Integer)(most < INT64_MAX ? most : INT64_MAX));
    return (uint64_t)count;
}

static bool read_flag(lua_State *L, int table, const char *key) {
    return convert_option(L, table, key, LUA_TBOOLEAN) && lua_toboolean(L, -1);
}

static void create_world(lua_State *L, skulk_scene *scene, int table) {
    skulk_error error;
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = scene->options.allocator;
    options.seed = read_count(L, table, "seed", UINT64_MAX, 0);
    if (scene->options.has_seed) options.seed = scene->options.seed;
    uint32_t threads = (uint32_t)read_count(L, table, "threads", THREAD_POOL_LIMIT, 1);
    if (scene->options.threads > 0) threads = scene->options.threads;
    convert_option(L, table, "level", LUA_TNONE);
    scene_read_level(L, scene, -1);
    scene->level = scene->next_level;
    scene->next_level = NULL;
    if (thread_pool_start(&options.allocator, threads, &scene->jobs, &error) != SKULK_OK)
        scene_fail(L, scene, &error);
    options.jobs = scene->jobs;
    if (skulk_world_create(scene->level, &options, &scene->world, &error) == SKULK_OK) return;
    if (scene->level_file) fail_write(&error, error.status, "%s: %s", scene->level_file, error.message);
    scene_fail(L, scene, &error);
}

static skulk_status rebuild_level(void *user, skulk_error *error);

static void open_scripts(lua_State *L, skulk_scene *scene, int table) {
    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    options.files = scene->options.files;
    options.watch = read_flag(L, table, "watch");
    if (scene->options.watch >= 0) options.watch = scene->options.watch > 0;
    // A scene's file may be a modder's, so it can tighten the guards, and only a host can loosen them.
    options.trusted = read_flag(L, table, "trusted");
    if (options.trusted && scene->path)
        luaL_error(L, "only a host can make scripts \"trusted\", not a scene's file");
    options.memory_limit = (size_t)read_count(
        L, table, "memory_limit", scene->path ? options.memory_limit : SIZE_MAX / 4, options.memory_limit);
    options.agent_budget = read_count(L, table, "agent_budget",
                                      scene->path ? options.agent_budget : NO_BUDGET, options.agent_budget);
    options.step_budget = read_count(L, table, "step_budget", scene->path ? options.step_budget : NO_BUDGET,
                                     options.step_budget);
    if (convert_option(L, table, "scripts", LUA_TSTRING))
        scene->folder =
            scene_keep_text(L, scene, scene_push_path(L, scene, convert_text(L, -1, "\"scripts\"")));
    else if (scene->path && !(scene->folder = file_folder(&scene->options.allocator, scene->path)))
        sandbox_out_of_memory(L);
    try_world(L, scene, skulk_scripts_open(scene->world, scene->folder, &options, &scene->scripts), NULL);
    scene->scripts->level =
        (level_watch){.sources = &scene->sources, .rebuild = rebuild_level, .user = scene};
}

// Takes the spawn's table, the world's handle and where to put the spawn.
static int read_spawn(lua_State *L) {
    bridge_read_spawn(L, lua_touserdata(L, 2), 1, lua_touserdata(L, 3));
    return 1;
}

static void read_spawns(lua_State *L, skulk_scene *scene, int table, int kept) {
    if (!convert_option(L, table, "agents", LUA_TTABLE)) return;
    int list = lua_gettop(L);
    size_t count = convert_list(L, list, "\"agents\"");
    lua_createtable(L, (int)count, 1);
    skulk_spawn *spawns = lua_newuserdatauv(L, count * sizeof *spawns, 0);
    lua_setfield(L, -2, "array");
    for (size_t i = 0; i < count; i++) {
        lua_pushcfunction(L, read_spawn);
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        lua_pushlightuserdata(L, scene->side);
        lua_pushlightuserdata(L, &spawns[i]);
        int status = lua_pcall(L, 3, 1, 0);
        if (status == LUA_ERRMEM) lua_error(L);
        if (status != LUA_OK) luaL_error(L, "agents[%I]: %s", (lua_Integer)i + 1, lua_tostring(L, -1));
        lua_rawseti(L, list + 1, (lua_Integer)i + 1);
    }
    lua_setfield(L, kept, "spawns");
    scene->spawns = spawns;
    scene->spawn_count = count;
}

static void spawn_all(lua_State *L, skulk_scene *scene) {
    // Without scripts, a level's own enemies could not run; whoever opens it so wants its paths.
    if (scene->folder)
        try_world(L, scene, skulk_world_populate(scene->world, scene->level), scene->level_file);
    for (size_t i = 0; i < scene->spawn_count; i++) {
        skulk_status status = skulk_agent_spawn(scene->world, &scene->spawns[i], NULL);
        if (status != SKULK_OK)
            try_world(L, scene, status, lua_pushfstring(L, "agents[%I]", (lua_Integer)i + 1));
    }
}

void scene_build(lua_State *L, skulk_scene *scene, bridge *side, int index) {
    static const char *const keys[] = {"level",        "scripts",     "seed",  "watch",   "threads",
                                       "host",         "agents",      "title", "trusted", "memory_limit",
                                       "agent_budget", "step_budget", NULL};
    int table = lua_absindex(L, index), top = lua_gettop(L), kept = top + 1;
    luaL_checkstack(L, 60, "the scene");
    convert_check_keys(L, table, scene->path ? "the scene" : "the world", keys);
    scene->side = side;
    lua_newtable(L);
    lua_pushvalue(L, kept);
    lua_setiuservalue(L, top, 1);
    scene->thread = lua_newthread(L);
    lua_setfield(L, kept, "thread");
    lua_pushvalue(L, table);
    lua_setfield(L, kept, "table");
    const char *title = convert_option(L, table, "title", LUA_TSTRING) ? lua_tostring(L, -1) : NULL;
    scene->title = scene_keep_text(L, scene, title ? title : scene->path ? file_name(scene->path) : "");

    create_world(L, scene, table);
    side->world = scene->world;
    side->up = skulk_world_up(scene->world);
    open_scripts(L, scene, table);
    add_host_functions(L, scene, table, kept);
    read_spawns(L, scene, table, kept);
    if (!scene->options.level_only) spawn_all(L, scene);
    lua_settop(L, top);
}

static int run_rebuild(lua_State *L) {
    skulk_scene *scene = lua_touserdata(L, 1);
    if (scene->path)
        scene_run_file(L, scene);
    else
        lua_getfield(L, push_kept(L, scene), "table");
    convert_option(L, -1, "level", LUA_TNONE);
    scene_read_level(L, scene, -1);
    try_world(L, scene, skulk_world_set_level(scene->world, scene->next_level), NULL);
    skulk_level_destroy(scene->level);
    scene->level = scene->next_level;
    scene->next_level = NULL;
    return 0;
}

static skulk_status rebuild_level(void *user, skulk_error *error) {
    skulk_scene *scene = user;
    skulk_status status = scene_call(scene, run_rebuild, scene, error);
    const char *path = scene->level_file ? scene->level_file : scene->path ? scene->path : "the level";
    if (status != SKULK_OK) return scene_name_file(path, error);
    skulk_engine_report(scene->world, SKULK_EVENT_RELOAD, file_name(path));
    return SKULK_OK;
}
