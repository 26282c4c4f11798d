// A coarse outline of where a path runs: the cells that it crosses, of a grid over the whole level. One test
// tells that a change is nowhere near a path, even a path whose corners have not been kept.
#ifndef SKULK_PLANNER_FOOTPRINT_H
#define SKULK_PLANNER_FOOTPRINT_H

#include "path/query.h"

/// A bit for each cell. A zeroed one is empty.
typedef struct footprint {
    uint64_t words[2];
} footprint;

/// `bounds` is the level's box. What lies outside it counts as in the nearest cell.
footprint footprint_of_box(box3 bounds, box3 box);
footprint footprint_of_path(box3 bounds, const nav_corner *corners, uint32_t count);

static inline bool footprints_meet(footprint a, footprint b) {
    return ((a.words[0] & b.words[0]) | (a.words[1] & b.words[1])) != 0;
}

#endif
