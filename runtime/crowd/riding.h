// What a crowd does for the edits of its level: it carries those who stand on a piece that moves, and goes
// over to the nav of another form.
#ifndef SKULK_CROWD_RIDING_H
#define SKULK_CROWD_RIDING_H

#include "crowd/crowd.h"

/// Lists the bodies that stand on an edit's floor. Those that fly, are driven or are on a link do not. False
/// if memory runs out.
bool crowd_list_riders(const crowd *crowd, uint64_t edit, index_array *out);

/// Moves them with their floor, and their goals if those are on it too. Call it after the edit has moved, and
/// before crowd_notice_changes.
void crowd_carry(crowd *crowd, const index_array *riders, uint64_t edit, vec3 by);

/// Takes a nav from nav_create_changed. Bodies go on as they were, once crowd_notice_changes has been called.
skulk_status crowd_follow_nav(crowd *crowd, nav *nav, skulk_error *error);

#endif
