// The nodes of the visibility graph, for one mesh and one table of prices.
//
// A node is a place where a shortest path can bend: a corner that juts into the floor, a gate where the cost
// changes, or the end of a link. An arc joins two nodes that see each other over ground of one cost, and is
// tangent to any corner at its ends. This file finds nodes, when they are first asked for, and says what an
// arc between two would be. visibility.h finds the arcs.
//
// Weights are integers, so a sum does not depend on its order. The low bits of each are a hash of the arc's
// ends, so two paths of equal length hardly ever tie, and every method of search finds the very same one.
#ifndef SKULK_PATH_GRAPH_H
#define SKULK_PATH_GRAPH_H

#include "mesh/locate.h"
#include "path/prices.h"
#include "path/query.h"

/// The weight of a way that does not exist. Two of these can be added without overflow.
#define UNREACHED ((uint64_t)1 << 62)
/// A flag on the id of a node that is reached by its link, and not on foot.
#define BY_LINK 0x80000000U
/// In `node_of_edge`, for a vertex that has not been examined.
#define UNCLASSIFIED (NONE - 1)
/// The `salt` of both ends of a path, which are no nodes: see graph_node.
#define ENDPOINT_SALT 0x9e3779b9U

/// A turn of LOOSEST_TURN radians away from a corner, between arcs that weigh at least LONG_ARC, adds more
/// weight than their hashed bits can take off.
#define LOOSEST_TURN 0.01
#define LONG_ARC (0x1p17 * UNIT_WEIGHT)

/// A tangent to a corner runs with the corner's two walls or against them, at some slant between the two. Its
/// heading says how: from 0 to 32767 it runs with them, and from 32768 on against them. A taut path that
/// arrives on a low heading leaves on one that is no higher; on a high heading, on one that is no lower.
/// Every heading at a node that is not a corner is 0.
enum { AGAINST_WALLS = 1 << 15, LAST_HEADING = UINT16_MAX };

typedef struct arc {
    uint64_t weight;
    uint32_t to;
    uint16_t leaving; ///< Its heading at its start. A node's arcs are sorted by this.
    uint16_t onward;  ///< The furthest heading on which a taut path can go on from its end.
} arc;

typedef ARRAY(arc) arc_array;

/// A corner and a gate lie on vertices of the mesh. A point, such as a link's end, lies anywhere in a face.
/// So does a loose corner, which belongs to an obstacle that is not in the mesh. No sweep sees it.
typedef enum node_kind { NODE_CORNER, NODE_GATE, NODE_POINT, NODE_LOOSE_CORNER, NODE_UNUSED } node_kind;

typedef struct graph_node {
    ipoint at;
    ipoint in, out; ///< The directions of a corner's walls. They are zero for other nodes.
    float balance;  ///< The length of `in` over that of `out`.
    /// A path that is this many headings from taut may still weigh least, by its hashed bits. It is 0 if the
    /// node has no headings.
    uint16_t slack;
    uint8_t kind;  ///< A node_kind.
    bool is_post;  ///< A gate round which the floor winds more than once.
    uint32_t salt; ///< The node's share of the hash of its arcs.
    /// An edge that starts here. For a point or a loose corner it is the face, or NONE if there is none.
    /// For an unused node it is the next unused one.
    uint32_t edge;
} graph_node;

/// An entry in a face's list of the points that it holds.
typedef struct face_point {
    uint32_t node, next;
} face_point;

typedef struct graph {
    const skulk_allocator *memory;
    const nav_mesh *mesh;
    price_table prices;
    bool failed; ///< Memory ran out, so nodes are missing until graph_reset.

    POOL(graph_node) nodes;   ///< Link i has its ends at 2i and 2i + 1.
    index_array node_of_edge; ///< For the start of each edge: a node, NONE or UNCLASSIFIED.
    index_array first_point;  ///< For each face, into `points`. It is empty if there are no points.
    ARRAY(face_point) points;
    index_array shortcuts; ///< The ends at which those links start that cost less than walking could.
} graph;

/// Starts a graph with no nodes. Resolve or relax its prices, and then call graph_reset and
/// graph_place_links. False if memory runs out; free the graph even then.
bool graph_init(graph *graph, const nav_mesh *mesh, const nav_price *prices, uint32_t price_count);
/// Accepts a zeroed graph.
void graph_free(graph *graph);

/// Forgets every node, and leaves the ends of the links with no place. False if memory runs out.
bool graph_reset(graph *graph);
/// Puts the ends of every link on the mesh as it now is. False if memory runs out.
bool graph_place_links(graph *graph);
/// Adds a loose corner, whose walls turn right from `in` to `out`. NONE if memory runs out.
uint32_t graph_add_loose_corner(graph *graph, mesh_point place, ipoint in, ipoint out);
/// Frees any node but a point. The caller marks the edges that lead to it as UNCLASSIFIED.
void graph_remove_node(graph *graph, uint32_t id);

/// The node at the start of an edge, or NONE. The edge may be unused, or of any kind of face.
uint32_t graph_node_at(graph *graph, uint32_t edge);
/// The same, for an edge of open floor that is UNCLASSIFIED.
uint32_t graph_classify(graph *graph, uint32_t edge);

/// Replaces `fan` with the faces that hold a place and can be walked to without leaving it. False if memory
/// runs out.
bool graph_fan(const graph *graph, mesh_point place, index_array *fan);

/// A point in a gap of no width is on both sides of it.
enum { MOST_SIDES_OF_POINT = 4 };

typedef struct point_sides {
    mesh_point places[MOST_SIDES_OF_POINT];
    uint32_t count;
} point_sides;

/// Lists a place for each side of a point, the given one first. `fan` is scratch. False if memory runs out.
bool graph_find_sides(const graph *graph, mesh_point place, index_array *fan, point_sides *sides);

/// The cost of the straight walk between two places, in lattice units. It is infinite if there is none.
double graph_straight_cost(const graph *graph, mesh_point from, mesh_point to);

/// What crossing a link costs, in the level's units.
double graph_link_cost(const graph *graph, uint32_t link);
uint64_t graph_link_weight(const graph *graph, uint32_t link);

/// The salt of a node at `at`. `variety` tells apart the nodes that share a point of the plan.
static inline uint32_t node_salt(ipoint at, uint64_t variety) {
    return (uint32_t)random_mix(point_key(at) + random_mix(variety)) | 1;
}

static inline uint32_t graph_link_end_count(const graph *graph) {
    return 2 * graph->mesh->level->links.count;
}

static inline double graph_face_cost(const graph *graph, uint32_t face) {
    return graph->prices.area_costs[graph->mesh->faces.items[face].area];
}

static inline bool graph_bars_face(const graph *graph, uint32_t face) {
    return isinf(graph_face_cost(graph, face));
}

/// Whether a face is floor that a path may cross.
static inline bool graph_is_open_floor(const graph *graph, uint32_t face) {
    return graph->mesh->faces.items[face].kind == FACE_FLOOR && !graph_bars_face(graph, face);
}

/// The other side of an edge, or NONE if that is wall or barred.
static inline uint32_t graph_across(const graph *graph, uint32_t edge) {
    const mesh_edge *edges = graph->mesh->edges.items;
    uint32_t beyond = edges[edge].across;
    if (graph->prices.is_plain || beyond == NONE) return beyond;
    return graph_bars_face(graph, edges[beyond].face) ? NONE : beyond;
}

/// Whether a node is in use and on the mesh.
static inline bool graph_has_place(const graph *graph, uint32_t id) {
    const graph_node *node = &graph->nodes.items[id];
    return node->kind != NODE_UNUSED && node->edge != NONE;
}

static inline mesh_point graph_place(const graph *graph, uint32_t id) {
    const graph_node *node = &graph->nodes.items[id];
    bool is_on_vertex = node->kind == NODE_CORNER || node->kind == NODE_GATE;
    return (mesh_point){node->at, is_on_vertex ? graph->mesh->edges.items[node->edge].face : node->edge};
}

/// Whether a path can enter a link at this end.
static inline bool graph_can_enter_link(const graph *graph, uint32_t end) {
    uint32_t link = end / 2;
    bool is_two_way = graph->mesh->level->links.items[link].both_ways || graph->prices.links_go_both_ways;
    bool is_placed = graph_has_place(graph, end) && graph_has_place(graph, end ^ 1);
    return (end % 2 == 0 || is_two_way) && is_placed && !isinf(graph->prices.link_costs[link]);
}

/// Whether a search that runs forward, or back from the goal, can cross a link from this node.
static inline bool graph_can_cross_link(const graph *graph, uint32_t id, bool forward) {
    return id < graph_link_end_count(graph) && graph_can_enter_link(graph, forward ? id : id ^ 1);
}

/// The arc along a link, from one of its ends.
static inline arc graph_link_arc(const graph *graph, uint32_t end) {
    return (arc){.weight = graph_link_weight(graph, end / 2), .to = end ^ 1};
}

static inline bool node_is_corner(const graph_node *node) {
    return node->kind == NODE_CORNER || node->kind == NODE_LOOSE_CORNER;
}

/// Whether a line in the direction `along` touches a node without entering its walls.
static inline bool node_is_tangent(const graph_node *node, ipoint along) {
    int64_t of_in = cross(node->in, along);
    int64_t of_out = cross(node->out, along);
    return ((of_in <= 0) | (of_out <= 0)) & ((of_in >= 0) | (of_out >= 0));
}

/// The heading of a tangent.
static inline int32_t node_heading(const graph_node *node, ipoint along) {
    if (node->slack == 0) return 0;

    int64_t past_in = cross(along, node->in);
    int64_t before_out = cross(node->out, along);
    double rest = fabs((double)before_out) * node->balance;
    int32_t slant = (int32_t)((AGAINST_WALLS - 1) * rest / (rest + fabs((double)past_in)));
    return past_in + before_out > 0 ? slant : AGAINST_WALLS + slant;
}

/// Turns a heading away from its corner's walls, or toward them if `by` is below zero.
static inline uint16_t heading_loosened(int32_t heading, int32_t by) {
    if (heading < AGAINST_WALLS) return (uint16_t)imax(imin(heading + by, AGAINST_WALLS - 1), 0);
    return (uint16_t)imin(imax(heading - by, AGAINST_WALLS), LAST_HEADING);
}

/// A slack turn adds weight by its square, and by the lighter of its two arcs. So a light arc needs more
/// slack than its node gives.
static inline int32_t node_added_slack(const graph_node *node, uint64_t weight) {
    if (weight >= (uint64_t)LONG_ARC) return 0;
    return (int32_t)lesser(node->slack * (sqrt(LONG_ARC / (double)weight) - 1), AGAINST_WALLS);
}

/// The `leaving` of an arc that starts at a node.
static inline uint16_t node_leaving(const graph_node *node, ipoint along, uint64_t weight) {
    return heading_loosened(node_heading(node, along), -node_added_slack(node, weight));
}

/// The part of an arc's weight that is a hash of its ends. It is below UNIT_WEIGHT.
static inline uint32_t arc_hash(uint32_t salt, uint32_t other_salt) { return (salt * other_salt) >> 12; }

/// The arc to a node that lies `along` from a place with `salt`, over ground that weighs `rate` for each
/// lattice unit. Its `leaving` is 0.
static inline arc arc_to_node(const graph_node *node, uint32_t id, ipoint along, double rate, uint32_t salt) {
    // This covers the rounding down, so that no arc weighs less than a bound on its length.
    const uint64_t least_weight = 4;

    uint64_t weight = (uint64_t)(int64_t)(sqrt((double)dot(along, along)) * rate);
    weight += least_weight + arc_hash(salt, node->salt);
    int32_t slack = node->slack + node_added_slack(node, weight);
    return (arc){weight, id, 0, heading_loosened(node_heading(node, along), slack)};
}

/// Of a node's arcs, which are `all` of `arcs`, those by which a taut path can go on.
static inline range taut_arcs(const arc *arcs, range all, uint16_t onward) {
    uint32_t count = 0;
    if (onward < AGAINST_WALLS) {
        while (count < all.count && arcs[all.first + count].leaving <= onward) count++;
        return (range){all.first, count};
    }

    uint32_t end = all.first + all.count;
    while (count < all.count && arcs[end - 1 - count].leaving >= onward) count++;
    return (range){end - count, count};
}

#endif
