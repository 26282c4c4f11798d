#include "path/rough.h"

#include "path/heap.h"

/// How the search came into a face.
typedef struct entry {
    double cost; ///< From the start. 0 until the face is reached.
    ipoint at;
    uint32_t from;     ///< The face before.
    uint32_t link_end; ///< The end in that face of the link that led here, or NONE.
    bool is_closed;
} entry;

typedef struct rough {
    graph *ways;
    ipoint goal;
    entry *entries; ///< For each face.
    sort_array open;
} rough;

static double estimate(const rough *search, const entry *way) {
    return way->cost + ipoint_distance(way->at, search->goal) * search->ways->cheapest;
}

static void offer(rough *search, uint32_t face, entry way) {
    entry *known = &search->entries[face];
    if (known->is_closed || (known->cost > 0 && estimate(search, known) <= estimate(search, &way))) return;
    search->ways->failed |=
        !array_reserve(search->ways->memory, &search->open, (size_t)search->open.count + 1);
    if (search->ways->failed) return;
    *known = way;
    heap_push(&search->open, sort_key(estimate(search, &way)), face);
}

/// The way on from where `face` was entered to a point of it.
static entry walked_to(const rough *search, uint32_t face, ipoint to) {
    const entry *here = &search->entries[face];
    return (entry){here->cost + ipoint_distance(here->at, to) * graph_face_cost(search->ways, face), to, face,
                   NONE, false};
}

static void expand(rough *search, uint32_t face) {
    graph *ways = search->ways;
    const mesh_edge *edges = ways->mesh->edges.items;
    uint32_t first = ways->mesh->faces.items[face].edge, e = first;
    do {
        uint32_t beyond = graph_across(ways, e);
        if (beyond != NONE) {
            offer(search, edges[beyond].face, walked_to(search, face, edges[e].at));
            offer(search, edges[beyond].face, walked_to(search, face, edges[beyond].at));
        }
        e = edges[e].next;
    } while (e != first);
    for (uint32_t p = ways->first_point.count ? ways->first_point.items[face] : NONE; p != NONE;
         p = ways->points.items[p].next) {
        uint32_t end = ways->points.items[p].node;
        if (!can_enter_link(ways, end)) continue;
        mesh_point landing = node_place(ways, end ^ 1);
        double cost = walked_to(search, face, ways->nodes.items[end].at).cost +
                      (double)graph_link_weight(ways, end / 2) / ways->scale;
        offer(search, landing.face, (entry){cost, landing.at, face, end, false});
    }
}

/// Adds the bends from the goal back to the start.
static bool trace_back(const rough *search, mesh_point goal, bend_array *bends) {
    const graph *ways = search->ways;
    bool added = array_push(ways->memory, bends, (bend){goal, NONE, NONE, 0});
    for (uint32_t face = goal.face; added && face != NONE; face = search->entries[face].from) {
        const entry *way = &search->entries[face];
        added = array_push(ways->memory, bends, (bend){{way->at, face}, NONE, NONE, 0}) &&
                (way->link_end == NONE ||
                 array_push(ways->memory, bends,
                            (bend){node_place(ways, way->link_end), way->link_end / 2, NONE, 0}));
    }
    return added;
}

void rough_search(graph *ways, mesh_point start, mesh_point goal, bend_array *bends) {
    rough search = {ways, goal.at, memory_zeroed(ways->memory, ways->mesh->faces.count, sizeof(entry)), {0}};
    ways->failed |= !search.entries;
    if (!search.entries) return;
    offer(&search, start.face, (entry){1, start.at, NONE, NONE, false});
    while (search.open.count && !search.entries[goal.face].is_closed) {
        uint32_t face = heap_pop(&search.open).index;
        if (search.entries[face].is_closed) continue;
        search.entries[face].is_closed = true;
        expand(&search, face);
    }
    uint32_t first = bends->count;
    ways->failed = ways->failed || !trace_back(&search, goal, bends);
    for (uint32_t last = bends->count; first + 1 < last; first++) {
        bend swapped = bends->items[first];
        bends->items[first] = bends->items[--last];
        bends->items[last] = swapped;
    }
    array_free(ways->memory, &search.open);
    memory_free(ways->memory, search.entries);
}
