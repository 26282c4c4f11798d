// The prices that a host sets during play.
#ifndef SKULK_NAV_COSTS_H
#define SKULK_NAV_COSTS_H

#include "nav/state.h"

/// Call it whenever `name_costs` has been written to.
void costs_note_change(nav *nav);

/// Makes room for the costs of so many names, here and in the airspace. False if memory runs out.
bool costs_reserve(nav *nav, uint32_t name_count);

#endif
