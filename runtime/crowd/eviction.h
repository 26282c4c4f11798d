// Moves a body out from under an obstacle. It leaves on its own side: by a way that crosses no wall of the
// level, and no obstacle but those that cover it. It ends up clear of other bodies, and pushes them along if
// an obstacle slides into them all.
#ifndef SKULK_CROWD_EVICTION_H
#define SKULK_CROWD_EVICTION_H

#include "crowd/state.h"

enum { MOST_DISPLACED = 48 };

typedef struct displacement {
    uint32_t slot;
    nav_spot spot;
} displacement;

/// Where the evicted body goes, and then those that it pushes.
typedef struct eviction {
    displacement moves[MOST_DISPLACED];
    uint32_t count;
} eviction;

/// Plans the eviction of a body that has no face, and moves nothing. False if it has nowhere to go.
bool eviction_plan(crowd *crowd, uint32_t slot, eviction *out);

#endif
