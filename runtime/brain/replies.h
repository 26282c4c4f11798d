// What running code can answer the scheduler, other than with a wait: skulk_call_go, _give and _fail.
#ifndef SKULK_BRAIN_REPLIES_H
#define SKULK_BRAIN_REPLIES_H

#include "brain/types.h"

/// Names the state to go to once the call returns. A state that does not exist faults the agent, and fails
/// with SKULK_NOT_FOUND. Fails with SKULK_INVALID unless the call is of a track or a handler.
skulk_status replies_go(brain *brain, call *call, const char *state);

/// Takes the result of a test or a branch. Fails with SKULK_INVALID for any other call.
skulk_status replies_give(brain *brain, call *call, const skulk_value *value);

/// Faults the call's agent.
void replies_fail(brain *brain, const call *call, const char *text);

/// Frees what tests have given during the turn that is ending.
void replies_release_results(brain *brain);

#endif
