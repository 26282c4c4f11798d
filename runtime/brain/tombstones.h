// The records of removed agents, whose last values can be read for as long as anything names them. They are
// collected by mark and sweep.
#ifndef SKULK_BRAIN_TOMBSTONES_H
#define SKULK_BRAIN_TOMBSTONES_H

#include "brain/types.h"

/// Turns the record of a removed agent, whose states have been left, into a tombstone, and frees its slot.
void tombstones_bury(brain *brain, agent *agent);

/// Takes over a record that has no slot. If memory runs out, it frees the record and gives false.
bool tombstones_add(brain *brain, agent *agent);

/// Keeps the agent's tombstone, now or once it has one, until it is let go as many times. Fails as agents_get
/// does if there is no record of the agent.
skulk_status tombstones_hold(brain *brain, skulk_agent id);

/// Fails with SKULK_INVALID if the agent is not held.
skulk_status tombstones_let_go(brain *brain, skulk_agent id);

// Marking sets `is_marked` on tombstones, and on those that they name in turn. A save uses it too.

/// Marks this agent, if it has been removed.
void tombstones_mark(brain *brain, skulk_agent id);

/// Marks all that living agents and undelivered messages name.
void tombstones_mark_simulation(brain *brain);

/// These mark those that the outcomes of tracks' waits name, and those that unread events do.
void tombstones_mark_tracks(brain *brain);
void tombstones_mark_events(brain *brain);

void tombstones_clear_marks(brain *brain);

/// Frees those that nothing names, if enough have gathered to pay for the search.
void tombstones_collect(brain *brain);

void tombstones_free(brain *brain);

#endif
