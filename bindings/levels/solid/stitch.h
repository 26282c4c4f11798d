// Making one mesh of the loose triangles that Recast gives.
#ifndef SKULK_LEVELS_STITCH_H
#define SKULK_LEVELS_STITCH_H

#include "levels/face_list.h"
#include "levels/solid/voxel_scene.h"

/// Fills the empty list `out` with triangles that share whole edges, and whose vertices lie on the scene's
/// surface. `corners` has three points for each loose triangle, with their heights rounded to voxels. False
/// if memory runs out; `out` is the caller's to free either way.
bool stitch_floor(const skulk_allocator *memory, const voxel_scene *scene, const skulk_vec *corners,
                  size_t corner_count, face_list *out);

#endif
