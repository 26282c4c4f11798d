// Runs a scene's file in the scene's guard.
#include "lua/scene/file.h"

#include "lua/api/api.h"
#include "lua/api/host_objects.h"
#include "lua/engine/waiting.h"
#include "lua/guard/library.h"
#include "platform/files.h"
#include "platform/text.h"

// The registry's key for the function that lib/scene.lua gives.
#define RUN_SCENE_KEY "skulk.run_scene"

void scene_prepare_state(lua_State *L) {
    MARK_STACK(L);
    library_open(L, false);
    int natives = lua_gettop(L);
    api_open(L, NULL, WAITING_METHODS);
    host_objects_add_constructor(L);
    lua_setfield(L, natives, "skulk");

    library_run(L, "scene", natives);
    lua_setfield(L, LUA_REGISTRYINDEX, RUN_SCENE_KEY);
    lua_pop(L, 1);
    ASSERT_PUSHED(L, 0);
}

void scene_run_file(lua_State *L, skulk_scene *scene) {
    ASSERT(scene->path);
    if (!text_same_any_case(file_extension(scene->path), ".lua")) {
        lua_createtable(L, 0, 1);
        lua_pushstring(L, file_name(scene->path));
        lua_setfield(L, -2, "level");
        return;
    }

    // The file runs before there is a world, so it has random numbers of its own.
    scene->guard.random.state = scene->options.has_seed ? scene->options.seed : 0;

    skulk_error error;
    lua_getfield(L, LUA_REGISTRYINDEX, RUN_SCENE_KEY);
    lua_pushstring(L, scene->path);
    if (sources_push(L, &scene->sources, "", scene->path, &error) != SKULK_OK) scene_raise(L, scene, &error);
    lua_call(L, 2, 1); // It takes the path and the text.
    ASSERT(lua_istable(L, -1));
}
