#include "path/obstacle_graph.h"

#include "base/bits.h"

#include <string.h>

/// An obstacle whose vertices see more than so many pieces of faces is not laid.
enum { MOST_VIEWS_OF_SHAPE = 1 << 14 };

/// A free place is looked for in so many directions, and up to so many lattice units away.
enum { FREE_PLACE_DIRECTIONS = 32, FURTHEST_FREE_PLACE = 256 };

/// NONE unless the node is a loose corner.
static uint32_t shape_of_node(const obstacle_graph *obstacles, uint32_t id) {
    return id < obstacles->shape_of_node.count ? obstacles->shape_of_node.items[id] : NONE;
}

/// Takes NONE for the slot. False if memory runs out.
static bool add_dependant(obstacle_graph *obstacles, uint32_t slot, uint32_t id) {
    if (slot == NONE) return true;

    laid_shape *laid = &obstacles->laid[slot];
    while (laid->dependants.count <= id / 64)
        if (!array_push(obstacles->graph.memory, &laid->dependants, 0)) return false;
    laid->dependants.items[id / 64] |= (uint64_t)1 << id % 64;
    return true;
}

// Arcs.

/// The slot of some shape that blocks an arc, or NONE. `from_id` is NONE for an end of the path.
static uint32_t blocker_of(const obstacle_graph *obstacles, ipoint from, uint32_t from_id, uint32_t to) {
    tangent_leg leg = {from, obstacles->graph.nodes.items[to].at, shape_of_node(obstacles, from_id),
                       shape_of_node(obstacles, to)};
    return grown_shapes_find_blocker(&obstacles->shapes, leg);
}

static bool has_arc_to(const arc_array *arcs, uint32_t first, uint32_t id) {
    for (uint32_t i = first; i < arcs->count; i++)
        if (arcs->items[i].to == id) return true;
    return false;
}

/// Appends the arcs from a place to the obstacles' nodes that would see it if there were no obstacles. `from`
/// is the node at that place.
static void add_arcs_to_obstacles(const obstacle_graph *obstacles, path_scratch *scratch, mesh_point place,
                                  const graph_node *from, arc_array *arcs) {
    const graph *graph = &obstacles->graph;
    uint32_t first = arcs->count;
    scratch->failed |= !graph_fan(graph, place, &scratch->fan);

    for (uint32_t i = 0; i < scratch->fan.count && !scratch->failed; i++) {
        const node_view_array *views = &obstacles->views.items[scratch->fan.items[i]];
        for (uint32_t k = 0; k < views->count; k++) {
            const node_view *view = &views->items[k];
            ipoint along = ipoint_sub(view->at, place.at);
            if ((cross(along, view->right) | cross(view->left, along)) < 0) continue;

            const graph_node *to = &graph->nodes.items[view->node];
            if (same_point(view->at, place.at) || !node_is_tangent(to, along)) continue;
            if (!node_is_tangent(from, along) || (i > 0 && has_arc_to(arcs, first, view->node))) continue;

            arc found = arc_to_node(to, view->node, along, graph->prices.scale, from->salt);
            found.leaving = node_leaving(from, along, found.weight);
            scratch->failed |= !array_push(scratch->memory, arcs, found);
        }
    }
}

/// Of a node's arcs, which are those from `first` on, drops the blocked ones. Gives a box round the rest.
static ibox drop_blocked_arcs(obstacle_graph *obstacles, path_scratch *scratch, uint32_t id, arc_array *arcs,
                              uint32_t first) {
    const graph_node *nodes = obstacles->graph.nodes.items;
    ibox box = {nodes[id].at, nodes[id].at};
    uint32_t kept = first;
    for (uint32_t i = first; i < arcs->count; i++) {
        uint32_t to = arcs->items[i].to;
        uint32_t blocker = blocker_of(obstacles, nodes[id].at, id, to);
        scratch->failed |=
            !add_dependant(obstacles, blocker != NONE ? blocker : shape_of_node(obstacles, to), id);
        if (blocker != NONE) continue;

        box = box_with(box, nodes[to].at);
        arcs->items[kept++] = arcs->items[i];
    }
    arcs->count = kept;
    return box;
}

static void find_arcs_from_node(void *user, path_scratch *scratch, uint32_t id, sweep *sweep) {
    obstacle_graph *obstacles = user;
    graph *graph = &obstacles->graph;
    arc_cache *bare = &obstacles->bare_arcs;
    scratch->failed |= !arc_cache_cover(bare, graph);
    if (!scratch->failed) arc_cache_fill(bare, graph, scratch, id, UNLIMITED_REACH);
    if (scratch->failed) return;

    arc_array *arcs = sweep->arcs;
    uint32_t first = arcs->count;
    range own = bare->of_node.items[id].arcs;
    scratch->failed |= !array_reserve(scratch->memory, arcs, (size_t)first + own.count);
    if (scratch->failed) return;
    for (uint32_t i = 0; i < own.count; i++) arcs->items[arcs->count++] = bare->arcs.items[own.first + i];

    const graph_node *node = &graph->nodes.items[id];
    add_arcs_to_obstacles(obstacles, scratch, graph_place(graph, id), node, arcs);
    bool is_sorted = arcs->count == first + own.count;
    sweep->seen = drop_blocked_arcs(obstacles, scratch, id, arcs, first);
    if (!is_sorted) scratch->failed |= !arcs_sort_by_heading(scratch, arcs, first);
}

/// Gives the arcs from `first` on, which lead to nodes of the table's graph, the obstacle graph's ids for
/// those nodes.
static void translate_arcs(obstacle_graph *obstacles, arc_array *arcs, uint32_t first) {
    const graph *theirs = &obstacles->table->graph;
    for (uint32_t i = first; i < arcs->count; i++) {
        const graph_node *node = &theirs->nodes.items[arcs->items[i].to];
        if (node->kind != NODE_POINT) arcs->items[i].to = graph_node_at(&obstacles->graph, node->edge);
    }
}

static void find_arcs_from_point(void *user, path_scratch *scratch, mesh_point from, sweep *sweep) {
    obstacle_graph *obstacles = user;
    uint32_t first = sweep->arcs->count;
    if (obstacles->table) {
        view_index_sweep(&obstacles->table->table.views, &obstacles->table->graph, scratch, from, sweep);
        translate_arcs(obstacles, sweep->arcs, first);
        scratch->failed |= obstacles->graph.failed;
    } else {
        sweep_from_point(&obstacles->graph, scratch, from, sweep);
    }
    if (scratch->failed) return;

    add_arcs_to_obstacles(obstacles, scratch, from, &(graph_node){.salt = ENDPOINT_SALT}, sweep->arcs);

    arc *arcs = sweep->arcs->items;
    uint32_t kept = first;
    for (uint32_t i = first; i < sweep->arcs->count; i++)
        if (blocker_of(obstacles, from.at, NONE, arcs[i].to) == NONE) arcs[kept++] = arcs[i];
    sweep->arcs->count = kept;
}

// Places.

/// False if the point is not on open floor.
static bool place_at(const graph *graph, ipoint at, mesh_point *out) {
    face_cursor cursor;
    faces_in_box(&cursor, graph->mesh, (ibox){at, at});
    for (uint32_t face; (face = next_face(&cursor)) != NONE;) {
        *out = (mesh_point){at, face};
        if (graph_is_open_floor(graph, face) && face_holds(graph->mesh, face, at)) return true;
    }
    return false;
}

static bool is_free(const obstacle_graph *obstacles, ipoint at, mesh_point *out) {
    return !grown_shapes_cover(&obstacles->shapes, at) && place_at(&obstacles->graph, at, out);
}

bool obstacle_graph_find_free_place(const obstacle_graph *obstacles, ipoint near, mesh_point *out) {
    if (is_free(obstacles, near, out)) return true;

    for (int32_t distance = 4; distance <= FURTHEST_FREE_PLACE; distance *= 4)
        for (int i = 0; i < FREE_PLACE_DIRECTIONS; i++) {
            ipoint step =
                nearest_point(vec2_scale(vec2_from_angle(2 * PI * i / FREE_PLACE_DIRECTIONS), distance));
            if (is_free(obstacles, (ipoint){near.x + step.x, near.y + step.y}, out)) return true;
        }
    return false;
}

// Changes.

static void remove_nodes(obstacle_graph *obstacles, index_array *nodes) {
    for (uint32_t i = 0; i < nodes->count; i++) {
        uint32_t id = nodes->items[i];
        arc_cache_forget_node(&obstacles->bare_arcs, id);
        arc_cache_forget_node(&obstacles->caches.arcs, id);
        anchor_cache_forget_node(&obstacles->caches.anchors, id);
        obstacles->shape_of_node.items[id] = NONE;
        graph_remove_node(&obstacles->graph, id);
    }
    nodes->count = 0;
}

static void finish_change(obstacle_graph *obstacles) {
    search_caches_forget_trees(&obstacles->caches);
    if (arc_cache_is_wasteful(&obstacles->caches.arcs, &obstacles->graph))
        arc_cache_clear(&obstacles->caches.arcs);
    if (arc_cache_is_wasteful(&obstacles->bare_arcs, &obstacles->graph))
        arc_cache_clear(&obstacles->bare_arcs);
}

/// Forgets the arcs of the nodes that gain one to a new node. `obstacles->arcs` has that node's own, blocked
/// or not.
static void forget_arcs_of_neighbours(obstacle_graph *obstacles, path_scratch *scratch, uint32_t id) {
    arc_cache *cache = &obstacles->caches.arcs;
    for (uint32_t i = 0; i < obstacles->arcs.count; i++) {
        uint32_t neighbour = obstacles->arcs.items[i].to;
        if (neighbour >= cache->of_node.count || cache->of_node.items[neighbour].arcs.first == NONE) continue;

        uint32_t blocker = blocker_of(obstacles, obstacles->graph.nodes.items[id].at, id, neighbour);
        if (blocker == NONE) arc_cache_forget_node(cache, neighbour);
        scratch->failed |= !add_dependant(obstacles, blocker, neighbour);
    }
}

/// Forgets the arcs of the nodes that lose one to a new shape.
static void forget_arcs_across(obstacle_graph *obstacles, const grown_shape *shape) {
    arc_cache *cache = &obstacles->caches.arcs;
    const graph_node *nodes = obstacles->graph.nodes.items;
    for (uint32_t id = 0; id < cache->seen_boxes.count; id++) {
        if (!boxes_meet(cache->seen_boxes.items[id], shape->box)) continue;

        range arcs = cache->of_node.items[id].arcs;
        bool is_blocked = false;
        for (uint32_t i = arcs.first; i < arcs.first + arcs.count && !is_blocked; i++)
            is_blocked = grown_shape_blocks(shape, nodes[id].at, nodes[cache->arcs.items[i].to].at);
        if (is_blocked) arc_cache_forget_node(cache, id);
    }
}

/// Adds the node at a vertex of a shape, unless that is off the floor. NONE if it is, or if memory runs out.
static uint32_t add_node(obstacle_graph *obstacles, path_scratch *scratch, uint32_t slot, uint32_t vertex) {
    const grown_shape *shape = &obstacles->shapes.slots.items[slot];
    graph *graph = &obstacles->graph;
    mesh_point place;
    if (!place_at(graph, shape->vertices[vertex], &place)) return NONE;

    index_array *nodes = &obstacles->laid[slot].nodes;
    scratch->failed |= !array_reserve(scratch->memory, nodes, shape->count) ||
                       !fill_to(scratch->memory, &obstacles->shape_of_node, graph->nodes.count + 1, NONE);
    if (scratch->failed) return NONE;

    ipoint in = ipoint_sub(place.at, shape->vertices[(vertex + shape->count - 1) % shape->count]);
    ipoint out = ipoint_sub(shape->vertices[(vertex + 1) % shape->count], place.at);
    uint32_t id = graph_add_loose_corner(graph, place, in, out);
    scratch->failed |= id == NONE;
    if (id == NONE) return NONE;

    nodes->items[nodes->count++] = id;
    obstacles->shape_of_node.items[id] = slot;
    return id;
}

/// Adds a shape's nodes, and leaves their views in `new_views`. False if they see too much.
static bool add_nodes(obstacle_graph *obstacles, path_scratch *scratch, uint32_t slot) {
    graph *graph = &obstacles->graph;
    obstacles->new_views.count = obstacles->new_faces.count = 0;

    for (uint32_t vertex = 0; vertex < obstacles->shapes.slots.items[slot].count; vertex++) {
        uint32_t id = add_node(obstacles, scratch, slot, vertex);
        if (id == NONE) continue;

        obstacles->arcs.count = 0;
        sweep sweep = {&obstacles->arcs, &obstacles->new_faces, &obstacles->new_views,
                       .most_cones = MOST_VIEWS_OF_SHAPE};
        sweep_from_node(graph, scratch, id, &sweep);
        if (sweep.was_cut_short || obstacles->new_views.count > MOST_VIEWS_OF_SHAPE) return false;

        add_arcs_to_obstacles(obstacles, scratch, graph_place(graph, id), &graph->nodes.items[id],
                              &obstacles->arcs);
        forget_arcs_of_neighbours(obstacles, scratch, id);
    }
    return !scratch->failed;
}

/// Files the new views, which are all of one shape, by their faces. False if memory runs out.
static bool file_views(obstacle_graph *obstacles, uint32_t slot) {
    const skulk_allocator *memory = obstacles->graph.memory;
    for (uint32_t i = 0; i < obstacles->new_views.count; i++) {
        uint32_t face = obstacles->new_faces.items[i];
        node_view_array *views = &obstacles->views.items[face];
        bool is_listed =
            views->count > 0 && shape_of_node(obstacles, views->items[views->count - 1].node) == slot;
        if (!is_listed && !array_push(memory, &obstacles->laid[slot].faces, face)) return false;
        if (!array_push(memory, views, obstacles->new_views.items[i])) return false;
    }
    return true;
}

/// A shape's views of a face lie side by side.
static void drop_views(obstacle_graph *obstacles, uint32_t slot, uint32_t face) {
    node_view_array *views = &obstacles->views.items[face];
    uint32_t end = views->count;
    while (shape_of_node(obstacles, views->items[end - 1].node) != slot) end--;
    uint32_t first = end;
    while (first > 0 && shape_of_node(obstacles, views->items[first - 1].node) == slot) first--;

    memmove(&views->items[first], &views->items[end], (views->count - end) * sizeof *views->items);
    views->count -= end - first;
}

static void remove_shape(obstacle_graph *obstacles, uint32_t slot) {
    laid_shape *laid = &obstacles->laid[slot];
    for (uint32_t word = 0; word < laid->dependants.count; word++)
        for (uint64_t bits = laid->dependants.items[word]; bits != 0; bits &= bits - 1)
            arc_cache_forget_node(&obstacles->caches.arcs, word * 64 + lowest_bit(bits));
    for (uint32_t i = 0; i < laid->faces.count; i++) drop_views(obstacles, slot, laid->faces.items[i]);

    remove_nodes(obstacles, &laid->nodes);
    laid->dependants.count = laid->faces.count = 0;
    laid->obstacle = 0;
    grown_shapes_remove(&obstacles->shapes, slot);
    finish_change(obstacles);
}

bool obstacle_graph_add(obstacle_graph *obstacles, path_scratch *scratch, const obstacle *obstacle) {
    grown_shape shape;
    bool is_on_every_floor = isinf(obstacle->shape.low) && isinf(obstacle->shape.high);
    if (!is_on_every_floor || !grown_shape_of(obstacle, obstacles->graph.mesh->lattice_radius, &shape))
        return false;

    uint32_t slot = grown_shapes_add(&obstacles->shapes, scratch->memory, &shape);
    scratch->failed |= slot == NONE;
    if (slot == NONE) return false;

    if (!add_nodes(obstacles, scratch, slot)) {
        remove_shape(obstacles, slot);
        return false;
    }
    obstacles->laid[slot].obstacle = obstacle->id;
    scratch->failed |= !file_views(obstacles, slot);
    forget_arcs_across(obstacles, &shape);
    finish_change(obstacles);
    return true;
}

bool obstacle_graph_remove(obstacle_graph *obstacles, uint64_t obstacle) {
    uint32_t slot = 0;
    while (slot < obstacles->shapes.slots.count && obstacles->laid[slot].obstacle != obstacle) slot++;
    if (slot == obstacles->shapes.slots.count) return false;

    remove_shape(obstacles, slot);
    return true;
}

// An obstacle graph's life.

static bool start_graph(obstacle_graph *obstacles, const nav_mesh *bare) {
    graph *graph = &obstacles->graph;
    if (!graph_init(graph, bare, NULL, 0)) return false;
    price_table_resolve(&graph->prices, bare);
    ASSERT(graph->prices.is_uniform && !bare->level->stacked && mesh_is_inflated(bare));
    if (!graph_reset(graph) || !graph_place_links(graph)) return false;

    obstacles->views.items = memory_zeroed(graph->memory, bare->faces.count, sizeof(node_view_array));
    if (obstacles->views.items) obstacles->views.count = obstacles->views.capacity = bare->faces.count;
    return obstacles->views.items != NULL;
}

obstacle_graph *obstacle_graph_create(const nav_mesh *bare) {
    obstacle_graph *obstacles = memory_zeroed(&bare->level->memory, 1, sizeof *obstacles);
    if (!obstacles) return NULL;

    grown_shapes_init(&obstacles->shapes, bare->level->box);
    obstacles->source = (arc_source){find_arcs_from_node, find_arcs_from_point, obstacles};
    obstacles->caches.arcs.source = &obstacles->source;
    if (start_graph(obstacles, bare)) return obstacles;

    obstacle_graph_destroy(obstacles);
    return NULL;
}

void obstacle_graph_destroy(obstacle_graph *obstacles) {
    if (!obstacles) return;

    const skulk_allocator *memory = obstacles->graph.memory;
    for (uint32_t slot = 0; slot < MOST_GROWN_SHAPES; slot++) {
        array_free(memory, &obstacles->laid[slot].nodes);
        array_free(memory, &obstacles->laid[slot].faces);
        array_free(memory, &obstacles->laid[slot].dependants);
    }
    for (uint32_t face = 0; face < obstacles->views.count; face++)
        array_free(memory, &obstacles->views.items[face]);

    array_free(memory, &obstacles->views);
    array_free(memory, &obstacles->shape_of_node);
    array_free(memory, &obstacles->shapes.slots);
    array_free(memory, &obstacles->arcs);
    array_free(memory, &obstacles->new_views);
    array_free(memory, &obstacles->new_faces);
    arc_cache_free(memory, &obstacles->bare_arcs);
    search_caches_free(memory, &obstacles->caches);
    graph_free(&obstacles->graph);
    memory_free(memory, obstacles);
}
