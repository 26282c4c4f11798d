// One whole path query on one roadmap, from the caller's two points to the corners of the path.
#ifndef SKULK_PATH_PATHFINDER_H
#define SKULK_PATH_PATHFINDER_H

#include "path/bends.h"
#include "path/obstacle_graph.h"
#include "path/roadmap.h"

/// How a path was found. Every method gives the same path, except the face search.
typedef enum path_method {
    PATH_BY_STRAIGHT_LINE,
    PATH_BY_TABLE,
    PATH_BY_SEARCH,
    PATH_BY_SEARCH_WITH_TABLE,
    PATH_BY_SEARCH_WITH_LANDMARKS,
    PATH_BY_FACE_SEARCH,
    PATH_METHOD_COUNT
} path_method;

typedef struct path_request {
    roadmap *roadmap; ///< It must be up to date.
    nav_spot from;    ///< With NONE for its face, it need not be on the mesh.
    vec3 to;
    /// A body is on one side of any gap of no width, and keeps clear of the tips of ramps.
    bool is_for_body;

    // The rest only saves time, and may be zero.
    guide *table;           ///< A table that has its labels, for this very mesh and these very prices.
    hub_query *table_query; ///< It goes with that table.
    guide *guide;           ///< As in a search.
    double likely_cost;     ///< In the level's units.
} path_request;

/// The room that queries work in, and what the last one found out. Its owner sets `scratch.memory`, and
/// zeroes the rest.
typedef struct pathfinder {
    path_scratch scratch; ///< Its `work` is that of the last query. With a table, no cache changes it.
    search search;
    bend_array bends; ///< The last path, on the lattice.

    path_method method;
    uint32_t steps;        ///< How many nodes its searches expanded.
    bool has_tie;          ///< A search chose between paths of exactly one weight, as a table might not.
    bool has_guessed_side; ///< The start is a body's, has no face, and lies in a gap of no width.
} pathfinder;

void pathfinder_free(pathfinder *pathfinder);

/// Fills `path`. Fails with SKULK_NOT_FOUND if the mesh has no floor, and with SKULK_NO_MEMORY.
skulk_status pathfinder_find(pathfinder *pathfinder, const path_request *request, nav_path *path,
                             skulk_error *error);

typedef struct uncarved_request {
    obstacle_graph *obstacle_graph;
    const nav_mesh *base;   ///< The mesh of radius 0, with the obstacles carved out of it.
    vec3 from, to;          ///< As the caller gave them.
    mesh_point start, goal; ///< Where the path starts and ends. No obstacle covers them.
    guide *guide;           ///< As in a search.
    uint64_t least_weight;  ///< As in a search.
} uncarved_request;

typedef enum route_outcome { ROUTE_FOUND, ROUTE_NO_WAY, ROUTE_GAVE_UP, ROUTE_NO_MEMORY } route_outcome;

/// Fills `path` with the way between two places, if a search of up to `most_steps` finds one. Asking again
/// goes on from where it gave up.
route_outcome pathfinder_find_uncarved(pathfinder *pathfinder, const uncarved_request *request,
                                       uint32_t most_steps, nav_path *path);

#endif
