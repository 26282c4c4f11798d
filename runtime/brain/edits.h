// Makes a change of the level, and tells all that depends on the level.
#ifndef SKULK_BRAIN_EDITS_H
#define SKULK_BRAIN_EDITS_H

#include "brain/types.h"
#include "nav/edits.h"

/// A piece that moves carries its riders. After a failure nothing has changed. Call states_settle afterwards.
skulk_status edits_change_level(brain *brain, const level_change *change);

#endif
