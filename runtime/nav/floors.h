// Turns a level's floors, in each of their forms, into a ground's strokes and surfaces.
#ifndef SKULK_NAV_FLOORS_H
#define SKULK_NAV_FLOORS_H

#include "nav/ears.h"
#include "nav/ground.h"
#include "nav/level.h"

/// Whether a level's grids have more than `most` edges between them.
bool floors_grids_exceed(const skulk_level *level, uint32_t most);

/// False if memory or the cutter's work runs out.
bool floors_add(nav_ground *ground, const skulk_level *level, ear_cutter *cutter);

/// The id of a new level surface; in a flat ground, of its only one. NONE if memory runs out.
uint32_t floors_level_surface(nav_ground *ground, double height, double climb, double size);

#endif
