// The arcs that searches have found so far. It notes the faces that each node has seen, so that a change of
// the mesh spoils only the arcs that it could affect.
#ifndef SKULK_PATH_ARC_CACHE_H
#define SKULK_PATH_ARC_CACHE_H

#include "path/visibility.h"

typedef struct cached_arcs {
    range arcs;    ///< `first` is NONE until they are found.
    int32_t reach; ///< The node has all its arcs of up to this length, and maybe more.
    /// The extreme headings that the arcs leave on. They are the widest possible until all arcs are known.
    uint16_t lowest, highest;
    uint32_t work; ///< That finding them took.
    range faces;   ///< The faces that they depend on, in `seen_faces`; or empty, if those were not noted.
} cached_arcs;

/// Stands in for sweep_from_node and sweep_from_point, where the mesh alone does not say what the arcs are.
typedef struct arc_source {
    void (*from_node)(void *user, path_scratch *scratch, uint32_t id, sweep *sweep);
    void (*from_point)(void *user, path_scratch *scratch, mesh_point from, sweep *sweep);
    void *user;
} arc_source;

/// A zeroed one is empty.
typedef struct arc_cache {
    const arc_source *source; ///< NULL for plain sweeps. Its owner sets it.
    ARRAY(cached_arcs) of_node;
    ARRAY(ibox) seen_boxes; ///< For each node, a box round all that its arcs depend on.
    arc_array arcs;
    uint32_t dead_arcs; ///< How many of `arcs` belong to no node any more.

    bool notes_faces; ///< Its owner sets this if the mesh may change.
    index_array seen_faces;
} arc_cache;

void arc_cache_free(const skulk_allocator *memory, arc_cache *cache);

/// Gives an entry to each of the graph's nodes. False if memory runs out.
bool arc_cache_cover(arc_cache *cache, const graph *graph);

/// Makes sure that a node has its arcs, as far as `reach`, and that the nodes they lead to have entries. The
/// work of finding them is charged even if they were cached, so that the total does not depend on the cache.
void arc_cache_fill(arc_cache *cache, graph *graph, path_scratch *scratch, uint32_t id, int32_t reach);

void arc_cache_forget_node(arc_cache *cache, uint32_t id);
void arc_cache_clear(arc_cache *cache);

/// Whether so much of the cache is dead that it had better be cleared.
bool arc_cache_is_wasteful(const arc_cache *cache, const graph *graph);
/// Whether the cache has grown too large to keep between queries.
bool arc_cache_is_oversized(const arc_cache *cache, const graph *graph);

/// Whether a path that comes to a node with this `onward` is known to be unable to go on.
static inline bool arc_cache_is_dead_end(const arc_cache *cache, uint32_t id, uint16_t onward) {
    const cached_arcs *entry = &cache->of_node.items[id];
    return onward < AGAINST_WALLS ? entry->lowest > onward : entry->highest < onward;
}

#endif
