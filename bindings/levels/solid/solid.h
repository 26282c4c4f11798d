// From a scene's geometry to floors: triangulate, let Recast find where one can stand, stitch its pieces
// together, and lay them on the true surface.
#ifndef SKULK_LEVELS_SOLID_H
#define SKULK_LEVELS_SOLID_H

#include "levels/face_list.h"
#include "levels/reader.h"
#include "levels/solid/recast.h"

/// Whether geometry from a host is safe to read.
skulk_status solid_check(const skulk_faces *geometry, skulk_error *error);
/// Adds floors and solids to the level. `name` stands in messages.
skulk_status solid_bake(const reader *reading, const char *name, const skulk_faces *geometry);

/// Appends the triangles of every face, concave ones too, to `out->indices`, wound as the face is.
skulk_status solid_triangulate(const reader *reading, place where, const skulk_faces *geometry,
                               face_list *out);

/// Makes one mesh of loose triangles (three vertices each, with heights rounded to voxels): they come to
/// share whole edges, and their vertices to lie on the scene's surface. False if memory ran out.
bool solid_stitch(const skulk_allocator *heap, const voxel_scene *scene, const skulk_vec *loose, size_t count,
                  face_list *out);

#endif
