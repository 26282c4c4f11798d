// Samples the nodes of a graph.
#include "path/density.h"

enum { DENSITY_SAMPLES = 16, SIZE_SAMPLES = 64, OPENNESS_SAMPLES = 8 };
/// So many borders make no graph dense.
enum { FEW_BORDERS = 4096 };

/// A graph is dense if sweeping from all of its nodes takes more work than this, and so much for each.
#define WORK_FOR_ANY_GRAPH 0x1p32
#define WORK_FOR_NODE 0x1p16
/// With fewer pairs of a node and a side of a face, a graph cannot be dense.
#define FEW_PAIRS 0x1p26

/// The border that comes at `rank` among all, in an order that history does not change.
static uint32_t border_at(const nav_mesh *mesh, uint32_t rank) {
    const mesh_node *nodes = mesh->nodes.items;
    const mesh_node *leaf = nodes;
    while (!mesh_node_is_leaf(leaf)) {
        bool is_low = rank < nodes[leaf->low].borders;
        if (!is_low) rank -= nodes[leaf->low].borders;
        leaf = &nodes[is_low ? leaf->low : leaf->high];
    }

    for (uint32_t face = leaf->faces;; face = mesh->faces.items[face].next) {
        uint32_t first = mesh->faces.items[face].edge;
        uint32_t edge = first;
        do {
            if (is_border(mesh, edge) && rank-- == 0) return edge;
            edge = mesh->edges.items[edge].next;
        } while (edge != first);
    }
}

/// How many places could have a node: the ends of the links, and the starts of the borders.
static double candidate_count(const graph *graph) {
    return (double)graph->mesh->nodes.items[MESH_ROOT].borders + graph_link_end_count(graph);
}

/// The node at a random one of those places, or NONE.
static uint32_t random_node(graph *graph, random_stream *random) {
    uint32_t end_count = graph_link_end_count(graph);
    uint32_t rank = (uint32_t)(random_unit(random) * candidate_count(graph));
    if (rank < end_count) return graph_has_place(graph, rank) ? rank : NONE;
    return graph_node_at(graph, border_at(graph->mesh, rank - end_count));
}

/// Scales up what sweeps from a sample of the nodes find. `most_cones` is as in a sweep.
static graph_size sample_nodes(graph *graph, path_scratch *scratch, int sample_count, uint32_t most_cones) {
    graph_size size = {0};
    double candidates = candidate_count(graph);
    if (candidates == 0) return size;

    int64_t work_before = scratch->work;
    random_stream random = {0};
    arc_array arcs = {0};
    for (int i = 0; i < sample_count && !scratch->failed; i++) {
        uint32_t id = random_node(graph, &random);
        if (id == NONE) continue;

        arcs.count = 0;
        sweep_from_node(graph, scratch, id, &(sweep){.arcs = &arcs, .most_cones = most_cones});
        size.nodes++;
        size.arcs += arcs.count;
    }
    array_free(scratch->memory, &arcs);
    scratch->failed |= graph->failed;

    size.nodes = size.nodes / sample_count * candidates;
    size.arcs = size.arcs / sample_count * candidates;
    size.work = (double)(scratch->work - work_before) / sample_count * candidates;
    scratch->work = work_before;
    return size;
}

bool graph_is_dense(graph *graph, path_scratch *scratch) {
    double candidates = candidate_count(graph);
    double sides = (double)graph->mesh->nodes.items[MESH_ROOT].sides + graph_link_end_count(graph);
    if (candidates * sides <= FEW_PAIRS) return false;

    graph_size size = sample_nodes(graph, scratch, DENSITY_SAMPLES, 0);
    return size.work > WORK_FOR_ANY_GRAPH + WORK_FOR_NODE * candidates;
}

bool mesh_is_lightly_carved(const nav_mesh *carved, const nav_mesh *bare) {
    uint32_t before = bare->nodes.items[MESH_ROOT].borders;
    return carved->nodes.items[MESH_ROOT].borders <= before + before / 4 + FEW_BORDERS;
}

bool graph_is_wide_open(graph *graph, path_scratch *scratch) {
    int64_t work_before = scratch->work;
    random_stream random = {0};
    arc_array arcs = {0};
    int long_sweeps = 0;

    for (int i = 0; i < OPENNESS_SAMPLES; i++) {
        nav_spot spot;
        mesh_point place;
        if (!nav_random_spot(graph->mesh, &random, &spot)) break;
        if (!mesh_point_of_spot(graph->mesh, spot, &place) || graph_bars_face(graph, place.face)) continue;

        arcs.count = 0;
        sweep sweep = {.arcs = &arcs, .most_cones = MOST_CONES_IN_QUICK_SWEEP};
        sweep_from_point(graph, scratch, place, &sweep);
        long_sweeps += sweep.was_cut_short;
    }

    array_free(scratch->memory, &arcs);
    scratch->work = work_before;
    return 2 * long_sweeps >= OPENNESS_SAMPLES;
}

graph_size graph_estimate_size(graph *graph, path_scratch *scratch) {
    graph_size size = sample_nodes(graph, scratch, SIZE_SAMPLES, MOST_CONES_IN_QUICK_SWEEP);
    size.is_wide_open = graph_is_wide_open(graph, scratch);
    return size;
}
