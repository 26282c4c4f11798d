#include "planner/search.h"

#include "path/heap.h"
#include "planner/rebates.h"
#include "planner/work.h"

/// Ways whose costs differ by less than this many lattice units differ only by rounding.
static const double SAME_COST = 2;
/// So do vast costs that differ by less than this share.
#define ROUNDING_SHARE 1e-12

/// Of the many nodes that tie along one straight way, this takes the furthest first.
static const double TIE_BREAKING_GREED = 1 + 1e-9;

/// A node's first scan takes in paths that are longer than its estimate by this share of the straight line.
/// Each further one multiplies the excess, until that is so great a share that an ellipse leaves little out.
static const double ELLIPSE_SLACK = 0.002;
static const double ELLIPSE_GROWTH = 4;
static const double WIDEST_ELLIPSE = 0.5;

/// A search keeps room for this many nodes from one query to the next.
enum { MOST_KEPT_NODES = 1 << 16 };

enum { START_NODE = 0 };

// Nodes and the queue.

static const pivot *pivot_of(const disc_search *search, const search_node *node) {
    return &search->pivots.pivots.items[node->pivot];
}

static ipoint vertex_at(const disc_search *search, uint32_t pivot, int vertex) {
    return pivots_polygon(&search->pivots, pivot)[vertex].place.at;
}

static uint64_t priority(const disc_search *search, const search_node *node) {
    return sort_key(node->cost + search->greed * node->estimate);
}

static bool enqueue(disc_search *search, uint32_t id) {
    if (!array_reserve(search->space->memory, &search->open, search->open.count + 1)) return false;

    heap_push(&search->open, priority(search, &search->nodes.items[id]), id);
    return true;
}

void disc_search_set_greed(disc_search *search, double greed) {
    search->greed = greed;

    // The heap is built again in place: each push writes no further than the item just read.
    uint32_t count = search->open.count;
    search->open.count = 0;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t id = search->open.items[i].index;
        heap_push(&search->open, priority(search, &search->nodes.items[id]), id);
    }
    search->space->work += WORK_PER_TANGENT * (uint64_t)count;
}

/// The least that the walk along a polygon between two vertices could cost.
static double least_cost_round(const disc_search *search, uint32_t pivot, int from, int to) {
    if (from == to) return 0;

    double side = ipoint_distance(vertex_at(search, pivot, 0), vertex_at(search, pivot, 1));
    return (imax(from, to) - imin(from, to)) * side * search->space->cheapest;
}

/// Whether a node can be dropped, since a settled one leads to its vertex for no more.
static bool is_dominated(disc_search *search, const search_node *node) {
    for (uint32_t id = pivot_of(search, node)->last_settled; id != NONE;) {
        const search_node *settled = &search->nodes.items[id];
        id = settled->settled_before;

        // A settled node that can go on to this vertex covers all that this node could do. One that would
        // have to turn back only shows that this node is on no shortest path, and only where all ground costs
        // the same.
        bool leads_on = settled->turn == node->turn && (node->vertex - settled->vertex) * node->turn >= 0;
        if (!leads_on && !search->space->is_uniform) continue;

        double allowed = node->cost + (leads_on ? SAME_COST : -SAME_COST) - settled->cost;
        if (node->broken_concave != 0) allowed -= rebates_advantage(search, node, settled);
        if (least_cost_round(search, node->pivot, settled->vertex, node->vertex) > allowed) continue;
        if (pivots_cost_round(&search->pivots, search->space, node->pivot, settled->vertex, node->vertex) <=
            allowed)
            return true;
    }
    return false;
}

/// No way through a node can cost less than the best way through its parent.
static double inherited_estimate(const disc_search *search, const search_node *node) {
    const search_node *parent = &search->nodes.items[node->parent];
    return parent->cost + parent->estimate - node->cost;
}

/// Gives a node the table's estimate, if a lookup can. Returns whether it could.
static bool look_estimate_up(disc_search *search, search_node *node) {
    pivot_vertex *vertex = &pivots_polygon(&search->pivots, node->pivot)[node->vertex];
    if (vertex->estimate < 0) {
        const search_node *parent = &search->nodes.items[node->parent];
        estimate_hint hint = {pivot_of(search, parent)->centre.at,
                              pivots_polygon(&search->pivots, parent->pivot)[parent->vertex].estimate};
        vertex->estimate =
            estimate_quickly(search->estimator, pivot_of(search, node), vertex->place.at, hint);
    }
    if (vertex->estimate < 0) return false;

    node->estimate = vertex->estimate;
    node->stage = NODE_ESTIMATED;
    return true;
}

/// Gives a new node its first estimate. One that the straight line alone shows to be worse than its parent
/// may never come to the top of the queue, so the table is not asked about it until it does.
static void guess(disc_search *search, search_node *node) {
    node->stage = NODE_ESTIMATED;
    if (search->exploration || node->pivot == search->goal) return;

    double straight =
        estimate_by_straight_line(search->estimator, vertex_at(search, node->pivot, node->vertex));
    double inherited = inherited_estimate(search, node);
    node->estimate = greater(straight, inherited);
    node->stage = NODE_GUESSED;
    if (straight <= inherited) look_estimate_up(search, node);
}

static bool offer(disc_search *search, search_node node) {
    if (search->exploration && node.cost > search->exploration->furthest) return true;
    if (is_dominated(search, &node)) return true;

    guess(search, &node);
    search->space->work += WORK_PER_OFFER;
    return array_push(search->space->memory, &search->nodes, node) &&
           enqueue(search, search->nodes.count - 1);
}

// Offering what a settled node sees.

/// The heading of a path that comes to a vertex along its polygon, or along the wall before that.
static vec2 heading_along_polygon(const disc_search *search, const search_node *node, int vertex) {
    const pivot *pivot = pivot_of(search, node);
    int before = vertex - node->turn;
    if (before < 0 || before >= (int)pivot->vertices.count)
        return node->turn == TURN_RIGHT ? pivot->in_unit : vec2_scale(pivot->out_unit, -1);

    vec2 from = ipoint_to_vec2(vertex_at(search, node->pivot, before));
    return disc_ray_between(from, ipoint_to_vec2(vertex_at(search, node->pivot, vertex))).direction;
}

/// The heading from which a path may turn toward the wall at a node.
static vec2 heading_of(const disc_search *search, const search_node *node) {
    if (node->turn == TURN_ANY) return (vec2){1, 0};

    // A path from inside the polygon has been joined to the vertex ahead, but may mean to leave before that.
    const pivot *pivot = pivot_of(search, node);
    const search_node *parent = &search->nodes.items[node->parent];
    ipoint from = vertex_at(search, parent->pivot, node->departure);
    if (parent->turn == TURN_ANY && pivot_touches(pivot, from))
        return heading_along_polygon(search, node, node->vertex - node->turn);

    // Where costs differ, the cheapest way to a vertex need not be taut there. So any heading that touches
    // the polygon at that vertex counts, as it does after a leg too short to have a direction.
    ipoint at = vertex_at(search, node->pivot, node->vertex);
    bool has_direction = search->space->is_uniform && ipoint_distance(from, at) > pivot->radius + ROUNDING;
    if (!has_direction) return heading_along_polygon(search, node, node->vertex);
    return disc_ray_between(ipoint_to_vec2(from), ipoint_to_vec2(at)).direction;
}

static pivot_arrival arrival_of(const disc_search *search, uint32_t id, vec2 heading) {
    const search_node *node = &search->nodes.items[id];
    return (pivot_arrival){pivot_of(search, node), pivots_polygon(&search->pivots, node->pivot), node->vertex,
                           (turn_direction)node->turn, heading};
}

/// Finds the leg from a settled node to a pivot, as a node at the least that it could cost. Its parent is
/// NONE if no taut path has such a leg. False if memory runs out.
static bool find_leg(disc_search *search, uint32_t parent, vec2 heading, uint32_t target, turn_direction turn,
                     search_node *out) {
    search_space *space = search->space;
    out->parent = NONE;
    space->work += WORK_PER_TANGENT;

    vec2 direction;
    pivot_arrival source = arrival_of(search, parent, heading);
    if (!tangent_of_circles(&source, &search->pivots.pivots.items[target], turn, &direction)) return true;

    // Making the target's polygon may move the source's.
    if (!pivots_make_polygon(&search->pivots, space, target)) return false;
    source = arrival_of(search, parent, heading);

    tangent leg;
    const pivot_vertex *vertices = pivots_polygon(&search->pivots, target);
    if (!tangent_of_polygons(&source, &search->pivots.pivots.items[target], vertices, turn, direction, &leg))
        return true;

    const search_node *from = &search->nodes.items[parent];
    double length = ipoint_distance(source.vertices[leg.from].place.at, vertices[leg.to].place.at);
    double round = least_cost_round(search, from->pivot, from->vertex, leg.from);
    *out = (search_node){
        .cost = from->cost + round + length * space->cheapest,
        .parent = parent,
        .pivot = target,
        .departure = (uint8_t)leg.from,
        .vertex = (uint8_t)leg.to,
        .turn = (int8_t)turn,
        .has_broken = from->has_broken,
        .broken_concave = from->broken_concave,
    };
    return true;
}

static bool offer_leg(disc_search *search, uint32_t parent, vec2 heading, uint32_t target,
                      turn_direction turn) {
    search_node node;
    return find_leg(search, parent, heading, target, turn, &node) &&
           (node.parent == NONE || offer(search, node));
}

/// Offers the goal from each node that has been settled at a pivot.
static bool offer_goal_from(disc_search *search, uint32_t pivot) {
    uint32_t id = search->pivots.pivots.items[pivot].last_settled;
    for (; id != NONE; id = search->nodes.items[id].settled_before)
        if (!offer_leg(search, id, heading_of(search, &search->nodes.items[id]), search->goal, TURN_ANY))
            return false;
    return true;
}

/// Deals with a pivot that the scan has come to. Takes NONE.
static bool see_pivot(disc_search *search, uint32_t id) {
    if (id == NONE || search->pivots.pivots.items[id].last_scan == search->scan_count) return true;
    search->pivots.pivots.items[id].last_scan = search->scan_count;

    uint32_t parent = search->scanning;
    if (parent == NONE) return offer_goal_from(search, id);
    if (id == search->nodes.items[parent].pivot) return true;

    if (!search->pivots.pivots.items[id].is_corner)
        return offer_leg(search, parent, search->heading, id, TURN_ANY);
    return offer_leg(search, parent, search->heading, id, TURN_LEFT) &&
           offer_leg(search, parent, search->heading, id, TURN_RIGHT);
}

static bool see_pivots_round_discs(disc_search *search, uint32_t face) {
    search_space *space = search->space;
    for (uint32_t disc = 0; disc < space->disc_count; disc++) {
        space->work += WORK_PER_NEAR_POINT;
        if (!pivots_round_disc_may_be_in(space, disc, face)) continue;

        for (uint32_t which = 0; which < PIVOTS_ROUND_DISC; which++) {
            uint32_t id;
            if (!pivots_round_disc(&search->pivots, space, disc, which, &id)) return false;
            bool is_in_face = id != NONE && search->pivots.pivots.items[id].centre.face == face;
            if (is_in_face && !see_pivot(search, id)) return false;
        }
    }
    return true;
}

static bool see_breakables(disc_search *search, uint32_t face) {
    range corners;
    if (!search->space->breakables) return true;
    if (!pivots_at_breakables(&search->pivots, search->space, face, &corners)) return false;

    search->space->work += WORK_PER_NEAR_POINT * (uint64_t)corners.count;
    for (uint32_t id = corners.first; id < corners.first + corners.count; id++)
        if (scan_takes_in(&search->scan, search->pivots.pivots.items[id].centre.at) && !see_pivot(search, id))
            return false;
    return true;
}

static bool see_link_ends(disc_search *search, uint32_t face) {
    search_space *space = search->space;
    link_cursor cursor = space_links_near(space, face);
    for (uint32_t end; (end = space_next_link_end(space, &cursor)) != NONE;) {
        // A scan from the goal looks for where the search has been, which may be the far end of a link.
        bool is_way_on = space_can_enter_link(space, search->is_backward ? link_other_end(end) : end);
        if (!is_way_on && search->scanning != NONE) continue;

        uint32_t id;
        if (!pivots_at_link_end(&search->pivots, space, end, &id) || !see_pivot(search, id)) return false;
    }
    return true;
}

/// Deals with one thing that the scan has seen, or else has it see more.
static bool continue_scan(disc_search *search) {
    scan *scan = &search->scan;
    if (scan->vertices.count > 0) {
        uint32_t id;
        uint32_t edge = scan->vertices.items[--scan->vertices.count];
        return pivots_at_vertex(&search->pivots, search->space, edge, &id) && see_pivot(search, id);
    }

    if (scan->faces.count > 0) {
        uint32_t face = scan->faces.items[--scan->faces.count];
        if (search->scanning != NONE) face_set_add(&search->seen, face);

        const exploration *exploration = search->exploration;
        if (exploration && !exploration->see_face(exploration->user, face, search->scanning)) return false;
        return see_link_ends(search, face) && see_pivots_round_discs(search, face) &&
               see_breakables(search, face);
    }

    return scan_continue(scan, search->space);
}

// Checking and settling nodes.

bool disc_search_is_grazing(const disc_search *search, const search_node *node) {
    const search_node *parent = &search->nodes.items[node->parent];
    ipoint from = vertex_at(search, parent->pivot, node->departure);
    ipoint to = vertex_at(search, node->pivot, node->vertex);

    bool starts_on_corner = parent->turn == TURN_ANY && pivot_touches(pivot_of(search, node), from);
    return starts_on_corner || (node->turn == TURN_ANY && pivot_touches(pivot_of(search, parent), to));
}

/// Whether the walk from a node's parent, if it makes the node cost `cost`, costs more than its length.
static bool pays_toll(const disc_search *search, const search_node *node, double cost) {
    const search_node *parent = &search->nodes.items[node->parent];
    double length = least_cost_round(search, parent->pivot, parent->vertex, node->departure) +
                    ipoint_distance(vertex_at(search, parent->pivot, node->departure),
                                    vertex_at(search, node->pivot, node->vertex));
    return cost - parent->cost > length * search->space->cheapest + SAME_COST * MOST_ARC_POINTS;
}

/// The true cost of a node, from its parent's; infinite if the disc cannot make its leg. It also notes what
/// the node has broken.
static double checked_cost(disc_search *search, search_node *node) {
    pivot_set *pivots = &search->pivots;
    search_space *space = search->space;
    const search_node *parent = &search->nodes.items[node->parent];

    double round = pivots_cost_round(pivots, space, parent->pivot, parent->vertex, node->departure);
    if (isinf(round)) return INFINITY;

    mesh_point from = pivots_place_vertex(pivots, space, parent->pivot, node->departure);
    mesh_point to = pivots_place_vertex(pivots, space, node->pivot, node->vertex);
    if (from.face == NONE || to.face == NONE) return INFINITY;

    double leg = disc_search_is_grazing(search, node) ? space_grazing_leg_cost(space, from, to)
                                                      : space_leg_cost(space, from, to);

    double cost = parent->cost + round + leg;
    if (!space->breakables || isinf(cost) || !pays_toll(search, node, cost)) return cost;

    // A way that got cheaper as it went on could go round in a loop for ever.
    double net_cost = cost - rebates_settle(search, node);
    ASSERT(net_cost >= parent->cost - SAME_COST - ROUNDING_SHARE * cost);
    return greater(net_cost, parent->cost);
}

static bool offer_link(disc_search *search, uint32_t id) {
    search_space *space = search->space;
    uint32_t end = pivot_of(search, &search->nodes.items[id])->link_end;
    if (end == NONE || !space_can_enter_link(space, search->is_backward ? link_other_end(end) : end))
        return true;

    uint32_t exit;
    if (!pivots_at_link_end(&search->pivots, space, link_other_end(end), &exit)) return false;
    if (exit == NONE) return true;
    if (!pivots_make_polygon(&search->pivots, space, exit)) return false;

    const search_node *node = &search->nodes.items[id];
    mesh_point from = pivot_of(search, node)->centre;
    mesh_point to = search->pivots.pivots.items[exit].centre;
    search_node landing = {
        .cost = node->cost + space_link_cost(space, end / 2, from, to) + space_landing_toll(space, from, to),
        .parent = id,
        .pivot = exit,
        .is_by_link = true,
        .has_broken = node->has_broken,
        .broken_concave = node->broken_concave,
    };

    if (space->breakables) landing.cost += rebates_net_toll(search, &landing);
    return isinf(landing.cost) || offer(search, landing);
}

/// Offers the goal from a node that has just been settled. Tells whether no other way on from it can be
/// better.
static bool offer_goal(disc_search *search, uint32_t id, bool *is_best_way) {
    search_node last;
    *is_best_way = false;
    if (!find_leg(search, id, search->heading, search->goal, TURN_ANY, &last)) return false;
    if (last.parent == NONE) return true;

    last.cost = checked_cost(search, &last);
    if (isinf(last.cost)) return true;

    // A way round a breakable obstacle may cost less than the straight one through it.
    *is_best_way = search->space->is_uniform && !search->estimator->has_shortcuts &&
                   !(search->space->breakables && pays_toll(search, &last, last.cost));
    if (search->best_to_goal == NONE || last.cost < search->nodes.items[search->best_to_goal].cost)
        search->best_to_goal = search->nodes.count;

    last.stage = NODE_CHECKED;
    return array_push(search->space->memory, &search->nodes, last) &&
           enqueue(search, search->nodes.count - 1);
}

/// A scan goes by centres. The path passes beside them, and a link's end may have moved out of the face that
/// lists it.
static double ellipse_margin(const disc_search *search) { return 4 * search->space->radius + 2 * ROUNDING; }

/// Where the estimate is close to the straight line, little of what a node sees can be on the path. Each
/// further scan of the node takes in several times as much.
static scan_ellipse ellipse_for(const disc_search *search, const search_node *node) {
    const search_space *space = search->space;
    scan_ellipse ellipse = {search->estimator->goal.at, INFINITY};
    if (search->estimator->has_shortcuts || space->cheapest == 0) return ellipse;

    double straight = ipoint_distance(pivot_of(search, node)->centre.at, ellipse.focus);
    double excess = greater(node->estimate / space->cheapest - straight, 0);
    if (node->stage == NODE_SETTLED) excess *= ELLIPSE_GROWTH;

    excess += ELLIPSE_SLACK * straight + 2 * ellipse_margin(search);
    if (excess < WIDEST_ELLIPSE * straight) ellipse.length = straight + excess;
    return ellipse;
}

/// A search with no goal scans as far round a node as it has yet to go.
static scan_ellipse circle_for(const disc_search *search, const search_node *node) {
    double radius = (search->exploration->furthest - node->cost) / search->space->cheapest;
    return (scan_ellipse){pivot_of(search, node)->centre.at, 2 * radius + ellipse_margin(search)};
}

static bool start_scan(disc_search *search, uint32_t id) {
    search_node *node = &search->nodes.items[id];
    const pivot *pivot = pivot_of(search, node);
    search->heading = heading_of(search, node);

    // The next corner's circle may be on the far side of the leg, a whole width from the line of this one's
    // centre.
    scan_sector sector = {.turn = pivot->is_wound ? 0 : node->turn};
    if (sector.turn != 0) {
        sector.first = search->heading;
        sector.last = node->turn == TURN_RIGHT ? pivot->out_unit : vec2_scale(pivot->in_unit, -1);
        sector.margin = 2 * search->space->radius;
    }

    scan_ellipse ellipse = search->exploration ? circle_for(search, node) : ellipse_for(search, node);
    node->stage = NODE_SETTLED;
    search->scanning = id;
    search->scan_count++;
    return scan_start(&search->scan, search->space, pivot->centre, sector, ellipse);
}

static search_status settle(disc_search *search, uint32_t id) {
    search_node *node = &search->nodes.items[id];
    if (node->pivot == search->goal) {
        search->best = id;
        return SEARCH_FOUND;
    }

    pivot *pivot = &search->pivots.pivots.items[node->pivot];
    node->settled_before = pivot->last_settled;
    pivot->last_settled = id;
    if (search->exploration)
        return offer_link(search, id) && start_scan(search, id) ? SEARCH_GOING : SEARCH_NO_MEMORY;

    bool is_best_way;
    search->heading = heading_of(search, node);
    if (!offer_goal(search, id, &is_best_way)) return SEARCH_NO_MEMORY;
    if (is_best_way) return SEARCH_GOING;

    // The start needs an estimate only now that the straight way has failed.
    node = &search->nodes.items[id];
    bool is_start = id == START_NODE;
    if (is_start && !estimate_closely(search->estimator, pivot_of(search, node)->centre, &node->estimate))
        return SEARCH_NO_MEMORY;
    if (is_start) pivots_polygon(&search->pivots, node->pivot)->estimate = node->estimate;

    if (node->estimate < search->best_estimate) {
        search->best = id;
        search->best_estimate = node->estimate;
    }
    return offer_link(search, id) && start_scan(search, id) ? SEARCH_GOING : SEARCH_NO_MEMORY;
}

/// Takes the node at the top of the queue one stage further.
static search_status advance_node(disc_search *search, uint32_t id) {
    search_node *node = &search->nodes.items[id];
    search->space->work += WORK_PER_POP;
    if (node->stage == NODE_SETTLED) return start_scan(search, id) ? SEARCH_GOING : SEARCH_NO_MEMORY;
    if (is_dominated(search, node)) return SEARCH_GOING;
    if (node->stage == NODE_CHECKED) return settle(search, id);

    if (node->stage == NODE_ESTIMATED) {
        // Check its leg against the walls.
        if (!node->is_by_link) node->cost = checked_cost(search, node);
        if (isinf(node->cost)) return SEARCH_GOING;
        node->stage = NODE_CHECKED;
    } else if (!look_estimate_up(search, node)) {
        // The table does not know its pivot, so the estimate takes a sweep from its vertex.
        pivot_vertex *vertex = &pivots_polygon(&search->pivots, node->pivot)[node->vertex];
        mesh_point place = pivots_place_vertex(&search->pivots, search->space, node->pivot, node->vertex);
        if (place.face == NONE) return SEARCH_GOING;
        if (!estimate_closely(search->estimator, place, &vertex->estimate)) return SEARCH_NO_MEMORY;

        node->estimate = vertex->estimate;
        node->stage = NODE_ESTIMATED;
    }
    return enqueue(search, id) ? SEARCH_GOING : SEARCH_NO_MEMORY;
}

/// Puts a node whose scan is over back in the queue, if that has left something out.
static bool finish_scan(disc_search *search) {
    double least = search->scan.least_left_out;
    search->scan.least_left_out = INFINITY;
    if (isinf(least) || search->exploration) return true;

    search_node *node = &search->nodes.items[search->scanning];
    node->estimate = (least - ellipse_margin(search)) * search->space->cheapest;
    return enqueue(search, search->scanning);
}

search_status disc_search_continue(disc_search *search) {
    if (!scan_is_done(&search->scan)) return continue_scan(search) ? SEARCH_GOING : SEARCH_NO_MEMORY;
    if (!finish_scan(search)) return SEARCH_NO_MEMORY;
    if (search->open.count == 0) return SEARCH_EXHAUSTED;
    return advance_node(search, heap_pop(&search->open).index);
}

// A search's life.

bool disc_search_reserve(disc_search *search, const skulk_allocator *memory, const nav_mesh *mesh) {
    return pivots_reset(&search->pivots, memory, mesh) && face_set_reset(&search->seen, memory, mesh);
}

/// Empties the search, but for a node at `start` that has yet to be settled. False if memory runs out.
static bool restart(disc_search *search, search_space *space, mesh_point start) {
    search->space = space;
    search->goal = NONE;
    search->greed = TIE_BREAKING_GREED;
    search->nodes.count = 0;
    search->open.count = 0;
    search->scan_count = 0;
    rebates_restart(search);
    search->best = START_NODE;
    search->best_to_goal = NONE;
    search->best_estimate = INFINITY;
    scan_stop(&search->scan);

    search_node first = {.parent = NONE, .stage = NODE_CHECKED};
    return disc_search_reserve(search, space->memory, space->mesh) &&
           pivots_add_point(&search->pivots, space, start, &first.pivot) &&
           array_push(space->memory, &search->nodes, first);
}

search_status disc_search_start(disc_search *search, search_space *space, estimator *estimator,
                                bool is_backward, mesh_point start, mesh_point goal) {
    search->estimator = estimator;
    search->exploration = NULL;
    search->is_backward = is_backward;

    bool is_ready =
        restart(search, space, start) && pivots_add_point(&search->pivots, space, goal, &search->goal);
    return is_ready ? settle(search, START_NODE) : SEARCH_NO_MEMORY;
}

search_status disc_search_explore(disc_search *search, search_space *space, const exploration *exploration,
                                  mesh_point start) {
    search->estimator = NULL;
    search->exploration = exploration;
    search->is_backward = exploration->is_backward;
    return restart(search, space, start) ? settle(search, START_NODE) : SEARCH_NO_MEMORY;
}

bool disc_search_cost_by(disc_search *search, uint32_t node, mesh_point point, double *cost) {
    ASSERT(search->nodes.items[node].stage == NODE_SETTLED);
    pivot_set *pivots = &search->pivots;
    uint32_t end;
    if (!pivots_add_point(pivots, search->space, point, &end)) return false;

    search_node last;
    vec2 heading = heading_of(search, &search->nodes.items[node]);
    if (!find_leg(search, node, heading, end, TURN_ANY, &last)) return false;
    *cost = last.parent == NONE ? INFINITY : checked_cost(search, &last);

    // The point was the last pivot to be added, and its one vertex the last vertex.
    pivots->pivots.count--;
    pivots->vertices.count--;
    return true;
}

bool disc_search_add_end(disc_search *search, uint32_t node, mesh_point point) {
    uint32_t end;
    if (!array_reserve(search->space->memory, &search->nodes, search->nodes.count + 1)) return false;
    if (!pivots_add_point(&search->pivots, search->space, point, &end)) return false;

    search_node last;
    vec2 heading = heading_of(search, &search->nodes.items[node]);
    if (!find_leg(search, node, heading, end, TURN_ANY, &last)) return false;
    ASSERT(last.parent != NONE);

    last.cost = checked_cost(search, &last);
    search->best = search->nodes.count;
    search->nodes.items[search->nodes.count++] = last;
    return true;
}

void disc_search_drop_end(disc_search *search) {
    search->best = START_NODE;
    search->nodes.count--;
    search->pivots.pivots.count--;
    search->pivots.vertices.count--;
}

search_status disc_search_retarget(disc_search *search, mesh_point goal) {
    ASSERT(scan_is_done(&search->scan));
    search->best_to_goal = NONE;
    search->open.count = 0;
    search->scanning = NONE;
    search->scan_count++;

    // No scan sees the start, so it is tried first.
    bool is_ready = pivots_add_point(&search->pivots, search->space, goal, &search->goal) &&
                    offer_goal_from(search, search->nodes.items[START_NODE].pivot) &&
                    scan_start(&search->scan, search->space, goal, (scan_sector){.turn = 0},
                               (scan_ellipse){.length = INFINITY});
    return is_ready ? SEARCH_GOING : SEARCH_NO_MEMORY;
}

void disc_search_trim(disc_search *search, const skulk_allocator *memory) {
    if (search->nodes.capacity <= MOST_KEPT_NODES) return;

    array_free(memory, &search->nodes);
    array_free(memory, &search->open);
    array_free(memory, &search->pivots.pivots);
    array_free(memory, &search->pivots.vertices);
}

void disc_search_free(disc_search *search, const skulk_allocator *memory) {
    pivots_free(&search->pivots, memory);
    scan_free(memory, &search->scan);
    array_free(memory, &search->nodes);
    array_free(memory, &search->open);
    array_free(memory, &search->seen.stamps);
}
