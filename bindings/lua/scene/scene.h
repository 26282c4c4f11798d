// A world built from a Lua table: a scene's file, in a guard of its own, or the argument of `skulk.world`.
#ifndef SKULK_LUA_SCENE_H
#define SKULK_LUA_SCENE_H

#include "lua/api/api.h"
#include "lua/api/handles.h"
#include "lua/api/shapes.h"
#include "lua/api/world.h"
#include "lua/common/check.h"
#include "lua/engine/reload.h"
#include "lua/engine/sources.h"
#include "lua/engine/waiting.h"
#include "lua/guard/memory.h"

struct skulk_scene {
    skulk_scene_options options;
    char *path; ///< Of its file; NULL for a host's table.
    char *title, *folder;
    char *level_file; ///< NULL for a level of shapes.
    skulk_level *level;
    skulk_level *next_level; ///< While it is being read.
    skulk_world *world;
    skulk_scripts *scripts;
    skulk_jobs jobs;
    source_list sources; ///< Its own file, and its level's.
    skulk_status status; ///< Goes with the Lua error that scene_fail raises.
    skulk_error read_failure, host_failure;

    // The table's own state. The world's handle there keeps what is needed later in its user value.
    guard guard; ///< Not opened for a host's table.
    lua_State *thread;
    bridge *side;

    const skulk_spawn *spawns;
    size_t spawn_count;
};

/// NULL if memory runs out. `options` may be NULL.
skulk_scene *scene_create(const skulk_scene_options *options);
/// Builds the world of the table at `index`, for the handle on top, which is `side`. Raises errors.
void scene_build(lua_State *L, skulk_scene *scene, bridge *side, int index);
/// Raises `error` as it is.
void scene_fail(lua_State *L, skulk_scene *scene, const skulk_error *error);

/// Raises the world's error unless `status` is SKULK_OK. `what`, which may be NULL, goes before it.
void scene_try(lua_State *L, skulk_scene *scene, skulk_status status, const char *what);
/// Pushes the table that the world's handle keeps, and gives its index.
int scene_push_kept(lua_State *L, const skulk_scene *scene);
/// Reads the `agents` of `table`. It pushes one value, which holds them.
const skulk_spawn *scene_read_spawns(lua_State *L, skulk_scene *scene, int table, size_t *count);
/// `kept` is where scene_push_kept's table is.
void scene_add_host_functions(lua_State *L, skulk_scene *scene, int table, int kept);
/// Takes the scene as `user`.
skulk_status scene_rebuild_level(void *user, skulk_error *error);
/// Runs `function` in the table's own state, with `context` as its argument.
skulk_status scene_call(skulk_scene *scene, lua_CFunction function, void *context, skulk_error *error);
/// A copy that the scene must free.
char *scene_keep_text(lua_State *L, skulk_scene *scene, const char *text);

/// Pushes the table of the scene's file. A level's file becomes a scene of that level.
void scene_run_file(lua_State *L, skulk_scene *scene);
/// Starts the message with `path`, unless it starts with a file already. Gives the error's status.
skulk_status scene_name_file(const char *path, skulk_error *error);

/// Reads the level that the value at `index` names or describes, into `next_level`.
void scene_read_level(lua_State *L, skulk_scene *scene, int index);
/// Pushes `name`, taken as relative to the scene's file.
const char *scene_push_path(lua_State *L, const skulk_scene *scene, const char *name);

#endif
