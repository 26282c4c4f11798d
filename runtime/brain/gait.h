// A move's gait: the options that take the place of the agent's fields for as long as that move lasts.
#ifndef SKULK_BRAIN_GAIT_H
#define SKULK_BRAIN_GAIT_H

#include "brain/types.h"
#include "crowd/crowd.h"

typedef struct gait {
    double speed;         ///< 0 for the agent's own.
    double stop_distance; ///< Below zero for the agent's own.
    bool passes;          ///< It does not brake for its goal.

    /// Its move has ended. The body keeps it until the agents have had their turns, so that a next move with
    /// the same gait carries on without a break.
    bool is_over;
} gait;

/// That of a move with no options.
#define OWN_GAIT ((struct gait){.stop_distance = -1})

/// Gives the body a gait in place of the one before. On failure nothing has changed.
skulk_status gait_set(brain *brain, const agent *agent, gait gait);

/// The agent's move has ended.
void gait_end(brain *brain, const agent *agent);

/// Undoes gait_end, for a move that has taken the place of another.
void gait_resume(brain *brain, const agent *agent);

/// Gives their own traits back to the bodies whose moves have ended.
void gait_drop_ended(brain *brain);

/// Changes the traits that come from the agent's fields as its gait says.
void gait_adjust_traits(const brain *brain, const agent *agent, body_traits *traits);

#endif
