// A gaze: what an agent keeps its facing on, whichever way it walks.
#ifndef SKULK_BRAIN_GAZE_H
#define SKULK_BRAIN_GAZE_H

#include "brain/leases.h"

typedef struct gaze {
    lease lease;
    uint32_t slot;      ///< Of the agent that looks.
    skulk_agent target; ///< Zeroed where `point` is meant. The gaze ends in the step after that is removed.
    vec3 point;
} gaze;

/// Has the agent, which has a body, look at `target`, or at `point` if that id is zeroed.
skulk_status gaze_begin(brain *brain, const agent *agent, skulk_agent target, vec3 point,
                        lease_holder holder);

/// Lets the agent look where it walks again.
void gaze_end(brain *brain, const agent *agent);

bool gaze_is_fixed(const brain *brain, const agent *agent);

/// Tells each body that has a gaze which way to turn in the step to come.
void gaze_step(brain *brain);

#endif
