// Adds to the list of changes that nav_changes gives.
#ifndef SKULK_NAV_CHANGES_H
#define SKULK_NAV_CHANGES_H

#include "nav/state.h"

/// This always has room: when the list is full, its last entry grows.
void changes_add(nav *nav, ibox box, bool opened);

#endif
