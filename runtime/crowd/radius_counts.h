// How many bodies have each radius. The planner gives a radius a table of its own only if many share it.
#ifndef SKULK_CROWD_RADIUS_COUNTS_H
#define SKULK_CROWD_RADIUS_COUNTS_H

#include "base/map.h"

/// A zeroed one is empty.
typedef struct radius_counts {
    map counts;
    uint32_t total;
} radius_counts;

/// False, with no change, if memory runs out.
bool radius_counts_add(const skulk_allocator *memory, radius_counts *radii, double radius);
void radius_counts_remove(radius_counts *radii, double radius);
void radius_counts_free(const skulk_allocator *memory, radius_counts *radii);

bool radius_counts_is_common(const radius_counts *radii, double radius);

#endif
