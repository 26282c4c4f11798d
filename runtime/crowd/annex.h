// The parts that only a few bodies need. They are kept apart, so that a plain walker stays small. A body gets
// its annex when it first needs one of them, and keeps it until it is removed.
#ifndef SKULK_CROWD_ANNEX_H
#define SKULK_CROWD_ANNEX_H

#include "crowd/flat.h"

/// An escort's place beside its leader.
typedef struct formation {
    vec2f bearing; ///< The way that the formation points. It is zero until the escort has joined.
    vec2f offset;  ///< Of its place, from its leader.
    float rise;    ///< The same, upward.
} formation;

/// The pull of the body's swarm.
typedef struct swarm {
    vec2f pull;
} swarm;

/// What the host last said of a driven body.
typedef struct driving {
    double z;
    double placed_at; ///< The time.
    bool is_velocity_given;
} driving;

typedef struct annex {
    formation formation;
    swarm swarm;
    driving driving;
    uint64_t obstacle_ahead; ///< The breakable one at which its path ends, if its routing says that it does.
} annex;

#endif
