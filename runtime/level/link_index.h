// The ends of a level's links in order of x, so that a search can find those near a face.
// Link i has the ends 2i, where it starts, and 2i + 1.
#ifndef SKULK_LEVEL_LINK_INDEX_H
#define SKULK_LEVEL_LINK_INDEX_H

#include "level/prepared.h"

/// Fills the level's `link_ends`, which have room for two for each link.
void link_index_fill(prepared_level *level);

/// The place in `link_ends` of the first end at or beyond `x`.
uint32_t link_index_first_from(const prepared_level *level, int32_t x);

static inline vec3 link_end_position(const prepared_level *level, uint32_t end) {
    const prepared_link *link = &level->links.items[end / 2];
    return end % 2 == 0 ? link->from : link->to;
}

static inline uint32_t link_other_end(uint32_t end) { return end ^ 1; }

#endif
