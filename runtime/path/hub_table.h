// A table that answers shortest-path queries with no search. Each node has labels, which give its distances
// to a few hubs. They are chosen so that any two nodes share a hub on the shortest path between them (pruned
// landmark labelling: Akiba, Iwata and Yoshida, 2013).
//
// A radius rounds each corner into several nodes, which would multiply the labels. So nodes that follow each
// other closely along a wall form a chain, and a label is stored only at the node where its path leaves the
// chain. The other nodes' labels are implied. A chain's labels for one direction of travel lie in one run,
// sorted so that those by which a taut path can go on are always a prefix of it.
#ifndef SKULK_PATH_HUB_TABLE_H
#define SKULK_PATH_HUB_TABLE_H

#include "path/visibility.h"

enum {
    HUB_NODE_BITS = 18,
    HUB_MOST_NODES = 1 << HUB_NODE_BITS,
    HUB_NODE_MASK = HUB_MOST_NODES - 1,
    HUB_CHAIN_BITS = 3,
    HUB_LONGEST_CHAIN = 1 << HUB_CHAIN_BITS,
    HUB_HEADING_BITS = 10,
    HUB_INDEX_BITS = 12,
    HUB_MOST_LABELS_IN_CHAIN = (1 << HUB_INDEX_BITS) - 2
};

/// The directions of travel along a chain. Ids rise with the walls.
enum { HUB_WITH_WALLS, HUB_AGAINST_WALLS };
/// A table has labels for the paths to the hubs, and for those from them. With no one-way link they are
/// alike.
enum { HUB_OUTBOUND, HUB_INBOUND };

/// The `key` that ends a run, and the `next` of a hub's label for itself.
#define HUB_END UINT32_MAX

typedef struct hub_label {
    /// Of the path to the hub from the first node of the chain, as if that could get to this label's node in
    /// the direction of the run. So against the walls it may have wrapped round below zero.
    uint64_t weight;
    /// From the highest bits down: how many nodes of the chain lie ahead of this label's; a zero; the top
    /// bits of the heading on which the path leaves, counted from the wall; and the hub's rank.
    uint32_t key;
    /// From the highest bits down: whether the next node is reached by its link; the run of that node's that
    /// has the next label, and the label's index in it; and the node.
    uint32_t next;
} hub_label;

typedef struct hub_node {
    uint64_t offset;     ///< The weight along the chain from its first node to this one.
    uint32_t runs[2][2]; ///< Where the chain's runs start in `labels`, for each side and direction.
    uint8_t ahead[2];    ///< How many nodes of the chain lie ahead, in each direction.
} hub_node;

typedef struct hub_table {
    ARRAY(hub_node) nodes;
    ARRAY(hub_label) labels;
    bool is_directed; ///< The inbound labels are not the outbound ones.
    view_index views;
} hub_table;

void hub_table_free(const skulk_allocator *memory, hub_table *table);

static inline uint32_t hub_direction(uint16_t heading) {
    return heading < AGAINST_WALLS ? HUB_WITH_WALLS : HUB_AGAINST_WALLS;
}

/// A heading in HUB_HEADING_BITS bits, which are 0 along the wall in its direction of travel.
static inline uint32_t hub_coarse_heading(uint16_t heading) {
    uint32_t from_wall = heading < AGAINST_WALLS ? heading : (uint32_t)(LAST_HEADING - heading);
    return from_wall >> (15 - HUB_HEADING_BITS);
}

static inline uint32_t hub_key(uint32_t ahead, uint32_t coarse_heading, uint32_t hub) {
    return ahead << (32 - HUB_CHAIN_BITS) | coarse_heading << HUB_NODE_BITS | hub;
}

static inline uint32_t hub_next(bool by_link, uint32_t direction, uint32_t index, uint32_t node) {
    return (by_link ? BY_LINK : 0) | (direction << HUB_INDEX_BITS | index) << HUB_NODE_BITS | node;
}

static inline uint32_t hub_next_direction(uint32_t next) {
    return next >> (HUB_NODE_BITS + HUB_INDEX_BITS) & 1;
}
static inline uint32_t hub_next_index(uint32_t next) {
    return next >> HUB_NODE_BITS & ((1U << HUB_INDEX_BITS) - 1);
}
static inline uint32_t hub_label_ahead(const hub_label *label) { return label->key >> (32 - HUB_CHAIN_BITS); }

/// The labels by which a path can go on after an arc: from `label` on, while their keys are at most `limit`.
typedef struct taut_labels {
    const hub_label *label;
    uint32_t limit;
    uint64_t base; ///< A label's weight plus this is that of the whole path, with the arc.
} taut_labels;

static inline taut_labels hub_table_labels_after(const hub_table *table, uint32_t side, arc step) {
    const hub_node *node = &table->nodes.items[step.to];
    uint32_t direction = hub_direction(step.onward);
    return (taut_labels){&table->labels.items[node->runs[side][direction]],
                         hub_key(node->ahead[direction], hub_coarse_heading(step.onward), HUB_NODE_MASK),
                         direction == HUB_WITH_WALLS ? step.weight - node->offset
                                                     : step.weight + node->offset};
}

/// The lightest way between one place and a hub.
typedef struct hub_way {
    uint64_t weight;
    uint32_t arc;   ///< Its first arc, among those of the place.
    uint32_t label; ///< The label by which it goes on.
} hub_way;

/// The ways between one place and every hub that it has a label for. A zeroed one is of no place.
typedef struct hub_ways {
    ARRAY(hub_way) of_hub; ///< By rank. The weight is UNREACHED for the other hubs.
    index_array hubs;
    arc_array arcs;
} hub_ways;

void hub_ways_free(const skulk_allocator *memory, hub_ways *ways);

/// Replaces `ways` with those of a point, on all of its sides. If `most_work` is not 0, it gives up and
/// returns false rather than take much more than that.
bool hub_ways_find(hub_ways *ways, const hub_table *table, graph *graph, path_scratch *scratch,
                   const point_sides *sides, uint32_t side, int64_t most_work);

/// If a node is a hub, this writes its id to `nodes` at its rank.
void hub_table_note_hub(const hub_table *table, uint32_t id, index_array *nodes, int64_t *work);

/// Whether the way to a hub, which is the node `id`, is needless: one of higher rank leads there for no more.
/// Most are, since each arc of the place brings hubs of its own. `side` is that of the ways.
bool hub_ways_is_needless(const hub_ways *ways, const hub_table *table, uint32_t side, uint32_t hub,
                          uint32_t id, int64_t *work);

/// What queries keep between them: the ways to the last goal, since a horde asks for one goal. A zeroed one
/// is empty. It serves one table only.
typedef struct hub_query {
    bool has_goal;
    mesh_point goal;
    int64_t goal_work; ///< That finding `to_goal` took. Each query is charged it.
    hub_ways to_goal;
    arc_array from_start;
} hub_query;

void hub_query_free(const skulk_allocator *memory, hub_query *query);

/// Finds the lightest path by nodes of `graph`, which the table was built for. If that weighs less than
/// `*weight`, it replaces that, and is appended to `route`, from the start on. A node with BY_LINK is linked
/// to the one before it.
void hub_table_find_route(const hub_table *table, graph *graph, hub_query *query, path_scratch *scratch,
                          mesh_point start, mesh_point goal, uint64_t *weight, index_array *route);

#endif
