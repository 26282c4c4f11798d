// A scene is a world that is built from a Lua table. The table comes either from a scene's file, which runs
// in a guard of its own, or from a Lua host that calls `skulk.world`. The state that holds it is "the scene's
// state", and is never the scripts'.
#ifndef SKULK_LUA_SCENE_SCENE_H
#define SKULK_LUA_SCENE_SCENE_H

#include "lua/api/bridge.h"
#include "lua/engine/sources.h"

struct skulk_scene {
    skulk_scene_options options;
    char *path; ///< Of its file; NULL for a host's table.
    char *title;
    char *folder;        ///< Of its scripts; may be NULL.
    source_list sources; ///< Its own file, and those of its level.

    skulk_level *level;
    skulk_level *next_level; ///< One that is being read. It is kept here so that a Lua error cannot leak it.
    char *level_file;        ///< NULL for a level of shapes.
    skulk_bytes kept_tiles;  ///< Of the last bake of its level.

    skulk_world *world;
    skulk_scripts *scripts; ///< The world owns them.
    skulk_jobs jobs;

    const skulk_spawn *spawns; ///< The table's `agents`. They are in the scene's state.
    size_t spawn_count;

    // The scene's state.
    guard guard;       ///< Open for a file alone.
    lua_State *thread; ///< For calls into a host's state.
    bridge *bridge;    ///< Lua owns it.

    skulk_status raised_status; ///< Goes with the Lua error that scene_raise raises.
    skulk_error read_error;     ///< Why a file of the level could not be read.
    skulk_error host_error;     ///< Of the last `host` function that failed.
};

/// Makes an empty scene, to be freed with skulk_scene_close. `options` may be NULL. Gives NULL if memory runs
/// out.
skulk_scene *scene_create(const skulk_scene_options *options);

/// Runs `function` in the scene's state, with `context` at CONTEXT_INDEX. A Lua error comes back as
/// SKULK_BAD_DATA, unless scene_raise gave it another status.
skulk_status scene_call(skulk_scene *scene, lua_CFunction function, void *context, skulk_error *error);

/// Raises the message of `error` as it is.
void scene_raise(lua_State *L, skulk_scene *scene, const skulk_error *error);
/// Raises the world's error unless `status` is SKULK_OK. `what`, which may be NULL, goes before the message.
void scene_try(lua_State *L, skulk_scene *scene, skulk_status status, const char *what);
/// Starts the message with `path`, unless it starts with a file already. Gives the error's status.
skulk_status scene_blame_file(const char *path, skulk_error *error);

/// Pushes the table of anchors, and gives its index. The world's handle holds that table, which keeps alive
/// all that the scene needs later: its own table, its thread, its spawns, and its `host` functions with their
/// results.
int scene_push_anchors(lua_State *L, const skulk_scene *scene);

/// Pushes and gives `name`, taken as relative to the scene's file.
const char *scene_push_path(lua_State *L, const skulk_scene *scene, const char *name);

/// Copies `text` with the scene's allocator, for a member of the scene. Raises an error if memory runs out.
char *scene_copy_text(lua_State *L, const skulk_scene *scene, const char *text);

/// Makes `next_level` the scene's level, and destroys the old one.
void scene_commit_level(skulk_scene *scene);

#endif
