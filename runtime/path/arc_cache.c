// Finds the arcs of a node when they are first needed, and keeps them.
#include "path/arc_cache.h"

enum { MOST_ARCS = 1 << 22, MOST_ARCS_PER_EDGE = 8, MOST_SEEN_FACES = 1 << 23 };

static const cached_arcs NO_ARCS = {.arcs.first = NONE, .highest = LAST_HEADING};

void arc_cache_free(const skulk_allocator *memory, arc_cache *cache) {
    array_free(memory, &cache->of_node);
    array_free(memory, &cache->seen_boxes);
    array_free(memory, &cache->arcs);
    array_free(memory, &cache->seen_faces);
    cache->dead_arcs = 0;
}

bool arc_cache_cover(arc_cache *cache, const graph *graph) {
    uint32_t count = graph->nodes.count;
    if (cache->of_node.count >= count) return true;
    if (!array_reserve(graph->memory, &cache->of_node, count)) return false;
    if (!array_reserve(graph->memory, &cache->seen_boxes, count)) return false;

    for (uint32_t id = cache->of_node.count; id < count; id++) {
        cache->of_node.items[id] = NO_ARCS;
        cache->seen_boxes.items[id] = EMPTY_BOX;
    }
    cache->of_node.count = count;
    cache->seen_boxes.count = count;
    return true;
}

void arc_cache_forget_node(arc_cache *cache, uint32_t id) {
    if (id >= cache->of_node.count) return;

    // One more is counted, since even a node with no arcs leaves its seen faces behind.
    cached_arcs *entry = &cache->of_node.items[id];
    if (entry->arcs.first != NONE) cache->dead_arcs += entry->arcs.count + 1;
    *entry = NO_ARCS;
    cache->seen_boxes.items[id] = EMPTY_BOX;
}

void arc_cache_clear(arc_cache *cache) {
    cache->of_node.count = 0;
    cache->seen_boxes.count = 0;
    cache->arcs.count = 0;
    cache->seen_faces.count = 0;
    cache->dead_arcs = 0;
}

static void find_arcs(arc_cache *cache, graph *graph, path_scratch *scratch, uint32_t id, int32_t reach) {
    uint32_t first_arc = cache->arcs.count;
    uint32_t first_face = cache->seen_faces.count;
    int64_t work_before = scratch->work;
    sweep sweep = {.arcs = &cache->arcs, .reach = reach};
    if (cache->notes_faces && first_face < 2 * MOST_SEEN_FACES) sweep.faces = &cache->seen_faces;
    if (cache->source)
        cache->source->from_node(cache->source->user, scratch, id, &sweep);
    else
        sweep_from_node(graph, scratch, id, &sweep);

    cached_arcs found = NO_ARCS;
    found.arcs = (range){first_arc, cache->arcs.count - first_arc};
    found.faces = (range){first_face, cache->seen_faces.count - first_face};
    found.reach = sweep.was_cut_short ? reach : UNLIMITED_REACH;
    found.work = (uint32_t)lesser((double)(scratch->work - work_before), UINT32_MAX);

    bool has_headings = node_is_corner(&graph->nodes.items[id]) && found.arcs.count > 0;
    if (has_headings && !sweep.was_cut_short) {
        found.lowest = cache->arcs.items[first_arc].leaving;
        found.highest = cache->arcs.items[cache->arcs.count - 1].leaving;
    }

    arc_cache_forget_node(cache, id);
    cache->of_node.items[id] = found;
    cache->seen_boxes.items[id] = sweep.seen;
    scratch->failed |= !arc_cache_cover(cache, graph);
}

void arc_cache_fill(arc_cache *cache, graph *graph, path_scratch *scratch, uint32_t id, int32_t reach) {
    ASSERT(id < cache->of_node.count);
    const cached_arcs *entry = &cache->of_node.items[id];
    if (entry->arcs.first != NONE && entry->reach >= reach)
        scratch->work += entry->work;
    else
        find_arcs(cache, graph, scratch, id, reach);
}

bool arc_cache_is_wasteful(const arc_cache *cache, const graph *graph) {
    bool is_mostly_dead = cache->dead_arcs > cache->arcs.count / 4 * 3 + graph->mesh->edges.count;
    return is_mostly_dead || cache->seen_faces.count > MOST_SEEN_FACES;
}

bool arc_cache_is_oversized(const arc_cache *cache, const graph *graph) {
    return cache->arcs.count > MOST_ARCS + MOST_ARCS_PER_EDGE * (uint64_t)graph->mesh->edges.count;
}
