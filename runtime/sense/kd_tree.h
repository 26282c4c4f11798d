// A set of moving bodies that can be searched by distance.
//
// It is a k-d tree of where the bodies stood when it was built. It stays in use while they move, by widening
// each search by the crowd's odometer, and is built again once that has cost as much as a build would.
// Results never depend on its age.
#ifndef SKULK_SENSE_KD_TREE_H
#define SKULK_SENSE_KD_TREE_H

#include "crowd/crowd.h"

typedef struct kd_entry {
    vec2 position; ///< At the last build.
    uint32_t slot; ///< NONE once the body has been removed.
    bool splits_y; ///< As an inner node, it divides its subtree by y and not by x.
} kd_entry;

/// A zeroed tree is empty. Each call takes `entry_of_slot`, an array of the caller's in which the tree keeps
/// each member's index in `entries`. Trees with no member in common can share one.
typedef struct kd_tree {
    /// The first `built_count` form the tree, with the root of each subtree in its middle. The rest were
    /// added since the last build, and every search visits them all.
    ARRAY(kd_entry) entries;
    uint32_t built_count;
    uint32_t removed_count;

    vec2 low, high;         ///< The bounds of the built entries.
    double built_at;        ///< The odometer's reading at the last build.
    uint64_t wasted_visits; ///< About how many visits a fresh tree would have saved since then.
} kd_tree;

typedef struct kd_search {
    vec2 centre;
    double range; ///< `visit` may narrow it.

    /// Gets every body within `range`, seen from above. The nearer ones mostly come first.
    void (*visit)(void *user, uint32_t slot, double distance);
    void *user;
} kd_search;

/// Adds the body in `slot`. False, with the tree as it was, if memory runs out.
bool kd_tree_add(const skulk_allocator *memory, kd_tree *tree, uint32_t *entry_of_slot, uint32_t slot);

/// Removes the entry at `index`, which is what `entry_of_slot` held for its body.
void kd_tree_remove(kd_tree *tree, uint32_t *entry_of_slot, uint32_t index);

/// Runs a search, after building the tree again if that is due. It allocates nothing.
void kd_tree_search(kd_tree *tree, uint32_t *entry_of_slot, const crowd *crowd, const kd_search *search);

#endif
