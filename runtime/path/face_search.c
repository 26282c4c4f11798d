// A* over the faces of a mesh, which enters each at one of its vertices.
#include "path/face_search.h"

#include "path/heap.h"

/// How the search came into a face.
typedef struct face_entry {
    double cost; ///< From the start. It is 0 until the face is reached.
    ipoint at;
    uint32_t from;     ///< The face before, or NONE.
    uint32_t link_end; ///< The end in that face of the link that led here, or NONE.
    bool is_closed;
} face_entry;

typedef struct face_search {
    const graph *graph;
    ipoint goal;
    face_entry *entries; ///< For each face.
    sort_array open;
    bool failed;
} face_search;

static double estimate(const face_search *search, const face_entry *entry) {
    return entry->cost + ipoint_distance(entry->at, search->goal) * search->graph->prices.cheapest;
}

static void offer(face_search *search, uint32_t face, face_entry entry) {
    face_entry *known = &search->entries[face];
    if (known->is_closed) return;
    if (known->cost > 0 && estimate(search, known) <= estimate(search, &entry)) return;

    search->failed |= !array_reserve(search->graph->memory, &search->open, (size_t)search->open.count + 1);
    if (search->failed) return;
    *known = entry;
    heap_push(&search->open, sort_key(estimate(search, &entry)), face);
}

/// The way on from where `face` was entered to a point of it.
static face_entry walk_to(const face_search *search, uint32_t face, ipoint to) {
    const face_entry *here = &search->entries[face];
    double cost = here->cost + ipoint_distance(here->at, to) * graph_face_cost(search->graph, face);
    return (face_entry){cost, to, face, NONE, false};
}

static void cross_edges(face_search *search, uint32_t face) {
    const mesh_edge *edges = search->graph->mesh->edges.items;
    uint32_t first = search->graph->mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        uint32_t beyond = graph_across(search->graph, edge);
        if (beyond != NONE) {
            offer(search, edges[beyond].face, walk_to(search, face, edges[edge].at));
            offer(search, edges[beyond].face, walk_to(search, face, edges[beyond].at));
        }
        edge = edges[edge].next;
    } while (edge != first);
}

static void cross_links(face_search *search, uint32_t face) {
    const graph *graph = search->graph;
    if (graph->first_point.count == 0) return;

    for (uint32_t i = graph->first_point.items[face]; i != NONE; i = graph->points.items[i].next) {
        uint32_t end = graph->points.items[i].node;
        if (!graph_can_enter_link(graph, end)) continue;

        mesh_point landing = graph_place(graph, end ^ 1);
        double cost = walk_to(search, face, graph->nodes.items[end].at).cost +
                      (double)graph_link_weight(graph, end / 2) / graph->prices.scale;
        offer(search, landing.face, (face_entry){cost, landing.at, face, end, false});
    }
}

/// Appends the bends from the goal back to the start.
static bool trace_back(const face_search *search, mesh_point goal, bend_array *bends) {
    const graph *graph = search->graph;
    if (!array_push(graph->memory, bends, (bend){goal, NONE, NONE, 0})) return false;

    for (uint32_t face = goal.face; face != NONE; face = search->entries[face].from) {
        const face_entry *entry = &search->entries[face];
        if (!array_push(graph->memory, bends, (bend){{entry->at, face}, NONE, NONE, 0})) return false;
        if (entry->link_end == NONE) continue;

        bend takeoff = {graph_place(graph, entry->link_end), entry->link_end / 2, NONE, 0};
        if (!array_push(graph->memory, bends, takeoff)) return false;
    }
    return true;
}

static void reverse_from(bend_array *bends, uint32_t first) {
    for (uint32_t end = bends->count; first + 1 < end; first++) {
        bend swapped = bends->items[first];
        bends->items[first] = bends->items[--end];
        bends->items[end] = swapped;
    }
}

bool face_search_run(const graph *graph, mesh_point start, mesh_point goal, bend_array *bends) {
    face_search search = {.graph = graph, .goal = goal.at};
    search.entries = memory_zeroed(graph->memory, graph->mesh->faces.count, sizeof(face_entry));
    if (!search.entries) return false;

    // The start costs 1, since 0 marks a face that has not been reached.
    offer(&search, start.face, (face_entry){1, start.at, NONE, NONE, false});
    while (search.open.count && !search.entries[goal.face].is_closed) {
        uint32_t face = heap_pop(&search.open).index;
        if (search.entries[face].is_closed) continue;

        search.entries[face].is_closed = true;
        cross_edges(&search, face);
        cross_links(&search, face);
    }

    uint32_t first = bends->count;
    bool is_found = !search.failed && trace_back(&search, goal, bends);
    reverse_from(bends, first);

    array_free(graph->memory, &search.open);
    memory_free(graph->memory, search.entries);
    return is_found;
}
