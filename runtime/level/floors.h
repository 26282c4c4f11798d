// Prepares a level's floors, in all three forms: grids, outlines, and the faces of a model.
#ifndef SKULK_LEVEL_FLOORS_H
#define SKULK_LEVEL_FLOORS_H

#include "geometry/ear_clipping.h"
#include "level/level.h"
#include "level/prepared.h"

/// Adds the surfaces, shapes and segments of every floor. False if memory or the clipper's work runs out.
bool floors_add(prepared_level *prepared, const skulk_level *level, ear_clipper *clipper);

#endif
