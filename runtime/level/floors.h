// Turns a level's floors, in each of their forms, into a ground's strokes and surfaces.
#ifndef SKULK_LEVEL_FLOORS_H
#define SKULK_LEVEL_FLOORS_H

#include "geometry/ear_clipping.h"
#include "level/level.h"
#include "level/prepared.h"

/// Whether a level's grids have more than `most` edges between them.
bool floors_grids_exceed(const skulk_level *level, uint32_t most);

/// False if memory or the cutter's work runs out.
bool floors_add(prepared_level *prepared, const skulk_level *level, ear_clipper *cutter);

/// The id of a new level surface; in a flat ground, of its only one. NONE if memory runs out.
uint32_t floors_level_surface(prepared_level *prepared, double height, double climb, double size);

#endif
