// A* along taut paths, from a root to a tip. The root is most often the goal. The tree that the search grows
// is kept, so the next query with that root goes on from there, and a horde pays for one search.
//
// Whatever the heuristic and whatever has been kept, the result is the lightest path. Where two weigh exactly
// the same, it is chosen by where their nodes lie.
#ifndef SKULK_PATH_SEARCH_H
#define SKULK_PATH_SEARCH_H

#include "path/arc_cache.h"
#include "path/heuristic.h"

typedef struct search_tree search_tree;
enum { KEPT_TREES = 4 };

/// What searches keep about one graph. A zeroed one is empty.
typedef struct search_caches {
    arc_cache arcs;
    anchor_cache anchors;
    search_tree *trees[KEPT_TREES]; ///< The latest used first.
} search_caches;

void search_caches_free(const skulk_allocator *memory, search_caches *caches);
/// Call it after any change of the graph.
void search_caches_forget_trees(search_caches *caches);

/// One search. Keep it for the next, which then allocates nothing.
typedef struct search {
    // What is asked.
    mesh_point root, tip;  ///< The goal, and the start.
    bool is_dense;         ///< The search must take the same work whatever has been kept.
    guide *guide;          ///< NULL, or one that heuristic_add_guide accepts.
    double likely_cost;    ///< In lattice units, or 0. A good guess saves some work.
    uint64_t least_weight; ///< The guide's bound for the whole way, if that is known; or 0.
    uint32_t most_steps;   ///< It gives up when `steps` has come to this.
    int64_t work_limit;    ///< Or when the scratch's `work` has passed this.

    // What is found.
    uint64_t weight; ///< First the weight to beat, and then that of `route`.
    /// The nodes from the tip to the root. One with BY_LINK is linked to the one before it. It is empty if
    /// nothing beat the weight.
    index_array route;
    uint32_t steps; ///< A running count of the nodes that were expanded.
    bool was_guided;
    bool is_tied; ///< Another route weighs exactly the same.

    arc_array from_root, from_tip;
    distance_bound bound;
} search;

void search_free(const skulk_allocator *memory, search *search);

/// False if it gave up, or if memory ran out. Asking again goes on from where it gave up.
bool search_run(search *search, graph *graph, search_caches *caches, path_scratch *scratch);

#endif
