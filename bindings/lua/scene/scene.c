// Builds a scene's world from its table.
#include "lua/scene/scene.h"

#include "lua/api/convert.h"
#include "lua/engine/scripts.h"
#include "platform/files.h"
#include "platform/pool.h"

#include <math.h>
#include <string.h>

void skulk_scene_options_init(skulk_scene_options *options) {
    if (options) *options = (skulk_scene_options){.size = sizeof *options, .watch = -1};
}

skulk_scene *scene_create(const skulk_scene_options *options) {
    skulk_scene *scene = memory_zeroed(options ? &options->allocator : NULL, 1, sizeof *scene);
    if (!scene) return NULL;
    if (options)
        scene->options = *options;
    else
        skulk_scene_options_init(&scene->options);
    scene->sources = (source_list){.memory = scene->options.allocator, .files = scene->options.files};
    return scene;
}

skulk_status skulk_scene_close(skulk_scene *scene) {
    if (!scene) return SKULK_OK;
    TRY(skulk_world_destroy(scene->world));
    skulk_allocator heap = scene->options.allocator;
    if (scene->side) scene->side->world = NULL;
    guard_close(&scene->guard);
    thread_pool_stop(&scene->jobs);
    skulk_level_destroy(scene->level);
    skulk_level_destroy(scene->next_level);
    sources_free(&scene->sources);
    memory_free(&heap, scene->path);
    memory_free(&heap, scene->level_file);
    memory_free(&heap, scene->title);
    memory_free(&heap, scene->folder);
    memory_free(&heap, scene);
    return SKULK_OK;
}

void scene_fail(lua_State *L, skulk_scene *scene, const skulk_error *error) {
    scene->status = error->status;
    lua_pushstring(L, error->message);
    lua_error(L);
}

void scene_try(lua_State *L, skulk_scene *scene, skulk_status status, const char *what) {
    if (status == SKULK_OK) return;
    skulk_error error;
    // A script's own message starts with its file and line already.
    bool is_placed = !what || status == SKULK_BAD_DATA;
    error_write(&error, status, "%s%s%s", is_placed ? "" : what, is_placed ? "" : ": ",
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
    char *copy = memory_copy_span(&scene->options.allocator, text, strlen(text));
    if (!copy) stack_raise_no_memory(L);
    return copy;
}

int scene_push_kept(lua_State *L, const skulk_scene *scene) {
    handles_push_world(L, scene->side);
    lua_getiuservalue(L, -1, 1);
    lua_remove(L, -2);
    return lua_gettop(L);
}

skulk_status scene_call(skulk_scene *scene, lua_CFunction function, void *context, skulk_error *error) {
    skulk_status status = SKULK_OK;
    scene->status = SKULK_BAD_DATA;
    if (scene->guard.L) {
        guard_collect_some(&scene->guard);
        status = guard_call(&scene->guard, function, context, LOAD_BUDGET, error);
    } else {
        lua_State *L = scene->thread;
        if (!lua_checkstack(L, 2)) return error_no_memory(error);
        lua_pushcfunction(L, function);
        lua_pushlightuserdata(L, context);
        if (lua_pcall(L, 1, 0, 0) == LUA_OK) return SKULK_OK;
        status =
            error_set(error, SKULK_BAD_DATA, "%s",
                      lua_type(L, -1) == LUA_TSTRING ? lua_tostring(L, -1) : "an error that is no string");
        lua_pop(L, 1);
    }
    return status == SKULK_BAD_DATA ? (error->status = scene->status) : status;
}

// A whole number from 0 to `most`, or `otherwise`.
static uint64_t read_count(lua_State *L, int table, const char *key, uint64_t most, uint64_t otherwise) {
    if (!check_push_option(L, table, key, LUA_TNUMBER)) return otherwise;
    int is_whole;
    lua_Integer count = lua_tointegerx(L, -1, &is_whole);
    if (!is_whole || (uint64_t)count > most)
        luaL_error(L, "\"%s\" is %s; expected a whole number from 0 to %I", key,
                   isnan(lua_tonumber(L, -1)) ? "NaN" : luaL_tolstring(L, -1, NULL),
                   (lua_Integer)(most < INT64_MAX ? most : INT64_MAX));
    return (uint64_t)count;
}

static bool read_flag(lua_State *L, int table, const char *key) {
    return check_push_option(L, table, key, LUA_TBOOLEAN) && lua_toboolean(L, -1);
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
    check_push_option(L, table, "level", LUA_TNONE);
    scene_read_level(L, scene, -1);
    scene->level = scene->next_level;
    scene->next_level = NULL;
    if (thread_pool_start(&options.allocator, threads, &scene->jobs, &error) != SKULK_OK)
        scene_fail(L, scene, &error);
    options.jobs = scene->jobs;
    if (skulk_world_create(scene->level, &options, &scene->world, &error) == SKULK_OK) return;
    if (scene->level_file) error_write(&error, error.status, "%s: %s", scene->level_file, error.message);
    scene_fail(L, scene, &error);
}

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
    if (check_push_option(L, table, "scripts", LUA_TSTRING))
        scene->folder =
            scene_keep_text(L, scene, scene_push_path(L, scene, check_text(L, -1, "\"scripts\"")));
    else if (scene->path && !(scene->folder = file_folder(&scene->options.allocator, scene->path)))
        stack_raise_no_memory(L);
    scene_try(L, scene, skulk_scripts_open(scene->world, scene->folder, &options, &scene->scripts), NULL);
    reload_watch_level(scene->scripts, &scene->sources, scene_rebuild_level, scene);
}

// Takes the spawn's table, the world's handle and where to put the spawn.
static int read_spawn(lua_State *L) {
    world_read_spawn(L, lua_touserdata(L, 2), 1, lua_touserdata(L, 3));
    return 1;
}

const skulk_spawn *scene_read_spawns(lua_State *L, skulk_scene *scene, int table, size_t *count) {
    *count = 0;
    if (!check_push_option(L, table, "agents", LUA_TTABLE)) return NULL;
    int list = lua_gettop(L);
    *count = check_list(L, list, "\"agents\"");
    lua_createtable(L, (int)*count, 1);
    skulk_spawn *spawns = lua_newuserdatauv(L, *count * sizeof *spawns, 0);
    lua_setfield(L, -2, "array");
    for (size_t i = 0; i < *count; i++) {
        lua_pushcfunction(L, read_spawn);
        lua_rawgeti(L, list, (lua_Integer)i + 1);
        lua_pushlightuserdata(L, scene->side);
        lua_pushlightuserdata(L, &spawns[i]);
        int status = lua_pcall(L, 3, 1, 0);
        if (status == LUA_ERRMEM) lua_error(L);
        if (status != LUA_OK) luaL_error(L, "agents[%I]: %s", (lua_Integer)i + 1, lua_tostring(L, -1));
        lua_rawseti(L, list + 1, (lua_Integer)i + 1);
    }
    lua_remove(L, list);
    return spawns;
}

static void spawn_all(lua_State *L, skulk_scene *scene) {
    // Without scripts, a level's own enemies could not run; whoever opens it so wants its paths.
    if (scene->folder)
        scene_try(L, scene, skulk_world_populate(scene->world, scene->level), scene->level_file);
    for (size_t i = 0; i < scene->spawn_count; i++) {
        skulk_status status = skulk_agent_spawn(scene->world, &scene->spawns[i], NULL);
        if (status != SKULK_OK)
            scene_try(L, scene, status, lua_pushfstring(L, "agents[%I]", (lua_Integer)i + 1));
    }
}

void scene_build(lua_State *L, skulk_scene *scene, bridge *side, int index) {
    static const char *const keys[] = {"level",        "scripts",     "seed",  "watch",   "threads",
                                       "host",         "agents",      "title", "trusted", "memory_limit",
                                       "agent_budget", "step_budget", NULL};
    int table = lua_absindex(L, index), top = lua_gettop(L), kept = top + 1;
    luaL_checkstack(L, 60, "the scene");
    check_keys(L, table, scene->path ? "the scene" : "the world", keys);
    scene->side = side;
    lua_newtable(L);
    lua_pushvalue(L, kept);
    lua_setiuservalue(L, top, 1);
    scene->thread = lua_newthread(L);
    lua_setfield(L, kept, "thread");
    lua_pushvalue(L, table);
    lua_setfield(L, kept, "table");
    const char *title = check_push_option(L, table, "title", LUA_TSTRING) ? lua_tostring(L, -1) : NULL;
    scene->title = scene_keep_text(L, scene, title ? title : scene->path ? file_name(scene->path) : "");

    create_world(L, scene, table);
    side->world = scene->world;
    side->up = skulk_world_up(scene->world);
    open_scripts(L, scene, table);
    scene_add_host_functions(L, scene, table, kept);
    scene->spawns = scene_read_spawns(L, scene, table, &scene->spawn_count);
    lua_setfield(L, kept, "spawns");
    if (!scene->options.level_only) spawn_all(L, scene);
    lua_settop(L, top);
}
