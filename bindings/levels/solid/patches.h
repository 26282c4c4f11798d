// The areas of a baked floor: its materials, and its low ceilings.
#ifndef SKULK_LEVELS_PATCHES_H
#define SKULK_LEVELS_PATCHES_H

#include "levels/solid/tile.h"

/// Adds an area to the reader's level for each of the floor's patches, which it puts in another order.
skulk_status patches_add_areas(const level_reader *reader, location where, baked_floor *floor);

#endif
