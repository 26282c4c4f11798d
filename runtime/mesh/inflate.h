// Strokes that keep the centre of a body away from walls and obstacles. Round corners are polygons whose
// sides are 99.1% of the radius from the corner and whose vertices are within the radius. So no path comes 1%
// too near a wall, and no gap as wide as the body is closed.
#ifndef SKULK_MESH_INFLATE_H
#define SKULK_MESH_INFLATE_H

#include "mesh/mesh.h"

/// Fills `strokes`, and the channels of `mesh`, from the walls of `bare`. False if memory or `work` runs out.
bool inflate_level(const skulk_allocator *memory, nav_mesh *mesh, const nav_mesh *bare, stroke_array *strokes,
                   budget *work);

/// Whether one corner of a wall is too near all of a box. This spares a huge radius most of its work.
bool is_all_too_near(const nav_mesh *bare, ibox box, int32_t reach);

/// Adds an obstacle grown by `reach`, in the channel `first_channel` and the next.
bool inflate_obstacle(const skulk_allocator *memory, stroke_array *strokes, const ipoint_array *outline,
                      int32_t reach, uint32_t first_channel);

#endif
