// The states that an agent is in: their memory, and what scripts read of them. states.h changes them.
//
// The answers take a `go` that has yet to be settled as done.
#ifndef SKULK_BRAIN_ACTIVE_STATES_H
#define SKULK_BRAIN_ACTIVE_STATES_H

#include "brain/behaviour.h"

/// Makes room for the states and timers of the agent's behaviour and of `other`, which may be the same one,
/// and for at least `least_depth` states.
skulk_status active_states_reserve(brain *brain, agent *agent, const behaviour *other, uint32_t least_depth);

/// Frees the agent's states and timers. Their tracks must have been freed.
void active_states_free(brain *brain, agent *agent);

/// The index of the state that `go` asked for, or NONE.
uint32_t active_states_pending(const brain *brain, const agent *agent);

/// How many of the active states stay active on the way to `destination`, whose chain is `chain`. If that
/// state is active itself, it is left and entered again.
uint32_t active_states_count_kept(const agent *agent, const state *destination, const state_chain *chain);

/// The name of the agent's innermost state, or NONE.
uint32_t active_states_innermost(const brain *brain, const agent *agent);

/// The name of the state that the agent came from, or NONE. The agent's own code reads the one from before
/// its own state was entered.
uint32_t active_states_previous(const brain *brain, const agent *agent);

/// The seconds since the innermost state was entered.
double active_states_time(const brain *brain, const agent *agent);

/// Whether the state at `depth` will have stopped running once the agent is settled.
bool active_states_is_leaving(const brain *brain, const agent *agent, uint32_t depth);

#endif
