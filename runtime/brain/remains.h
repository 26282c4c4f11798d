// Removed agents, whose last values can be read for as long as anything names them.
#ifndef SKULK_BRAIN_REMAINS_H
#define SKULK_BRAIN_REMAINS_H

#include "brain/brain.h"

/// Frees the slot of an agent that has been unwound, and keeps its record.
void remains_bury(brain *mind, agent *who);
/// Takes a record that has no slot. If memory runs out, it frees the record and gives false.
bool remains_add(brain *mind, agent *who);

/// Each sets `is_marked` on remains and on those that they name in turn: on one agent, and on all that living
/// agents and undelivered messages name.
void remains_mark(brain *mind, skulk_agent id);
void remains_mark_cast(brain *mind);
void remains_unmark(brain *mind);

/// Frees those that nothing names, if enough have gathered to pay for the search.
void remains_sweep(brain *mind);
void remains_free(brain *mind);

#endif
