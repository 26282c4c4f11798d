// Finds the chains: runs of consecutive nodes that short arcs join along a wall.
#include "path/hub_chains.h"

/// The edges of a rounded corner are about a quarter of its radius long.
#define LONGEST_CHAIN_ARC_IN_RADII 0.5

/// The weight of the arc between two nodes, if there is one and it runs in `direction` at both ends; or 0.
static uint64_t weight_in_direction(const arc_list *arcs, uint32_t from, uint32_t to, uint32_t direction) {
    const arc *arc = arc_list_find(arcs, from, to);
    if (!arc) return 0;
    return hub_direction(arc->leaving) == direction && hub_direction(arc->onward) == direction ? arc->weight
                                                                                               : 0;
}

/// The weight of the arc from a node to the next, if the two can be neighbours in a chain; and otherwise 0.
static uint64_t chain_weight_after(const graph *graph, const arc_list *arcs, uint32_t id) {
    if (id + 1 == graph->nodes.count) return 0;
    const graph_node *nodes = &graph->nodes.items[id];
    if (ipoint_distance(nodes[0].at, nodes[1].at) > LONGEST_CHAIN_ARC_IN_RADII * graph->mesh->lattice_radius)
        return 0;

    uint64_t onward = weight_in_direction(arcs, id, id + 1, HUB_WITH_WALLS);
    return onward == weight_in_direction(arcs, id + 1, id, HUB_AGAINST_WALLS) ? onward : 0;
}

static bool has_one_way_link(const graph *graph) {
    for (uint32_t end = 0; end < graph_link_end_count(graph); end += 2)
        if (graph_can_enter_link(graph, end) != graph_can_enter_link(graph, end + 1)) return true;
    return false;
}

bool hub_table_find_chains(hub_table *table, const graph *graph, const arc_list *arcs) {
    ASSERT(graph->nodes.count <= HUB_MOST_NODES);
    if (!array_reserve(graph->memory, &table->nodes, graph->nodes.count)) return false;
    table->nodes.count = graph->nodes.count;
    table->is_directed = has_one_way_link(graph);

    hub_node *nodes = table->nodes.items;
    for (uint32_t first = 0; first < graph->nodes.count;) {
        nodes[first] = (hub_node){0};
        uint32_t length = 1;
        for (; length < HUB_LONGEST_CHAIN; length++) {
            uint64_t weight = chain_weight_after(graph, arcs, first + length - 1);
            if (weight == 0) break;
            nodes[first + length] = (hub_node){.offset = nodes[first + length - 1].offset + weight};
        }

        for (uint32_t place = 0; place < length; place++) {
            nodes[first + place].ahead[HUB_WITH_WALLS] = (uint8_t)(length - 1 - place);
            nodes[first + place].ahead[HUB_AGAINST_WALLS] = (uint8_t)place;
        }
        first += length;
    }
    return true;
}

void hub_table_begin_run(hub_table *table, uint32_t chain, uint32_t side, uint32_t direction) {
    for (uint32_t place = 0; place < hub_chain_length(table, chain); place++) {
        hub_node *node = &table->nodes.items[chain + place];
        node->runs[side][direction] = table->labels.count;
        if (!table->is_directed) node->runs[HUB_INBOUND][direction] = table->labels.count;
    }
}
