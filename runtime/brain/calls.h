// Calls a behaviour's code, within the engine's budgets.
#ifndef SKULK_BRAIN_CALLS_H
#define SKULK_BRAIN_CALLS_H

#include "brain/types.h"

/// Runs `code`. The caller fills in the kind and the arguments of the call's view, and its `agent`, `depth`
/// and `track`. No other call may be running.
void calls_run(brain *brain, call *call, const skulk_code *code);

/// Gives the call that `view` is part of. Fails with SKULK_INVALID unless that is the one that is running.
skulk_status calls_find(brain *brain, const skulk_call *view, call **out);

/// Whether the code of any agent is running.
bool calls_any_running(const brain *brain);

/// Whether the code that is running is an `exit` or a cancellation of this agent.
bool calls_is_cleaning_up(const brain *brain, const agent *agent);

#endif
