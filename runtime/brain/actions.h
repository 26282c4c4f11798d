// Actions, which the host plays: animations that a track waits for, and crossings of links.
#ifndef SKULK_BRAIN_ACTIONS_H
#define SKULK_BRAIN_ACTIONS_H

#include "brain/types.h"

/// Asks the host to play an action on `actor`. `waiter` waits for it and owns it. If that is NULL, the action
/// is the crossing of a link, and the body waits. After a failure, `out` is as it was.
skulk_status actions_start(brain *brain, agent *actor, const char *name, skulk_value data, track *waiter,
                           action **out);

/// Takes the host's result, where nil counts as true. An action that is no longer open is passed over. Fails
/// with SKULK_INVALID on an id that was never given out.
skulk_status actions_finish(brain *brain, uint64_t id, const skulk_value *result);

/// Frees the action of a track that is cancelled. If it was open, the host is told.
void actions_cancel(brain *brain, action *action);

/// Ends all that is played on the agent, and tells both the host and those who wait.
void actions_abort_all(brain *brain, agent *agent);

/// The same for its crossing of a link alone, whether the host plays that or its behaviour.
void actions_abort_crossing(brain *brain, agent *agent);

#endif
