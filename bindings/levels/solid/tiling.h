// Divides a scene into tiles, and bakes them. Here y is up.
#ifndef SKULK_LEVELS_TILING_H
#define SKULK_LEVELS_TILING_H

#include "levels/solid/tile.h"

/// The box of `clip`, which the options must have.
plan_box clip_box(const skulk_read_options *options);

/// Fills the empty `out` with the scene's floor, or the part of it in `clip`, and reports progress short
/// of 1.
///
/// `rough_floor` may be NULL. If it is not, and the scene is such as Skulk 0.1.0 could bake, then it is baked
/// in one piece as it was then, and `rough_floor` gets the floor of that release. Both lists are the caller's
/// to free, even after a failure.
skulk_status tiling_bake(const level_reader *reader, location where, const bake_scene *scene,
                         baked_floor *out, face_list *rough_floor);

#endif
