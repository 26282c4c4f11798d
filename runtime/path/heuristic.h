// The heuristic of A*: a lower bound on the weight between any node of a graph and one target. It is the
// straight line, or a guide's bound where that is greater.
//
// The graph need not be the guide's: it may have obstacles, a larger radius and other prices. So each of its
// nodes is tied to an anchor, a nearby place of the guide's mesh whose distances from the hubs are known.
#ifndef SKULK_PATH_HEURISTIC_H
#define SKULK_PATH_HEURISTIC_H

#include "path/bound.h"

typedef struct anchor {
    mesh_point place; ///< On the guide's mesh.
    range distances;
    bool is_own;  ///< Its distances are the cache's, and not the guide's.
    uint32_t aim; ///< The aim that `bound` was found for.
    double bound;
} anchor;

typedef struct anchor_tie {
    uint32_t anchor; ///< NONE if the node can have none, and UNCLASSIFIED until that is known.
    float offset;    ///< The length of a walk between the node and its anchor, in lattice units.
} anchor_tie;

/// The anchors of one graph's nodes. A zeroed one is empty.
typedef struct anchor_cache {
    const guide *guide; ///< That the anchors belong to. It may have been freed since the last search.
    uint64_t guide_generation;
    ARRAY(anchor_tie) of_node;
    ARRAY(anchor) anchors;
    index_array of_guide_node;
    hub_distance_array distances;
    uint32_t own_count; ///< Of the anchors that have those distances.
    uint32_t aim_count;
} anchor_cache;

void anchor_cache_free(const skulk_allocator *memory, anchor_cache *cache);
/// Call it when a node is removed, or moves.
void anchor_cache_forget_node(anchor_cache *cache, uint32_t id);
void anchor_cache_clear(anchor_cache *cache);

/// A zeroed one gives 0 for every node, which makes a search Dijkstra's.
typedef struct heuristic {
    const graph *graph;
    ipoint target;
    double rate;          ///< The least that a lattice unit weighs.
    uint64_t by_shortcut; ///< The least that a way can weigh if it takes a link that beats walking.

    distance_bound *bound; ///< NULL if there is no guide.
    anchor_cache *anchors;
    path_scratch *scratch;
    double guide_rate; ///< The least that a unit of the guide's distance weighs.
    double saving;     ///< The most that links can save over the guide's, as a weight.
} heuristic;

/// The heuristic of the straight line, for a search that runs back from the goal.
heuristic heuristic_of_straight_line(const graph *graph, ipoint target);

/// Adds a guide to the heuristic of a search that runs back to `start`. The guide must be ready, and its
/// prices uniform: with gates a table's distances are not quite the least. Nothing is added if it gives no
/// bound for this graph. The last three arguments must outlive the heuristic.
void heuristic_add_guide(heuristic *heuristic, guide *guide, mesh_point start, distance_bound *bound,
                         anchor_cache *anchors, path_scratch *scratch);

/// A node's neighbour in the search, which can make its bound cheaper to find.
typedef struct heuristic_hint {
    uint32_t neighbour; ///< A node that sees this one, or NONE.
    uint64_t at_least;  ///< The neighbour's heuristic, less the weight of the arc between them; or 0.
} heuristic_hint;

/// The bound that the guide gives, if there is one. It costs far more than that of the straight line.
uint64_t heuristic_by_guide(const heuristic *heuristic, uint32_t id, heuristic_hint hint);
/// The same for any place of the graph's mesh.
uint64_t heuristic_by_guide_at(const heuristic *heuristic, mesh_point place);

static inline uint64_t heuristic_by_straight_line(const heuristic *heuristic, uint32_t id) {
    if (!heuristic->graph) return 0;

    double span = ipoint_distance(heuristic->graph->nodes.items[id].at, heuristic->target);
    uint64_t straight = (uint64_t)(int64_t)(span * heuristic->rate);
    return straight < heuristic->by_shortcut ? straight : heuristic->by_shortcut;
}

#endif
