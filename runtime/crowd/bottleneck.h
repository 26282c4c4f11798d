// The doors and bends at which walkers are queueing now.
#ifndef SKULK_CROWD_BOTTLENECK_H
#define SKULK_CROWD_BOTTLENECK_H

#include "crowd/flat.h"

enum { MOST_BOTTLENECKS = 32 };

/// What the walkers that are bound through a bottleneck have said in one round of counting.
typedef struct head_count {
    uint16_t bound, delayed;
} head_count;

typedef struct bottleneck {
    vec3 centre;
    float radius;        ///< The disc spans the gap.
    float toll_per_body; ///< How far one could walk in the time that each body ahead takes to pass.
    head_count last, current;
} bottleneck;

typedef struct bottleneck_table {
    bottleneck items[MOST_BOTTLENECKS];
    uint8_t count;
    float round_age; ///< Seconds since this round of counting began.
} bottleneck_table;

#endif
