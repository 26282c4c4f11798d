// Which faces can be reached from which, so that a goal out of reach costs no search.
#include "path/graph.h"

static void flood(graph *ways, uint32_t from, uint32_t part) {
    const nav_mesh *mesh = ways->mesh;
    uint32_t *of_face = ways->parts.of_face.items, *open = ways->parts.open.items, count = 1;
    open[0] = from;
    of_face[from] = part;
    while (count) {
        uint32_t first = mesh->faces.items[open[--count]].edge, e = first;
        do {
            uint32_t beyond = graph_across(ways, e);
            if (beyond != NONE && of_face[mesh->edges.items[beyond].face] == NONE) {
                open[count] = mesh->edges.items[beyond].face;
                of_face[open[count++]] = part;
            }
            e = mesh->edges.items[e].next;
        } while (e != first);
    }
}

static bool find_parts(graph *ways) {
    const nav_mesh *mesh = ways->mesh;
    graph_parts *parts = &ways->parts;
    uint32_t count = 0, ends = 2 * ways->link_count;
    parts->of_face.count = parts->first_end.count = parts->reached.count = 0;
    if (!fill_to(ways->memory, &parts->of_face, mesh->faces.count, NONE) ||
        !array_reserve(ways->memory, &parts->open, mesh->faces.count))
        return false;
    for (uint32_t id = 0; id < mesh->faces.count; id++)
        if (parts->of_face.items[id] == NONE && mesh->faces.items[id].kind == FACE_FLOOR &&
            !isinf(graph_face_cost(ways, id)))
            flood(ways, id, count++);
    if (!fill_to(ways->memory, &parts->first_end, count, NONE) ||
        !fill_to(ways->memory, &parts->reached, count, NONE) ||
        !fill_to(ways->memory, &parts->next_end, ends, NONE))
        return false;
    for (uint32_t end = 0; end < ends; end++) {
        if (!can_enter_link(ways, end)) continue;
        uint32_t *first = &parts->first_end.items[parts->of_face.items[ways->nodes.items[end].edge]];
        parts->next_end.items[end] = *first;
        *first = end;
    }
    parts->origin = NONE;
    parts->stamp = 0;
    return true;
}

void graph_reach_from(graph *ways, uint32_t from) {
    graph_parts *parts = &ways->parts;
    if (!parts->known || parts->stamp == NONE - 1) parts->known = find_parts(ways);
    ways->failed |= !parts->known;
    if (!parts->known || parts->of_face.items[from] == parts->origin) return;
    parts->origin = parts->open.items[0] = parts->of_face.items[from];
    parts->reached.items[parts->origin] = ++parts->stamp;
    parts->last_nearest.face = NONE;
    for (uint32_t count = 1; count;)
        for (uint32_t end = parts->first_end.items[parts->open.items[--count]]; end != NONE;
             end = parts->next_end.items[end]) {
            uint32_t part = parts->of_face.items[ways->nodes.items[end ^ 1].edge];
            if (parts->reached.items[part] != parts->stamp) parts->open.items[count++] = part;
            parts->reached.items[part] = parts->stamp;
        }
}

bool graph_reaches(const graph *ways, uint32_t face) {
    const graph_parts *parts = &ways->parts;
    return parts->known && parts->of_face.items[face] != NONE &&
           parts->reached.items[parts->of_face.items[face]] == parts->stamp;
}

void graph_parts_free(const skulk_allocator *memory, graph_parts *parts) {
    array_free(memory, &parts->of_face);
    array_free(memory, &parts->open);
    array_free(memory, &parts->first_end);
    array_free(memory, &parts->next_end);
    array_free(memory, &parts->reached);
}
