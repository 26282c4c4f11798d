// A patrol: a move that sends a body from point to point for ever, with no help from its track.
#ifndef SKULK_BRAIN_PATROL_H
#define SKULK_BRAIN_PATROL_H

#include "base/array.h"
#include "brain/types.h"

#include <skulk/tactics.h>

enum { MOST_PATROL_POINTS = 1 << 16 };

typedef struct patrol {
    ARRAY(vec3) points;
    double pause;
    bool goes_back_and_forth;

    uint32_t next;     ///< The index of the point that it walks to, or pauses at.
    bool is_returning; ///< It goes through the points from the last to the first.
    bool is_pausing;
    double pause_left;

    bool is_active; ///< If not, the record is only kept until the end of the step, in case another begins.
} patrol;

/// The agent's patrol, or NULL if it is making none.
const patrol *patrol_of(const brain *brain, const agent *agent);

/// Whether the agent is making just this patrol, as it is when its track has been restarted.
bool patrol_is_under_way(const brain *brain, const agent *agent, const skulk_move_options *options);

/// Makes sure that patrol_start cannot fail. `out` gets the record, which is not active yet unless it was.
skulk_status patrol_reserve(brain *brain, const agent *agent, size_t point_count, patrol **out);

/// Sets off for the nearest point.
void patrol_start(brain *brain, const agent *agent, const skulk_move_options *options);

/// Goes on with the patrol that patrol_end has just ended.
void patrol_resume(brain *brain, const agent *agent);

void patrol_end(brain *brain, const agent *agent);

/// The body has arrived. False if that is no part of a patrol.
bool patrol_take_arrival(brain *brain, const agent *agent);

/// Ends the pauses that are over, and the patrols that have no points.
void patrol_step(brain *brain, double dt);

/// Frees the record of the agent in `slot`, if there is one.
void patrol_forget(brain *brain, uint32_t slot);

#endif
