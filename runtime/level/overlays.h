// Prepares the shapes that are laid over floors: walls, pits and areas.
#ifndef SKULK_LEVEL_OVERLAYS_H
#define SKULK_LEVEL_OVERLAYS_H

#include "level/level.h"
#include "level/prepared.h"

/// Adds a wall, a pit or an area that has these points. The area of plain floor must have been added.
/// `scratch` is overwritten. False if memory runs out.
bool overlay_add(prepared_level *prepared, const level_shape *given, const vec3 *points,
                 ipoint_array *scratch);

#endif
