// A nav's ground: its mesh of radius 0 with the edits and no obstacles. It is a cache, from which the meshes
// for a radius are made near edits.
#ifndef SKULK_NAV_GROUND_H
#define SKULK_NAV_GROUND_H

#include "nav/state.h"

/// Makes the ground if need be, gives it today's edits, and tells the meshes for a radius where it changed.
skulk_status ground_catch_up(nav *nav, skulk_error *error);

/// Does that in every step where it would take long to do all at once.
void ground_keep_up(nav *nav);

#endif
