// The engine's budgets of work and of memory, which keep a runaway script from stalling the game.
//
// Work is counted in periods. A period is one step, or one command from outside a step.
#ifndef SKULK_BRAIN_BUDGET_H
#define SKULK_BRAIN_BUDGET_H

#include "brain/types.h"

/// No budget of work is larger, which leaves room for the sums that budgets go into.
#define LARGEST_BUDGET (UINT64_MAX / 8)

// Work.

void budget_begin_period(brain *brain);

/// Starts counting an agent's work and changes of state afresh, unless they are from this period.
void budget_renew(const brain *brain, agent *agent);

/// The work that the next call of the agent's code may do. `is_cleanup` is for an `exit` or a cancellation.
uint64_t budget_for_call(const brain *brain, agent *agent, bool is_cleanup);

// Memory.

/// Whether the scheduler holds no more than the engine's `memory_budget`.
bool budget_has_memory(const brain *brain);

/// Each fails with SKULK_LIMIT if code is running, and the scheduler holds too much to take on anything more,
/// another field, or another agent. The host is never refused.
skulk_status budget_check_memory(brain *brain);
skulk_status budget_check_memory_for_field(brain *brain);
skulk_status budget_check_memory_for_agent(brain *brain);

#endif
