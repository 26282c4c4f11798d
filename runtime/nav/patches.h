// The steps by which a patch joins a nav's list. They leave the meshes as they are.
#ifndef SKULK_NAV_PATCHES_H
#define SKULK_NAV_PATCHES_H

#include "nav/state.h"

/// Gives a name a number, unless it has one.
skulk_status patches_add_name(nav *nav, const char *name, skulk_error *error);

/// Checks a new patch that has its slots against the limits, gives its names and shapes their numbers, and
/// makes room for it in the list. After a failure, some of its names may have been added.
skulk_status patches_admit(nav *nav, level_patch *patch, skulk_error *error);

/// Makes `patch` the list's patch `id`, or removes that if it is NULL.
void patches_put(nav *nav, uint64_t id, level_patch *patch);

#endif
