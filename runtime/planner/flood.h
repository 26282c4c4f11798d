// Floods the faces that a path from some point could come to if it had no width. A disc can reach no others,
// so this shows at little cost that a goal behind a shut door is out of reach. It goes a few faces at a time.
#ifndef SKULK_PLANNER_FLOOD_H
#define SKULK_PLANNER_FLOOD_H

#include "planner/face_set.h"
#include "planner/pivots.h"

typedef struct flood {
    face_set reached;
    index_array open; ///< Reached faces whose neighbours have yet to be.
} flood;

/// These two return false if memory runs out. `pivots` knows where the ends of links are.
bool flood_start(flood *flood, search_space *space, uint32_t face);
bool flood_continue(flood *flood, search_space *space, pivot_set *pivots);

void flood_free(flood *flood, const skulk_allocator *memory);

static inline bool flood_is_done(const flood *flood) { return flood->open.count == 0; }

#endif
