// Forgets the nodes and arcs that a change of the mesh or of the prices may have made wrong.
#include "path/roadmap.h"

#include "path/density.h"

/// An area's border may be this many lattice units from its shape, by rounding.
enum { AREA_MARGIN = 4 };

void changed_boxes_add(changed_boxes *changes, ibox box) {
    if (changes->count < MOST_CHANGED_BOXES)
        changes->boxes[changes->count++] = box;
    else
        changes->boxes[MOST_CHANGED_BOXES - 1] = box_union(changes->boxes[MOST_CHANGED_BOXES - 1], box);
}

bool changed_boxes_meet(const changed_boxes *changes, ibox box) {
    for (uint32_t i = 0; i < changes->count; i++)
        if (boxes_meet(changes->boxes[i], box)) return true;
    return false;
}

roadmap *roadmap_create(const nav_mesh *mesh, const nav_price *prices, uint32_t price_count,
                        bool mesh_may_change) {
    roadmap *roadmap = memory_zeroed(&mesh->level->memory, 1, sizeof *roadmap);
    if (!roadmap) return NULL;

    roadmap->is_stale = true;
    roadmap->caches.arcs.notes_faces = mesh_may_change;
    if (graph_init(&roadmap->graph, mesh, prices, price_count)) return roadmap;
    roadmap_destroy(roadmap);
    return NULL;
}

static void drop_table(roadmap *roadmap) {
    if (roadmap->table)
        roadmap->wasted_tables = guide_is_ready(roadmap->table) ? 0 : roadmap->wasted_tables + 1;
    guide_destroy(roadmap->table);
    roadmap->table = NULL;
    roadmap->quiet_steps = 0;
    hub_query_free(roadmap->graph.memory, &roadmap->table_query);
}

void roadmap_destroy(roadmap *roadmap) {
    if (!roadmap) return;

    const skulk_allocator *memory = roadmap->graph.memory;
    drop_table(roadmap);
    search_caches_free(memory, &roadmap->caches);
    components_free(memory, &roadmap->components);
    array_free(memory, &roadmap->last_change);
    graph_free(&roadmap->graph);
    memory_free(memory, roadmap);
}

/// Resolves the prices anew, and notes a change wherever an area's differs. Returns whether a link's does.
static bool reprice(roadmap *roadmap) {
    price_table *prices = &roadmap->graph.prices;
    const nav_mesh *mesh = roadmap->graph.mesh;
    for (uint32_t area = 0; area < mesh->level->areas.count && !roadmap->is_stale; area++)
        if (price_table_area_cost(prices, mesh, area) != prices->area_costs[area])
            changed_boxes_add(&roadmap->changes, box_grown(mesh->level->areas.items[area].box, AREA_MARGIN));

    double old_scale = prices->scale;
    bool has_new_link_cost = price_table_resolve(prices, mesh);
    roadmap->is_stale |= prices->scale != old_scale;
    return has_new_link_cost;
}

/// Places the ends of the links anew, and notes a change wherever one has moved.
static bool replace_links(roadmap *roadmap) {
    graph *graph = &roadmap->graph;
    uint32_t end_count = graph_link_end_count(graph);
    if (end_count == 0) return true;

    graph_node *before = memory_take(graph->memory, end_count, sizeof *before);
    if (!before) return false;
    for (uint32_t end = 0; end < end_count; end++) before[end] = graph->nodes.items[end];

    bool is_placed = graph_place_links(graph);
    for (uint32_t end = 0; is_placed && end < end_count; end++) {
        const graph_node *old = &before[end];
        const graph_node *now = &graph->nodes.items[end];
        arc_cache_forget_node(&roadmap->caches.arcs, end);
        anchor_cache_forget_node(&roadmap->caches.anchors, end);
        if (same_point(old->at, now->at) && (old->edge == NONE) == (now->edge == NONE)) continue;

        if (old->edge != NONE) changed_boxes_add(&roadmap->changes, (ibox){old->at, old->at});
        if (now->edge != NONE) changed_boxes_add(&roadmap->changes, (ibox){now->at, now->at});
    }
    memory_free(graph->memory, before);
    return is_placed;
}

/// Marks the faces that meet a box as changed, and the vertices in it as unclassified.
static void mark_box(roadmap *roadmap, ibox box) {
    graph *graph = &roadmap->graph;
    const mesh_edge *edges = graph->mesh->edges.items;
    face_cursor cursor;
    faces_in_box(&cursor, graph->mesh, box);

    for (uint32_t face; (face = next_face(&cursor)) != NONE;) {
        roadmap->last_change.items[face] = roadmap->change_count;
        uint32_t first = graph->mesh->faces.items[face].edge;
        uint32_t edge = first;
        do {
            if (box_holds(box, edges[edge].at)) graph->node_of_edge.items[edge] = UNCLASSIFIED;
            edge = edges[edge].next;
        } while (edge != first);
    }
}

/// A node that saw into a changed box from outside looked through a face that touches the box and is still
/// there.
static bool saw_marked_face(const roadmap *roadmap, uint32_t id) {
    const arc_cache *cache = &roadmap->caches.arcs;
    range faces = cache->of_node.items[id].faces;
    for (uint32_t i = faces.first; i < faces.first + faces.count; i++)
        if (roadmap->last_change.items[cache->seen_faces.items[i]] == roadmap->change_count) return true;
    return faces.count == 0;
}

static bool forget_changed(roadmap *roadmap) {
    graph *graph = &roadmap->graph;
    arc_cache *arcs = &roadmap->caches.arcs;
    const changed_boxes *changes = &roadmap->changes;
    if (!fill_to(graph->memory, &roadmap->last_change, graph->mesh->faces.count, 0)) return false;

    roadmap->change_count++;
    ibox all = EMPTY_BOX;
    for (uint32_t i = 0; i < changes->count; i++) {
        mark_box(roadmap, changes->boxes[i]);
        all = box_union(all, changes->boxes[i]);
    }

    for (uint32_t id = graph_link_end_count(graph); id < graph->nodes.count; id++) {
        const graph_node *node = &graph->nodes.items[id];
        if (!box_holds(all, node->at) || node->kind == NODE_UNUSED) continue;
        if (!changed_boxes_meet(changes, (ibox){node->at, node->at})) continue;

        arc_cache_forget_node(arcs, id);
        anchor_cache_forget_node(&roadmap->caches.anchors, id);
        graph_remove_node(graph, id);
    }

    for (uint32_t id = 0; id < arcs->seen_boxes.count; id++) {
        ibox seen = arcs->seen_boxes.items[id];
        if (boxes_meet(seen, all) && changed_boxes_meet(changes, seen) && saw_marked_face(roadmap, id))
            arc_cache_forget_node(arcs, id);
    }
    if (arc_cache_is_wasteful(arcs, graph)) arc_cache_clear(arcs);
    return true;
}

static bool forget_all(roadmap *roadmap) {
    arc_cache_clear(&roadmap->caches.arcs);
    anchor_cache_clear(&roadmap->caches.anchors);
    return graph_reset(&roadmap->graph) && graph_place_links(&roadmap->graph);
}

bool roadmap_update(roadmap *roadmap, uint64_t cost_version) {
    graph *graph = &roadmap->graph;
    // Memory may have run out in any sweep since the last call, which leaves the graph short of nodes.
    roadmap->is_stale |= graph->failed;

    bool has_new_link_cost = roadmap->cost_version != cost_version && reprice(roadmap);
    roadmap->cost_version = cost_version;
    if (!has_new_link_cost && !roadmap->is_stale && roadmap->changes.count == 0) return true;

    search_caches_forget_trees(&roadmap->caches);
    drop_table(roadmap);
    roadmap->components.are_known = false;
    roadmap->density = DENSITY_UNKNOWN;
    roadmap->openness = OPENNESS_UNKNOWN;

    bool is_updated;
    if (roadmap->is_stale)
        is_updated = forget_all(roadmap);
    else
        is_updated = fill_to(graph->memory, &graph->node_of_edge, graph->mesh->edges.count, UNCLASSIFIED) &&
                     replace_links(roadmap) && forget_changed(roadmap);
    roadmap->changes.count = 0;
    roadmap->is_stale = !is_updated;
    return is_updated;
}

bool roadmap_is_dense(roadmap *roadmap, path_scratch *scratch) {
    if (roadmap->density == DENSITY_UNKNOWN) {
        bool is_dense = graph_is_dense(&roadmap->graph, scratch);
        if (!scratch->failed) roadmap->density = is_dense ? DENSITY_DENSE : DENSITY_SPARSE;
    }
    return roadmap->density == DENSITY_DENSE;
}

bool roadmap_is_wide_open(roadmap *roadmap, path_scratch *scratch) {
    if (roadmap->openness == OPENNESS_UNKNOWN) {
        bool is_wide_open = graph_is_wide_open(&roadmap->graph, scratch);
        if (!scratch->failed) roadmap->openness = is_wide_open ? OPENNESS_WIDE : OPENNESS_WALLED;
    }
    return roadmap->openness == OPENNESS_WIDE;
}

void roadmap_move_to(roadmap *roadmap, const nav_mesh *copy) {
    roadmap->graph.mesh = copy;
    if (roadmap->table && !guide_is_refused(roadmap->table)) roadmap->table->graph.mesh = copy;
}

void roadmap_trim(roadmap *roadmap) {
    if (!arc_cache_is_oversized(&roadmap->caches.arcs, &roadmap->graph)) return;
    search_caches_forget_trees(&roadmap->caches);
    arc_cache_free(roadmap->graph.memory, &roadmap->caches.arcs);
}
