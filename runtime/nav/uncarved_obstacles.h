// Keeps the obstacle graph of one radius in step with a nav's obstacles. All of it is a cache.
#ifndef SKULK_NAV_UNCARVED_OBSTACLES_H
#define SKULK_NAV_UNCARVED_OBSTACLES_H

#include "mesh/obstacle_tree.h"
#include "nav/obstacle_list.h"
#include "path/obstacle_graph.h"

/// A zeroed one has no obstacle graph yet.
typedef struct uncarved_obstacles {
    obstacle_graph *obstacle_graph;
    obstacle_list known;    ///< All that it has been shown.
    obstacle_tree left_out; ///< Those of them that the obstacle graph cannot hold.
    uint64_t version; ///< The nav's `obstacle_version` when it last caught up, or 0 if that is not known.
} uncarved_obstacles;

/// Shows it the obstacles of a version, of which there are at most MOST_GROWN_SHAPES. False if memory runs
/// out, and then it is as if zeroed.
bool uncarved_obstacles_catch_up(uncarved_obstacles *uncarved, const nav_mesh *bare, path_scratch *scratch,
                                 const obstacle_list *obstacles, uint64_t version);

void uncarved_obstacles_free(uncarved_obstacles *uncarved, const skulk_allocator *memory);

#endif
