// Fields of walked distances on the simulation's level as it is now, for conditions and noises that go by
// path.
#ifndef SKULK_BRAIN_WALKED_H
#define SKULK_BRAIN_WALKED_H

#include "brain/types.h"
#include "planner/distance_field.h"

/// Starts `*field`, which it makes if that is NULL. It is good until the level changes. False if memory runs
/// out.
bool walked_start(brain *brain, distance_field **field, const distance_query *query);

/// Frees `*field`, which may be NULL, and leaves NULL.
void walked_free(brain *brain, distance_field **field);

#endif
