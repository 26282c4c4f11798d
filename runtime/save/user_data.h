// The section of a save that holds the host's value of each agent.
//
// For each agent in the save whose value is not 0, it has the agent's u64 serial and u32 slot, and the u64
// value.
#ifndef SKULK_SAVE_USER_DATA_H
#define SKULK_SAVE_USER_DATA_H

#include "base/bytes.h"
#include "brain/types.h"

/// The tombstones that the save holds must be marked.
void write_user_data(writer *out, const brain *brain);

/// Runs once the agents are there. Fails with SKULK_BAD_DATA.
skulk_status restore_user_data(brain *brain, reader in);

#endif
