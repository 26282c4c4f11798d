// Obstacles laid over the graph of a bare mesh, in place of being carved out of it.
//
// The mesh never changes, so what a node sees of it is found once and kept for good. An obstacle adds a node
// at each vertex of its grown outline, and strikes out the arcs that cross it. Moving one therefore meshes
// nothing, and sweeps only from its own vertices.
//
// The level must have no stacked floors, its ground must cost the same everywhere, and the radius must be
// above 0: then no obstacle meets a wall in a gap of no width. No result depends on the order in which the
// obstacles came.
#ifndef SKULK_PATH_OBSTACLE_GRAPH_H
#define SKULK_PATH_OBSTACLE_GRAPH_H

#include "path/grown_shapes.h"
#include "path/search.h"

/// What one shape has added to the graph.
typedef struct laid_shape {
    uint64_t obstacle; ///< Its id, or 0 in a free slot.
    index_array nodes;
    index_array faces; ///< Those that its nodes see, each once.
    /// A bit for each node whose cached arcs may change when the shape goes: it blocks one, or one leads to
    /// it.
    ARRAY(uint64_t) dependants;
} laid_shape;

/// It must not move.
typedef struct obstacle_graph {
    graph graph;
    grown_shapes shapes;
    laid_shape laid[MOST_GROWN_SHAPES]; ///< By the shapes' slots.
    index_array shape_of_node; ///< The slot of a loose corner's shape. It may end before other nodes.

    /// For each face, what the obstacles' nodes would see of it if there were no obstacles.
    ARRAY(node_view_array) views;
    arc_cache bare_arcs; ///< From any node to the mesh's own nodes, as if there were no obstacles.

    /// For searches. The arcs here are the real ones, which `source` finds.
    search_caches caches;
    arc_source source;
    guide *table; ///< NULL, or a table of the same mesh. It only saves time, and its owner sets it.

    // Room to work in.
    arc_array arcs;
    node_view_array new_views;
    index_array new_faces;
} obstacle_graph;

/// The mesh must outlive it. NULL if memory runs out.
obstacle_graph *obstacle_graph_create(const nav_mesh *bare);
/// Accepts NULL.
void obstacle_graph_destroy(obstacle_graph *obstacles);

/// Lays an obstacle over the graph, if it is one that can be: convex, on every floor, and not in the middle
/// of a vast open space. There must be fewer than MOST_GROWN_SHAPES. If memory runs out, which `scratch` then
/// says, the obstacle graph can only be destroyed.
bool obstacle_graph_add(obstacle_graph *obstacles, path_scratch *scratch, const obstacle *obstacle);
/// False if the obstacle was not laid.
bool obstacle_graph_remove(obstacle_graph *obstacles, uint64_t obstacle);

/// Finds a place that no obstacle covers, at `near` or a rounding error away. False if there is none.
bool obstacle_graph_find_free_place(const obstacle_graph *obstacles, ipoint near, mesh_point *out);

#endif
