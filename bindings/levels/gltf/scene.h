// The one call into tinygltf, by Syoyo Fujita. It exists only where SKULK_WITH_TINYGLTF is defined. Both C
// and C++ include this.
#ifndef SKULK_LEVELS_GLTF_SCENE_H
#define SKULK_LEVELS_GLTF_SCENE_H

#include <skulk/level.h>

#ifdef __cplusplus
extern "C" {
#endif

// These limits are listed in docs/limits.md. Each use of an instance counts.
enum { GLTF_MAX_PLACEMENTS = 1 << 22, GLTF_MAX_ELEMENTS = 1 << 25 };

typedef struct gltf_input {
    const uint8_t *data;
    uint32_t size;
    bool is_binary;
    const char *scene_name; ///< NULL for the file's default scene.
} gltf_input;

/// A node that has a `behaviour` or a `tag` among its extras.
typedef struct gltf_spawn {
    const char *name;
    skulk_vec at;
    skulk_vec front;    ///< Where its own z axis points.
    skulk_value extras; ///< A table, whose keys are strings.
} gltf_spawn;

/// What a callback is given lasts only until it returns. One that fails has filled the error.
typedef struct gltf_listener {
    /// Reads the file that a buffer's URI names, once its escapes have been decoded. The buffer is its
    /// first `used_size` bytes.
    skulk_status (*read_buffer)(void *user, const char *name, skulk_bytes *out, size_t *used_size);
    /// Whether a node of this name is left out, with all under it.
    bool (*ignores)(void *user, const char *name);
    /// Takes one use of one primitive, in the scene's space, and wound anticlockwise as seen from its front.
    skulk_status (*add_triangles)(void *user, const skulk_faces *triangles, const char *material);
    skulk_status (*add_spawn)(void *user, const gltf_spawn *spawn);
    /// Hears of a node whose mesh has a skin, and is left out.
    void (*skip_skinned)(void *user, const char *name);
    void *user;
} gltf_listener;

/// Parses the file, and walks its scene. A message of its own does not name the file.
skulk_status gltf_walk_scene(const gltf_input *input, const gltf_listener *listener, skulk_error *error);

#ifdef __cplusplus
}
#endif
#endif
