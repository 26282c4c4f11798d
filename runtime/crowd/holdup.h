// Says what keeps a body from its goal, for a debugger.
#ifndef SKULK_CROWD_HOLDUP_H
#define SKULK_CROWD_HOLDUP_H

#include "crowd/crowd.h"

typedef enum holdup_kind {
    HOLDUP_NONE,
    HOLDUP_FROZEN,
    HOLDUP_NO_SPEED,
    HOLDUP_PUSHED,
    HOLDUP_NO_FOOTING,
    HOLDUP_LINK_IS_FULL,
    HOLDUP_LINK_IS_PLAYED,
    HOLDUP_NO_PATH_YET,
    HOLDUP_LANE,
    HOLDUP_YIELDS,
    HOLDUP_SETTLED,
    HOLDUP_STUCK,
    HOLDUP_GOAL_OUT_OF_REACH,
    HOLDUP_DRIVEN
} holdup_kind;

typedef struct holdup {
    holdup_kind kind;
    double seconds;   ///< For HOLDUP_STUCK: since it last got nearer.
    uint32_t blocker; ///< For the same: the slot of the body that is most in its way, or NONE.
} holdup;

/// For a body that is making a move.
holdup crowd_holdup(const crowd *crowd, uint32_t slot);

#endif
