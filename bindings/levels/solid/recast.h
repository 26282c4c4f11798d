// The one call into Recast, by Mikko Mononen. It exists only where SKULK_WITH_RECAST is defined.
#ifndef SKULK_LEVELS_RECAST_H
#define SKULK_LEVELS_RECAST_H

#include "levels/solid/voxel_scene.h"

#ifdef __cplusplus
extern "C" {
#endif

/// Recast numbers the places where one can stand with 24 bits. The limit is listed in docs/limits.md.
enum { RECAST_MAX_CELLS = (1 << 24) - 1 };

/// A piece of floor that has fewer cells than a square of this side is dropped.
enum { RECAST_SMALLEST_ISLAND_SIDE = 8 };

typedef struct recast_listener {
    /// Takes a triangle of floor, in the space of the voxels. It returns false if memory runs out.
    bool (*add_triangle)(void *user, const skulk_vec corners[3]);
    /// These two take the outline of some floor that has a material, or a ceiling, which is in voxels. The
    /// one that it lacks is 0.
    bool (*begin_patch)(void *user, int material, int ceiling);
    bool (*add_patch_point)(void *user, skulk_vec point);
    /// Takes the share of the work that is done, from 0 to 1.
    void (*progress)(void *user, double done);
    void *user;
} recast_listener;

/// Finds the floor for a body of no width, since the level shrinks it later for each radius, and exactly.
/// Fails with SKULK_NO_MEMORY and no message, or with SKULK_LIMIT and a message that does not name the file.
skulk_status recast_find_floor(const voxel_scene *scene, const recast_listener *listener, skulk_error *error);

#ifdef __cplusplus
}
#endif
#endif
