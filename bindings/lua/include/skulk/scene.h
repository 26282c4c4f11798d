/// A scene: a Lua file that names a level, a folder of scripts and the agents to spawn.
#ifndef SKULK_SCENE_H
#define SKULK_SCENE_H

#include <skulk/edits.h>
#include <skulk/readers.h>
#include <skulk/scripts.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef struct skulk_scene skulk_scene;

/// Fill it with skulk_scene_options_init.
typedef struct skulk_scene_options {
    size_t size;
    skulk_allocator allocator;
    skulk_files files; ///< Reads the scene, its level and its scripts.
    bool has_seed;     ///< Use `seed` in place of the scene's.
    uint64_t seed;
    int watch;        ///< 1 or 0 turns watching on or off; -1, the default, leaves it to the scene.
    uint32_t threads; ///< 0, the default, leaves it to the scene.
    bool level_only;  ///< Spawn nobody.
    /// Called during a long bake with the share done, from 0 to 1. May be NULL.
    void (*progress)(void *user, double done);
    void *progress_user;
    uint32_t edition; ///< 0, the default, leaves it to the scene.
    /// Gets the notes of the level's reader, as in skulk_read_options. May be NULL.
    void (*note)(void *user, skulk_note_kind kind, const char *message);
    void *note_user;
    int keep_tracks; ///< 1 or 0 turns it on or off; -1, the default, leaves it to the scene.
    /// The host has written the file itself, so that may make scripts `trusted` and raise their limits. Never
    /// set it for a file that a player could supply.
    bool is_hosts_own;
} skulk_scene_options;

// The struct has grown, so the macro passes its size. The function of that name serves older hosts.
SKULK_API void skulk_scene_options_init(skulk_scene_options *options);
SKULK_API void skulk_scene_options_init_sized(skulk_scene_options *options, size_t size);
#define skulk_scene_options_init(options) skulk_scene_options_init_sized(options, sizeof(skulk_scene_options))

/// Builds the world that the scene at `path` describes. Paths in it are relative to its file. A level's file
/// is a scene too, with its scripts beside it. `options` may be NULL.
SKULK_API skulk_status skulk_scene_open(const char *path, const skulk_scene_options *options,
                                        skulk_scene **out, skulk_error *error);

/// Reads just the level of such a file, and makes a piece of it as skulk_piece_create does. It makes no
/// world, so any thread may call it.
SKULK_API skulk_status skulk_piece_read(const char *path, const skulk_scene_options *options,
                                        const char *name, skulk_piece **out, skulk_error *error);

/// Destroys the scene with its world. NULL is allowed. Fails only as skulk_world_destroy does.
SKULK_API skulk_status skulk_scene_close(skulk_scene *scene);

/// These belong to the scene, and are NULL for NULL. Reloading its scripts reloads its level too, after which
/// the earlier skulk_level is gone.
SKULK_API skulk_world *skulk_scene_world(const skulk_scene *scene);
SKULK_API skulk_scripts *skulk_scene_scripts(const skulk_scene *scene);
SKULK_API const skulk_level *skulk_scene_level(const skulk_scene *scene);

/// The scene's `agents`, as written, also with `level_only`. They last as long as the scene. NULL past the
/// end.
SKULK_API size_t skulk_scene_spawn_count(const skulk_scene *scene);
SKULK_API const skulk_spawn *skulk_scene_spawn(const skulk_scene *scene, size_t index);

/// The folder of its scripts.
SKULK_API const char *skulk_scene_folder(const skulk_scene *scene);

/// The scene's `title`, or its file's name.
SKULK_API const char *skulk_scene_title(const skulk_scene *scene);

#ifdef __cplusplus
}
#endif
#endif
