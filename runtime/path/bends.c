// Improves a path that a search has found.
#include "path/bends.h"

#include <string.h>

/// As a share of the level's `max_climb`, which is the one measure of a body that a mesh of radius 0 has.
#define TIP_CLEARANCE 0.125

enum { MOST_ROUNDS = 12, BISECTIONS = 30 };
/// Each drop walks the whole leg again, so a long run of them would cost its square.
enum { MOST_DROPPED_IN_A_ROW = 64 };

/// The mean cost of the ground from a bend to the next.
static double mean_cost(const bend *leg) {
    return leg->cost / greater(ipoint_distance(leg->place.at, leg[1].place.at), 1);
}

/// The point of an edge at which the two legs of a bend would cost least, at their present mean costs.
static vec2 cheapest_point_on(const nav_mesh *mesh, uint32_t edge, const bend *middle) {
    vec2 start = ipoint_to_vec2(mesh->edges.items[edge].at);
    vec2 along = vec2_sub(ipoint_to_vec2(edge_end(mesh, edge)), start);
    double before = mean_cost(middle - 1);
    double after = mean_cost(middle);

    // The cost is convex along the edge, so bisect on the sign of its slope.
    double low = 0;
    double high = 1;
    for (int i = 0; i < BISECTIONS; i++) {
        double share = (low + high) / 2;
        vec2 at = vec2_add(start, vec2_scale(along, share));
        vec2 in = vec2_sub(at, ipoint_to_vec2(middle[-1].place.at));
        vec2 out = vec2_sub(at, ipoint_to_vec2(middle[1].place.at));
        double slope =
            before * vec2_dot(in, along) * vec2_length(out) + after * vec2_dot(out, along) * vec2_length(in);
        if (slope > 0)
            high = share;
        else
            low = share;
    }
    return vec2_add(start, vec2_scale(along, low == 0 ? 0 : high));
}

/// Moves a bend along an edge, if that is a border between costs and the move saves anything.
static bool slide_along(const graph *graph, bend *middle, uint32_t edge) {
    const nav_mesh *mesh = graph->mesh;
    const mesh_edge *edges = mesh->edges.items;
    uint32_t beyond = graph_across(graph, edge);
    if (beyond == NONE) return false;
    double own_cost = graph_face_cost(graph, edges[edge].face);
    double cost_beyond = graph_face_cost(graph, edges[beyond].face);
    if (own_cost == cost_beyond) return false;

    // Rounding puts the bend on the cheaper side, where a leg that follows the border must run.
    uint32_t face = own_cost < cost_beyond ? edges[edge].face : edges[beyond].face;
    mesh_point moved = {nearest_point_in_face(mesh, face, cheapest_point_on(mesh, edge, middle)), face};
    if (same_point(moved.at, middle->place.at)) return false;

    double before = graph_straight_cost(graph, middle[-1].place, moved);
    double after = graph_straight_cost(graph, moved, middle[1].place);
    if (!(before + after < middle[-1].cost + middle->cost - 1)) return false;

    middle[-1].cost = before;
    *middle =
        (bend){moved, NONE, same_point(moved.at, edge_end(mesh, edge)) ? edges[edge].next : edge, after};
    return true;
}

/// Slides a bend along its border. One that is on a vertex tries each edge that starts there.
static bool slide(const graph *graph, bend *middle) {
    const mesh_edge *edges = graph->mesh->edges.items;
    uint32_t first = middle->border;
    if (!same_point(middle->place.at, edges[first].at)) return slide_along(graph, middle, first);

    uint32_t edge = first;
    do {
        if (slide_along(graph, middle, edge)) return true;
        edge = graph_across(graph, edges[edge].previous);
    } while (edge != NONE && edge != first);
    if (edge == first) return false;

    // A wall stopped the turn, so turn the other way too.
    for (uint32_t beyond = graph_across(graph, first); beyond != NONE; beyond = graph_across(graph, edge)) {
        edge = edges[beyond].next;
        if (slide_along(graph, middle, edge)) return true;
    }
    return false;
}

/// One pass over the bends after `first`. Returns whether it moved or dropped any.
static bool improve(const graph *graph, bend_array *bends, uint32_t first, bool may_drop) {
    bool has_improved = false;
    uint32_t kept = first + 1;
    uint32_t dropped_in_a_row = 0;

    for (uint32_t next = first + 2; next < bends->count; next++) {
        bend *middle = &bends->items[kept];
        middle[1] = bends->items[next];
        bool is_walked = middle->link == NONE && middle[-1].link == NONE;

        double straight = INFINITY;
        if (is_walked && may_drop && dropped_in_a_row < MOST_DROPPED_IN_A_ROW)
            straight = graph_straight_cost(graph, middle[-1].place, middle[1].place);
        if (straight <= middle[-1].cost + middle->cost + ROUNDING) {
            middle[-1].cost = straight;
            *middle = middle[1];
            has_improved = true;
            dropped_in_a_row++;
            continue;
        }

        if (is_walked && middle->border != NONE) has_improved |= slide(graph, middle);
        kept++;
        dropped_in_a_row = 0;
    }
    bends->count = kept + 1;
    return has_improved;
}

static void improve_until_still(const graph *graph, bend_array *bends, uint32_t first, bool may_drop) {
    for (int round = 0; round < MOST_ROUNDS; round++)
        if (!improve(graph, bends, first, may_drop)) return;
}

/// Adds a bend where the leg from bend `index` first crosses a border, if it does. False if memory runs out.
static bool split_leg(const graph *graph, bend_array *bends, uint32_t index) {
    bend from = bends->items[index];
    bend to = bends->items[index + 1];
    if (from.link != NONE) return true;

    tracer tracer = price_table_tracer(&graph->prices, graph->mesh);
    tracer.rule = WALK_EVEN;
    mesh_point border = from.place;
    if (mesh_trace(&tracer, &border, to.place.at)) return true;
    bool has_met_one_edge = tracer.walls[0] != NONE && tracer.walls[1] == NONE;
    if (!has_met_one_edge) return true;

    // A leg that starts on a border crosses that one at once.
    if (ipoint_distance(border.at, from.place.at) <= ROUNDING) return true;
    if (ipoint_distance(border.at, to.place.at) <= ROUNDING) return true;

    double before = graph_straight_cost(graph, from.place, border);
    double after = graph_straight_cost(graph, border, to.place);
    if (isinf(before + after)) return true;

    if (!array_push(graph->memory, bends, to)) return false;
    memmove(&bends->items[index + 2], &bends->items[index + 1], (bends->count - index - 2) * sizeof(bend));
    bends->items[index].cost = before;
    bends->items[index + 1] = (bend){border, NONE, tracer.walls[0], after};
    return true;
}

bool bends_refine(const graph *graph, bend_array *bends, uint32_t first) {
    for (uint32_t i = first; i + 1 < bends->count; i++) {
        bend *leg = &bends->items[i];
        if (leg->link != NONE) continue;

        leg->cost = graph_straight_cost(graph, leg->place, leg[1].place);
        if (isinf(leg->cost))
            leg->cost =
                ipoint_distance(leg->place.at, leg[1].place.at) * graph_face_cost(graph, leg->place.face);
    }
    improve_until_still(graph, bends, first, true);

    // A leg that the drops have made may cross a border, where a bend would make it cheaper.
    for (uint32_t i = bends->count - 1; i-- > first;)
        if (!split_leg(graph, bends, i)) return false;
    improve_until_still(graph, bends, first, false);
    return true;
}

/// Whether a bend is within about a lattice unit of the line between its neighbours.
static bool is_needless(const bend *before, const bend *middle, const bend *after) {
    if (before->link != NONE || middle->link != NONE) return false;

    ipoint in = ipoint_sub(middle->place.at, before->place.at);
    ipoint out = ipoint_sub(after->place.at, middle->place.at);
    double off = (double)cross(in, out);
    double span = squared_distance(ipoint_to_vec2(before->place.at), ipoint_to_vec2(after->place.at));
    return dot(in, out) >= 0 && off * off <= 2 * span;
}

void bends_straighten(bend_array *bends) {
    uint32_t kept = 1;
    for (uint32_t i = 1; i < bends->count; i++) {
        bend *last = &bends->items[kept - 1];
        bend *here = &bends->items[i];
        bool is_end = i + 1 == bends->count;
        bool is_repeat = last->link == NONE && same_point(last->place.at, here->place.at);

        // A path that goes nowhere still has both of its ends.
        if (is_repeat && (kept > 1 || !is_end))
            *last = *here;
        else if (!is_end && is_needless(last, here, here + 1))
            last->cost += here->cost;
        else
            bends->items[kept++] = *here;
    }
    bends->count = kept;
}

static vec2 direction(ipoint from, ipoint to) {
    return vec2_scale(ipoint_to_vec2(ipoint_sub(to, from)), 1 / greater(ipoint_distance(from, to), 1));
}

static void clear_tip(const graph *graph, bend *tip) {
    const prepared_level *level = graph->mesh->level;
    ipoint before = tip[-1].place.at;
    ipoint at = tip->place.at;
    ipoint after = tip[1].place.at;

    vec2 outward = vec2_add(direction(before, at), direction(after, at));
    double shorter_leg = lesser(ipoint_distance(before, at), ipoint_distance(at, after));
    double distance = lesser(TIP_CLEARANCE * level->climb * level->lattice.scale, shorter_leg / 4);
    vec2 step = vec2_scale(outward, distance / greater(vec2_length(outward), 1e-9));

    mesh_point moved = tip->place;
    tracer tracer = price_table_tracer(&graph->prices, graph->mesh);
    if (!mesh_walk(&tracer, &moved, vec2_add(ipoint_to_vec2(at), step))) return;

    double cost =
        graph_straight_cost(graph, tip[-1].place, moved) + graph_straight_cost(graph, moved, tip[1].place);
    if (isfinite(cost)) tip->place = moved;
}

void bends_clear_tips(const graph *graph, bend_array *bends) {
    for (uint32_t i = 1; i + 1 < bends->count; i++) {
        bend *bend = &bends->items[i];
        bool is_on_wall = bend->border != NONE && graph->mesh->edges.items[bend->border].across == NONE;
        bool is_walked = bend->link == NONE && bend[-1].link == NONE;
        if (is_on_wall && is_walked) clear_tip(graph, bend);
    }
}
