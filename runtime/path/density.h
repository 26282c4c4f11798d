// Estimates, from a small sample, how much work a whole visibility graph would be.
//
// Where thousands of nodes all see each other, the shortest path can take minutes to find. Such a graph is
// dense. Its searches may give up, and so they use no kept tree, table or landmarks, which would spare one
// search work that another is charged for.
//
// Every estimate depends on the mesh and the prices alone.
#ifndef SKULK_PATH_DENSITY_H
#define SKULK_PATH_DENSITY_H

#include "path/visibility.h"

/// What one query in a dense graph may take, in nanoseconds or so.
#define DENSE_QUERY_WORK ((int64_t)1 << 31)

/// A sweep of more cones than this takes too long for a call whose time is bounded.
enum { MOST_CONES_IN_QUICK_SWEEP = 4000 };

// None of these leaves a charge in `scratch`.

bool graph_is_dense(graph *graph, path_scratch *scratch);

/// Whether the sweeps from at least half of some random points are too long to be quick.
bool graph_is_wide_open(graph *graph, path_scratch *scratch);

/// Whether a carved mesh has so few more borders than its bare one that it counts as dense just if that is.
/// That spares a sample after every change.
bool mesh_is_lightly_carved(const nav_mesh *carved, const nav_mesh *bare);

typedef struct graph_size {
    double nodes, arcs;
    double work;       ///< Of finding all the arcs.
    bool is_wide_open; ///< Sweeps from many places are not quick.
} graph_size;

/// This takes a few milliseconds at the most, on any level.
graph_size graph_estimate_size(graph *graph, path_scratch *scratch);

#endif
