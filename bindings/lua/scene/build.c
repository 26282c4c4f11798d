// Builds a scene's world from its table. Options are left on the stack as they are read, and scene_build
// clears them all at its end.
#include "lua/scene/build.h"

#include "lua/api/handles.h"
#include "lua/common/check.h"
#include "lua/engine/reload.h"
#include "lua/scene/host_functions.h"
#include "lua/scene/level.h"
#include "lua/scene/pieces.h"
#include "lua/scene/rebuild.h"
#include "lua/scene/spawns.h"
#include "platform/files.h"
#include "platform/pool.h"

#include <math.h>

// The room on the stack for all of a scene's options.
enum { SLOTS_FOR_SCENE = 60 };

// Reads a whole number from 0 to `most`; or gives `absent`.
static uint64_t read_whole_option(lua_State *L, int table, const char *key, uint64_t most, uint64_t absent) {
    if (!check_push_option(L, table, key, LUA_TNUMBER)) return absent;

    int is_whole;
    uint64_t number = (uint64_t)lua_tointegerx(L, -1, &is_whole);
    if (!is_whole || number > most) {
        const char *found = isnan(lua_tonumber(L, -1)) ? "NaN" : luaL_tolstring(L, -1, NULL);
        lua_Integer shown_most = (lua_Integer)(most < INT64_MAX ? most : INT64_MAX);
        luaL_error(L, "\"%s\" is %s; expected a whole number from 0 to %I", key, found, shown_most);
    }
    return number;
}

// Gives the world's handle, which is at `world`, its table of anchors.
static void create_anchors(lua_State *L, skulk_scene *scene, int world, int table) {
    lua_newtable(L);
    int anchors = lua_gettop(L);
    lua_pushvalue(L, anchors);
    lua_setiuservalue(L, world, WORLD_FREE_USER_VALUE);

    scene->thread = lua_newthread(L);
    lua_setfield(L, anchors, "thread");
    lua_pushvalue(L, table);
    lua_setfield(L, anchors, "table");
    lua_pop(L, 1);
}

static const char *read_title(lua_State *L, const skulk_scene *scene, int table) {
    if (check_push_option(L, table, "title", LUA_TSTRING)) return lua_tostring(L, -1);
    return scene->path ? file_name(scene->path) : "";
}

static void create_world(lua_State *L, skulk_scene *scene, int table) {
    skulk_world_options options;
    skulk_world_options_init(&options);
    options.allocator = scene->options.allocator;

    // What the host has asked for goes before what the table says.
    options.seed = read_whole_option(L, table, "seed", UINT64_MAX, 0);
    if (scene->options.has_seed) options.seed = scene->options.seed;
    uint32_t thread_count = (uint32_t)read_whole_option(L, table, "threads", THREAD_POOL_LIMIT, 1);
    if (scene->options.threads > 0) thread_count = scene->options.threads;
    options.edition = check_edition(L, table);
    if (scene->options.edition > 0) options.edition = scene->options.edition;

    scene_read_level(L, scene, table);
    scene_commit_level(scene);

    skulk_error error;
    if (thread_pool_start(&options.allocator, thread_count, &scene->jobs, &error) != SKULK_OK)
        scene_raise(L, scene, &error);
    options.jobs = scene->jobs;

    if (skulk_world_create(scene->level, &options, &scene->world, &error) != SKULK_OK) {
        if (scene->level_file) error_write(&error, error.status, "%s: %s", scene->level_file, error.message);
        scene_raise(L, scene, &error);
    }
}

// A scene's file may be a modder's, so it can only tighten the scripts' limits. A host's table can loosen
// them too.
static void read_limits(lua_State *L, const skulk_scene *scene, int table, skulk_scripts_options *options) {
    bool is_file = scene->path != NULL && !scene->options.is_hosts_own;
    options->trusted = check_push_flag(L, table, "trusted");
    if (options->trusted && is_file)
        luaL_error(L, "only a host can make scripts \"trusted\", not a scene's file");

    uint64_t most_memory = is_file ? options->memory_limit : MOST_MEMORY_LIMIT;
    uint64_t most_agent_budget = is_file ? options->agent_budget : NO_BUDGET;
    uint64_t most_step_budget = is_file ? options->step_budget : NO_BUDGET;
    options->memory_limit =
        (size_t)read_whole_option(L, table, "memory_limit", most_memory, options->memory_limit);
    options->agent_budget =
        read_whole_option(L, table, "agent_budget", most_agent_budget, options->agent_budget);
    options->step_budget = read_whole_option(L, table, "step_budget", most_step_budget, options->step_budget);
}

// Unless the table names a folder, a file has its scripts beside it, and a host's table has none.
static void read_scripts_folder(lua_State *L, skulk_scene *scene, int table) {
    if (check_push_option(L, table, "scripts", LUA_TSTRING)) {
        const char *path = scene_push_path(L, scene, check_text(L, -1, "\"scripts\""));
        scene->folder = scene_copy_text(L, scene, path);
    } else if (scene->path) {
        scene->folder = file_folder(&scene->options.allocator, scene->path);
        if (!scene->folder) stack_raise_no_memory(L);
    }
}

static void open_scripts(lua_State *L, skulk_scene *scene, int table) {
    skulk_scripts_options options;
    skulk_scripts_options_init(&options);
    options.files = scene->options.files;
    options.watch = check_push_flag(L, table, "watch");
    if (scene->options.watch >= 0) options.watch = scene->options.watch > 0;
    if (check_push_option(L, table, "keep_tracks", LUA_TBOOLEAN)) options.keep_tracks = lua_toboolean(L, -1);
    if (scene->options.keep_tracks >= 0) options.keep_tracks = scene->options.keep_tracks;
    read_limits(L, scene, table, &options);
    read_scripts_folder(L, scene, table);

    scene_try(L, scene, skulk_scripts_open(scene->world, scene->folder, &options, &scene->scripts), NULL);
    reload_watch_level(scene->scripts, &scene->sources, scene_rebuild_level, scene);
}

static void keep_spawns(lua_State *L, skulk_scene *scene, int table) {
    int anchors = scene_push_anchors(L, scene);
    scene->spawns = scene_read_spawns(L, scene, table, &scene->spawn_count);
    lua_setfield(L, anchors, "spawns");
}

void scene_build(lua_State *L, skulk_scene *scene, bridge *bridge, int index) {
    static const char *const keys[] = {
        "level",  "scripts",     "seed",    "watch",        "threads",      "host",        "types",
        "agents", "title",       "trusted", "memory_limit", "agent_budget", "step_budget", "edition",
        "pieces", "keep_tracks", NULL};
    int table = lua_absindex(L, index);
    int world = lua_gettop(L);
    ASSERT(lua_touserdata(L, world) == bridge);
    luaL_checkstack(L, SLOTS_FOR_SCENE, "the scene");
    check_keys(L, table, scene->path ? "the scene" : "the world", keys);

    scene->bridge = bridge;
    create_anchors(L, scene, world, table);
    scene->title = scene_copy_text(L, scene, read_title(L, scene, table));

    create_world(L, scene, table);
    bridge_attach(bridge, scene->world);
    open_scripts(L, scene, table);
    scene_add_host_functions(L, scene, table);
    scene_add_piece_source(L, scene, table);

    keep_spawns(L, scene, table);
    if (!scene->options.level_only) scene_spawn_all(L, scene);
    lua_settop(L, world);
}
