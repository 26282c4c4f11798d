// A scene's triangles in the space of the voxels, where a cell is 1 wide, and y is up.
// Both C and C++ include this.
#ifndef SKULK_LEVELS_VOXEL_SCENE_H
#define SKULK_LEVELS_VOXEL_SCENE_H

#include "base/assert.h"

#include <skulk/types.h>

#include <math.h>

/// What a triangle is: too steep to stand on, or floor. A material's number is added to the second.
enum { SURFACE_STEEP = 0, SURFACE_PLAIN = 1 };

/// The sides of a box, as seen from above.
enum { SIDE_LOW_X, SIDE_HIGH_X, SIDE_LOW_Z, SIDE_HIGH_Z, SIDE_COUNT };

/// It borrows its arrays.
typedef struct voxel_scene {
    const skulk_vec *corners; ///< Three for each triangle.
    const uint8_t *surfaces;  ///< One for each.
    size_t triangle_count;
    bool has_materials;

    int width, depth;    ///< In cells, along x and along z.
    double voxel_height; ///< In cells.
    int headroom;        ///< The room that a floor needs above it, in voxels.
    int climb;           ///< The tallest step, in voxels.

    int border;             ///< This many cells on each side are looked at, and get no floor.
    const bool *is_clipped; ///< For each side, whether it is one of `clip`.

    /// Floor under a ceiling below `highest_ceiling` is marked with that ceiling's height, rounded down to a
    /// multiple of `ceiling_step`. Both are in voxels, and 0 if ceilings are not measured.
    int highest_ceiling, ceiling_step;
} voxel_scene;

/// Copies out the corners of one triangle.
static inline void voxel_scene_triangle(const voxel_scene *scene, size_t index, skulk_vec corners[3]) {
    ASSERT(index < scene->triangle_count);
    for (size_t k = 0; k < 3; k++) corners[k] = scene->corners[3 * index + k];
}

/// About how many columns of voxels a triangle touches: those within it, and those along its edges.
static inline double cells_covered(const skulk_vec corners[3]) {
    skulk_vec u = {corners[1].x - corners[0].x, 0, corners[1].z - corners[0].z};
    skulk_vec v = {corners[2].x - corners[0].x, 0, corners[2].z - corners[0].z};
    double area = fabs(u.z * v.x - u.x * v.z) / 2;
    return area + fabs(u.x) + fabs(u.z) + fabs(v.x) + fabs(v.z);
}

#endif
