// Ties the nodes of a graph to anchors, and turns a guide's distances into weights.
#include "path/heuristic.h"

/// The nodes of a rounded corner share an anchor that is up to this many radii from them.
#define FURTHEST_SHARED_ANCHOR 0.8
/// Stands for an infinite bound. Two of these and a weight do not overflow.
#define MOST_WEIGHT 0x1p60

/// Anchors of nodes that are long gone stay in the cache until it has this many distances of its own, or
/// this many more anchors of its own than the graph has nodes.
enum { MOST_OWN_DISTANCES = 1 << 20, MOST_SPARE_ANCHORS = 16 };

static const anchor_tie UNKNOWN_TIE = {UNCLASSIFIED, 0};
static const anchor_tie NO_TIE = {NONE, 0};

void anchor_cache_free(const skulk_allocator *memory, anchor_cache *cache) {
    array_free(memory, &cache->of_node);
    array_free(memory, &cache->anchors);
    array_free(memory, &cache->of_guide_node);
    array_free(memory, &cache->distances);
}

void anchor_cache_forget_node(anchor_cache *cache, uint32_t id) {
    if (id < cache->of_node.count) cache->of_node.items[id] = UNKNOWN_TIE;
}

void anchor_cache_clear(anchor_cache *cache) {
    cache->of_node.count = 0;
    cache->anchors.count = 0;
    cache->of_guide_node.count = 0;
    cache->distances.count = 0;
    cache->own_count = 0;
    cache->aim_count = 0;
}

heuristic heuristic_of_straight_line(const graph *graph, ipoint target) {
    heuristic heuristic = {.graph = graph, .target = target, .by_shortcut = UNREACHED};
    heuristic.rate = graph->prices.cheapest * graph->prices.scale;

    for (uint32_t i = 0; i < graph->shortcuts.count; i++) {
        uint32_t entry = graph->shortcuts.items[i];
        ipoint near_target = graph->nodes.items[entry].at;
        uint64_t on_foot = (uint64_t)(ipoint_distance(near_target, target) * heuristic.rate);
        // The 2 that each link's weight includes covers the rounding of the walk.
        uint64_t weight = on_foot + graph_link_weight(graph, entry / 2) - 2;
        if (weight < heuristic.by_shortcut) heuristic.by_shortcut = weight;
    }
    return heuristic;
}

// Links.

/// How far a link's end is from where the guide has it. It is infinite unless that is a straight walk.
static double link_end_shift(const graph *graph, const struct graph *of_guide, uint32_t end) {
    if (!graph_has_place(of_guide, end)) return INFINITY;
    mesh_point own = graph_place(graph, end);
    mesh_point guides = graph_place(of_guide, end);
    if (same_point(own.at, guides.at) && !graph->mesh->level->stacked) return 0;

    mesh_point moved;
    if (!mesh_locate(of_guide->mesh, mesh_point_position(graph->mesh, own), NULL, &moved)) return INFINITY;
    return graph_straight_cost(of_guide, guides, moved);
}

/// The most that a path can save, in lattice units, by links that cost less than `ratio` times the guide's or
/// have moved. No path takes a link twice.
static double link_saving(const graph *graph, const struct graph *of_guide, double ratio) {
    double scale = graph->mesh->level->lattice.scale;
    double saving = 0;
    for (uint32_t end = 0; end < graph_link_end_count(graph); end += 2) {
        if (!graph_can_enter_link(graph, end)) continue;

        double shift = link_end_shift(graph, of_guide, end) + link_end_shift(graph, of_guide, end + 1);
        if (isinf(shift)) return INFINITY;
        double by_guide = ratio * (graph_link_cost(of_guide, end / 2) * scale + shift);
        saving += greater(by_guide - graph_link_cost(graph, end / 2) * scale, 0);
    }
    return saving;
}

void heuristic_add_guide(heuristic *heuristic, guide *guide, mesh_point start, distance_bound *bound,
                         anchor_cache *anchors, path_scratch *scratch) {
    ASSERT(guide_is_ready(guide) && guide->graph.prices.is_uniform);
    const graph *graph = heuristic->graph;
    double ratio = prices_least_ratio(&graph->prices, &guide->graph.prices, graph->mesh->level);
    if (ratio == 0) return;
    double saving = link_saving(graph, &guide->graph, ratio);
    if (isinf(saving)) return;

    if (!step_into_face(graph->mesh, &start)) return;
    distance_bound_aim(bound, guide, scratch, mesh_point_position(graph->mesh, start), BOUND_FROM_TARGET, 0);
    if (!bound->is_aimed) return;

    bool is_spent = anchors->distances.count > MOST_OWN_DISTANCES || anchors->aim_count == NONE;
    is_spent |= anchors->own_count > graph->nodes.count + MOST_SPARE_ANCHORS;
    bool is_same_guide = anchors->guide == guide && anchors->guide_generation == guide->generation;
    if (!is_same_guide || is_spent) anchor_cache_clear(anchors);

    anchors->guide = guide;
    anchors->guide_generation = guide->generation;
    anchors->aim_count++;
    scratch->failed |= !fill_to(scratch->memory, &anchors->of_guide_node, guide->graph.nodes.count, NONE);
    if (scratch->failed) return;

    heuristic->bound = bound;
    heuristic->anchors = anchors;
    heuristic->scratch = scratch;
    heuristic->guide_rate = ratio * graph->prices.scale;
    heuristic->saving = saving * graph->prices.scale;
}

// Anchors.

/// Ties a node to the anchor of one of the guide's, which is `distance` away.
static anchor_tie tie_to_guide_node(const heuristic *heuristic, uint32_t guide_node, double distance) {
    anchor_cache *cache = heuristic->anchors;
    const guide *guide = cache->guide;
    double offset;
    uint32_t id = guide_anchor_of(guide, guide_node, &offset);

    uint32_t *index = &cache->of_guide_node.items[id];
    if (*index == NONE) {
        anchor anchor = {.place = graph_place(&guide->graph, id)};
        anchor.distances = guide_anchor_distances(guide, id, distance_bound_side(heuristic->bound));
        if (!array_push(heuristic->scratch->memory, &cache->anchors, anchor)) {
            heuristic->scratch->failed = true;
            return UNKNOWN_TIE;
        }
        *index = cache->anchors.count - 1;
    }
    return (anchor_tie){*index, (float)(offset + distance)};
}

/// Makes an anchor at a place of the guide's mesh.
static anchor_tie tie_to_new_anchor(const heuristic *heuristic, mesh_point place, double distance) {
    anchor_cache *cache = heuristic->anchors;
    distance_bound *bound = heuristic->bound;
    path_scratch *scratch = heuristic->scratch;

    uint32_t first = cache->distances.count;
    point_sides sides = {{place}, 1};
    if (!guide_measure(bound->guide, scratch, &bound->ways, &sides, distance_bound_side(bound), 0,
                       &cache->distances))
        return UNKNOWN_TIE;

    anchor anchor = {.place = place, .distances = {first, cache->distances.count - first}, .is_own = true};
    scratch->failed |= !array_push(scratch->memory, &cache->anchors, anchor);
    cache->own_count++;
    return scratch->failed ? UNKNOWN_TIE : (anchor_tie){cache->anchors.count - 1, (float)distance};
}

/// A node on the face of a place that is within `reach` of it, or NONE.
static uint32_t node_near(const graph *graph, mesh_point place, double reach) {
    const mesh_edge *edges = graph->mesh->edges.items;
    uint32_t first = graph->mesh->faces.items[place.face].edge;
    uint32_t edge = first;
    do {
        uint32_t id = graph->node_of_edge.items[edge];
        if (id < UNCLASSIFIED && ipoint_distance(edges[edge].at, place.at) <= reach) return id;
        edge = edges[edge].next;
    } while (edge != first);
    return NONE;
}

static anchor_tie find_tie(const heuristic *heuristic, uint32_t id, uint32_t neighbour) {
    const graph *graph = heuristic->graph;
    const graph_node *node = &graph->nodes.items[id];
    const anchor_cache *cache = heuristic->anchors;
    const struct graph *of_guide = &cache->guide->graph;
    mesh_point place = graph_place(graph, id);

    // Most corners are the guide's own.
    if (node->kind == NODE_CORNER && graph->mesh->lattice_radius == of_guide->mesh->lattice_radius) {
        uint32_t same = guide_find_node(cache->guide, node->at, mesh_point_position(graph->mesh, place).z);
        if (same != NONE) return tie_to_guide_node(heuristic, same, 0);
    }

    if (neighbour < cache->of_node.count && cache->of_node.items[neighbour].anchor < UNCLASSIFIED) {
        anchor_tie shared = cache->of_node.items[neighbour];
        shared.offset += (float)ipoint_distance(node->at, graph->nodes.items[neighbour].at);
        if (shared.offset <= FURTHEST_SHARED_ANCHOR * graph->mesh->lattice_radius) return shared;
    }

    mesh_point on_guide;
    if (!step_into_face(graph->mesh, &place)) return NO_TIE;
    if (!mesh_locate(of_guide->mesh, mesh_point_position(graph->mesh, place), NULL, &on_guide)) return NO_TIE;
    if (!same_point(on_guide.at, place.at) || graph_bars_face(of_guide, on_guide.face)) return NO_TIE;

    // With a guide for a smaller radius, most corners lie round one of its own.
    double reach = graph->mesh->lattice_radius - of_guide->mesh->lattice_radius + 2 * INSET;
    uint32_t near = node_near(of_guide, on_guide, reach);
    if (near == NONE) return tie_to_new_anchor(heuristic, on_guide, INSET);
    return tie_to_guide_node(heuristic, near,
                             INSET + ipoint_distance(place.at, of_guide->nodes.items[near].at));
}

static anchor_tie tie_of_node(const heuristic *heuristic, uint32_t id, uint32_t neighbour) {
    anchor_cache *cache = heuristic->anchors;
    if (id >= cache->of_node.count) {
        uint32_t count = heuristic->graph->nodes.count;
        heuristic->scratch->failed |= !array_reserve(heuristic->scratch->memory, &cache->of_node, count);
        if (heuristic->scratch->failed) return NO_TIE;
        while (cache->of_node.count < count) cache->of_node.items[cache->of_node.count++] = UNKNOWN_TIE;
    }

    if (cache->of_node.items[id].anchor == UNCLASSIFIED)
        cache->of_node.items[id] = find_tie(heuristic, id, neighbour);
    return cache->of_node.items[id];
}

static uint64_t weight_of_distance(const heuristic *heuristic, double distance) {
    return (uint64_t)(int64_t)clamp(distance * heuristic->guide_rate - heuristic->saving, 0, MOST_WEIGHT);
}

uint64_t heuristic_by_guide(const heuristic *heuristic, uint32_t id, heuristic_hint hint) {
    anchor_tie tie = tie_of_node(heuristic, id, hint.neighbour);
    if (tie.anchor >= UNCLASSIFIED) return 0;

    anchor_cache *cache = heuristic->anchors;
    anchor *anchor = &cache->anchors.items[tie.anchor];
    if (anchor->aim != cache->aim_count) {
        const hub_distance_array *all = anchor->is_own ? &cache->distances : &cache->guide->distances;
        const hub_distance *distances = anchor->distances.count ? &all->items[anchor->distances.first] : NULL;

        // The target has been moved by INSET, and as much again covers the rounding of both moves.
        double at_least = (double)hint.at_least / heuristic->guide_rate - tie.offset - 2 * INSET;
        anchor->bound = distance_bound_of_measured(heuristic->bound, heuristic->scratch, anchor->place,
                                                   distances, anchor->distances.count, at_least);
        anchor->aim = cache->aim_count;
    }

    return weight_of_distance(heuristic, anchor->bound - tie.offset);
}

uint64_t heuristic_by_guide_at(const heuristic *heuristic, mesh_point place) {
    if (!step_into_face(heuristic->graph->mesh, &place)) return 0;

    vec3 point = mesh_point_position(heuristic->graph->mesh, place);
    return weight_of_distance(heuristic,
                              distance_bound_of_point(heuristic->bound, heuristic->scratch, point, 0));
}
