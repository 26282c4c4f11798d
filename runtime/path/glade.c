#include "path/glade.h"

enum { SAMPLE = 16 };
/// A graph is a glade if looking from all of its nodes takes more work than this, and so much for each.
#define WORK_FOR_ANY_GRAPH 0x1p32
#define WORK_FOR_NODE 0x1p16
/// With fewer pairs of a node and a side, it need not be sampled.
#define FEW_PAIRS 0x1p26

/// The border that comes at `rank` among all, in an order that history does not change.
static uint32_t border_at(const nav_mesh *mesh, uint32_t rank) {
    const mesh_node *nodes = mesh->nodes.items, *node = nodes;
    while (node->low != NONE) {
        bool is_low = rank < nodes[node->low].borders;
        if (!is_low) rank -= nodes[node->low].borders;
        node = &nodes[is_low ? node->low : node->high];
    }
    for (uint32_t id = node->faces;; id = mesh->faces.items[id].next) {
        uint32_t first = mesh->faces.items[id].edge, e = first;
        do {
            if (is_border(mesh, e) && rank-- == 0) return e;
            e = mesh->edges.items[e].next;
        } while (e != first);
    }
}

/// Takes NONE.
static double work_of_looking(graph *ways, uint32_t id) {
    if (id == NONE || ways->nodes.items[id].edge == NONE) return 0;
    if (!has_arcs(&ways->nodes.items[id], ALL_THE_WAY)) graph_find_arcs(ways, id, ALL_THE_WAY, NULL);
    return ways->nodes.items[id].work;
}

bool is_glade(graph *ways) {
    const mesh_node *root = &ways->mesh->nodes.items[0];
    uint32_t ends = 2 * ways->link_count;
    double nodes = (double)root->borders + ends, work = 0;
    if (nodes * ((double)root->sides + ends) <= FEW_PAIRS) return false;
    random_stream random = {0};
    for (int i = 0; i < SAMPLE && !ways->failed; i++) {
        uint32_t rank = (uint32_t)(random_unit(&random) * nodes);
        work += work_of_looking(ways,
                                rank < ends ? rank : graph_node_at(ways, border_at(ways->mesh, rank - ends)));
    }
    return work / SAMPLE * nodes > WORK_FOR_ANY_GRAPH + WORK_FOR_NODE * nodes;
}
