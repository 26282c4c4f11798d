// The graph that paths are found in, for one mesh and one set of prices. Its nodes are where a path can bend:
// the corners that jut into the floor, the gates where the cost changes, and the ends of links. An arc joins
// two that see each other over ground of one cost, and only touches a corner. Nodes and arcs are found when a
// search first needs them, and forgotten where the mesh changes.
//
// Weights are integers, and each has a few low bits that are a hash of its ends. So sums do not depend on
// their order, no two ways tie, and every method of search, warm or cold, finds the very same path.
#ifndef SKULK_NAV_GRAPH_H
#define SKULK_NAV_GRAPH_H

#include "nav/locate.h"

#define FAR ((uint64_t)1 << 62)
/// Marks a node that is reached by its link, not on foot.
#define BY_LINK 0x80000000U
#define UNCLASSIFIED (NONE - 1)

typedef struct arc {
    uint64_t weight;
    uint32_t to; ///< Perhaps with BY_LINK.
} arc;

typedef ARRAY(arc) arc_array;

typedef enum node_kind { NODE_CORNER, NODE_GATE, NODE_POINT, NODE_UNUSED } node_kind;

typedef struct graph_node {
    ipoint at;
    ipoint in, out; ///< The directions of a corner's walls. Zero for other nodes.
    uint32_t salt;
    node_kind kind;
    uint32_t edge; ///< One that starts here; for a point, its face; in an unused node, the next.
    uint32_t slot; ///< Where it may be in the list of arcs that is being made.
    range arcs;    ///< `first` is NONE until they are found.
    ibox seen;     ///< Holds all that its arcs depend on.
} graph_node;

typedef struct face_point {
    uint32_t node, next;
} face_point;

/// A stretch of directions from some origin, which enters a face by `edge`.
typedef struct cone {
    ipoint right, left;
    uint32_t edge;
} cone;

typedef struct search_tree search_tree;
typedef struct hub_table hub_table;
enum { TREES_PER_GRAPH = 4, MOST_PENDING = 32 };

/// The parts of the mesh that can be walked within, and those that links lead to from one of them.
typedef struct graph_parts {
    bool known;
    index_array of_face, open;
    index_array first_end, next_end; ///< The link ends in each part.
    index_array reached;             ///< For each part, `stamp` if `origin` reaches it.
    uint32_t origin, stamp;
    vec3 last_goal; ///< With `origin`, it led to `last_nearest`, unless that has no face.
    place last_nearest;
} graph_parts;

struct graph {
    const skulk_allocator *memory;
    const nav_mesh *mesh;
    ARRAY(nav_price) prices;
    uint64_t cost_version;
    double *area_costs, *link_costs;
    bool plain;   ///< Every area costs 1.
    bool uniform; ///< Every area costs 1, or is barred.
    double cheapest;
    double scale; ///< The weight of a lattice unit at cost 1.
    /// Searches run from the goal, so arcs lead back along links, unless this is set.
    bool forward;
    nav_disc discs[NAV_MOST_DISCS]; ///< With plans and radii in lattice units. No arc crosses one.
    uint32_t disc_count;

    POOL(graph_node) nodes; ///< Link i has its ends at 2i and 2i + 1.
    index_array node_of;    ///< For the start of each edge: a node, NONE or UNCLASSIFIED.
    arc_array arcs;
    uint32_t dead_arcs;
    index_array first_point; ///< For each face; empty if there are no points.
    ARRAY(face_point) points;
    index_array shortcuts; ///< The ends at which links start that cost less than walking could.

    ibox pending[MOST_PENDING]; ///< Where the mesh has changed since the last query.
    uint32_t pending_count;
    bool stale;      ///< All must be forgotten before the next query.
    bool failed;     ///< Memory ran out in this query.
    uint64_t effort; ///< Steps of plain search that a table has not yet been given.

    graph_parts parts;
    search_tree *trees[TREES_PER_GRAPH];
    hub_table *table;
    ARRAY(cone) cones;
    index_array fan;
};

/// The mesh's graph for these prices, brought up to date. NULL if memory runs out.
graph *graph_for(nav_mesh *mesh, const nav_price *prices, uint32_t count, uint64_t cost_version);
/// A new graph whose arcs keep out of the query's discs, which shrink to leave `start` and `goal` outside.
graph *graph_create_avoiding(const nav_query *query, ipoint start, ipoint goal);
void graph_destroy(graph *ways);
void graph_note_change(graph *ways, ibox box);

/// The node at the start of an edge, or NONE.
uint32_t graph_classify(graph *ways, uint32_t e);
/// Finds a node's arcs, unless they are known.
range graph_arcs(graph *ways, uint32_t node);
/// Replaces `out` with arcs to all that a path from `from` could first bend at.
void graph_look(graph *ways, place from, arc_array *out);
/// Fills `fan` with the faces that hold a place and can be walked to without leaving it.
void graph_fan(graph *ways, place at);
bool graph_crosses_disc(const graph *ways, place from, place to);

/// Works out `parts`, and what can be reached from `from`.
void graph_reach_from(graph *ways, uint32_t from);
/// After graph_reach_from.
bool graph_reaches(const graph *ways, uint32_t face);
void graph_parts_free(const skulk_allocator *memory, graph_parts *parts);

static inline double graph_face_cost(const graph *ways, uint32_t face) {
    return ways->area_costs[ways->mesh->faces.items[face].area];
}

/// The other side of `e`, unless that is wall or barred.
static inline uint32_t graph_across(const graph *ways, uint32_t e) {
    const mesh_edge *edges = ways->mesh->edges.items;
    uint32_t beyond = edges[e].across;
    return ways->plain || beyond == NONE || !isinf(graph_face_cost(ways, edges[beyond].face)) ? beyond : NONE;
}

static inline place node_place(const graph *ways, uint32_t id) {
    const graph_node *node = &ways->nodes.items[id];
    return (place){node->at,
                   node->kind == NODE_POINT ? node->edge : ways->mesh->edges.items[node->edge].face};
}

/// Whether a path can enter a link at this end.
static inline bool can_enter_link(const graph *ways, uint32_t end) {
    const graph_node *ends = &ways->nodes.items[end & ~1U];
    return (end % 2 == 0 || ways->mesh->ground->links.items[end / 2].both_ways) && ends[0].edge != NONE &&
           ends[1].edge != NONE && !isinf(ways->link_costs[end / 2]);
}

/// What crossing a link costs, in the level's units.
double graph_link_cost(const graph *ways, uint32_t link);
uint64_t graph_link_weight(const graph *ways, uint32_t link);

/// Makes `array` at least `count` long, with `value` in the new places.
bool fill_to(const skulk_allocator *memory, index_array *array, uint32_t count, uint32_t value);

#endif
