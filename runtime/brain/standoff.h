// A standoff: the move that keeps a body between two distances of another, and may circle round that one. The
// other is the agent's REFERENCE_MOVE_GOAL.
#ifndef SKULK_BRAIN_STANDOFF_H
#define SKULK_BRAIN_STANDOFF_H

#include "brain/types.h"

typedef enum standoff_phase {
    STANDOFF_HOLDING,
    STANDOFF_CIRCLING,
    STANDOFF_CLOSING_IN,
    STANDOFF_BACKING_OFF,
    STANDOFF_PHASES
} standoff_phase;

typedef struct standoff {
    double least, most;
    double speed; ///< As in its gait.
    int circle;   ///< 1 for anticlockwise, -1 for clockwise, or 0. A wall reverses it.

    standoff_phase phase;
    double until_review; ///< Seconds.
    bool is_active; ///< If not, the record is only kept until the end of the step, in case another begins.
} standoff;

/// The agent's standoff, or NULL if it is keeping none.
const standoff *standoff_of(const brain *brain, const agent *agent);

/// Finds or makes the agent's record. Filling it with an active standoff starts the move.
skulk_status standoff_reserve(brain *brain, const agent *agent, standoff **out);

void standoff_end(brain *brain, const agent *agent);

/// The body's order has ended. False if that is no part of a standoff.
bool standoff_take_outcome(brain *brain, const agent *agent, outcome outcome);

/// Gives new orders to the bodies that need them.
void standoff_step(brain *brain, double dt);

#endif
