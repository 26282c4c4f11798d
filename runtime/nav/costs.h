// The prices that a host sets during play.
#ifndef SKULK_NAV_COSTS_H
#define SKULK_NAV_COSTS_H

#include "nav/state.h"

/// Call it whenever `name_costs` has been written to.
void costs_note_change(nav *nav);

#endif
