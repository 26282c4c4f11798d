// Editions. Edition 2 turns on all that could change a program that was written for edition 1.
// docs/editions.md lists the places that ask.
#ifndef SKULK_BRAIN_EDITION_H
#define SKULK_BRAIN_EDITION_H

#include "brain/types.h"

enum { EDITION_1 = 1, EDITION_2 = 2, LATEST_EDITION = EDITION_2 };

/// Fails with SKULK_INVALID unless `edition` is one, or is the 0 that leaves the choice to somebody else.
skulk_status edition_check(uint32_t edition, skulk_error *error);

uint32_t edition_of_world(const brain *brain);

/// That of its behaviour, if that has one of its own; else the world's. `agent` may be NULL.
uint32_t edition_of_agent(const brain *brain, const agent *agent);

/// That of the agent whose code is running; else the world's.
uint32_t edition_of_running_code(const brain *brain);

/// The one in which a host sees `agent`, which may be NULL.
uint32_t edition_for_host(const brain *brain, const agent *agent);

/// Whether it is one of the read-only names of edition 2.
bool edition_is_new_name(const char *name);

/// Reads `agent.name` as a program of this `edition` does: a field, or else a read-only name that the edition
/// has. The agent may be a tombstone.
skulk_value edition_read(const brain *brain, uint32_t edition, const agent *agent, const char *name);

#endif
