// All the spawns of a scene as one list: those in its `agents`, and then its level's own.
#ifndef SKULK_SESSION_SPAWNS_H
#define SKULK_SESSION_SPAWNS_H

#include "base/assert.h"

#include <skulk/skulk.h>

static inline size_t spawns_count(const skulk_scene *scene) {
    return skulk_scene_spawn_count(scene) + skulk_level_spawn_count(skulk_scene_level(scene));
}

/// The scene owns the result.
static inline const skulk_spawn *spawns_get(const skulk_scene *scene, size_t index) {
    ASSERT(index < spawns_count(scene));
    size_t listed = skulk_scene_spawn_count(scene);
    if (index < listed) return skulk_scene_spawn(scene, index);
    return skulk_level_spawn(skulk_scene_level(scene), index - listed);
}

#endif
