// What can be seen from a point, by spreading cones from face to face (Bungiu and others, 2014). A cone
// always has some width, so none passes a gap that has none; and it sees what lies on its two sides.
#include "nav/graph.h"

typedef struct looker {
    graph *ways;
    const mesh_edge *edges;
    place from;
    ipoint in, out; ///< Of the corner that it stands at, or zero.
    uint32_t salt, self;
    double cost, rate; ///< Of the ground that it now looks over, and that as a weight.
    arc_array *arcs;
    uint32_t first_arc;
    ibox seen;
} looker;

/// Whether a line in this direction touches a corner without entering its wall.
static inline bool only_touches(ipoint in, ipoint out, ipoint along) {
    int64_t a = cross(in, along), b = cross(out, along);
    return !((a > 0 && b > 0) || (a < 0 && b < 0));
}

bool graph_crosses_disc(const graph *ways, place from, place to) {
    for (uint32_t i = 0; i < ways->disc_count; i++) {
        const nav_disc *disc = &ways->discs[i];
        vec2 near = nearest_on_segment(real(from.at), real(to.at), plan(disc->centre));
        if (squared_distance(near, plan(disc->centre)) >= disc->radius * disc->radius) continue;
        double a = point_of(ways->mesh, from).z, b = point_of(ways->mesh, to).z,
               step = ways->mesh->ground->climb;
        if (!ways->mesh->ground->stacked ||
            (disc->centre.z >= lesser(a, b) - step && disc->centre.z <= greater(a, b) + step))
            return true;
    }
    return false;
}

static void add_arc(looker *eye, uint32_t id, ipoint along) {
    graph *ways = eye->ways;
    graph_node *node = &ways->nodes.items[id];
    if (id == eye->self || (ways->disc_count && graph_crosses_disc(ways, eye->from, node_place(ways, id))))
        return;
    uint64_t weight = (uint64_t)(int64_t)(sqrt((double)dot(along, along)) * eye->rate) + 4 +
                      ((eye->salt * node->salt) >> 12);
    arc_array *arcs = eye->arcs;
    if (node->slot >= eye->first_arc && node->slot < arcs->count && arcs->items[node->slot].to == id) {
        if (weight < arcs->items[node->slot].weight) arcs->items[node->slot].weight = weight;
        return;
    }
    node->slot = arcs->count;
    ways->failed |= !array_push(ways->memory, arcs, (arc){weight, id});
}

/// The corner at the start of `e` is in sight, `along` from the eye.
static inline void see_corner(looker *eye, uint32_t e, ipoint along) {
    uint32_t id = eye->ways->node_of.items[e];
    if (id == UNCLASSIFIED) id = graph_classify(eye->ways, e);
    if (id == NONE) return;
    const graph_node *node = &eye->ways->nodes.items[id];
    if (only_touches(node->in, node->out, along) && only_touches(eye->in, eye->out, along))
        add_arc(eye, id, along);
}

/// `within` is NULL for a face that holds the eye.
static void see_points(looker *eye, uint32_t face, const cone *within) {
    graph *ways = eye->ways;
    for (uint32_t p = ways->first_point.items[face]; p != NONE; p = ways->points.items[p].next) {
        uint32_t id = ways->points.items[p].node;
        ipoint along = minus(ways->nodes.items[id].at, eye->from.at);
        if ((!within || (cross(within->right, along) >= 0 && cross(along, within->left) >= 0)) &&
            only_touches(eye->in, eye->out, along))
            add_arc(eye, id, along);
    }
}

static inline void add_cone(looker *eye, uint32_t e, ipoint right, ipoint left) {
    graph *ways = eye->ways;
    uint32_t beyond = eye->edges[e].across;
    if (beyond == NONE || (!ways->plain && graph_face_cost(ways, eye->edges[beyond].face) != eye->cost))
        return;
    ways->failed |= !array_push(ways->memory, &ways->cones, (cone){right, left, beyond});
}

/// Seen from the eye, the corners of the face that a cone enters run from right to left.
static inline void spread(looker *eye, cone view) {
    const mesh_edge *edges = eye->edges;
    ipoint from = eye->from.at, right = view.right;
    bool within = true;
    for (uint32_t e = edges[view.edge].next; e != view.edge;) {
        uint32_t next = edges[e].next;
        ipoint along = minus(edges[next].at, from);
        int64_t past_right = cross(view.right, along), before_left = cross(along, view.left);
        if (past_right > 0 && within) {
            add_cone(eye, e, right, before_left > 0 ? along : view.left);
            right = along;
            within = before_left > 0;
        }
        if (past_right >= 0 && before_left < 0) return;
        if (past_right >= 0 && next != view.edge) see_corner(eye, next, along);
        e = next;
    }
}

static void spread_all(looker *eye, bool notes_extent) {
    graph *ways = eye->ways;
    while (ways->cones.count) {
        cone view = ways->cones.items[--ways->cones.count];
        uint32_t face = eye->edges[view.edge].face;
        if (notes_extent) eye->seen = box_union(eye->seen, ways->mesh->faces.items[face].box);
        if (ways->first_point.count) see_points(eye, face, &view);
        spread(eye, view);
    }
}

/// A direction turned a little: anticlockwise for 1, clockwise for -1.
static ipoint nudged(ipoint along, int32_t turn) {
    while (imax(imax(along.x, -along.x), imax(along.y, -along.y)) < 1 << 24)
        along = (ipoint){along.x * 16, along.y * 16};
    return (ipoint){along.x - turn * (along.y / 4096), along.y + turn * (along.x / 4096)};
}

static bool is_between(ipoint right, ipoint along, ipoint left) {
    return cross(right, along) >= 0 && cross(along, left) >= 0;
}

/// Starts a cone through `e`. From a blunt corner, only the two narrow ones that touch it matter.
static void start_cone(looker *eye, uint32_t e, ipoint right, ipoint left) {
    if (dot(eye->in, eye->out) < 0 || dot(eye->out, eye->out) == 0) {
        add_cone(eye, e, right, left);
        return;
    }
    ipoint low = nudged(eye->out, -1), high = nudged(eye->in, 1);
    for (int side = 0; side < 2; side++) {
        ipoint a = is_between(low, right, high) ? right : low, b = is_between(low, left, high) ? left : high;
        if (is_between(right, a, left) && is_between(right, b, left) && cross(a, b) > 0)
            add_cone(eye, e, a, b);
        low = (ipoint){-low.x, -low.y};
        high = (ipoint){-high.x, -high.y};
    }
}

void graph_fan(graph *ways, place at) {
    const mesh_edge *edges = ways->mesh->edges.items;
    index_array *fan = &ways->fan;
    fan->count = 0;
    ways->failed |= !array_push(ways->memory, fan, at.face);
    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t first = ways->mesh->faces.items[fan->items[i]].edge, e = first;
        do {
            ipoint a = minus(edges[e].at, at.at), b = minus(edge_end(ways->mesh, e), at.at);
            uint32_t beyond = cross(a, b) == 0 && dot(a, b) <= 0 ? graph_across(ways, e) : NONE, known = 0;
            while (beyond != NONE && known < fan->count && fan->items[known] != edges[beyond].face) known++;
            if (known == fan->count) ways->failed |= !array_push(ways->memory, fan, edges[beyond].face);
            e = edges[e].next;
        } while (e != first);
    }
}

static void look(looker *eye, bool notes_extent) {
    graph *ways = eye->ways;
    eye->edges = ways->mesh->edges.items;
    eye->first_arc = eye->arcs->count;
    eye->seen = EMPTY_BOX;
    graph_fan(ways, eye->from);
    for (uint32_t i = 0; i < ways->fan.count; i++) {
        const mesh_face *face = &ways->mesh->faces.items[ways->fan.items[i]];
        eye->cost = ways->area_costs[face->area];
        eye->rate = eye->cost * ways->scale;
        eye->seen = box_union(eye->seen, face->box);
        if (ways->first_point.count) see_points(eye, ways->fan.items[i], NULL);
        uint32_t e = face->edge;
        do {
            ipoint right = minus(eye->edges[e].at, eye->from.at),
                   left = minus(edge_end(ways->mesh, e), eye->from.at);
            if (right.x != 0 || right.y != 0) see_corner(eye, e, right);
            if (cross(right, left) > 0 && eye->edges[e].across != NONE) start_cone(eye, e, right, left);
            e = eye->edges[e].next;
        } while (e != face->edge);
        spread_all(eye, notes_extent);
    }
}

void graph_look(graph *ways, place from, arc_array *out) {
    out->count = 0;
    looker eye = {.ways = ways, .from = from, .salt = 0x9e3779b9U, .self = NONE, .arcs = out};
    look(&eye, false);
}

range graph_arcs(graph *ways, uint32_t id) {
    graph_node node = ways->nodes.items[id];
    if (node.arcs.first != NONE) return node.arcs;
    looker eye = {.ways = ways,
                  .from = node_place(ways, id),
                  .in = node.in,
                  .out = node.out,
                  .salt = node.salt,
                  .self = id,
                  .arcs = &ways->arcs};
    look(&eye, true);
    if (id < 2 * ways->mesh->ground->links.count && can_enter_link(ways, ways->forward ? id : id ^ 1))
        ways->failed |= !array_push(ways->memory, &ways->arcs,
                                    (arc){graph_link_weight(ways, id / 2), (id ^ 1) | BY_LINK});
    ways->nodes.items[id].seen = eye.seen;
    return ways->nodes.items[id].arcs = (range){eye.first_arc, ways->arcs.count - eye.first_arc};
}
