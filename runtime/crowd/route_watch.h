// Decides which bodies must plan again after a change of the level, and how soon. A change wakes only the
// routes that it may cut. One that may have opened a shorter way is looked into at leisure.
#ifndef SKULK_CROWD_ROUTE_WATCH_H
#define SKULK_CROWD_ROUTE_WATCH_H

#include "crowd/state.h"

/// Tells one body of a change.
void route_watch_notice(crowd *crowd, uint32_t slot, const nav_change *change);

/// Tells every body that is awake. The list of those must be up to date.
void route_watch_notice_all(crowd *crowd, const nav_change *change);

#endif
