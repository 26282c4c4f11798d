// Chooses the slots of patches: the numbers that their surfaces, areas and links have in the level. Faces and
// routes hold those numbers, so a patch keeps them for as long as it lasts.
#ifndef SKULK_NAV_SLOTS_H
#define SKULK_NAV_SLOTS_H

#include "nav/patch_list.h"

/// Gives a new patch the slots of the one that it replaces in `patches`, if it fits them, and otherwise the
/// lowest that are free. Fails with SKULK_LIMIT if there are none.
skulk_status slots_choose(const prepared_level *bare, const patch_list *patches, level_patch *patch,
                          skulk_error *error);

/// Whether a patch's slots come after the bare level's, and within the limits.
bool slots_are_in_range(const prepared_level *bare, const level_patch *patch);

/// Fails with SKULK_BAD_DATA if two patches share a slot.
skulk_status slots_check_apart(const prepared_level *bare, const patch_list *patches, skulk_error *error);

#endif
