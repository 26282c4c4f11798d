// The params of states, which count for an agent while it is in them.
//
// They go by the name of the agent's innermost state, and not by its list of active states. That name stays
// good in the middle of a reload, and on a tombstone.
#ifndef SKULK_BRAIN_STATE_PARAMS_H
#define SKULK_BRAIN_STATE_PARAMS_H

#include "brain/behaviour.h"

/// Checks the host's params, and gives them to the behaviour's states.
skulk_status state_params_compile(brain *brain, behaviour *behaviour, const skulk_state_params *sources,
                                  size_t count);

/// The params that count for an agent, with the innermost state's first.
typedef struct active_params {
    const field_list *lists[MOST_STATE_DEPTH];
    uint32_t count;
} active_params;

void state_params_list(const brain *brain, const agent *agent, active_params *out);

/// The param of the innermost active state that has this one, or NULL.
const field *state_params_find(const brain *brain, const agent *agent, uint32_t name);

/// Hands the core's fields on afresh, after the agent's innermost state has changed. It faults the agent if
/// that fails.
void state_params_apply(brain *brain, agent *agent);

#endif
