// Links at the edges of a baked floor: down from ledges, and across gaps. Here y is up.
#ifndef SKULK_LEVELS_LEDGES_H
#define SKULK_LEVELS_LEDGES_H

#include "levels/solid/tile.h"

/// Adds the links that `max_drop` and `max_jump` ask for to the reader's level. `floor` has at least one
/// triangle. Fails with SKULK_LIMIT or SKULK_NO_MEMORY, reported at `where`.
skulk_status ledges_add_links(const level_reader *reader, location where, const surface_index *scene,
                              const baked_floor *floor);

#endif
