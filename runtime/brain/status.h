// How an agent is getting on: its move, its link and its fault. Nothing here changes a run.
#ifndef SKULK_BRAIN_STATUS_H
#define SKULK_BRAIN_STATUS_H

#include "brain/types.h"

#include <skulk/tactics.h>

/// All of the view but its `size`. The agent must exist.
skulk_agent_status status_of(const brain *brain, const agent *agent);

/// Each gives the read-only name of edition 2 that it is called after. The agent may be a tombstone.
skulk_value status_destination(const brain *brain, const agent *agent);
skulk_value status_remaining(const brain *brain, const agent *agent);
skulk_value status_link(const brain *brain, const agent *agent);
skulk_value status_fault(const brain *brain, const agent *agent);
skulk_value status_pace(const brain *brain, const agent *agent);
skulk_value status_flying(const brain *brain, const agent *agent);

/// Keeps the start of the error that has faulted the agent. False if memory runs out.
bool status_record_fault(brain *brain, const agent *agent, const char *text);

#endif
