// How many bodies have each radius. The planner gives a radius a table of its own only if many share it.
#ifndef SKULK_CROWD_CENSUS_H
#define SKULK_CROWD_CENSUS_H

#include "base/map.h"

/// A zeroed one is empty.
typedef struct radius_census {
    map counts;
    uint32_t total;
} radius_census;

/// False, with no change, if memory runs out.
bool census_add(const skulk_allocator *memory, radius_census *census, double radius);
void census_remove(radius_census *census, double radius);
void census_free(const skulk_allocator *memory, radius_census *census);

bool census_is_common(const radius_census *census, double radius);

#endif
