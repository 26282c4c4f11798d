// A graph with all of its nodes and arcs found, as tables and landmarks need it, and Dijkstra's search on it.
// The numbering of the nodes depends on the mesh and the prices alone, and not on the mesh's history.
#ifndef SKULK_PATH_FULL_GRAPH_H
#define SKULK_PATH_FULL_GRAPH_H

#include "path/heap.h"
#include "path/visibility.h"

/// How a step of building something from a full graph has ended.
typedef enum build_status { BUILD_GOING_ON, BUILD_DONE, BUILD_TOO_LARGE, BUILD_NO_MEMORY } build_status;

/// Classifies the vertices of a face. From one that is on a wall it goes on along that, so that the corners
/// of one wall get consecutive ids. Call it for every face in the order of a face_cursor, on a graph that has
/// just been reset.
void graph_number_nodes(graph *graph, uint32_t face);

/// The arcs of the nodes from 0 on. A zeroed one is empty.
typedef struct arc_list {
    arc_array arcs;
    index_array first_arc; ///< For each node, and then where the last one's end.
} arc_list;

void arc_list_free(const skulk_allocator *memory, arc_list *list);

/// Appends the arcs of node `id`, which is the next. `sweep` says what else to collect, and needs no `arcs`.
void arc_list_add_node(arc_list *list, graph *graph, path_scratch *scratch, uint32_t id, sweep *sweep);

static inline range arc_list_of_node(const arc_list *list, uint32_t id) {
    const uint32_t *first = &list->first_arc.items[id];
    return (range){first[0], first[1] - first[0]};
}

/// NULL if there is no arc between two nodes.
const arc *arc_list_find(const arc_list *list, uint32_t from, uint32_t to);

typedef struct dijkstra_visit {
    uint64_t weight;
    uint32_t parent; ///< Perhaps with BY_LINK. It is NONE for a seed.
    uint16_t onward;
} dijkstra_visit;

/// A search along taut paths, which its caller drives a node at a time.
typedef struct dijkstra {
    const graph *graph;
    const arc_list *arcs;
    dijkstra_visit *visits; ///< For each node.
    index_array touched;
    sort_array open;
} dijkstra;

/// False if memory runs out; free the search even then.
bool dijkstra_init(dijkstra *search, const graph *graph, const arc_list *arcs);
/// Accepts a zeroed search.
void dijkstra_free(const skulk_allocator *memory, dijkstra *search);
void dijkstra_clear(dijkstra *search);

/// Starts a path with an arc from outside the graph. False if memory runs out.
bool dijkstra_seed(dijkstra *search, arc first);
/// The nearest node that has not been given yet, or NONE.
uint32_t dijkstra_next(dijkstra *search);

/// Follows `arcs` from a node, and its link if it can be crossed `forward`, or backward. False if memory runs
/// out.
bool dijkstra_expand(dijkstra *search, uint32_t id, range arcs, bool forward);

/// The arcs by which the path to a node can go on.
static inline range dijkstra_taut_arcs(const dijkstra *search, uint32_t id) {
    return taut_arcs(search->arcs->arcs.items, arc_list_of_node(search->arcs, id), search->visits[id].onward);
}

#endif
