// The true surface under a baked floor, as the scene's own triangles give it. Here y is up.
#ifndef SKULK_LEVELS_GROUND_H
#define SKULK_LEVELS_GROUND_H

#include "levels/solid/surface_index.h"

/// Points that are nearer than this share of a cell are one.
#define SAME_POINT_SHARE 1e-5

typedef struct ground {
    const surface_index *scene;
    double cell;      ///< The width of a voxel.
    double step;      ///< A surface that is further than this from a floor is not that floor's.
    double tolerance; ///< How far a floor may be from its surface.
    int64_t work;     ///< How many more triangles may be tried. Past that, a floor stays as it is.
} ground;

/// The height of the surface that a floor through `at` lies on, or NaN if there is none.
static inline double ground_height(ground *ground, skulk_vec at) {
    return surface_index_top(ground->scene, at, at.y - ground->step, at.y + ground->step,
                             SAME_POINT_SHARE * ground->cell, &ground->work);
}

#endif
