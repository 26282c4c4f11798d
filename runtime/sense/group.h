// A set of bodies that can be searched by distance: a k-d tree of where they stood when it was built. It is
// used while they move, by widening each search by the crowd's odometer, and built again once that has cost
// as much as a build would. Results never depend on its age.
#ifndef SKULK_SENSE_GROUP_H
#define SKULK_SENSE_GROUP_H

#include "crowd/crowd.h"

typedef struct group_entry {
    vec2 at;
    uint32_t slot; ///< NONE once it has left.
    bool splits_y;
} group_entry;

/// A zeroed group is empty. Its calls take `places`, where it notes each member's index in `entries`, by
/// slot.
typedef struct group {
    ARRAY(group_entry) entries; ///< The tree, then those who joined since.
    uint32_t tree_size, left;
    vec2 low, high;
    double built_at; ///< On the odometer.
    uint64_t wasted;
} group;

bool group_join(const skulk_allocator *memory, group *members, uint32_t *places, uint32_t slot);
void group_leave(group *members, uint32_t *places, uint32_t place);

typedef struct group_search {
    vec2 centre;
    double range; ///< `visit` may narrow it.
    /// Gets every body within `range`, seen from above, the nearer ones mostly first.
    void (*visit)(struct group_search *search, uint32_t slot, double distance);
} group_search;

void group_find(group *members, uint32_t *places, crowd *bodies, group_search *search);

#endif
