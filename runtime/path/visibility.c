// Sweeps cones of view across a mesh.
#include "path/visibility.h"

enum { WORK_PER_POINT = 4, WORK_PER_ARC = 128, WORK_PER_VIEW = 2, WORK_PER_INDEXED_ARC = 24 };

/// The state of one sweep.
typedef struct viewer {
    graph *graph;
    path_scratch *scratch;
    sweep *sweep;
    const mesh_edge *edges;

    mesh_point place;
    uint32_t id;     ///< Of the node that the viewer stands on, or NONE.
    graph_node node; ///< A copy of that node. With none, only the salt is set.
    double cost;     ///< Of the ground that is now being swept.
    double rate;     ///< The weight of a lattice unit of that ground.

    uint32_t first_arc;
    uint32_t cone_count;
} viewer;

void path_scratch_free(path_scratch *scratch) {
    array_free(scratch->memory, &scratch->cones);
    array_free(scratch->memory, &scratch->fan);
    array_free(scratch->memory, &scratch->arc_of_node);
    array_free(scratch->memory, &scratch->order);
}

static void add_arc(viewer *viewer, uint32_t id, ipoint along) {
    const graph *graph = viewer->graph;
    path_scratch *scratch = viewer->scratch;
    if (id == viewer->id) return;

    arc found = arc_to_node(&graph->nodes.items[id], id, along, viewer->rate, viewer->node.salt);
    found.leaving = node_leaving(&viewer->node, along, found.weight);

    if (id >= scratch->arc_of_node.count &&
        !fill_to(scratch->memory, &scratch->arc_of_node, graph->nodes.count, NONE)) {
        scratch->failed = true;
        return;
    }

    // A node on a border is seen over the ground on both sides, and the cheaper side counts.
    arc_array *arcs = viewer->sweep->arcs;
    uint32_t *slot = &scratch->arc_of_node.items[id];
    bool is_known = *slot >= viewer->first_arc && *slot < arcs->count && arcs->items[*slot].to == id;
    if (is_known) {
        if (found.weight < arcs->items[*slot].weight) arcs->items[*slot] = found;
        return;
    }
    *slot = arcs->count;
    scratch->failed |= !array_push(scratch->memory, arcs, found);
}

/// The vertex at the start of `edge` is in sight, `along` from the viewer.
static inline void see_vertex(viewer *viewer, uint32_t edge, ipoint along) {
    uint32_t id = viewer->graph->node_of_edge.items[edge];
    if (id == UNCLASSIFIED) id = graph_classify(viewer->graph, edge);
    if (id == NONE) return;

    if (node_is_tangent(&viewer->graph->nodes.items[id], along) && node_is_tangent(&viewer->node, along))
        add_arc(viewer, id, along);
}

/// The end of a path has no arc to a vertex that it lies on, unless that is a post. A straight walk from a
/// post may set out on the wrong storey, so a path that only needs to change storeys must be able to bend
/// there.
static void see_own_vertex(viewer *viewer, uint32_t edge) {
    uint32_t id = viewer->id == NONE ? graph_node_at(viewer->graph, edge) : NONE;
    if (id != NONE && viewer->graph->nodes.items[id].is_post) add_arc(viewer, id, (ipoint){0, 0});
}

static inline bool is_between(ipoint right, ipoint along, ipoint left) {
    return cross(right, along) >= 0 && cross(along, left) >= 0;
}

/// Sees the points of a face that lie in a cone. `cone` is NULL for a face that holds the viewer.
static void see_points(viewer *viewer, uint32_t face, const cone *cone) {
    const graph *graph = viewer->graph;
    bool is_on_vertex = viewer->id != NONE && viewer->node.kind != NODE_POINT;

    for (uint32_t i = graph->first_point.items[face]; i != NONE; i = graph->points.items[i].next) {
        uint32_t id = graph->points.items[i].node;
        ipoint along = ipoint_sub(graph->nodes.items[id].at, viewer->place.at);
        viewer->scratch->work += WORK_PER_POINT;

        // A corner has no arc to a point that lies on it: whatever sees the one sees the other.
        if (is_on_vertex && along.x == 0 && along.y == 0) continue;
        if (cone && !is_between(cone->right, along, cone->left)) continue;
        if (node_is_tangent(&viewer->node, along)) add_arc(viewer, id, along);
    }
}

/// Queues a cone that leaves its face by `edge`, if there is floor of the same cost beyond.
static inline void pass_edge(viewer *viewer, uint32_t edge, ipoint right, ipoint left) {
    const graph *graph = viewer->graph;
    path_scratch *scratch = viewer->scratch;
    uint32_t beyond = viewer->edges[edge].across;
    if (beyond == NONE) return;
    if (!graph->prices.is_plain && graph_face_cost(graph, viewer->edges[beyond].face) != viewer->cost) return;

    scratch->failed |= !array_push(scratch->memory, &scratch->cones, (cone){right, left, beyond});
}

/// Divides a cone among the far edges of the face that it enters. As the viewer sees them, those run from
/// right to left.
static inline void cross_face(viewer *viewer, cone cone) {
    const mesh_edge *edges = viewer->edges;
    ipoint right = cone.right;
    bool has_width_left = true;

    for (uint32_t edge = edges[cone.edge].next; edge != cone.edge;) {
        uint32_t next = edges[edge].next;
        ipoint along = ipoint_sub(edges[next].at, viewer->place.at);
        int64_t past_right = cross(cone.right, along);
        int64_t before_left = cross(along, cone.left);

        if (past_right > 0 && has_width_left) {
            has_width_left = before_left > 0;
            pass_edge(viewer, edge, right, has_width_left ? along : cone.left);
            right = along;
        }
        if (past_right >= 0 && before_left < 0) return;
        if (past_right >= 0 && next != cone.edge) see_vertex(viewer, next, along);
        edge = next;
    }
}

/// Notes that a node's cone has entered a face.
static void note_face(viewer *viewer, uint32_t face, cone cone) {
    path_scratch *scratch = viewer->scratch;
    sweep *sweep = viewer->sweep;
    sweep->seen = box_union(sweep->seen, viewer->graph->mesh->faces.items[face].box);

    if (sweep->faces) scratch->failed |= !array_push(scratch->memory, sweep->faces, face);
    if (sweep->views) {
        node_view view = {viewer->place.at, cone.right, cone.left, viewer->id};
        scratch->failed |= !array_push(scratch->memory, sweep->views, view);
    }
}

/// Follows the queued cones to their ends.
static void follow_cones(viewer *viewer) {
    const graph *graph = viewer->graph;
    path_scratch *scratch = viewer->scratch;
    sweep *sweep = viewer->sweep;
    bool has_reach = sweep->reach > 0 && sweep->reach < UNLIMITED_REACH;
    ibox within_reach = box_grown((ibox){viewer->place.at, viewer->place.at}, sweep->reach);
    uint32_t most_cones = sweep->most_cones ? sweep->most_cones : UINT32_MAX;

    while (scratch->cones.count) {
        cone cone = scratch->cones.items[--scratch->cones.count];
        uint32_t face = viewer->edges[cone.edge].face;
        bool is_too_far = has_reach && !boxes_meet(graph->mesh->faces.items[face].box, within_reach);
        if (++viewer->cone_count > most_cones || is_too_far) {
            sweep->was_cut_short = true;
            continue;
        }

        if (viewer->id != NONE) note_face(viewer, face, cone);
        if (graph->first_point.count) see_points(viewer, face, &cone);
        cross_face(viewer, cone);
    }
}

/// A direction turned by about 1/4096 of a radian: anticlockwise for 1, and clockwise for -1.
static ipoint nudged(ipoint along, int32_t turn) {
    // The direction is lengthened first, so that the turn is not rounded away.
    while (imax(imax(along.x, -along.x), imax(along.y, -along.y)) < 1 << 24)
        along = (ipoint){along.x * 16, along.y * 16};
    return (ipoint){along.x - turn * (along.y / 4096), along.y + turn * (along.x / 4096)};
}

/// Starts a cone through an edge of a face that holds the viewer.
static void start_cone(viewer *viewer, uint32_t edge, ipoint right, ipoint left) {
    const graph_node *node = &viewer->node;
    bool is_blunt_corner = dot(node->in, node->out) >= 0 && dot(node->out, node->out) > 0;
    if (!is_blunt_corner) {
        pass_edge(viewer, edge, right, left);
        return;
    }

    // Only the two narrow wedges of a blunt corner's tangents matter.
    ipoint wedge_right = nudged(node->out, -1);
    ipoint wedge_left = nudged(node->in, 1);
    for (int wedge = 0; wedge < 2; wedge++) {
        ipoint from = is_between(wedge_right, right, wedge_left) ? right : wedge_right;
        ipoint to = is_between(wedge_right, left, wedge_left) ? left : wedge_left;
        bool overlaps = is_between(right, from, left) && is_between(right, to, left) && cross(from, to) > 0;
        if (overlaps) pass_edge(viewer, edge, from, to);

        wedge_right = (ipoint){-wedge_right.x, -wedge_right.y};
        wedge_left = (ipoint){-wedge_left.x, -wedge_left.y};
    }
}

/// Sweeps the directions that lead into one of the faces that hold the viewer.
static void sweep_own_face(viewer *viewer, uint32_t face) {
    const graph *graph = viewer->graph;
    viewer->cost = graph_face_cost(graph, face);
    viewer->rate = viewer->cost * graph->prices.scale;
    if (viewer->id != NONE) note_face(viewer, face, (cone){{0, 0}, {0, 0}, NONE});
    if (graph->first_point.count) see_points(viewer, face, NULL);

    uint32_t first = graph->mesh->faces.items[face].edge;
    uint32_t edge = first;
    do {
        ipoint right = ipoint_sub(viewer->edges[edge].at, viewer->place.at);
        ipoint left = ipoint_sub(edge_end(graph->mesh, edge), viewer->place.at);
        if (right.x != 0 || right.y != 0)
            see_vertex(viewer, edge, right);
        else
            see_own_vertex(viewer, edge);
        if (cross(right, left) > 0 && viewer->edges[edge].across != NONE)
            start_cone(viewer, edge, right, left);
        edge = viewer->edges[edge].next;
    } while (edge != first);

    follow_cones(viewer);
}

static void sweep_all_round(viewer *viewer) {
    path_scratch *scratch = viewer->scratch;
    sweep *sweep = viewer->sweep;
    viewer->edges = viewer->graph->mesh->edges.items;
    viewer->first_arc = sweep->arcs->count;
    sweep->seen = EMPTY_BOX;
    sweep->was_cut_short = false;

    scratch->failed |= !graph_fan(viewer->graph, viewer->place, &scratch->fan);
    for (uint32_t i = 0; i < scratch->fan.count; i++) sweep_own_face(viewer, scratch->fan.items[i]);

    scratch->failed |= viewer->graph->failed;
    scratch->work += WORK_PER_CONE * (int64_t)viewer->cone_count;
    scratch->work += WORK_PER_ARC * (int64_t)(sweep->arcs->count - viewer->first_arc);
}

void sweep_from_point(graph *graph, path_scratch *scratch, mesh_point from, sweep *sweep) {
    viewer viewer = {.graph = graph, .scratch = scratch, .sweep = sweep, .place = from, .id = NONE};
    viewer.node.salt = ENDPOINT_SALT;
    sweep_all_round(&viewer);
}

bool arcs_sort_by_heading(path_scratch *scratch, arc_array *all, uint32_t first) {
    uint32_t count = all->count - first;
    if (count < 2) return true;
    if (!array_reserve(scratch->memory, &scratch->order, 2 * (size_t)count)) return false;
    if (!array_reserve(scratch->memory, all, (size_t)all->count + count)) return false;

    arc *arcs = &all->items[first];
    arc *copies = arcs + count;
    sort_item *order = scratch->order.items;
    for (uint32_t i = 0; i < count; i++) {
        copies[i] = arcs[i];
        order[i] = (sort_item){arcs[i].leaving, i};
    }

    sort_items(order, order + count, count);
    for (uint32_t i = 0; i < count; i++) arcs[i] = copies[order[i].index];
    return true;
}

void sweep_from_node(graph *graph, path_scratch *scratch, uint32_t id, sweep *sweep) {
    ASSERT(graph_has_place(graph, id));
    viewer viewer = {.graph = graph, .scratch = scratch, .sweep = sweep, .id = id};
    viewer.place = graph_place(graph, id);
    viewer.node = graph->nodes.items[id];
    sweep_all_round(&viewer);

    if (node_is_corner(&viewer.node))
        scratch->failed |= !arcs_sort_by_heading(scratch, sweep->arcs, viewer.first_arc);
}

// The index of views.

void view_index_free(const skulk_allocator *memory, view_index *index) {
    array_free(memory, &index->views);
    array_free(memory, &index->first_view);
    array_free(memory, &index->has_face);
}

/// Adds the arcs to the nodes that see `from` as a point of `face`.
static bool look_up_face(const view_index *index, const graph *graph, path_scratch *scratch, ipoint from,
                         uint32_t face, arc_array *arcs) {
    uint32_t first = index->first_view.items[face];
    uint32_t view_count = index->first_view.items[face + 1] - first;
    if (!array_reserve(scratch->memory, arcs, (size_t)arcs->count + view_count)) return false;

    // Whether a cone holds the point is a toss-up, so this pass has no branch.
    uint32_t end = arcs->count;
    for (uint32_t i = first; i < first + view_count; i++) {
        const node_view *view = &index->views.items[i];
        ipoint along = ipoint_sub(from, view->at);
        arcs->items[end].to = view->node;
        end += (cross(view->right, along) | cross(along, view->left)) >= 0;
    }
    scratch->work +=
        WORK_PER_VIEW * (int64_t)view_count + WORK_PER_INDEXED_ARC * (int64_t)(end - arcs->count);

    double rate = graph_face_cost(graph, face) * graph->prices.scale;
    for (uint32_t i = arcs->count; i < end; i++) {
        uint32_t id = arcs->items[i].to;
        const graph_node *node = &graph->nodes.items[id];
        ipoint along = ipoint_sub(node->at, from);
        bool is_own_vertex = same_point(node->at, from) && node->kind != NODE_POINT && !node->is_post;
        if (node_is_tangent(node, along) && !is_own_vertex)
            arcs->items[arcs->count++] = arc_to_node(node, id, along, rate, ENDPOINT_SALT);
    }
    return true;
}

void view_index_sweep(const view_index *index, graph *graph, path_scratch *scratch, mesh_point from,
                      sweep *sweep) {
    index_array *fan = &scratch->fan;
    scratch->failed |= !graph_fan(graph, from, fan);

    bool has_faces = true;
    for (uint32_t i = 0; i < fan->count; i++) has_faces &= index->has_face.items[fan->items[i]] != 0;
    if (!has_faces) {
        sweep_from_point(graph, scratch, from, sweep);
        return;
    }

    sweep->was_cut_short = false;
    for (uint32_t i = 0; i < fan->count; i++)
        scratch->failed |= !look_up_face(index, graph, scratch, from.at, fan->items[i], sweep->arcs);
}
