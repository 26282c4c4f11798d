// Finds the floor in one box of a scene. A small scene is one such tile. Here y is up.
#ifndef SKULK_LEVELS_TILE_H
#define SKULK_LEVELS_TILE_H

#include "levels/reader.h"
#include "levels/solid/ground.h"
#include "levels/solid/voxel_scene.h"

/// These two are rotations, unlike swap_axes, so that faces keep their winding.
static inline skulk_vec to_y_up(skulk_vec point, skulk_up up) {
    return up == SKULK_UP_Y ? point : (skulk_vec){point.y, point.z, point.x};
}

static inline skulk_vec from_y_up(skulk_vec point, skulk_up up) {
    return up == SKULK_UP_Y ? point : (skulk_vec){point.z, point.x, point.y};
}

/// The headroom that a floor needs, to be kept at all.
static inline double least_headroom(const skulk_read_options *options) {
    bool is_lowered = options->lowest_agent > 0 && options->lowest_agent < options->agent_height;
    return is_lowered ? options->lowest_agent : options->agent_height;
}

/// A piece of floor that has a material, or a low ceiling.
typedef struct floor_patch {
    uint32_t material;     ///< One more than its index in `areas_by_material`, or 0.
    double headroom;       ///< 0 if no body need stay out.
    uint32_t first, count; ///< Its outline, in `patch_points`.
} floor_patch;

/// A zeroed one is empty.
typedef struct baked_floor {
    face_list triangles;
    ARRAY(floor_patch) patches;
    point_array patch_points;
    point_array outline; ///< The two ends of each edge that has no floor past it, if links are wanted.
} baked_floor;

/// Appends all of `more`. False if memory runs out.
bool baked_floor_append(const skulk_allocator *memory, baked_floor *floor, const baked_floor *more);
void baked_floor_free(const skulk_allocator *memory, baked_floor *floor);

/// What all tiles of a bake share. Nothing writes to it while they are baked.
typedef struct bake_scene {
    const skulk_read_options *options;
    const uint8_t *materials; ///< For each triangle, as in a floor_patch; or NULL.
    surface_index index;      ///< Of the triangles.
} bake_scene;

typedef struct tile {
    plan_box box;
    int width, depth;            ///< In cells.
    double cell_x, cell_z;       ///< The size of those, which is `cell_size` or a little less.
    bool has_seams;              ///< Its floor reaches its sides. Otherwise it is the whole scene.
    bool is_clipped[SIDE_COUNT]; ///< Which of its sides are those of `clip`.

    /// For a whole scene, these two may be set: one to hear how far the bake is, and the other to get the
    /// floor as it is before it is laid on the true surface.
    void (*progress)(void *user, double done);
    void *progress_user;
    face_list *rough_floor;
} tile;

/// Whether a triangle is level enough to stand on, and faces up, or down if `is_inside_out`.
bool is_walkable(const skulk_vec corners[3], double max_slope, bool is_inside_out);

/// A hash of all that the tile's floor depends on. False if memory runs out.
bool tile_fingerprint(const skulk_allocator *memory, const bake_scene *scene, const tile *tile,
                      uint64_t *out);

/// Fills the empty `out`, which is the caller's to free even after a failure. Fails with SKULK_NO_MEMORY and
/// no message, or with SKULK_LIMIT and a message that does not name the file.
skulk_status tile_bake(const skulk_allocator *memory, const bake_scene *scene, const tile *tile,
                       baked_floor *out, skulk_error *error);

#endif
