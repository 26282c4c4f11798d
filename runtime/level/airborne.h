// A level as it is to a body that flies: its pits are floor, and it has no areas.
#ifndef SKULK_LEVEL_AIRBORNE_H
#define SKULK_LEVEL_AIRBORNE_H

#include "level/prepared.h"

/// Whether a body that flies finds the level any different from one that walks.
bool airborne_differs(const prepared_level *level);

/// Makes that level, with one user, from one whose first mesh has been built. It has the same lattice, and
/// its names and links have the same ids. It has no solids, so it cannot serve sight. NULL if memory runs
/// out.
prepared_level *airborne_level_create(const prepared_level *ground);

#endif
