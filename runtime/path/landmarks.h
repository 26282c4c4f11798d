// Lower bounds on distance for a level that is too large for a hub table. They come from the true distances
// to a few far corners, by the triangle inequality (Goldberg and Harrelson, 2005).
#ifndef SKULK_PATH_LANDMARKS_H
#define SKULK_PATH_LANDMARKS_H

#include "path/full_graph.h"

enum { LANDMARK_COUNT = 8 };

/// In lattice units.
typedef struct landmark_distances {
    float from[LANDMARK_COUNT];
} landmark_distances;

/// The graph must have the relaxed prices, so that distances are the same both ways. A zeroed one is ready
/// for its first step.
typedef struct landmarks {
    mesh_point places[LANDMARK_COUNT];
    /// For each node, by the shortest path that goes on round it. They are infinite where there is none.
    ARRAY(landmark_distances) round_nodes;
    double margin; ///< What rounding can add to the difference of two distances.

    uint32_t searches_done; ///< The first search only finds a far corner, to be the first landmark.
    bool is_searching;
    mesh_point root;
    dijkstra search;
    arc_array seen;
} landmarks;

void landmarks_free(const skulk_allocator *memory, landmarks *landmarks);

/// Takes a step of about a millisecond, and charges `scratch`. Call it again only after BUILD_GOING_ON.
build_status landmarks_step(landmarks *landmarks, graph *graph, const arc_list *arcs, path_scratch *scratch);

/// Finds a point's distances from the landmarks. One that cannot reach it gives 0, and so no bound. If
/// `most_work` is not 0, it gives up and returns false rather than take much more than that.
bool landmarks_measure(landmarks *landmarks, graph *graph, path_scratch *scratch, mesh_point place,
                       int64_t most_work, landmark_distances *out);

#endif
