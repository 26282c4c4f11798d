// Lays a baked floor on the true surface. Recast's triangles cut across hills and hollows, so vertices are
// added where the floor is furthest off, until it is near enough everywhere.
#ifndef SKULK_LEVELS_DRAPE_H
#define SKULK_LEVELS_DRAPE_H

#include "levels/solid/floor_mesh.h"
#include "levels/solid/seams.h"

/// Moves the mesh's vertices up and down, and adds to them. As seen from above, it covers what it did. False
/// if memory runs out.
bool drape_floor(floor_mesh *mesh, ground *ground, const seams *seams);

#endif
