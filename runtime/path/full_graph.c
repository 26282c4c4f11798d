// Lists all the nodes and arcs of a graph, and searches them.
#include "path/full_graph.h"

/// The wall that starts where a wall ends.
static uint32_t next_wall(const graph *graph, uint32_t wall) {
    const mesh_edge *edges = graph->mesh->edges.items;
    uint32_t edge = edges[wall].next;
    for (uint32_t beyond; (beyond = graph_across(graph, edge)) != NONE;) edge = edges[beyond].next;
    return edge;
}

static void number_from_edge(graph *graph, uint32_t edge) {
    const nav_mesh *mesh = graph->mesh;
    if (graph->node_of_edge.items[edge] != UNCLASSIFIED) return;

    // Turn clockwise round the vertex, to the wall that starts there if there is one.
    uint32_t wall = edge;
    for (uint32_t beyond; (beyond = graph_across(graph, wall)) != NONE;) {
        wall = mesh->edges.items[beyond].next;
        if (wall != edge) continue;
        graph_classify(graph, edge);
        return;
    }

    for (; graph->node_of_edge.items[wall] == UNCLASSIFIED; wall = next_wall(graph, wall))
        graph_classify(graph, wall);
}

void graph_number_nodes(graph *graph, uint32_t face) {
    const nav_mesh *mesh = graph->mesh;
    if (!graph_is_open_floor(graph, face)) return;

    uint32_t first = mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        number_from_edge(graph, edge);
        edge = mesh->edges.items[edge].next;
    } while (edge != first);
}

void arc_list_free(const skulk_allocator *memory, arc_list *list) {
    array_free(memory, &list->arcs);
    array_free(memory, &list->first_arc);
}

void arc_list_add_node(arc_list *list, graph *graph, path_scratch *scratch, uint32_t id, sweep *sweep) {
    if (!fill_to(graph->memory, &list->first_arc, id + 2, 0)) {
        scratch->failed = true;
        return;
    }
    ASSERT(list->first_arc.count == id + 2);

    sweep->arcs = &list->arcs;
    if (graph_has_place(graph, id)) sweep_from_node(graph, scratch, id, sweep);
    list->first_arc.items[id + 1] = list->arcs.count;
}

const arc *arc_list_find(const arc_list *list, uint32_t from, uint32_t to) {
    range arcs = arc_list_of_node(list, from);
    for (uint32_t i = arcs.first; i < arcs.first + arcs.count; i++)
        if (list->arcs.items[i].to == to) return &list->arcs.items[i];
    return NULL;
}

bool dijkstra_init(dijkstra *search, const graph *graph, const arc_list *arcs) {
    uint32_t count = graph->nodes.count;
    *search = (dijkstra){.graph = graph, .arcs = arcs};
    search->visits = memory_take(graph->memory, count, sizeof *search->visits);
    if (!search->visits || !array_reserve(graph->memory, &search->touched, count)) return false;

    for (uint32_t id = 0; id < count; id++) search->visits[id].weight = UNREACHED;
    return true;
}

void dijkstra_free(const skulk_allocator *memory, dijkstra *search) {
    memory_free(memory, search->visits);
    array_free(memory, &search->touched);
    array_free(memory, &search->open);
    search->visits = NULL;
}

void dijkstra_clear(dijkstra *search) {
    for (uint32_t i = 0; i < search->touched.count; i++)
        search->visits[search->touched.items[i]].weight = UNREACHED;
    search->touched.count = 0;
    search->open.count = 0;
}

static inline void relax(dijkstra *search, arc step, uint32_t parent, uint64_t weight_so_far) {
    dijkstra_visit *visit = &search->visits[step.to];
    uint64_t weight = weight_so_far + step.weight;
    if (weight >= visit->weight) return;

    if (visit->weight == UNREACHED) search->touched.items[search->touched.count++] = step.to;
    *visit = (dijkstra_visit){weight, parent, step.onward};
    heap_push(&search->open, weight, step.to);
}

bool dijkstra_seed(dijkstra *search, arc first) {
    if (!array_reserve(search->graph->memory, &search->open, (size_t)search->open.count + 1)) return false;
    relax(search, first, NONE, 0);
    return true;
}

uint32_t dijkstra_next(dijkstra *search) {
    while (search->open.count) {
        sort_item top = heap_pop(&search->open);
        if (top.key == search->visits[top.index].weight) return top.index;
    }
    return NONE;
}

bool dijkstra_expand(dijkstra *search, uint32_t id, range arcs, bool forward) {
    const graph *graph = search->graph;
    if (!array_reserve(graph->memory, &search->open, (size_t)search->open.count + arcs.count + 1))
        return false;

    uint64_t weight = search->visits[id].weight;
    for (uint32_t i = 0; i < arcs.count; i++)
        relax(search, search->arcs->arcs.items[arcs.first + i], id, weight);
    if (graph_can_cross_link(graph, id, forward))
        relax(search, graph_link_arc(graph, id), id | BY_LINK, weight);
    return true;
}
