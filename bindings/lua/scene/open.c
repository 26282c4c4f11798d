// Opens a scene from its file, or reads just its level as a piece.
#include "lua/api/handles.h"
#include "lua/scene/build.h"
#include "lua/scene/file.h"
#include "lua/scene/level.h"

enum { SCENE_MEMORY_LIMIT = 512 * MIB };

static void print_as_event(void *user, const char *text) {
    const skulk_scene *scene = user;
    skulk_engine_report(scene->world, SKULK_EVENT_LOG, text);
}

// Leaves the scene's table on top, and gives its index.
static int push_scene_table(lua_State *L, skulk_scene *scene) {
    // The file runs on a meter of its own. Reading its table takes as long as that is large, and needs no
    // budget.
    scene->guard.meter.budget = NO_BUDGET;
    scene_prepare_state(L);
    scene_run_file(L, scene);
    return lua_gettop(L);
}

static int run_and_read_level(lua_State *L) {
    skulk_scene *scene = lua_touserdata(L, CONTEXT_INDEX);
    scene_read_level(L, scene, push_scene_table(L, scene));
    return 0;
}

static int run_and_build(lua_State *L) {
    skulk_scene *scene = lua_touserdata(L, CONTEXT_INDEX);
    int table = push_scene_table(L, scene);

    // The scene points to the bridge until it closes, so the registry keeps that even if the build fails.
    bridge *bridge = handles_new_world(L);
    lua_pushvalue(L, -1);
    luaL_ref(L, LUA_REGISTRYINDEX);

    scene_build(L, scene, bridge, table);
    return 0;
}

static skulk_status open_file(skulk_scene *scene, const char *path, lua_CFunction run, skulk_error *error) {
    scene->path = memory_copy_text(&scene->options.allocator, path);
    if (!scene->path) return error_no_memory(error);

    TRY(guard_open(&scene->guard, scene->options.allocator, SCENE_MEMORY_LIMIT, error));
    scene->guard.print = print_as_event;
    scene->guard.user = scene;

    if (scene_call(scene, run, scene, error) != SKULK_OK) return scene_blame_file(path, error);
    return SKULK_OK;
}

static skulk_status open_scene(const char *path, const skulk_scene_options *options, lua_CFunction run,
                               skulk_scene **out, skulk_error *error) {
    skulk_scene_options chosen;
    skulk_scene_options_init(&chosen);
    TRY(options_read(&chosen, sizeof chosen, options, "skulk_scene_options_init", error));
    skulk_scene *scene = scene_create(&chosen);
    if (!scene) return error_no_memory(error);

    skulk_status status = open_file(scene, path, run, error);
    if (status == SKULK_OK)
        *out = scene;
    else
        skulk_scene_close(scene);
    return status;
}

skulk_status skulk_scene_open(const char *path, const skulk_scene_options *options, skulk_scene **out,
                              skulk_error *error) {
    skulk_error ignored;
    if (!error) error = &ignored;
    if (!path || !out) return error_set(error, SKULK_INVALID, "\"%s\" is NULL", path ? "out" : "path");

    *out = NULL;
    return open_scene(path, options, run_and_build, out, error);
}

skulk_status skulk_piece_read(const char *path, const skulk_scene_options *options, const char *name,
                              skulk_piece **out, skulk_error *error) {
    skulk_error ignored;
    if (!error) error = &ignored;
    if (!path || !out) return error_set(error, SKULK_INVALID, "\"%s\" is NULL", path ? "out" : "path");

    *out = NULL;
    skulk_scene *scene;
    TRY(open_scene(path, options, run_and_read_level, &scene, error));
    skulk_status status = skulk_piece_create(scene->next_level, name, out, error);
    skulk_scene_close(scene);
    return status;
}
