// A* from a root, which is most often the goal. The tree that it grows is kept, so the next query with that
// root goes on from there, and a horde pays for one search.
#ifndef SKULK_PATH_SEARCH_H
#define SKULK_PATH_SEARCH_H

#include "path/landmarks.h"

/// However long a search was, it pays for no more of a table or of landmarks than one of this many steps.
enum { MOST_SLICE_STEPS = 4096 };

typedef struct search {
    mesh_point root, tip;
    landmarks *marks;    ///< May be NULL.
    uint64_t best;       ///< The weight to beat; then that of `route`.
    uint32_t most_steps; ///< It gives up after this many.
    uint32_t steps;
    bool gave_up; ///< There is a way, but it is in a glade and was not found.
    arc_array from_root, from_tip;
    /// The nodes from the tip to the root. One with BY_LINK is linked to the one before it. Empty if nothing
    /// beat `best`.
    index_array route;
} search;

/// False if it gave up, for want of steps or of the graph's `work`. Asking again goes on from there.
bool search_run(graph *ways, search *query);
/// Grows a tree evenly from `root`, by about `steps`. True once it has reached all that it can.
bool search_spread(graph *ways, mesh_point root, uint32_t steps);
/// A node's weight in that tree, or FAR.
uint64_t search_spread_weight(const graph *ways, uint32_t id);

void search_free(const skulk_allocator *memory, search *query);

/// Both take NULL.
void search_tree_clear(search_tree *tree);
void search_tree_destroy(const skulk_allocator *memory, search_tree *tree);

#endif
