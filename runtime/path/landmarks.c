// Chooses landmarks far from each other, and searches the whole graph from each.
#include "path/landmarks.h"

enum { CANDIDATES = 64, NODES_PER_STEP = 4096, WORK_PER_NODE = 200, WORK_PER_TRACE = 300 };

/// Distances are kept as floats, and are sums of weights that have hashed bits.
#define RELATIVE_MARGIN 1e-5

void landmarks_free(const skulk_allocator *memory, landmarks *landmarks) {
    array_free(memory, &landmarks->round_nodes);
    array_free(memory, &landmarks->seen);
    dijkstra_free(memory, &landmarks->search);
}

bool landmarks_measure(landmarks *landmarks, graph *graph, path_scratch *scratch, mesh_point place,
                       int64_t most_work, landmark_distances *out) {
    landmarks->seen.count = 0;
    sweep sweep = {.arcs = &landmarks->seen, .most_cones = (uint32_t)(most_work / WORK_PER_CONE)};
    sweep_from_point(graph, scratch, place, &sweep);
    if (sweep.was_cut_short || scratch->failed) return false;

    // Most lines to a landmark meet a wall at once.
    for (int i = 0; i < LANDMARK_COUNT; i++)
        out->from[i] = (float)graph_straight_cost(graph, place, landmarks->places[i]);
    scratch->work += LANDMARK_COUNT * WORK_PER_TRACE;

    for (uint32_t k = 0; k < landmarks->seen.count; k++) {
        arc last = landmarks->seen.items[k];
        float length = (float)((double)last.weight / graph->prices.scale);
        const landmark_distances *round_node = &landmarks->round_nodes.items[last.to];
        for (int i = 0; i < LANDMARK_COUNT; i++) {
            float by_node = round_node->from[i] + length;
            out->from[i] = by_node < out->from[i] ? by_node : out->from[i];
        }
    }

    for (int i = 0; i < LANDMARK_COUNT; i++)
        if (isinf(out->from[i])) out->from[i] = 0;
    return true;
}

/// Of some random nodes, the furthest from the first `count` landmarks.
static mesh_point furthest_node(landmarks *landmarks, graph *graph, path_scratch *scratch, uint32_t count) {
    mesh_point best = landmarks->root;
    double furthest = 0;
    for (uint64_t i = 0; i < CANDIDATES && graph->nodes.count; i++) {
        uint32_t id = (uint32_t)(random_mix(i + (uint64_t)count * CANDIDATES) % graph->nodes.count);
        landmark_distances distances;
        if (!graph_has_place(graph, id)) continue;
        if (!landmarks_measure(landmarks, graph, scratch, graph_place(graph, id), 0, &distances)) break;

        double nearest = INFINITY;
        for (uint32_t k = 0; k < count; k++) nearest = lesser(nearest, distances.from[k]);
        if (nearest > furthest) best = graph_place(graph, id);
        furthest = greater(furthest, nearest);
    }
    return best;
}

static build_status start_building(landmarks *landmarks, const graph *graph, const arc_list *arcs) {
    nav_spot spot;
    if (!nav_random_spot(graph->mesh, &(random_stream){0}, &spot)) return BUILD_TOO_LARGE;
    if (!mesh_point_of_spot(graph->mesh, spot, &landmarks->root)) return BUILD_TOO_LARGE;

    if (!dijkstra_init(&landmarks->search, graph, arcs)) return BUILD_NO_MEMORY;
    if (!array_reserve(graph->memory, &landmarks->round_nodes, graph->nodes.count)) return BUILD_NO_MEMORY;

    landmarks->round_nodes.count = graph->nodes.count;
    for (uint32_t id = 0; id < graph->nodes.count; id++)
        for (int i = 0; i < LANDMARK_COUNT; i++) landmarks->round_nodes.items[id].from[i] = INFINITY;
    return BUILD_GOING_ON;
}

static bool start_search(landmarks *landmarks, graph *graph, path_scratch *scratch) {
    dijkstra_clear(&landmarks->search);
    landmarks->is_searching = true;
    landmarks->seen.count = 0;
    sweep_from_point(graph, scratch, landmarks->root, &(sweep){.arcs = &landmarks->seen});

    for (uint32_t i = 0; i < landmarks->seen.count; i++)
        if (!dijkstra_seed(&landmarks->search, landmarks->seen.items[i])) return false;
    return !scratch->failed;
}

/// Keeps the distances that a search has found, and picks the root of the next.
static build_status finish_search(landmarks *landmarks, graph *graph, path_scratch *scratch) {
    uint32_t landmark = landmarks->searches_done ? landmarks->searches_done - 1 : 0;
    for (uint32_t i = landmark; i < LANDMARK_COUNT; i++) landmarks->places[i] = landmarks->root;

    for (uint32_t id = 0; id < graph->nodes.count; id++) {
        uint64_t weight = landmarks->search.visits[id].weight;
        double distance = weight < UNREACHED ? (double)weight / graph->prices.scale : INFINITY;
        landmarks->round_nodes.items[id].from[landmark] = (float)distance;
        if (weight < UNREACHED)
            landmarks->margin = greater(landmarks->margin, 2 * RELATIVE_MARGIN * distance);
    }

    landmarks->is_searching = false;
    if (++landmarks->searches_done > LANDMARK_COUNT) {
        dijkstra_free(graph->memory, &landmarks->search);
        return BUILD_DONE;
    }
    landmarks->root = furthest_node(landmarks, graph, scratch, landmark + 1);
    return scratch->failed ? BUILD_NO_MEMORY : BUILD_GOING_ON;
}

build_status landmarks_step(landmarks *landmarks, graph *graph, const arc_list *arcs, path_scratch *scratch) {
    ASSERT(graph->prices.is_plain && graph->prices.links_go_both_ways);
    dijkstra *search = &landmarks->search;
    if (!search->visits) return start_building(landmarks, graph, arcs);
    if (!landmarks->is_searching && !start_search(landmarks, graph, scratch)) return BUILD_NO_MEMORY;

    for (int i = 0; i < NODES_PER_STEP; i++) {
        uint32_t id = dijkstra_next(search);
        if (id == NONE) return finish_search(landmarks, graph, scratch);

        scratch->work += WORK_PER_NODE;
        if (!dijkstra_expand(search, id, dijkstra_taut_arcs(search, id), true)) return BUILD_NO_MEMORY;
    }
    return BUILD_GOING_ON;
}
