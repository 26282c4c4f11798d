// From a scene's solid geometry to a level. Every format that holds 3D geometry ends here.
//
// The faces are cut into triangles (triangulate.h), and the scene into tiles (tiling.h). The triangles of
// each tile (tile.h) are scaled into a grid of voxels (voxel_scene.h), and Recast finds where one can stand
// (recast.h). Its pieces are stitched together (stitch.h), and laid on the true surface (drape.h, seams.h).
// Last come areas (patches.h) and links (ledges.h).
#ifndef SKULK_LEVELS_SOLID_H
#define SKULK_LEVELS_SOLID_H

#include "levels/face_list.h"
#include "levels/reader.h"

typedef struct solid_geometry {
    skulk_faces faces;
    const uint8_t *materials; ///< For each face, as solid_material gives it. It may be NULL.
    bool may_have_old_saves;  ///< Skulk 0.1.0 could read its format.
} solid_geometry;

/// One more than the index of a material in `areas_by_material`, or 0 if it is not there.
uint8_t solid_material(const level_reader *reader, const char *name);

/// Whether a point is in the box of `clip`, if there is one. A point on a side is in only one of two boxes.
bool solid_is_in_clip(const skulk_read_options *options, skulk_vec point);

/// Checks that geometry from a host is safe to read. Fails with SKULK_INVALID or SKULK_LIMIT.
skulk_status solid_check_geometry(const skulk_faces *geometry, skulk_error *error);

/// Adds the geometry to the reader's level as solids, and the floors that are found in it. The geometry must
/// be such as solid_check_geometry passes. `name` stands in messages.
skulk_status solid_add_geometry(const level_reader *reader, const char *name, const solid_geometry *geometry);

#endif
