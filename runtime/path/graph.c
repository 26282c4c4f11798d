#include "path/graph.h"

#include "level/level.h"
#include "mesh/prices.h"
#include "path/hubs.h"
#include "path/search.h"

enum { POINTS_ROUND_DISC = 8 };

static uint32_t salt_for(ipoint at, uint64_t more) {
    return (uint32_t)random_mix(point_key(at) + random_mix(more)) | 1;
}

static uint32_t add_node(graph *ways, graph_node node) {
    node.arcs.first = NONE;
    node.highest = LAST_HEADING;
    uint32_t id = ways->nodes.unused;
    if (id != NONE) {
        ways->nodes.unused = ways->nodes.items[id].edge;
        ways->nodes.items[id] = node;
        if (id < ways->bearings.count) ways->bearings.items[id].doubt = -1;
        return id;
    }
    if (array_push(ways->memory, &ways->nodes, node)) return ways->nodes.count - 1;
    ways->failed = true;
    return NONE;
}

bool graph_has_bearings(graph *ways) {
    if (!array_reserve(ways->memory, &ways->bearings, ways->nodes.count)) return false;
    while (ways->bearings.count < ways->nodes.count) ways->bearings.items[ways->bearings.count++].doubt = -1;
    return true;
}

/// The most clockwise of the edges that start where `e` does and can be turned to from it. If there is floor
/// all round, one chosen by where it ends, so that it is the same whichever `e` was.
static uint32_t first_of_fan(const graph *ways, uint32_t e) {
    const nav_mesh *mesh = ways->mesh;
    for (uint32_t turned = e, least = e;;) {
        uint32_t beyond = graph_across(ways, turned);
        if (beyond == NONE) return turned;
        turned = mesh->edges.items[beyond].next;
        if (turned == e) return least;
        if (point_key(edge_end(mesh, turned)) < point_key(edge_end(mesh, least))) least = turned;
    }
}

/// `rate` is the weight of a lattice unit of the ground round it.
static void shape_corner(graph_node *node, ipoint in, ipoint out, double rate) {
    node->in = in;
    node->out = out;
    // Where ground weighs next to nothing the hashed bits decide, so the lightest path may turn any way.
    if (rate < UNIT_WEIGHT / 16) return;
    double in_length = ipoint_distance(in, (ipoint){0, 0}), out_length = ipoint_distance(out, (ipoint){0, 0});
    node->balance = (float)(in_length / out_length);
    node->slack =
        (uint16_t)(AGAINST_WALLS * lesser(1, LOOSEST_TURN * in_length * out_length / (double)cross(out, in)));
}

uint32_t graph_classify(graph *ways, uint32_t e) {
    const nav_mesh *mesh = ways->mesh;
    const mesh_edge *edges = mesh->edges.items;
    uint32_t first = first_of_fan(ways, e), lowest_surface = NONE;
    graph_node node = {.at = edges[e].at, .edge = first};
    ipoint out = ipoint_sub(edge_end(mesh, first), node.at), in = {0, 0};
    bool is_gate = false, juts = false;
    e = first;
    do {
        const mesh_face *face = &mesh->faces.items[edges[e].face];
        if (face->surface < lowest_surface) lowest_surface = face->surface;
        is_gate |= ways->area_costs[face->area] != graph_face_cost(ways, edges[first].face);
        in = ipoint_sub(node.at, edges[edges[e].previous].at);
        juts |= cross(in, out) < 0 || (cross(in, out) == 0 && dot(in, out) < 0);
        e = graph_across(ways, edges[e].previous);
    } while (e != NONE && e != first);
    juts &= e == NONE;
    // Floor can wind more than once round the post of a spiral stair. Any way may bend there.
    node.kind = is_gate || cross(in, out) >= 0 ? NODE_GATE : NODE_CORNER;
    if (node.kind == NODE_CORNER)
        shape_corner(&node, in, out, graph_face_cost(ways, edges[first].face) * ways->scale);
    node.salt = salt_for(node.at, lowest_surface);
    uint32_t id = is_gate || juts ? add_node(ways, node) : NONE;
    e = first;
    do {
        ways->node_of.items[e] = id;
        e = graph_across(ways, edges[e].previous);
    } while (e != NONE && e != first);
    return id;
}

uint32_t graph_node_at(graph *ways, uint32_t e) {
    uint32_t face = ways->mesh->edges.items[e].face;
    if (face == NONE || ways->mesh->faces.items[face].kind != FACE_FLOOR ||
        isinf(graph_face_cost(ways, face)))
        return NONE;
    return ways->node_of.items[e] == UNCLASSIFIED ? graph_classify(ways, e) : ways->node_of.items[e];
}

double graph_link_cost(const graph *ways, uint32_t link) {
    if (ways->link_costs[link] >= 0) return ways->link_costs[link];
    vec3 from = mesh_point_position(ways->mesh, node_place(ways, 2 * link)),
         to = mesh_point_position(ways->mesh, node_place(ways, 2 * link + 1));
    return sqrt(squared_distance(plan(from), plan(to)) + (to.z - from.z) * (to.z - from.z));
}

uint64_t graph_link_weight(const graph *ways, uint32_t link) {
    double weight = graph_link_cost(ways, link) * ways->mesh->level->lattice.scale * ways->scale;
    return (uint64_t)lesser(weight, 0x1p58) + 2 + (random_mix(link + 1) >> 44);
}

static void forget_arcs(graph *ways, graph_node *node) {
    if (node->arcs.first != NONE) ways->dead_arcs += node->arcs.count + 1;
    node->arcs.first = NONE;
    node->lowest = 0;
    node->highest = LAST_HEADING;
}

void graph_forget_arcs(graph *ways) {
    for (uint32_t id = 0; id < ways->nodes.count; id++) forget_arcs(ways, &ways->nodes.items[id]);
    ways->arcs.count = ways->dead_arcs = ways->seen_faces.count = 0;
}

static void forget_searches(graph *ways) {
    for (int i = 0; i < TREES_PER_GRAPH; i++) search_tree_clear(ways->trees[i]);
    if (ways->table) ways->wasted_tables = hub_table_is_ready(ways->table) ? 0 : ways->wasted_tables + 1;
    hub_table_destroy(ways->table);
    ways->table = NULL;
    ways->effort = 0;
    ways->parts.known = ways->is_judged = false;
}

void graph_trim(graph *ways) {
    if (ways->arcs.count <= MOST_ARCS + 8 * (uint64_t)ways->mesh->edges.count) return;
    forget_searches(ways);
    graph_forget_arcs(ways);
    array_free(ways->memory, &ways->arcs);
    array_free(ways->memory, &ways->seen_faces);
}

/// Where a link's end lies on this mesh. It has no face if no floor is near enough.
static mesh_point place_end(const graph *ways, uint32_t end) {
    const nav_mesh *mesh = ways->mesh;
    const prepared_link *link = &mesh->level->links.items[end / 2];
    vec3 point = end % 2 ? link->to : link->from;
    mesh_point found;
    if (!mesh_locate(mesh, point, NULL, &found) || isinf(graph_face_cost(ways, found.face)) ||
        ipoint_distance(found.at, snap_to_lattice(&mesh->level->lattice, plan(point))) >
            2.0 * mesh->lattice_radius + ROUNDING ||
        fabs(mesh_point_position(mesh, found).z - point.z) >
            mesh->level->climb + 4 * mesh->radius + ROUNDING / mesh->level->lattice.scale)
        return (mesh_point){{0, 0}, NONE};
    return found;
}

static bool list_point(graph *ways, uint32_t node) {
    if (!fill_to(ways->memory, &ways->first_point, ways->mesh->faces.count, NONE)) return false;
    graph_fan(ways, node_place(ways, node));
    for (uint32_t i = 0; i < ways->fan.count; i++) {
        uint32_t *first = &ways->first_point.items[ways->fan.items[i]];
        if (!array_push(ways->memory, &ways->points, (face_point){node, *first})) return false;
        *first = ways->points.count - 1;
    }
    return !ways->failed;
}

/// Puts every link's ends on the mesh, and notes a change wherever one has moved.
static bool place_links(graph *ways) {
    ways->first_point.count = ways->points.count = ways->shortcuts.count = 0;
    for (uint32_t end = 0; end < 2 * ways->link_count; end++) {
        mesh_point found = place_end(ways, end);
        graph_node *node = &ways->nodes.items[end];
        if (!same_point(found.at, node->at) || (found.face == NONE) != (node->edge == NONE)) {
            if (node->edge != NONE) graph_note_change(ways, (ibox){node->at, node->at});
            if (found.face != NONE) graph_note_change(ways, (ibox){found.at, found.at});
        }
        forget_arcs(ways, node);
        node->at = found.at;
        node->edge = found.face;
        if (end < ways->bearings.count) ways->bearings.items[end].doubt = -1;
        node->salt = salt_for(found.at, ~(uint64_t)end);
        if (found.face != NONE && !list_point(ways, end)) return false;
    }
    for (uint32_t end = 0; end < 2 * ways->link_count; end++)
        if (can_enter_link(ways, end) &&
            (double)graph_link_weight(ways, end / 2) <
                ipoint_distance(ways->nodes.items[end].at, ways->nodes.items[end ^ 1].at) * ways->cheapest *
                        ways->scale +
                    2 &&
            !array_push(ways->memory, &ways->shortcuts, end))
            return false;
    return true;
}

void graph_note_change(graph *ways, ibox box) {
    if (ways->pending_count < MOST_PENDING)
        ways->pending[ways->pending_count++] = box;
    else
        ways->pending[MOST_PENDING - 1] = box_union(ways->pending[MOST_PENDING - 1], box);
}

static void unclassify(graph *ways, ibox box) {
    const mesh_edge *edges = ways->mesh->edges.items;
    face_cursor cursor;
    faces_in_box(&cursor, ways->mesh, box);
    for (uint32_t id; (id = next_face(&cursor)) != NONE;) {
        ways->last_change.items[id] = ways->change_count;
        uint32_t first = ways->mesh->faces.items[id].edge, e = first;
        do {
            if (box_holds(box, edges[e].at)) ways->node_of.items[e] = UNCLASSIFIED;
            e = edges[e].next;
        } while (e != first);
    }
}

/// A node that saw into a box from outside looked through a face that touches the box and is still there.
static bool saw_change(const graph *ways, const graph_node *node) {
    for (uint32_t i = 0; i < node->faces.count; i++)
        if (ways->last_change.items[ways->seen_faces.items[node->faces.first + i]] == ways->change_count)
            return true;
    return node->faces.count == 0;
}

static bool forget_changed(graph *ways) {
    if (!fill_to(ways->memory, &ways->last_change, ways->mesh->faces.count, 0)) return false;
    ways->change_count++;
    ibox all = EMPTY_BOX;
    for (uint32_t i = 0; i < ways->pending_count; i++) {
        unclassify(ways, ways->pending[i]);
        all = box_union(all, ways->pending[i]);
    }
    for (uint32_t id = 0; id < ways->nodes.count; id++) {
        graph_node *node = &ways->nodes.items[id];
        ibox seen = node->arcs.first == NONE ? (ibox){node->at, node->at} : node->seen;
        if (node->kind >= NODE_POINT || !boxes_meet(seen, all)) continue;
        bool is_near = false, is_inside = false;
        for (uint32_t i = 0; i < ways->pending_count; i++) {
            is_near |= boxes_meet(seen, ways->pending[i]);
            is_inside |= box_holds(ways->pending[i], node->at);
        }
        if (is_inside || (is_near && node->arcs.first != NONE && saw_change(ways, node)))
            forget_arcs(ways, node);
        if (!is_inside) continue;
        node->kind = NODE_UNUSED;
        node->edge = ways->nodes.unused;
        ways->nodes.unused = id;
    }
    return true;
}

static bool forget_all(graph *ways) {
    ways->nodes.count = ways->bearings.count = ways->node_of.count = ways->arcs.count = ways->dead_arcs =
        ways->seen_faces.count = 0;
    ways->nodes.unused = NONE;
    for (uint32_t end = 0; end < 2 * ways->link_count; end++)
        if (add_node(ways, (graph_node){.kind = NODE_POINT, .edge = NONE}) == NONE) return false;
    return true;
}

static void reprice_area(graph *ways, uint32_t area, double cost) {
    const prepared_level *level = ways->mesh->level;
    if (!ways->stale && cost != ways->area_costs[area])
        graph_note_change(ways, box_grown(level->areas.items[area].box, 4));
    ways->area_costs[area] = cost;
}

/// True if any cost has changed.
static bool reprice(graph *ways) {
    const nav_mesh *mesh = ways->mesh;
    const prepared_level *level = mesh->level;
    double dearest = 1;
    bool changed = false;
    ways->plain = ways->uniform = true;
    ways->cheapest = 1;
    for (uint32_t i = 0; i < level->areas.count; i++) {
        const prepared_area *area = &level->areas.items[i];
        double cost = price_of(mesh, area->name, area->cost, ways->prices.items, ways->prices.count);
        reprice_area(ways, i, isinf(cost) ? cost : lesser(cost, MOST_AREA_COST));
        ways->plain &= cost == 1;
        ways->uniform &= cost == 1 || isinf(cost);
        ways->cheapest = lesser(ways->cheapest, cost);
        if (!isinf(cost)) dearest = greater(dearest, ways->area_costs[i]);
    }
    for (uint32_t i = 0; i < ways->link_count; i++) {
        const prepared_link *link = &level->links.items[i];
        double cost = price_of(mesh, link->name, link->cost, ways->prices.items, ways->prices.count);
        changed |= cost != ways->link_costs[i];
        ways->link_costs[i] = cost;
    }
    // Fine enough that the hashed bits stand for one lattice unit, unless the dearest ways would overflow.
    double scale = UNIT_WEIGHT / greater(dearest / 16, 1);
    ways->stale |= scale != ways->scale;
    ways->scale = scale;
    return changed;
}

static bool bring_up_to_date(graph *ways, uint64_t cost_version) {
    bool changed = ways->cost_version != cost_version && reprice(ways);
    ways->cost_version = cost_version;
    ways->stale |= ways->failed;
    if (!changed && !ways->stale && ways->pending_count == 0) return true;
    ways->failed = false;
    forget_searches(ways);
    ways->failed = (ways->stale && !forget_all(ways)) ||
                   !fill_to(ways->memory, &ways->node_of, ways->mesh->edges.count, UNCLASSIFIED) ||
                   !place_links(ways) || (!ways->stale && !forget_changed(ways));
    if (ways->failed) return false;
    if (ways->dead_arcs > ways->arcs.count / 4 * 3 + ways->mesh->edges.count ||
        ways->seen_faces.count > MOST_SEEN_FACES)
        graph_forget_arcs(ways);
    ways->pending_count = 0;
    ways->stale = false;
    return true;
}

static graph *create(const nav_mesh *mesh, const nav_price *prices, uint32_t count) {
    const prepared_level *level = mesh->level;
    graph *ways = memory_zeroed(&level->memory, 1, sizeof *ways);
    if (!ways) return NULL;
    ways->memory = &level->memory;
    ways->mesh = mesh;
    ways->stale = true;
    ways->link_count = level->links.count;
    ways->area_costs = memory_zeroed(ways->memory, level->areas.count, sizeof(double));
    ways->link_costs = memory_zeroed(ways->memory, level->links.count, sizeof(double));
    if (!ways->area_costs || !ways->link_costs || !array_reserve(ways->memory, &ways->prices, count)) {
        graph_destroy(ways);
        return NULL;
    }
    for (; ways->prices.count < count; ways->prices.count++)
        ways->prices.items[ways->prices.count] = prices[ways->prices.count];
    return ways;
}

static bool has_prices(const graph *ways, const nav_price *prices, uint32_t count) {
    if (ways->prices.count != count) return false;
    for (uint32_t i = 0; i < count; i++)
        if (ways->prices.items[i].name != prices[i].name || ways->prices.items[i].cost != prices[i].cost)
            return false;
    return true;
}

graph *graph_for(nav_mesh *mesh, const nav_price *prices, uint32_t count, uint64_t cost_version) {
    uint32_t at = 0;
    while (at < GRAPHS_PER_MESH - 1 && mesh->graphs[at] && !has_prices(mesh->graphs[at], prices, count)) at++;
    graph *ways = mesh->graphs[at];
    if (!ways || !has_prices(ways, prices, count)) {
        graph_destroy(ways);
        ways = mesh->graphs[at] = create(mesh, prices, count);
        if (!ways) return NULL;
    }
    for (; at > 0; at--) mesh->graphs[at] = mesh->graphs[at - 1];
    mesh->graphs[0] = ways;
    return bring_up_to_date(ways, cost_version) ? ways : NULL;
}

graph *graph_create_bare(const nav_mesh *mesh) {
    graph *ways = create(mesh, NULL, 0);
    if (!ways) return NULL;
    for (uint32_t i = 0; i < mesh->level->areas.count; i++) ways->area_costs[i] = 1;
    ways->plain = ways->uniform = true;
    ways->cheapest = 1;
    ways->scale = UNIT_WEIGHT;
    ways->link_count = 0;
    if (bring_up_to_date(ways, ways->cost_version)) return ways;
    graph_destroy(ways);
    return NULL;
}

/// Adds points that a path can go round a disc by.
static bool surround(graph *ways, nav_disc disc) {
    const lattice *lattice = &ways->mesh->level->lattice;
    for (int i = 0; i < POINTS_ROUND_DISC; i++) {
        // A little beyond the polygon whose sides touch the disc.
        vec2 offset =
            vec2_scale(vec2_from_angle(2 * PI * i / POINTS_ROUND_DISC), 1.09 * disc.radius + ROUNDING);
        vec2 at = from_lattice(lattice, nearest_point(vec2_add(plan(disc.centre), offset)));
        mesh_point found;
        if (!mesh_locate(ways->mesh, (vec3){at.x, at.y, disc.centre.z}, NULL, &found) ||
            isinf(graph_face_cost(ways, found.face)))
            continue;
        uint32_t id = add_node(ways, (graph_node){.at = found.at,
                                                  .salt = salt_for(found.at, ways->nodes.count),
                                                  .kind = NODE_POINT,
                                                  .edge = found.face});
        if (id == NONE || !list_point(ways, id)) return false;
    }
    return true;
}

graph *graph_create_avoiding(const nav_query *query, ipoint start, ipoint goal) {
    const lattice *lattice = &query->mesh->level->lattice;
    graph *ways = create(query->mesh, query->prices, query->price_count);
    bool made = ways && bring_up_to_date(ways, 1);
    for (uint32_t i = 0; made && i < query->avoid_count && i < NAV_MOST_DISCS; i++) {
        ipoint centre = snap_to_lattice(lattice, plan(query->avoid[i].centre));
        nav_disc disc = {{centre.x, centre.y, query->avoid[i].centre.z},
                         query->avoid[i].radius * lattice->scale};
        made = surround(ways, disc);
        disc.radius =
            lesser(disc.radius, 0.98 * lesser(ipoint_distance(centre, start), ipoint_distance(centre, goal)));
        ways->discs[ways->disc_count++] = disc;
    }
    if (made) {
        ways->forward = true;
        return ways;
    }
    graph_destroy(ways);
    return NULL;
}

void graph_destroy(graph *ways) {
    if (!ways) return;
    const skulk_allocator *memory = ways->memory;
    for (int i = 0; i < TREES_PER_GRAPH; i++) search_tree_destroy(memory, ways->trees[i]);
    hub_table_destroy(ways->table);
    graph_parts_free(memory, &ways->parts);
    memory_free(memory, ways->area_costs);
    memory_free(memory, ways->link_costs);
    array_free(memory, &ways->prices);
    array_free(memory, &ways->nodes);
    array_free(memory, &ways->node_of);
    array_free(memory, &ways->seen_faces);
    array_free(memory, &ways->last_change);
    array_free(memory, &ways->bearings);
    array_free(memory, &ways->arcs);
    array_free(memory, &ways->first_point);
    array_free(memory, &ways->points);
    array_free(memory, &ways->shortcuts);
    array_free(memory, &ways->cones);
    array_free(memory, &ways->fan);
    array_free(memory, &ways->order);
    memory_free(memory, ways);
}
