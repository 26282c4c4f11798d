// Opens a scene's file. It may be a modder's, so it runs in a guard, as do its `host` functions.
#include "lua/guard/library.h"
#include "lua/scene/scene.h"
#include "platform/files.h"
#include "platform/text.h"

#include <string.h>

#define RUN_SCENE "skulk.run_scene"

enum { SCENE_MEMORY = 512 << 20 };

static void print_line(void *user, const char *text) {
    skulk_engine_report(((skulk_scene *)user)->world, SKULK_EVENT_LOG, text);
}

void scene_run_file(lua_State *L, skulk_scene *scene) {
    if (!text_same_any_case(file_extension(scene->path), ".lua")) {
        lua_createtable(L, 0, 1);
        lua_pushstring(L, file_name(scene->path));
        lua_setfield(L, -2, "level");
        return;
    }
    skulk_error error;
    // The file runs before there is a world, so it has random numbers of its own.
    scene->guard.random.state = scene->options.has_seed ? scene->options.seed : 0;
    lua_getfield(L, LUA_REGISTRYINDEX, RUN_SCENE);
    lua_pushstring(L, scene->path);
    if (sources_push(L, &scene->sources, "", scene->path, &error) != SKULK_OK) scene_fail(L, scene, &error);
    lua_call(L, 2, 1);
}

skulk_status scene_name_file(const char *path, skulk_error *error) {
    const char *text = error->message;
    size_t first = strcspn(text, ":\"[");
    bool has_file =
        strncmp(text, path, strlen(path)) == 0 || (text[first] == ':' && memchr(text, '.', first));
    skulk_status status = error->status;
    return has_file ? status : error_set(error, status, "%s: %s", path, text);
}

static int open_file(lua_State *L) {
    skulk_scene *scene = lua_touserdata(L, 1);
    // The file gets a budget of its own; reading what it gives takes as long as that is large.
    scene->guard.meter.budget = NO_BUDGET;
    library_open(L, false);
    api_open(L, NULL, WAITING_METHODS);
    lua_setfield(L, -2, "skulk");
    library_run(L, "scene", -1);
    lua_setfield(L, LUA_REGISTRYINDEX, RUN_SCENE);
    scene_run_file(L, scene);
    bridge *side = handles_new_world(L);
    // The scene points to the handle until it closes, also if building fails and empties the stack.
    lua_pushvalue(L, -1);
    luaL_ref(L, LUA_REGISTRYINDEX);
    scene_build(L, scene, side, -2);
    return 0;
}

static skulk_status start(skulk_scene *scene, const char *path, skulk_error *error) {
    scene->path = memory_copy_span(&scene->options.allocator, path, strlen(path));
    if (!scene->path) return error_no_memory(error);
    TRY(guard_open(&scene->guard, scene->options.allocator, SCENE_MEMORY, error));
    scene->guard.print = print_line;
    scene->guard.user = scene;
    return scene_call(scene, open_file, scene, error) == SKULK_OK ? SKULK_OK : scene_name_file(path, error);
}

skulk_status skulk_scene_open(const char *path, const skulk_scene_options *options, skulk_scene **out,
                              skulk_error *error) {
    skulk_error unasked;
    skulk_scene_options chosen;
    if (!error) error = &unasked;
    if (!path || !out) return error_set(error, SKULK_INVALID, "\"%s\" is NULL", path ? "out" : "path");
    *out = NULL;
    skulk_scene_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_scene_options_init", error));
    skulk_scene *scene = scene_create(&chosen);
    if (!scene) return error_no_memory(error);
    skulk_status status = start(scene, path, error);
    if (status == SKULK_OK)
        *out = scene;
    else
        skulk_scene_close(scene);
    return status;
}

skulk_world *skulk_scene_world(const skulk_scene *scene) { return scene ? scene->world : NULL; }
skulk_scripts *skulk_scene_scripts(const skulk_scene *scene) { return scene ? scene->scripts : NULL; }
const skulk_level *skulk_scene_level(const skulk_scene *scene) { return scene ? scene->level : NULL; }
const char *skulk_scene_title(const skulk_scene *scene) { return scene ? scene->title : NULL; }
const char *skulk_scene_folder(const skulk_scene *scene) { return scene ? scene->folder : NULL; }
size_t skulk_scene_spawn_count(const skulk_scene *scene) { return scene ? scene->spawn_count : 0; }

const skulk_spawn *skulk_scene_spawn(const skulk_scene *scene, size_t index) {
    return index < skulk_scene_spawn_count(scene) ? &scene->spawns[index] : NULL;
}
