// From a scene's solid geometry to a level. Every format that holds 3D geometry ends here.
//
// The faces are cut into triangles (triangulate.h) and scaled into a grid of voxels (voxel_scene.h). Recast
// finds where one can stand (recast.h). Its pieces are stitched together, and laid on the true surface
// (stitch.h).
#ifndef SKULK_LEVELS_SOLID_H
#define SKULK_LEVELS_SOLID_H

#include "levels/reader.h"

/// Checks that geometry from a host is safe to read. Fails with SKULK_INVALID or SKULK_LIMIT.
skulk_status solid_check_geometry(const skulk_faces *geometry, skulk_error *error);

/// Adds the geometry to the reader's level as solids, and the floors that are found in it. The geometry must
/// be such as solid_check_geometry passes. `name` stands in messages.
skulk_status solid_add_geometry(const level_reader *reader, const char *name, const skulk_faces *geometry);

#endif
