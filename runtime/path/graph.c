// Finds the nodes of a graph: which vertices are corners or gates, and where the ends of the links lie.
#include "path/graph.h"

/// No sum of a few links' weights can reach UNREACHED.
#define MOST_LINK_WEIGHT 0x1p58
/// Where ground weighs less than this, the hashed bits decide, so the lightest path may turn any way.
#define LEAST_RATE_FOR_HEADINGS (UNIT_WEIGHT / 16)

bool graph_init(graph *graph, const nav_mesh *mesh, const nav_price *prices, uint32_t price_count) {
    *graph = (struct graph){.memory = &mesh->level->memory, .mesh = mesh};
    return price_table_init(&graph->prices, mesh->level, prices, price_count);
}

void graph_free(graph *graph) {
    if (!graph->mesh) return;

    price_table_free(&graph->prices, graph->mesh->level);
    array_free(graph->memory, &graph->nodes);
    array_free(graph->memory, &graph->node_of_edge);
    array_free(graph->memory, &graph->first_point);
    array_free(graph->memory, &graph->points);
    array_free(graph->memory, &graph->shortcuts);
    graph->mesh = NULL;
}

/// NONE if memory runs out.
static uint32_t add_node(graph *graph, graph_node node) {
    uint32_t id = graph->nodes.unused;
    if (id != NONE) {
        graph->nodes.unused = graph->nodes.items[id].edge;
        graph->nodes.items[id] = node;
        return id;
    }

    if (array_push(graph->memory, &graph->nodes, node)) return graph->nodes.count - 1;
    graph->failed = true;
    return NONE;
}

void graph_remove_node(graph *graph, uint32_t id) {
    graph_node *node = &graph->nodes.items[id];
    ASSERT(node->kind != NODE_POINT && node->kind != NODE_UNUSED);
    node->kind = NODE_UNUSED;
    node->edge = graph->nodes.unused;
    graph->nodes.unused = id;
}

bool graph_reset(graph *graph) {
    graph->failed = false;
    graph->nodes.count = 0;
    graph->nodes.unused = NONE;
    graph->node_of_edge.count = 0;

    for (uint32_t end = 0; end < graph_link_end_count(graph); end++)
        if (add_node(graph, (graph_node){.kind = NODE_POINT, .edge = NONE}) == NONE) return false;
    return fill_to(graph->memory, &graph->node_of_edge, graph->mesh->edges.count, UNCLASSIFIED);
}

// Corners and gates.

/// The next edge anticlockwise that starts where `edge` does, or NONE at a wall.
static uint32_t turn_left(const graph *graph, uint32_t edge) {
    return graph_across(graph, graph->mesh->edges.items[edge].previous);
}

/// The most clockwise of the edges that start where `edge` does and can be turned to from it. If there is
/// floor all round, one is chosen by where it ends, so that it is the same whichever `edge` was.
static uint32_t first_edge_of_vertex(const graph *graph, uint32_t edge) {
    const nav_mesh *mesh = graph->mesh;
    uint32_t least = edge;
    for (uint32_t turned = edge;;) {
        uint32_t beyond = graph_across(graph, turned);
        if (beyond == NONE) return turned;

        turned = mesh->edges.items[beyond].next;
        if (turned == edge) return least;
        if (point_key(edge_end(mesh, turned)) < point_key(edge_end(mesh, least))) least = turned;
    }
}

/// What lies round a vertex.
typedef struct vertex_survey {
    ipoint in, out; ///< The directions of the edges at the two ends of its floor.
    uint32_t lowest_surface;
    bool has_two_costs;
    bool juts;          ///< It has walls, and more than half a turn of floor.
    bool has_full_turn; ///< It has a whole turn of floor, or more.
} vertex_survey;

static vertex_survey survey_vertex(const graph *graph, uint32_t first) {
    const nav_mesh *mesh = graph->mesh;
    const mesh_edge *edges = mesh->edges.items;
    ipoint at = edges[first].at;
    double first_cost = graph_face_cost(graph, edges[first].face);
    vertex_survey survey = {.out = ipoint_sub(edge_end(mesh, first), at), .lowest_surface = NONE};

    uint32_t edge = first;
    do {
        const mesh_face *face = &mesh->faces.items[edges[edge].face];
        if (face->surface < survey.lowest_surface) survey.lowest_surface = face->surface;
        survey.has_two_costs |= graph->prices.area_costs[face->area] != first_cost;

        survey.in = ipoint_sub(at, edges[edges[edge].previous].at);
        int64_t turn = cross(survey.in, survey.out);
        survey.juts |= turn < 0 || (turn == 0 && dot(survey.in, survey.out) < 0);
        survey.has_full_turn |= survey.juts && turn >= 0;
        edge = turn_left(graph, edge);
    } while (edge != NONE && edge != first);

    survey.juts &= edge == NONE;
    return survey;
}

/// `rate` is the weight of a lattice unit of the ground round the corner.
static void shape_corner(graph_node *node, ipoint in, ipoint out, double rate) {
    node->kind = NODE_CORNER;
    node->in = in;
    node->out = out;
    if (rate < LEAST_RATE_FOR_HEADINGS) return;

    double in_length = ipoint_distance(in, (ipoint){0, 0});
    double out_length = ipoint_distance(out, (ipoint){0, 0});
    double share_of_turn = LOOSEST_TURN * in_length * out_length / (double)cross(out, in);
    node->balance = (float)(in_length / out_length);
    node->slack = (uint16_t)(AGAINST_WALLS * lesser(1, share_of_turn));
}

uint32_t graph_classify(graph *graph, uint32_t edge) {
    ASSERT(graph->node_of_edge.items[edge] == UNCLASSIFIED);
    const mesh_edge *edges = graph->mesh->edges.items;
    uint32_t first = first_edge_of_vertex(graph, edge);
    vertex_survey survey = survey_vertex(graph, first);

    uint32_t id = NONE;
    if (survey.has_two_costs || survey.juts) {
        graph_node node = {.at = edges[first].at, .kind = NODE_GATE, .edge = first};
        node.salt = node_salt(node.at, survey.lowest_surface);

        // Floor can wind more than once round the post of a spiral stair. A path may bend any way there, as
        // it may at a gate.
        if (!survey.has_two_costs && !survey.has_full_turn)
            shape_corner(&node, survey.in, survey.out,
                         graph_face_cost(graph, edges[first].face) * graph->prices.scale);
        node.is_post = !survey.has_two_costs && node.kind == NODE_GATE;
        id = add_node(graph, node);
    }

    edge = first;
    do {
        graph->node_of_edge.items[edge] = id;
        edge = turn_left(graph, edge);
    } while (edge != NONE && edge != first);
    return id;
}

uint32_t graph_add_loose_corner(graph *graph, mesh_point place, ipoint in, ipoint out) {
    ASSERT(cross(in, out) < 0);
    graph_node node = {.at = place.at, .edge = place.face};
    node.salt = node_salt(place.at, graph->mesh->faces.items[place.face].surface);
    shape_corner(&node, in, out, graph_face_cost(graph, place.face) * graph->prices.scale);
    node.kind = NODE_LOOSE_CORNER;
    return add_node(graph, node);
}

uint32_t graph_node_at(graph *graph, uint32_t edge) {
    uint32_t face = graph->mesh->edges.items[edge].face;
    if (face == NONE || !graph_is_open_floor(graph, face)) return NONE;

    uint32_t id = graph->node_of_edge.items[edge];
    return id == UNCLASSIFIED ? graph_classify(graph, edge) : id;
}

// The faces at a point.

bool graph_fan(const graph *graph, mesh_point place, index_array *fan) {
    const mesh_edge *edges = graph->mesh->edges.items;
    fan->count = 0;
    if (!array_push(graph->memory, fan, place.face)) return false;

    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t first = graph->mesh->faces.items[fan->items[i]].edge;
        uint32_t edge = first;
        do {
            ipoint to_start = ipoint_sub(edges[edge].at, place.at);
            ipoint to_end = ipoint_sub(edge_end(graph->mesh, edge), place.at);
            bool holds_place = cross(to_start, to_end) == 0 && dot(to_start, to_end) <= 0;
            uint32_t beyond = holds_place ? graph_across(graph, edge) : NONE;

            bool is_new = beyond != NONE && !index_array_has(fan, edges[beyond].face);
            if (is_new && !array_push(graph->memory, fan, edges[beyond].face)) return false;
            edge = edges[edge].next;
        } while (edge != first);
    }
    return true;
}

bool graph_find_sides(const graph *graph, mesh_point place, index_array *fan, point_sides *sides) {
    const nav_mesh *mesh = graph->mesh;
    sides->places[0] = place;
    sides->count = 1;
    if (!is_on_edge(mesh, place)) return true;

    face_cursor cursor;
    faces_in_box(&cursor, mesh, (ibox){place.at, place.at});
    mesh_point other = place;
    while (sides->count < MOST_SIDES_OF_POINT && (other.face = next_face(&cursor)) != NONE) {
        if (other.face == place.face || !graph_is_open_floor(graph, other.face)) continue;
        if (!face_holds(mesh, other.face, other.at) || !same_floor(mesh, other, place)) continue;

        if (!graph_fan(graph, other, fan)) return false;
        bool is_new = true;
        for (uint32_t i = 0; i < sides->count; i++) is_new &= !index_array_has(fan, sides->places[i].face);
        if (is_new) sides->places[sides->count++] = other;
    }
    return true;
}

// Straight walks.

double graph_straight_cost(const graph *graph, mesh_point from, mesh_point to) {
    tracer tracer = price_table_tracer(&graph->prices, graph->mesh);
    if (!mesh_trace_between(&tracer, from, to)) return INFINITY;
    return tracer.sums_cost ? tracer.cost : ipoint_distance(from.at, to.at);
}

// Links, and other points.

double graph_link_cost(const graph *graph, uint32_t link) {
    if (graph->prices.link_costs[link] >= 0) return graph->prices.link_costs[link];

    vec3 from = mesh_point_position(graph->mesh, graph_place(graph, 2 * link));
    vec3 to = mesh_point_position(graph->mesh, graph_place(graph, 2 * link + 1));
    return sqrt(squared_distance(plan(from), plan(to)) + (to.z - from.z) * (to.z - from.z));
}

uint64_t graph_link_weight(const graph *graph, uint32_t link) {
    double weight = graph_link_cost(graph, link) * graph->mesh->level->lattice.scale * graph->prices.scale;
    uint64_t hash = random_mix(link + 1) >> 44; // Twenty bits, as an arc has.
    return (uint64_t)lesser(weight, MOST_LINK_WEIGHT) + 2 + hash;
}

/// Where a link's end lies on the mesh. It has no face if no open floor is near enough.
static mesh_point locate_link_end(const graph *graph, uint32_t end) {
    const mesh_point nowhere = {{0, 0}, NONE};
    const nav_mesh *mesh = graph->mesh;
    const prepared_level *level = mesh->level;
    const prepared_link *link = &level->links.items[end / 2];
    vec3 wanted = end % 2 ? link->to : link->from;

    mesh_point found;
    if (!mesh_locate(mesh, wanted, NULL, &found) || graph_bars_face(graph, found.face)) return nowhere;

    double moved = ipoint_distance(found.at, snap_to_lattice(&level->lattice, plan(wanted)));
    double risen = fabs(mesh_point_position(mesh, found).z - wanted.z);
    if (moved > 2.0 * mesh->lattice_radius + ROUNDING) return nowhere;
    if (risen > level->climb + 4 * mesh->radius + ROUNDING / level->lattice.scale) return nowhere;
    return found;
}

/// Lists a point in each face that holds it. `fan` is scratch.
static bool list_point(graph *graph, uint32_t id, index_array *fan) {
    if (!fill_to(graph->memory, &graph->first_point, graph->mesh->faces.count, NONE)) return false;
    if (!graph_fan(graph, graph_place(graph, id), fan)) return false;

    for (uint32_t i = 0; i < fan->count; i++) {
        uint32_t *first = &graph->first_point.items[fan->items[i]];
        if (!array_push(graph->memory, &graph->points, (face_point){id, *first})) return false;
        *first = graph->points.count - 1;
    }
    return true;
}

static bool list_shortcuts(graph *graph) {
    graph->shortcuts.count = 0;
    for (uint32_t end = 0; end < graph_link_end_count(graph); end++) {
        if (!graph_can_enter_link(graph, end)) continue;

        double span = ipoint_distance(graph->nodes.items[end].at, graph->nodes.items[end ^ 1].at);
        double least_on_foot = span * graph->prices.cheapest * graph->prices.scale;
        bool is_shortcut = (double)graph_link_weight(graph, end / 2) < least_on_foot + 2;
        if (is_shortcut && !array_push(graph->memory, &graph->shortcuts, end)) return false;
    }
    return true;
}

bool graph_place_links(graph *graph) {
    graph->first_point.count = 0;
    graph->points.count = 0;

    index_array fan = {0};
    bool is_listed = true;
    for (uint32_t end = 0; is_listed && end < graph_link_end_count(graph); end++) {
        mesh_point place = locate_link_end(graph, end);
        graph_node *node = &graph->nodes.items[end];
        node->at = place.at;
        node->edge = place.face;
        node->salt = node_salt(place.at, ~(uint64_t)end);
        is_listed = place.face == NONE || list_point(graph, end, &fan);
    }
    array_free(graph->memory, &fan);
    return is_listed && list_shortcuts(graph);
}
