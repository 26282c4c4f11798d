// The graph that paths are found in, for one mesh and one set of prices. Its nodes are where a path can bend:
// the corners that jut into the floor, the gates where the cost changes, and the ends of links. An arc joins
// two that see each other over ground of one cost, and only touches a corner. Nodes and arcs are found when a
// search first needs them, and forgotten where the mesh changes.
//
// Weights are integers, and each has a few low bits that are a hash of its ends. So sums do not depend on
// their order, no two ways tie, and every method of search, warm or cold, finds the very same path.
#ifndef SKULK_PATH_GRAPH_H
#define SKULK_PATH_GRAPH_H

#include "mesh/locate.h"
#include "path/query.h"

#define FAR ((uint64_t)1 << 62)
/// Marks a node that is reached by its link, not on foot.
#define BY_LINK 0x80000000U
/// A reach that takes in the whole level.
#define ALL_THE_WAY LATTICE_REACH
#define UNCLASSIFIED (NONE - 1)
/// The weight of a lattice unit at cost 1, unless some area is very dear. An arc's hashed bits are below it.
#define UNIT_WEIGHT 0x1p20
/// A turn of LOOSEST_TURN radians away from a corner, between arcs of at least LONG_ARC, adds more weight
/// than their hashed bits can take off.
#define LOOSEST_TURN 0.01
#define LONG_ARC (0x1p17 * UNIT_WEIGHT)

/// A line that touches a corner runs with its walls or against them, at some slant between the two. A heading
/// says how: from 0 to 32767 with them, and from 32768 on against them. A taut path that comes in on a low
/// heading leaves on one no higher; on a high heading, on one no lower. Only corners have headings.
enum { AGAINST_WALLS = 1 << 15, LAST_HEADING = UINT16_MAX };

typedef struct arc {
    uint64_t weight;
    uint32_t to;
    uint16_t leaving; ///< Its heading at its start. A node's arcs are sorted by this.
    uint16_t onward;  ///< The furthest heading on which a path can go on from its end.
} arc;

typedef ARRAY(arc) arc_array;

typedef enum node_kind { NODE_CORNER, NODE_GATE, NODE_POINT, NODE_UNUSED } node_kind;

typedef struct graph_node {
    ipoint at;
    ipoint in, out; ///< The directions of a corner's walls. Zero for other nodes.
    float balance;  ///< The length of `in` over that of `out`.
    /// A path this far from taut may still weigh least, by its hashed bits. 0 if the node has no headings.
    uint16_t slack;
    uint16_t lowest, highest; ///< Of the headings that its arcs leave on; the widest, until they are known.
    uint32_t salt;
    node_kind kind;
    uint32_t edge; ///< One that starts here; for a point, its face; in an unused node, the next.
    uint32_t slot; ///< Where it may be in the list of arcs that is being made.
    range arcs;    ///< `first` is NONE until they are found.
    int32_t reach; ///< It has all its arcs of up to this length, and maybe more.
    uint32_t work; ///< That finding them took.
    ibox seen;     ///< Holds all that its arcs depend on.
    range faces;   ///< The same, more exactly, in `seen_faces`; or empty.
} graph_node;

typedef struct face_point {
    uint32_t node, next;
} face_point;

/// A stretch of directions from some origin, which enters a face by `edge`.
typedef struct cone {
    ipoint right, left;
    uint32_t edge;
} cone;

/// A node sees the part of a face that lies in a cone; all of it, if the cone's sides are zero.
typedef struct sighting {
    ipoint at, right, left;
    uint32_t node, face;
} sighting;

typedef ARRAY(sighting) sighting_array;

enum { LANDMARKS = 8 };

/// Where a point lies among the landmarks, in lattice units.
typedef struct bearing {
    float distances[LANDMARKS];
    float doubt; ///< How wrong they may be. Below zero until they are known.
} bearing;

typedef struct search_tree search_tree;
typedef struct hub_table hub_table;
enum { TREES_PER_GRAPH = 4, MOST_PENDING = 32, MOST_ARCS = 1 << 22, MOST_SEEN_FACES = 1 << 23 };

/// The parts of the mesh that can be walked within, and those that links lead to from one of them.
typedef struct graph_parts {
    bool known;
    index_array of_face, open;
    index_array first_end, next_end; ///< The link ends in each part.
    index_array reached;             ///< For each part, `stamp` if `origin` reaches it.
    uint32_t origin, stamp;
    vec3 last_goal; ///< With `origin`, it led to `last_nearest`, unless that has no face.
    mesh_point last_nearest;
} graph_parts;

struct graph {
    const skulk_allocator *memory;
    const nav_mesh *mesh;
    ARRAY(nav_price) prices;
    uint64_t cost_version;
    double *area_costs, *link_costs;
    uint32_t link_count;
    bool plain;   ///< Every area costs 1.
    bool uniform; ///< Every area costs 1, or is barred.
    double cheapest;
    double scale; ///< The weight of a lattice unit at cost 1.
    /// Searches run back from the goal, unless this is set.
    bool forward;
    nav_disc discs[NAV_MOST_DISCS]; ///< With plans and radii in lattice units. No arc crosses one.
    uint32_t disc_count;

    POOL(graph_node) nodes;  ///< Link i has its ends at 2i and 2i + 1.
    index_array node_of;     ///< For the start of each edge: a node, NONE or UNCLASSIFIED.
    ARRAY(bearing) bearings; ///< For the nodes, once there are landmarks.
    arc_array arcs;
    uint32_t dead_arcs;
    /// Once its mesh has changed, a graph notes which faces each node sees, so that the next change spoils
    /// fewer.
    uint32_t change_count;
    index_array seen_faces;
    index_array last_change; ///< For each face, the count when a change last touched it.
    index_array first_point; ///< For each face; empty if there are no points.
    ARRAY(face_point) points;
    index_array shortcuts; ///< The ends at which links start that cost less than walking could.

    ibox pending[MOST_PENDING]; ///< Where the mesh has changed since the last query.
    uint32_t pending_count;
    bool stale;               ///< All must be forgotten before the next query.
    bool failed;              ///< Memory ran out in this query.
    budget work;              ///< What looking and searching may yet take. Only a search heeds it.
    bool is_judged, is_glade; ///< See glade.h.
    uint32_t wasted_tables;   ///< How many in a row were spoilt before they were done.
    uint64_t effort;          ///< Steps of plain search that a table has not yet been given.

    graph_parts parts;
    search_tree *trees[TREES_PER_GRAPH];
    hub_table *table;
    ARRAY(cone) cones;
    index_array fan;
    sort_array order;
};

/// The mesh's graph for these prices, brought up to date. NULL if memory runs out.
graph *graph_for(nav_mesh *mesh, const nav_price *prices, uint32_t count, uint64_t cost_version);
/// A new graph whose arcs keep out of the query's discs, which shrink to leave `start` and `goal` outside.
graph *graph_create_avoiding(const nav_query *query, ipoint start, ipoint goal);
/// A new graph of plain floor, with no links.
graph *graph_create_bare(const nav_mesh *mesh);
void graph_destroy(graph *ways);
/// After a query, gives back the memory of its arcs if that has grown too large.
void graph_trim(graph *ways);
void graph_note_change(graph *ways, ibox box);

/// Makes room for a bearing for each node. False if memory runs out.
bool graph_has_bearings(graph *ways);

/// The node at the start of an edge, or NONE. The edge may be of any face.
uint32_t graph_node_at(graph *ways, uint32_t e);
/// The same, for an edge of open floor that is UNCLASSIFIED.
uint32_t graph_classify(graph *ways, uint32_t e);
/// Finds a node's arcs anew, at least as far as `reach`. Adds what it sees to `sightings`, unless that is
/// NULL.
void graph_find_arcs(graph *ways, uint32_t id, int32_t reach, sighting_array *sightings);
void graph_forget_arcs(graph *ways);
/// Replaces `out` with arcs to all that a path from `from` could first bend at, within `reach`.
void graph_look(graph *ways, mesh_point from, int32_t reach, arc_array *out);
/// After graph_fan, does the same from every node's sightings, sorted by face. Those of face i start at
/// `first[i]`.
void graph_look_up(graph *ways, mesh_point from, const sighting *sightings, const uint32_t *first,
                   arc_array *out);
/// Fills `fan` with the faces that hold a place and can be walked to without leaving it.
void graph_fan(graph *ways, mesh_point at);
bool graph_crosses_disc(const graph *ways, mesh_point from, mesh_point to);

/// Works out `parts`, and what can be reached from `from`.
void graph_reach_from(graph *ways, uint32_t from);
/// After graph_reach_from.
bool graph_reaches(const graph *ways, uint32_t face);
void graph_parts_free(const skulk_allocator *memory, graph_parts *parts);

static inline double graph_face_cost(const graph *ways, uint32_t face) {
    return ways->area_costs[ways->mesh->faces.items[face].area];
}

/// Whether a node's arcs are known as far as `reach`.
static inline bool has_arcs(const graph_node *node, int32_t reach) {
    return node->arcs.first != NONE && node->reach >= reach;
}

/// The other side of `e`, unless that is wall or barred.
static inline uint32_t graph_across(const graph *ways, uint32_t e) {
    const mesh_edge *edges = ways->mesh->edges.items;
    uint32_t beyond = edges[e].across;
    return ways->plain || beyond == NONE || !isinf(graph_face_cost(ways, edges[beyond].face)) ? beyond : NONE;
}

static inline mesh_point node_place(const graph *ways, uint32_t id) {
    const graph_node *node = &ways->nodes.items[id];
    return (mesh_point){node->at,
                        node->kind == NODE_POINT ? node->edge : ways->mesh->edges.items[node->edge].face};
}

/// Whether a path can enter a link at this end.
static inline bool can_enter_link(const graph *ways, uint32_t end) {
    const graph_node *ends = &ways->nodes.items[end & ~1U];
    return (end % 2 == 0 || ways->mesh->level->links.items[end / 2].both_ways) && ends[0].edge != NONE &&
           ends[1].edge != NONE && !isinf(ways->link_costs[end / 2]);
}

/// Whether a search that runs with the links, or back against them, can cross one from this node.
static inline bool can_cross_link(const graph *ways, uint32_t id, bool forward) {
    return id < 2 * ways->link_count && can_enter_link(ways, forward ? id : id ^ 1);
}

/// The arcs by which a path may go on from a node. They must be known.
static inline range taut_arcs(const graph *ways, uint32_t id, uint16_t onward) {
    range all = ways->nodes.items[id].arcs;
    const arc *arcs = ways->arcs.items;
    uint32_t count = 0, end = all.first + all.count;
    if (onward < AGAINST_WALLS) {
        while (count < all.count && arcs[all.first + count].leaving <= onward) count++;
        return (range){all.first, count};
    }
    while (count < all.count && arcs[end - 1 - count].leaving >= onward) count++;
    return (range){end - count, count};
}

/// Whether a path that comes by this arc can only end here.
static inline bool is_dead_end(const graph_node *node, uint16_t onward) {
    return onward < AGAINST_WALLS ? node->lowest > onward : node->highest < onward;
}

/// What crossing a link costs, in the level's units.
double graph_link_cost(const graph *ways, uint32_t link);
uint64_t graph_link_weight(const graph *ways, uint32_t link);

#endif
