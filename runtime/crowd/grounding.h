// Bodies whose floor has gone, as when a bridge falls. Such a body has no face and stays where it is, until
// it is teleported or the floor is back. The game decides what becomes of it.
#ifndef SKULK_CROWD_GROUNDING_H
#define SKULK_CROWD_GROUNDING_H

#include "crowd/state.h"

static inline bool is_ungrounded(const body *body) { return body->footing.state == FOOTING_UNGROUNDED; }

/// Whether there is floor for a body under a point, whatever obstacles stand on it. A body that the host
/// moves needs none.
bool grounding_has_floor(const body *body, vec3 at);

/// Leaves the body at a point that has no floor.
void grounding_lose(crowd *crowd, uint32_t slot, vec3 at);

/// As footing_restore, after a change that may have taken floor away.
void grounding_follow_level(crowd *crowd, uint32_t slot);

/// At the start of a step: ends the order of a body that is ungrounded, and reports one that is newly so.
void grounding_step(crowd *crowd, uint32_t slot);

#endif
