// Reads a scene's level again, and moves its world on to that.
#include "lua/scene/rebuild.h"

#include "lua/scene/file.h"
#include "lua/scene/level.h"
#include "lua/scene/spawns.h"
#include "platform/files.h"

typedef struct rebuild_request {
    skulk_scene *scene;
    bool has_new_spawns; // The answer: the scene or its level lists other agents than before.
} rebuild_request;

static bool levels_have_same_spawns(const skulk_level *a, const skulk_level *b) {
    size_t count = skulk_level_spawn_count(a);
    if (count != skulk_level_spawn_count(b)) return false;

    for (size_t i = 0; i < count; i++)
        if (!scene_spawns_are_equal(skulk_level_spawn(a, i), skulk_level_spawn(b, i))) return false;
    return true;
}

// Whether the table at `table` lists the agents that the scene started with.
static bool table_has_same_spawns(lua_State *L, skulk_scene *scene, int table) {
    size_t count;
    const skulk_spawn *spawns = scene_read_spawns(L, scene, table, &count);
    bool is_same = count == scene->spawn_count;
    for (size_t i = 0; is_same && i < count; i++)
        is_same = scene_spawns_are_equal(&spawns[i], &scene->spawns[i]);

    lua_pop(L, 1);
    return is_same;
}

static int run_rebuild(lua_State *L) {
    rebuild_request *request = lua_touserdata(L, CONTEXT_INDEX);
    skulk_scene *scene = request->scene;

    // Push the scene's table: a file gives a new one, and a host's is still the same.
    if (scene->path) {
        scene_run_file(L, scene);
        request->has_new_spawns = !table_has_same_spawns(L, scene, lua_gettop(L));
    } else {
        lua_getfield(L, scene_push_anchors(L, scene), "table");
    }

    scene_read_level(L, scene, lua_gettop(L));
    scene_try(L, scene, skulk_world_set_level(scene->world, scene->next_level), NULL);
    if (!levels_have_same_spawns(scene->level, scene->next_level)) request->has_new_spawns = true;
    scene_commit_level(scene);
    return 0;
}

static const char *level_name(const skulk_scene *scene) {
    if (scene->level_file) return scene->level_file;
    return scene->path ? scene->path : "the level";
}

skulk_status scene_rebuild_level(void *user, skulk_error *error) {
    skulk_scene *scene = user;
    rebuild_request request = {.scene = scene};
    if (scene_call(scene, run_rebuild, &request, error) != SKULK_OK)
        return scene_blame_file(level_name(scene), error);

    skulk_engine_report(scene->world, SKULK_EVENT_RELOAD, file_name(level_name(scene)));
    if (request.has_new_spawns)
        skulk_engine_report(scene->world, SKULK_EVENT_LOG,
                            "the spawns have changed; start the scene again to see them");
    return SKULK_OK;
}
