// A* from a root, which is most often the goal. The tree that it grows is kept, so the next query with that
// root goes on from there, and a horde pays for one search.
#ifndef SKULK_NAV_SEARCH_H
#define SKULK_NAV_SEARCH_H

#include "nav/graph.h"

typedef struct search {
    place root, tip;
    uint64_t best;       ///< The weight to beat; then that of `route`.
    uint32_t most_steps; ///< It gives up after this many.
    uint32_t steps;
    arc_array from_root, from_tip;
    /// The nodes from the tip to the root. One with BY_LINK is linked to the one before it. Empty if nothing
    /// beat `best`.
    index_array route;
} search;

/// False if it gave up. Asking again goes on from there.
bool search_run(graph *ways, search *query);
void search_free(const skulk_allocator *memory, search *query);

/// Both take NULL.
void search_tree_clear(search_tree *tree);
void search_tree_destroy(const skulk_allocator *memory, search_tree *tree);

#endif
