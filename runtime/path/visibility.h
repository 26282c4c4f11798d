// Finds the nodes that can be seen from a place, by triangular expansion (Bungiu and others, 2014): cones of
// view spread from face to face, and narrow at each corner. A cone always has some width, so none passes a
// gap that has none; and it sees what lies on its two sides.
#ifndef SKULK_PATH_VISIBILITY_H
#define SKULK_PATH_VISIBILITY_H

#include "path/graph.h"

/// A reach that takes in the whole level.
#define UNLIMITED_REACH LATTICE_REACH

/// What a sweep is charged for each cone, in nanoseconds or so.
enum { WORK_PER_CONE = 32 };

/// The directions from `right` to `left`, which enter a face by `edge`.
typedef struct cone {
    ipoint right, left;
    uint32_t edge;
} cone;

/// The room that queries work in. Its owner sets `memory`, and zeroes the rest.
typedef struct path_scratch {
    const skulk_allocator *memory;
    bool failed;  ///< Memory ran out. It stays set until the owner clears it.
    int64_t work; ///< A running total of what has been charged, in nanoseconds or so.

    ARRAY(cone) cones;
    index_array fan;
    index_array arc_of_node; ///< Where each node may be among the arcs that are being found.
    sort_array order;
} path_scratch;

void path_scratch_free(path_scratch *scratch);

/// The node at `at` sees the part of some face that lies in a cone; all of it, if the cone's sides are zero.
typedef struct node_view {
    ipoint at, right, left;
    uint32_t node;
} node_view;

typedef ARRAY(node_view) node_view_array;

/// One sweep of all directions from a place. Set `arcs` and any other input, and zero the rest.
typedef struct sweep {
    arc_array *arcs;        ///< Gains an arc for each node that is seen, and is tangent at both ends.
    index_array *faces;     ///< If not NULL, gains the face that each cone enters.
    node_view_array *views; ///< If not NULL, gains each of those cones.
    int32_t reach;          ///< If not 0, faces that are further away than this may be left out.
    uint32_t most_cones;    ///< If not 0, the sweep stops after about so many.

    ibox seen;          ///< Holds every face that a sweep from a node entered.
    bool was_cut_short; ///< By `reach` or `most_cones`.
} sweep;

/// Finds the arcs from a place to every node at which a path from there could first bend.
void sweep_from_point(graph *graph, path_scratch *scratch, mesh_point from, sweep *sweep);
/// Finds a node's arcs, sorted by their headings.
void sweep_from_node(graph *graph, path_scratch *scratch, uint32_t id, sweep *sweep);

/// Sorts the arcs from `first` on by heading, using the room past their end. False if memory runs out.
bool arcs_sort_by_heading(path_scratch *scratch, arc_array *all, uint32_t first);

/// What every node sees, filed by face, so that the arcs from a point can be looked up with no sweep.
typedef struct view_index {
    node_view_array views;
    index_array first_view;  ///< For each face, where its views start; and then where the last ones end.
    ARRAY(uint8_t) has_face; ///< For each face, whether its views are kept.
} view_index;

void view_index_free(const skulk_allocator *memory, view_index *index);

/// Does what sweep_from_point does, by the index if that has the faces at `from`. A node may get more than
/// one arc.
void view_index_sweep(const view_index *index, graph *graph, path_scratch *scratch, mesh_point from,
                      sweep *sweep);

#endif
