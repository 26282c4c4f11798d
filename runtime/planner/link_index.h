// The ends of a level's links in order of x, so that a search can find those near a face.
// Link i has the ends 2i, where it starts, and 2i + 1.
#ifndef SKULK_PLANNER_LINK_INDEX_H
#define SKULK_PLANNER_LINK_INDEX_H

#include "level/prepared.h"

typedef struct indexed_link_end {
    ipoint at;
    uint32_t end;
} indexed_link_end;

typedef struct link_index {
    ARRAY(indexed_link_end) ends;
} link_index;

/// Fills a zeroed index. False if memory runs out.
bool link_index_build(const skulk_allocator *memory, link_index *index, const prepared_level *level);
void link_index_free(const skulk_allocator *memory, link_index *index);

/// The place in `ends` of the first end at or beyond `x`.
uint32_t link_index_first_from(const link_index *index, int32_t x);

static inline vec3 link_end_position(const prepared_level *level, uint32_t end) {
    const prepared_link *link = &level->links.items[end / 2];
    return end % 2 == 0 ? link->from : link->to;
}

static inline uint32_t link_other_end(uint32_t end) { return end ^ 1; }

#endif
