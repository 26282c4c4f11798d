// The one call into Recast, by Mikko Mononen.
#ifndef SKULK_LEVELS_RECAST_H
#define SKULK_LEVELS_RECAST_H

#include <skulk/types.h>

#include <math.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Recast numbers the places where one can stand with 24 bits. This stands in docs/limits.md.
enum { RECAST_MAX_CELLS = (1 << 24) - 1 };

/// Triangles in the space of the voxels: a cell is 1 wide, y is up, and no coordinate is below 0.
typedef struct voxel_scene {
    const skulk_vec *vertices;
    const uint32_t *indices;
    const uint8_t *walkable; ///< For each triangle, whether it is level enough to stand on.
    size_t triangle_count;
    int width, depth;
    double layer;        ///< The height of a voxel.
    int headroom, climb; ///< In voxels.
} voxel_scene;

static inline void scene_triangle(const voxel_scene *scene, size_t index, skulk_vec corners[3]) {
    for (size_t k = 0; k < 3; k++) corners[k] = scene->vertices[scene->indices[3 * index + k]];
}

/// About how many columns of voxels a triangle touches: those within it, and those along its edges.
static inline double cells_covered(const skulk_vec corners[3]) {
    double ux = corners[1].x - corners[0].x, uz = corners[1].z - corners[0].z;
    double vx = corners[2].x - corners[0].x, vz = corners[2].z - corners[0].z;
    return fabs(uz * vx - ux * vz) / 2 + fabs(ux) + fabs(uz) + fabs(vx) + fabs(vz);
}

typedef struct recast_listener {
    /// Takes a triangle of floor. False if memory ran out.
    bool (*triangle)(void *user, const skulk_vec corners[3]);
    void (*progress)(void *user, double done);
    void *user;
} recast_listener;

/// Finds the floor for a body of no width: the level shrinks it for each radius later, and exactly.
/// Fails with SKULK_NO_MEMORY, or with SKULK_LIMIT and a message that does not name the file.
skulk_status recast_find_floor(const voxel_scene *scene, const recast_listener *listener, skulk_error *error);

#ifdef __cplusplus
}
#endif
#endif
