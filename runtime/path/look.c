// What can be seen from a point, by spreading cones from face to face (Bungiu and others, 2014). A cone
// always has some width, so none passes a gap that has none; and it sees what lies on its two sides.
#include "path/graph.h"

/// The salt of both ends of a path.
#define END_SALT 0x9e3779b9U
enum { WORK_PER_CONE = 32, WORK_PER_POINT = 4, WORK_PER_ARC = 128 };

typedef struct looker {
    graph *ways;
    const mesh_edge *edges;
    mesh_point from;
    graph_node node; ///< That it stands at; zero but for its salt, if none.
    uint32_t self;
    double cost, rate; ///< Of the ground that it now looks over, and that as a weight.
    arc_array *arcs;
    uint32_t first_arc;
    int32_t reach;
    bool was_cut_short;
    ibox seen;
    sighting_array *sightings;
} looker;

/// Whether a line in this direction touches a corner without entering its wall.
static inline bool only_touches(ipoint in, ipoint out, ipoint along) {
    int64_t a = cross(in, along), b = cross(out, along);
    return ((a <= 0) | (b <= 0)) & ((a >= 0) | (b >= 0));
}

bool graph_crosses_disc(const graph *ways, mesh_point from, mesh_point to) {
    for (uint32_t i = 0; i < ways->disc_count; i++) {
        const nav_disc *disc = &ways->discs[i];
        vec2 near = nearest_on_segment(ipoint_to_vec2(from.at), ipoint_to_vec2(to.at), plan(disc->centre));
        if (squared_distance(near, plan(disc->centre)) >= disc->radius * disc->radius) continue;
        double a = mesh_point_position(ways->mesh, from).z, b = mesh_point_position(ways->mesh, to).z,
               step = ways->mesh->level->climb;
        if (!ways->mesh->level->stacked ||
            (disc->centre.z >= lesser(a, b) - step && disc->centre.z <= greater(a, b) + step))
            return true;
    }
    return false;
}

static inline int32_t heading(const graph_node *node, ipoint along) {
    int64_t past_in = cross(along, node->in), before_out = cross(node->out, along);
    if (node->slack == 0) return 0;
    double rest = fabs((double)before_out) * node->balance;
    int32_t slant = (int32_t)((AGAINST_WALLS - 1) * rest / (rest + fabs((double)past_in)));
    return past_in + before_out > 0 ? slant : AGAINST_WALLS + slant;
}

/// Turns a heading away from its corner's wall, or toward it if `by` is below zero.
static inline uint16_t loosened(int32_t heading, int32_t by) {
    return (uint16_t)(heading < AGAINST_WALLS ? imax(imin(heading + by, AGAINST_WALLS - 1), 0)
                                              : imin(imax(heading - by, AGAINST_WALLS), LAST_HEADING));
}

/// A slack turn adds weight by its square, and by the lighter of its two arcs. So a light arc needs more
/// slack.
static inline int32_t added_slack(const graph_node *node, uint64_t weight) {
    if (weight >= (uint64_t)LONG_ARC) return 0;
    return (int32_t)lesser(node->slack * (sqrt(LONG_ARC / (double)weight) - 1), AGAINST_WALLS);
}

static inline arc arc_to(const graph_node *node, uint32_t id, ipoint along, double rate, uint32_t salt) {
    uint64_t weight =
        (uint64_t)(int64_t)(sqrt((double)dot(along, along)) * rate) + 4 + ((salt * node->salt) >> 12);
    return (arc){weight, id, 0, loosened(heading(node, along), node->slack + added_slack(node, weight))};
}

static void add_arc(looker *eye, uint32_t id, ipoint along) {
    graph *ways = eye->ways;
    graph_node *node = &ways->nodes.items[id];
    if (id == eye->self || (ways->disc_count && graph_crosses_disc(ways, eye->from, node_place(ways, id))))
        return;
    arc made = arc_to(node, id, along, eye->rate, eye->node.salt);
    made.leaving = loosened(heading(&eye->node, along), -added_slack(&eye->node, made.weight));
    arc_array *arcs = eye->arcs;
    if (node->slot >= eye->first_arc && node->slot < arcs->count && arcs->items[node->slot].to == id) {
        if (made.weight < arcs->items[node->slot].weight) arcs->items[node->slot] = made;
        return;
    }
    node->slot = arcs->count;
    ways->failed |= !array_push(ways->memory, arcs, made);
}

/// The corner at the start of `e` is in sight, `along` from the eye.
static inline void see_corner(looker *eye, uint32_t e, ipoint along) {
    uint32_t id = eye->ways->node_of.items[e];
    if (id == UNCLASSIFIED) id = graph_classify(eye->ways, e);
    if (id == NONE) return;
    const graph_node *node = &eye->ways->nodes.items[id];
    if (only_touches(node->in, node->out, along) && only_touches(eye->node.in, eye->node.out, along))
        add_arc(eye, id, along);
}

/// `within` is NULL for a face that holds the eye.
static void see_points(looker *eye, uint32_t face, const cone *within) {
    graph *ways = eye->ways;
    for (uint32_t p = ways->first_point.items[face]; p != NONE; p = ways->points.items[p].next) {
        uint32_t id = ways->points.items[p].node;
        spend(&ways->work, WORK_PER_POINT);
        ipoint along = ipoint_sub(ways->nodes.items[id].at, eye->from.at);
        // A corner has no arc to a point that lies on it: whatever sees the one sees the other.
        if (along.x == 0 && along.y == 0 && eye->self != NONE && eye->node.kind != NODE_POINT) continue;
        if ((!within || (cross(within->right, along) >= 0 && cross(along, within->left) >= 0)) &&
            only_touches(eye->node.in, eye->node.out, along))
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
        ipoint along = ipoint_sub(edges[next].at, from);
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

/// Notes that a node's cone has entered a face.
static void note_face(looker *eye, uint32_t face, cone view) {
    graph *ways = eye->ways;
    eye->seen = box_union(eye->seen, ways->mesh->faces.items[face].box);
    ways->failed |= ways->change_count && !array_push(ways->memory, &ways->seen_faces, face);
    if (eye->sightings && !array_push(eye->ways->memory, eye->sightings,
                                      (sighting){eye->from.at, view.right, view.left, eye->self, face}))
        eye->ways->failed = true;
}

static void spread_all(looker *eye) {
    graph *ways = eye->ways;
    ibox within = box_grown((ibox){eye->from.at, eye->from.at}, eye->reach);
    int64_t cones = 0;
    for (; ways->cones.count; cones++) {
        cone view = ways->cones.items[--ways->cones.count];
        uint32_t face = eye->edges[view.edge].face;
        if (eye->reach < ALL_THE_WAY && !boxes_meet(ways->mesh->faces.items[face].box, within)) {
            eye->was_cut_short = true;
            continue;
        }
        if (eye->self != NONE) note_face(eye, face, view);
        if (ways->first_point.count) see_points(eye, face, &view);
        spread(eye, view);
    }
    spend(&ways->work, WORK_PER_CONE * cones);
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
    if (dot(eye->node.in, eye->node.out) < 0 || dot(eye->node.out, eye->node.out) == 0) {
        add_cone(eye, e, right, left);
        return;
    }
    ipoint low = nudged(eye->node.out, -1), high = nudged(eye->node.in, 1);
    for (int side = 0; side < 2; side++) {
        ipoint a = is_between(low, right, high) ? right : low, b = is_between(low, left, high) ? left : high;
        if (is_between(right, a, left) && is_between(right, b, left) && cross(a, b) > 0)
            add_cone(eye, e, a, b);
        low = (ipoint){-low.x, -low.y};
        high = (ipoint){-high.x, -high.y};
    }
}

void graph_fan(graph *ways, mesh_point at) {
    const mesh_edge *edges = ways->mesh->edges.items;
    index_array *fan = &ways->fan;
    fan->count = 0;
    ways->failed |= !array_push(ways->memory, fan, at.face);
    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t first = ways->mesh->faces.items[fan->items[i]].edge, e = first;
        do {
            ipoint a = ipoint_sub(edges[e].at, at.at), b = ipoint_sub(edge_end(ways->mesh, e), at.at);
            uint32_t beyond = cross(a, b) == 0 && dot(a, b) <= 0 ? graph_across(ways, e) : NONE, known = 0;
            while (beyond != NONE && known < fan->count && fan->items[known] != edges[beyond].face) known++;
            if (known == fan->count) ways->failed |= !array_push(ways->memory, fan, edges[beyond].face);
            e = edges[e].next;
        } while (e != first);
    }
}

static void look(looker *eye) {
    graph *ways = eye->ways;
    eye->edges = ways->mesh->edges.items;
    eye->first_arc = eye->arcs->count;
    eye->seen = EMPTY_BOX;
    graph_fan(ways, eye->from);
    for (uint32_t i = 0; i < ways->fan.count; i++) {
        const mesh_face *face = &ways->mesh->faces.items[ways->fan.items[i]];
        eye->cost = ways->area_costs[face->area];
        eye->rate = eye->cost * ways->scale;
        if (eye->self != NONE) note_face(eye, ways->fan.items[i], (cone){{0, 0}, {0, 0}, NONE});
        if (ways->first_point.count) see_points(eye, ways->fan.items[i], NULL);
        uint32_t e = face->edge;
        do {
            ipoint right = ipoint_sub(eye->edges[e].at, eye->from.at),
                   left = ipoint_sub(edge_end(ways->mesh, e), eye->from.at);
            if (right.x != 0 || right.y != 0) see_corner(eye, e, right);
            if (cross(right, left) > 0 && eye->edges[e].across != NONE) start_cone(eye, e, right, left);
            e = eye->edges[e].next;
        } while (e != face->edge);
        spread_all(eye);
    }
    spend(&ways->work, WORK_PER_ARC * (int64_t)(eye->arcs->count - eye->first_arc));
}

void graph_look(graph *ways, mesh_point from, int32_t reach, arc_array *out) {
    out->count = 0;
    looker eye = {
        .ways = ways, .from = from, .node.salt = END_SALT, .self = NONE, .reach = reach, .arcs = out};
    look(&eye);
}

void graph_look_up(graph *ways, mesh_point from, const sighting *sightings, const uint32_t *first,
                   arc_array *out) {
    out->count = 0;
    for (uint32_t i = 0; i < ways->fan.count; i++) {
        uint32_t face = ways->fan.items[i], count = out->count;
        ways->failed |= !array_reserve(ways->memory, out, (size_t)count + first[face + 1] - first[face]);
        if (ways->failed) return;
        // Whether a cone holds the point is a toss-up, so this pass has no branch.
        for (const sighting *view = &sightings[first[face]], *end = &sightings[first[face + 1]]; view < end;
             view++) {
            ipoint along = ipoint_sub(from.at, view->at);
            out->items[count].to = view->node;
            count += (cross(view->right, along) | cross(along, view->left)) >= 0;
        }
        double rate = graph_face_cost(ways, face) * ways->scale;
        for (uint32_t k = out->count; k < count; k++) {
            uint32_t id = out->items[k].to;
            const graph_node *node = &ways->nodes.items[id];
            ipoint along = ipoint_sub(node->at, from.at);
            if (only_touches(node->in, node->out, along) &&
                (!same_point(node->at, from.at) || node->kind == NODE_POINT))
                out->items[out->count++] = arc_to(node, id, along, rate, END_SALT);
        }
    }
}

/// Sorts the newest arcs by heading, using the room past their end.
static bool sort_arcs(graph *ways, range made) {
    if (!array_reserve(ways->memory, &ways->order, 2 * (size_t)made.count) ||
        !array_reserve(ways->memory, &ways->arcs, (size_t)ways->arcs.count + made.count))
        return false;
    arc *arcs = &ways->arcs.items[made.first], *copy = arcs + made.count;
    sort_item *order = ways->order.items;
    for (uint32_t i = 0; i < made.count; i++) {
        copy[i] = arcs[i];
        order[i] = (sort_item){arcs[i].leaving, i};
    }
    sort_items(order, order + made.count, made.count);
    for (uint32_t i = 0; i < made.count; i++) arcs[i] = copy[order[i].index];
    return true;
}

void graph_find_arcs(graph *ways, uint32_t id, int32_t reach, sighting_array *sightings) {
    if (ways->nodes.items[id].arcs.first != NONE) ways->dead_arcs += ways->nodes.items[id].arcs.count;
    looker eye = {.ways = ways,
                  .from = node_place(ways, id),
                  .node = ways->nodes.items[id],
                  .self = id,
                  .reach = reach,
                  .arcs = &ways->arcs,
                  .sightings = sightings};
    uint32_t first_face = ways->seen_faces.count;
    int64_t work_left = ways->work.left;
    look(&eye);
    if (ways->seen_faces.count > 2 * MOST_SEEN_FACES) ways->seen_faces.count = first_face;
    graph_node *node = &ways->nodes.items[id];
    node->faces = (range){first_face, ways->seen_faces.count - first_face};
    node->work = (uint32_t)lesser((double)(work_left - ways->work.left), UINT32_MAX);
    node->seen = eye.seen;
    node->reach = eye.was_cut_short ? reach : ALL_THE_WAY;
    node->arcs = (range){eye.first_arc, ways->arcs.count - eye.first_arc};
    if (node->arcs.count == 0 || node->kind != NODE_CORNER) return;
    ways->failed |= !sort_arcs(ways, node->arcs);
    if (eye.was_cut_short) return;
    node->lowest = ways->arcs.items[node->arcs.first].leaving;
    node->highest = ways->arcs.items[ways->arcs.count - 1].leaving;
}
