// Says what keeps a body from its goal, for a debugger.
#ifndef SKULK_CROWD_HOLDUP_H
#define SKULK_CROWD_HOLDUP_H

#include "crowd/crowd.h"

/// Each names the file that has decided so.
typedef enum holdup_kind {
    HOLDUP_NONE,
    HOLDUP_FROZEN,
    HOLDUP_NO_SPEED,
    HOLDUP_PUSHED,            ///< slides.c.
    HOLDUP_NO_FOOTING,        ///< footing.c.
    HOLDUP_LINK_IS_FULL,      ///< crossing.c.
    HOLDUP_LINK_IS_PLAYED,    ///< crossing.c.
    HOLDUP_NO_PATH_YET,       ///< routing.c has asked the planner.
    HOLDUP_LANE,              ///< queueing.c, by lane_turns.c: a door or a passage is in use the other way.
    HOLDUP_YIELDS,            ///< deadlock.c has sent it to a refuge, and yielding.c keeps it there.
    HOLDUP_SETTLED,           ///< arrival.c.
    HOLDUP_STUCK,             ///< contacts.c, by right_of_way.c. progress.c counts the time, and may give up.
    HOLDUP_GOAL_OUT_OF_REACH, ///< Its path ends short of the goal.
    HOLDUP_DRIVEN
} holdup_kind;

typedef struct holdup {
    holdup_kind kind;
    double seconds; ///< For HOLDUP_STUCK: since it last got nearer.
    uint32_t other; ///< The slot of the body that it yields to, or else that is most in its way; or NONE.
} holdup;

/// For a body that is making a move.
holdup crowd_holdup(const crowd *crowd, uint32_t slot);

#endif
