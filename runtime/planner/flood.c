#include "planner/flood.h"

#include "planner/work.h"

enum { FACES_AT_A_TIME = 128 };

static bool reach(flood *flood, const search_space *space, uint32_t face) {
    if (face_set_has(&flood->reached, face)) return true;

    face_set_add(&flood->reached, face);
    return array_push(space->memory, &flood->open, face);
}

bool flood_start(flood *flood, search_space *space, uint32_t face) {
    flood->open.count = 0;
    return face_set_reset(&flood->reached, space->memory, space->mesh) && reach(flood, space, face);
}

static bool cross_edges(flood *flood, const search_space *space, uint32_t face) {
    const mesh_edge *edges = space->mesh->edges.items;
    uint32_t first = space->mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        uint32_t beyond = space_across(space, edge);
        if (beyond != NONE && !reach(flood, space, edges[beyond].face)) return false;
        edge = edges[edge].next;
    } while (edge != first);
    return true;
}

static bool cross_links(flood *flood, search_space *space, pivot_set *pivots, uint32_t face) {
    link_cursor cursor = space_links_near(space, face);
    for (uint32_t end; (end = space_next_link_end(space, &cursor)) != NONE;) {
        if (!space_can_enter_link(space, end)) continue;

        uint32_t entry;
        if (!pivots_at_link_end(pivots, space, end, &entry)) return false;
        if (entry == NONE || pivots->pivots.items[entry].centre.face != face) continue;

        uint32_t exit;
        if (!pivots_at_link_end(pivots, space, link_other_end(end), &exit)) return false;
        if (exit != NONE && !reach(flood, space, pivots->pivots.items[exit].centre.face)) return false;
    }
    return true;
}

bool flood_continue(flood *flood, search_space *space, pivot_set *pivots) {
    for (int i = 0; i < FACES_AT_A_TIME && flood->open.count > 0; i++) {
        uint32_t face = flood->open.items[--flood->open.count];
        space->work += WORK_PER_FLOODED_FACE;
        if (!cross_edges(flood, space, face) || !cross_links(flood, space, pivots, face)) return false;
    }
    return true;
}

void flood_free(flood *flood, const skulk_allocator *memory) {
    array_free(memory, &flood->reached.stamps);
    array_free(memory, &flood->open);
}
