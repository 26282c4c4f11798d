// Fields of walked distances on the simulation's level, for conditions and noises that go by
// path.
#ifndef SKULK_BRAIN_WALKED_H
#define SKULK_BRAIN_WALKED_H

#include "brain/types.h"
#include "nav/nav.h"
#include "planner/distance_field.h"

/// Starts `*field`, which it makes if that is NULL. It is good until `mesh` changes. False if memory runs
/// out.
bool walked_start(brain *brain, distance_field **field, const nav_mesh *mesh, const distance_query *query);

/// Grows whenever the nav's current mesh, or what is barred on it, changes.
uint64_t walked_level_version(const nav *nav);

/// Frees `*field`, which may be NULL, and leaves NULL.
void walked_free(brain *brain, distance_field **field);

#endif
