#include "path/bends.h"

#include <string.h>

/// A share of the level's `max_climb`, which is the one measure of a body that a mesh of radius 0 has.
#define CLEARANCE_IN_STEPS 0.125
enum { MOST_ROUNDS = 12, BISECTIONS = 30 };
/// Each drop walks the whole leg again, so a long run of them would cost its square.
enum { MOST_DROPPED_IN_A_ROW = 64 };

tracer graph_walker(const graph *ways) {
    return (tracer){.mesh = ways->mesh,
                    .rule = ways->plain ? WALK_FLOOR : WALK_ALLOWED,
                    .prices = ways->prices.items,
                    .price_count = ways->prices.count,
                    .sums_cost = !ways->uniform};
}

/// The cost of the straight walk between two places; infinite if there is none.
static double leg_cost(const graph *ways, mesh_point from, mesh_point to) {
    tracer tracer = graph_walker(ways);
    if (!mesh_trace_between(&tracer, from, to) || graph_crosses_disc(ways, from, to)) return INFINITY;
    return tracer.sums_cost ? tracer.cost : ipoint_distance(from.at, to.at);
}

static double rate_of(const bend *leg) {
    return leg->cost / greater(ipoint_distance(leg->where.at, leg[1].where.at), 1);
}

/// The point of an edge at which the two legs of a bend would cost least, at their present rates.
static vec2 cheapest_on(const nav_mesh *mesh, uint32_t e, const bend *middle) {
    vec2 start = ipoint_to_vec2(mesh->edges.items[e].at),
         along = vec2_sub(ipoint_to_vec2(edge_end(mesh, e)), start);
    double low = 0, high = 1, before = rate_of(middle - 1), after = rate_of(middle);
    for (int i = 0; i < BISECTIONS; i++) {
        vec2 at = vec2_add(start, vec2_scale(along, (low + high) / 2));
        vec2 in = vec2_sub(at, ipoint_to_vec2(middle[-1].where.at)),
             out = vec2_sub(at, ipoint_to_vec2(middle[1].where.at));
        double slope =
            before * vec2_dot(in, along) * vec2_length(out) + after * vec2_dot(out, along) * vec2_length(in);
        *(slope > 0 ? &high : &low) = (low + high) / 2;
    }
    return vec2_add(start, vec2_scale(along, low == 0 ? 0 : high));
}

/// Moves a bend along `e`, if that is a border and it saves anything.
static bool slide_along(const graph *ways, bend *middle, uint32_t e) {
    const mesh_edge *edges = ways->mesh->edges.items;
    uint32_t beyond = graph_across(ways, e);
    if (beyond == NONE || graph_face_cost(ways, edges[e].face) == graph_face_cost(ways, edges[beyond].face))
        return false;
    // Rounding puts the bend on the cheaper side, where a leg that follows the border must run.
    uint32_t face = graph_face_cost(ways, edges[e].face) < graph_face_cost(ways, edges[beyond].face)
                        ? edges[e].face
                        : edges[beyond].face;
    mesh_point moved = {nearest_point_in_face(ways->mesh, face, cheapest_on(ways->mesh, e, middle)), face};
    if (same_point(moved.at, middle->where.at)) return false;
    double before = leg_cost(ways, middle[-1].where, moved), after = leg_cost(ways, moved, middle[1].where);
    if (!(before + after < middle[-1].cost + middle->cost - 1)) return false;
    middle[-1].cost = before;
    *middle = (bend){moved, NONE, same_point(moved.at, edge_end(ways->mesh, e)) ? edges[e].next : e, after};
    return true;
}

static bool slide(const graph *ways, bend *middle) {
    const mesh_edge *edges = ways->mesh->edges.items;
    uint32_t first = middle->border, e = first;
    if (!same_point(middle->where.at, edges[first].at)) return slide_along(ways, middle, first);
    do {
        if (slide_along(ways, middle, e)) return true;
        e = graph_across(ways, edges[e].previous);
    } while (e != NONE && e != first);
    for (uint32_t beyond; e == NONE && (beyond = graph_across(ways, first)) != NONE;) {
        first = edges[beyond].next;
        if (slide_along(ways, middle, first)) return true;
    }
    return false;
}

/// One pass over the bends after `first`. True if it moved or dropped any.
static bool improve(const graph *ways, bend_array *bends, uint32_t first, bool may_drop) {
    bool improved = false;
    uint32_t kept = first + 1, dropped = 0;
    for (uint32_t next = first + 2; next < bends->count; next++) {
        bend *middle = &bends->items[kept];
        middle[1] = bends->items[next];
        bool is_walked = middle->link == NONE && middle[-1].link == NONE;
        double straight = is_walked && may_drop && dropped < MOST_DROPPED_IN_A_ROW
                              ? leg_cost(ways, middle[-1].where, middle[1].where)
                              : INFINITY;
        if (straight <= middle[-1].cost + middle->cost + ROUNDING) {
            middle[-1].cost = straight;
            *middle = middle[1];
            improved = true;
            dropped++;
            continue;
        }
        if (is_walked && middle->border != NONE) improved |= slide(ways, middle);
        kept++;
        dropped = 0;
    }
    bends->count = kept + 1;
    return improved;
}

/// Adds a bend where the leg from bend `i` first crosses a border, if it does.
static void split_leg(graph *ways, bend_array *bends, uint32_t i) {
    bend from = bends->items[i], to = bends->items[i + 1];
    tracer tracer = graph_walker(ways);
    tracer.rule = WALK_EVEN;
    mesh_point border = from.where;
    if (from.link != NONE || mesh_trace(&tracer, &border, to.where.at) || tracer.walls[1] != NONE ||
        tracer.walls[0] == NONE)
        return;
    // A leg that starts on a border crosses that one at once.
    if (ipoint_distance(border.at, from.where.at) <= ROUNDING ||
        ipoint_distance(border.at, to.where.at) <= ROUNDING)
        return;
    double before = leg_cost(ways, from.where, border), after = leg_cost(ways, border, to.where);
    if (isinf(before + after)) return;
    ways->failed |= !array_push(ways->memory, bends, to);
    if (ways->failed) return;
    memmove(&bends->items[i + 2], &bends->items[i + 1], (bends->count - i - 2) * sizeof(bend));
    bends->items[i].cost = before;
    bends->items[i + 1] = (bend){border, NONE, tracer.walls[0], after};
}

void bends_refine(graph *ways, bend_array *bends, uint32_t first) {
    for (uint32_t i = first; i + 1 < bends->count; i++) {
        bend *leg = &bends->items[i];
        if (leg->link != NONE) continue;
        leg->cost = leg_cost(ways, leg->where, leg[1].where);
        if (isinf(leg->cost))
            leg->cost =
                ipoint_distance(leg->where.at, leg[1].where.at) * graph_face_cost(ways, leg->where.face);
    }
    for (int round = 0; round < MOST_ROUNDS && improve(ways, bends, first, true);) round++;
    for (uint32_t i = bends->count - 1; i-- > first;) split_leg(ways, bends, i);
    for (int round = 0; round < MOST_ROUNDS && improve(ways, bends, first, false);) round++;
}

static bool is_needless(const bend *before, const bend *middle, const bend *after) {
    ipoint in = ipoint_sub(middle->where.at, before->where.at),
           out = ipoint_sub(after->where.at, middle->where.at);
    if (before->link != NONE || middle->link != NONE) return false;
    double off = (double)cross(in, out);
    return dot(in, out) >= 0 && off * off <= 2 * squared_distance(ipoint_to_vec2(before->where.at),
                                                                  ipoint_to_vec2(after->where.at));
}

void bends_straighten(bend_array *bends) {
    uint32_t kept = 1;
    for (uint32_t i = 1; i < bends->count; i++) {
        bend *last = &bends->items[kept - 1], *here = &bends->items[i];
        bool is_end = i + 1 == bends->count;
        if (last->link == NONE && same_point(last->where.at, here->where.at) && (kept > 1 || !is_end))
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

void bends_clear_tips(const graph *ways, bend_array *bends) {
    const prepared_level *level = ways->mesh->level;
    for (uint32_t i = 1; i + 1 < bends->count; i++) {
        bend *tip = &bends->items[i];
        if (tip->border == NONE || ways->mesh->edges.items[tip->border].across != NONE || tip->link != NONE ||
            tip[-1].link != NONE)
            continue;
        ipoint before = tip[-1].where.at, at = tip->where.at, after = tip[1].where.at;
        vec2 outward = vec2_add(direction(before, at), direction(after, at));
        double by = lesser(CLEARANCE_IN_STEPS * level->climb * level->lattice.scale,
                           lesser(ipoint_distance(before, at), ipoint_distance(at, after)) / 4);
        mesh_point moved = tip->where;
        tracer tracer = graph_walker(ways);
        if (mesh_walk(&tracer, &moved,
                      vec2_add(ipoint_to_vec2(at),
                               vec2_scale(outward, by / greater(vec2_length(outward), 1e-9)))) &&
            isfinite(leg_cost(ways, tip[-1].where, moved) + leg_cost(ways, moved, tip[1].where)))
            tip->where = moved;
    }
}
