// Dijkstra's algorithm over places that a disc can slide to, one to a cell of a lattice.
#include "crowd/refuge.h"

#include "crowd/neighbours.h"

enum { MOST_NODES = 224, CELL_SLOTS = 512, MOST_OCCUPANTS = 24, NO_NODE = UINT16_MAX };

/// The lattice's spacing, in radii of the searcher; or, if that is more, as a share of the widest
/// reservation's reach.
static const double SPACING_RADII = 1.3;
static const double SPACING_SHARE = 0.45;
/// The angle, in radians, by which each attempt turns the lattice.
static const double ATTEMPT_ANGLE = 0.55;
/// A step passes a body that it comes no nearer to than this share of their two radii.
static const double PASSING = 0.97;
/// What each step costs more, in steps, where it needs the place of one who must then make way in turn.
static const double OCCUPIED_STEPS = 2;
/// Two that change places at a fork keep this many times their two radii off each other's paths.
static const double FORK_MARGIN = 1.05;

typedef struct node {
    nav_spot spot;
    double cost;
    double length; ///< Of the way to it.
    int32_t cell[3];
    uint16_t parent;
    bool is_open;
} node;

typedef struct search {
    const crowd *crowd;
    const refuge_query *query;
    const body *body; ///< The one whose disc slides.
    uint32_t ignored; ///< Another that is no obstacle, or NONE.
    vec2 forbidden;   ///< The search may not set out in this direction. It is zero if it may in any.
    vec2 axis;
    double spacing;
    node nodes[MOST_NODES];
    uint32_t count;
    uint16_t cells[CELL_SLOTS]; ///< A hash table of the nodes.
    bool is_full;
} search;

static double distance_to_leg(vec3 from, vec3 to, vec3 point) {
    return vec2_distance(nearest_on_segment(plan(from), plan(to), plan(point)), plan(point));
}

const reserved_leg *reservations_find(const reservations *reservations, vec3 point, double share) {
    for (const reserved_leg *leg = reservations->legs; leg < reservations->legs + reservations->count;
         leg++) {
        double slack = reservations->height_slack + leg->reach;
        bool is_level = point.z >= lesser(leg->from.z, leg->to.z) - slack &&
                        point.z <= greater(leg->from.z, leg->to.z) + slack;
        if (is_level && distance_to_leg(leg->from, leg->to, point) < share * leg->reach) return leg;
    }
    return NULL;
}

/// Fills `cell`, and returns its slot in the table, which holds NO_NODE if no node is in that cell.
static uint16_t *find_cell(search *search, vec3 at, int32_t cell[3]) {
    vec3 offset = vec3_sub(at, search->nodes[0].spot.at);
    vec2 seen = vec2_scale(vec2_seen(plan(offset), search->axis), 1 / search->spacing);
    double storey = search->body->build->mesh->level->stacked ? offset.z / (2 * search->spacing) : 0;
    const double coordinates[3] = {seen.x, seen.y, storey};

    uint64_t hash = 0;
    for (int i = 0; i < 3; i++) {
        cell[i] = (int32_t)floor(clamp(coordinates[i], -INT16_MAX, INT16_MAX) + 0.5);
        hash = hash << 16 | (uint16_t)cell[i];
    }

    for (uint64_t slot = random_mix(hash);; slot++) {
        uint16_t *entry = &search->cells[slot % CELL_SLOTS];
        if (*entry == NO_NODE || memcmp(search->nodes[*entry].cell, cell, sizeof(int32_t[3])) == 0)
            return entry;
    }
}

static void start_search(search *search, const crowd *crowd, const refuge_query *query, uint32_t slot,
                         double reach) {
    search->crowd = crowd;
    search->query = query;
    search->body = &crowd->bodies[slot];
    search->ignored = NONE;
    search->forbidden = (vec2){0, 0};
    search->axis = vec2_from_angle(ATTEMPT_ANGLE * query->attempt);
    search->spacing = greater(SPACING_RADII * search->body->build->size, SPACING_SHARE * reach);
    search->is_full = false;
    for (size_t i = 0; i < CELL_SLOTS; i++) search->cells[i] = NO_NODE;

    search->nodes[0] = (node){.spot = search->body->spot, .parent = NO_NODE, .is_open = true};
    search->count = 1;
    *find_cell(search, search->body->spot.at, search->nodes[0].cell) = 0;
}

static bool is_barrier(const search *search, uint32_t slot) {
    const refuge_query *query = search->query;
    for (uint32_t i = 0; i < query->barrier_count; i++)
        if (query->barriers[i] == slot) return true;

    const retreat *retreat = retreat_of(search->crowd, &search->crowd->bodies[slot]);
    if (retreat && retreat->state == RETREAT_CORNERED && retreat->leader == query->leader) return true;
    return (search->crowd->now[slot].flags & (FIXED | WALKING)) == FIXED;
}

/// The bodies near a node.
typedef struct occupants {
    uint32_t slots[MOST_OCCUPANTS];
    uint32_t count;
} occupants;

static void find_occupants(const search *search, vec3 at, occupants *out) {
    const crowd *crowd = search->crowd;
    double radius = search->body->build->radius;
    uint32_t found[4 * MOST_OCCUPANTS];
    double reach = radius + 1.5 * search->spacing;
    uint32_t count = crowd_gather(crowd, plan(at), reach, found, COUNT_OF(found));

    presence here = crowd->now[search->body - crowd->bodies];
    here.at = plan(at);
    here.z = narrow(at.z);
    out->count = 0;
    for (uint32_t i = 0; i < count && out->count < MOST_OCCUPANTS; i++) {
        const presence *other = &crowd->now[found[i]];
        if (&crowd->bodies[found[i]] == search->body || found[i] == search->ignored ||
            !(other->flags & SOLID))
            continue;
        if (vec2_distance(other->at, here.at) < reach + other->radius && neighbours_are_level(&here, other))
            out->slots[out->count++] = found[i];
    }
}

/// What the bodies on a step add to its cost. It is infinite if one cannot be passed.
static double crowding(const search *search, const occupants *occupants, vec3 from, vec3 to) {
    double cost = 0;
    for (uint32_t i = 0; i < occupants->count; i++) {
        const presence *other = &search->crowd->now[occupants->slots[i]];
        double radii = search->body->build->radius + other->radius;
        double nearest = distance_to_leg(from, to, presence_point(other));
        if (nearest >= PASSING * radii || nearest >= vec2_distance(plan(from), other->at)) continue;

        if (is_barrier(search, occupants->slots[i])) return INFINITY;
        cost += OCCUPIED_STEPS * search->spacing;
    }
    return cost;
}

static bool sets_out_wrongly(const search *search, vec3 at) {
    vec2 offset = vec2_sub(plan(at), plan(search->nodes[0].spot.at));
    double near = 2 * search->spacing + search->body->build->radius;
    return vec2_dot(offset, search->forbidden) > 0 && vec2_square(offset) < near * near;
}

static void expand(search *search, uint16_t index) {
    static const vec2 STEPS[] = {{1, 0}, {0, 1}, {-1, 0}, {0, -1}, {1, 1}, {-1, 1}, {-1, -1}, {1, -1}};
    const node from = search->nodes[index];
    occupants occupants;
    find_occupants(search, from.spot.at, &occupants);

    for (size_t i = 0; i < COUNT_OF(STEPS); i++) {
        vec2 to = vec2_along(plan(from.spot.at), vec2_turn(STEPS[i], search->axis), search->spacing);
        node next = {.spot = from.spot, .parent = index, .is_open = true};
        if (*find_cell(search, (vec3){to.x, to.y, from.spot.at.z}, next.cell) != NO_NODE) continue;

        disc_slide(&search->body->build->disc, &next.spot, to);
        uint16_t *entry = find_cell(search, next.spot.at, next.cell);
        if (*entry != NO_NODE || sets_out_wrongly(search, next.spot.at)) continue;

        double length = vec2_distance(plan(from.spot.at), plan(next.spot.at));
        next.length = from.length + length;
        next.cost = from.cost + length + crowding(search, &occupants, from.spot.at, next.spot.at);
        if (next.cost == INFINITY) continue;

        search->is_full = search->count == MOST_NODES;
        if (search->is_full) return;
        *entry = (uint16_t)search->count;
        search->nodes[search->count++] = next;
    }
}

/// Closes the cheapest open node, and returns it; or NO_NODE.
static uint16_t close_cheapest(search *search) {
    uint16_t best = NO_NODE;
    for (uint32_t i = 0; i < search->count; i++)
        if (search->nodes[i].is_open && (best == NO_NODE || search->nodes[i].cost < search->nodes[best].cost))
            best = (uint16_t)i;
    if (best != NO_NODE) search->nodes[best].is_open = false;
    return best;
}

static uint16_t furthest_node(const search *search) {
    uint16_t best = 0;
    for (uint16_t i = 1; i < search->count; i++)
        if (search->nodes[i].length > search->nodes[best].length) best = i;
    return best;
}

/// Whether a body can walk straight from one spot to a node, past those that it cannot push.
static bool is_straight(const search *search, const body *body, nav_spot from, const node *to) {
    nav_spot reached = from;
    if (!disc_walk(&body->build->disc, &reached, plan(to->spot.at))) return false;
    if (fabs(reached.at.z - to->spot.at.z) > body->build->headroom) return false;

    for (uint32_t i = 0; i < search->query->barrier_count; i++) {
        const presence *other = &search->crowd->now[search->query->barriers[i]];
        double nearest = distance_to_leg(from.at, to->spot.at, presence_point(other));
        bool comes_nearer = nearest < vec2_distance(plan(from.at), other->at);
        if (comes_nearer && nearest < PASSING * (body->build->radius + other->radius)) return false;
    }
    return true;
}

/// Writes the way to a node, for a body that is at the start of the search or near it, and pulls it taut.
static void write_path(const search *search, const body *body, uint16_t last, refuge_path *out) {
    uint16_t chain[MOST_NODES];
    uint32_t left = 0;
    for (uint16_t index = last; index != NO_NODE; index = search->nodes[index].parent) chain[left++] = index;

    // A body that the search did not start from joins the way at the node that is nearest to it.
    vec2 at = plan(body->spot.at);
    while (left > 1 && squared_distance(plan(search->nodes[chain[left - 2]].spot.at), at) <
                           squared_distance(plan(search->nodes[chain[left - 1]].spot.at), at))
        left--;
    if (body == search->body) left--;

    vec3 corners[RETREAT_CORNERS];
    uint32_t count = 0;
    for (nav_spot from = body->spot; left > 0 && count < RETREAT_CORNERS; left--) {
        // Each try looks twice as far as the last, since a long lane has hundreds of nodes.
        for (uint32_t leap = 1; leap < left; leap *= 2) {
            if (!is_straight(search, body, from, &search->nodes[chain[left - 1 - leap]])) break;
            left -= leap;
        }
        while (left > 1 && is_straight(search, body, from, &search->nodes[chain[left - 2]])) left--;
        from = search->nodes[chain[left - 1]].spot;
        corners[count++] = from.at;
    }

    *out = (refuge_path){.count = (uint8_t)count, .is_partial = left > 0, .junction = body->spot.at};
    for (uint32_t i = 0; i < count; i++) out->corners[i] = corners[count - 1 - i];
}

/// The point of the reserved ways that is nearest to where the way to a node last leaves them.
static vec3 find_junction(const search *search, uint16_t last) {
    const reservations *reservations = &search->query->reservations;
    for (uint16_t index = last; index != NO_NODE; index = search->nodes[index].parent) {
        vec3 at = search->nodes[index].spot.at;
        const reserved_leg *leg = reservations_find(reservations, at, 1);
        if (!leg) continue;
        vec2 nearest = nearest_on_segment(plan(leg->from), plan(leg->to), plan(at));
        return (vec3){nearest.x, nearest.y, at.z};
    }

    // The body is in nobody's way, but touches the leader. It waits until that has moved on.
    return reservations->count > 0 ? reservations->legs[0].from : search->body->spot.at;
}

double refuge_find(crowd *crowd, const refuge_query *query, refuge_path *out) {
    double reach = 0;
    for (uint32_t i = 0; i < query->reservations.count; i++)
        reach = greater(reach, query->reservations.legs[i].reach);
    search search;
    start_search(&search, crowd, query, query->slot, reach);

    uint16_t last = close_cheapest(&search);
    while (last != NO_NODE && reservations_find(&query->reservations, search.nodes[last].spot.at, 1)) {
        if (!search.is_full) expand(&search, last);
        last = close_cheapest(&search);
    }
    crowd->search_credit -= search.count;
    if (last == NO_NODE && !search.is_full) return INFINITY;

    bool is_partial = last == NO_NODE;
    if (is_partial) last = furthest_node(&search);
    write_path(&search, search.body, last, out);
    out->is_partial |= is_partial;
    out->junction = find_junction(&search, last);
    return search.nodes[last].cost * (is_partial ? 2 : 1);
}

/// Whether each of two nodes is `reach` from the way to the other. If so, sets `fork` to where those ways
/// part.
static bool are_in_two_branches(const search *search, uint16_t one, uint16_t other, double reach,
                                uint16_t *fork) {
    const node *nodes = search->nodes;
    const uint16_t ends[2] = {one, other};
    uint16_t ways[2] = {one, other};
    while (ways[0] != ways[1]) {
        int side = nodes[ways[0]].length >= nodes[ways[1]].length ? 0 : 1;
        const node *node = &nodes[ways[side]];
        if (node->parent == NO_NODE) return false;
        if (distance_to_leg(node->spot.at, nodes[node->parent].spot.at, nodes[ends[1 - side]].spot.at) <
            reach)
            return false;
        ways[side] = node->parent;
    }
    *fork = ways[0];
    return ways[0] != one && ways[0] != other;
}

/// The nodes of the way to one, from that back to the start.
typedef struct trail {
    uint16_t nodes[MOST_NODES];
    uint32_t count;
} trail;

/// The node of a trail that is least far along it, of those that are at least `length` along; or its end.
static const node *node_abreast(const search *search, const trail *trail, double length) {
    uint32_t low = 0;
    uint32_t high = trail->count;
    while (high - low > 1) {
        uint32_t middle = (low + high) / 2;
        if (search->nodes[trail->nodes[middle]].length >= length)
            low = middle;
        else
            high = middle;
    }
    return &search->nodes[trail->nodes[low]];
}

/// A closed node that is in another branch than `last`, and is in nobody's way; or NO_NODE.
static uint16_t find_other_branch(const search *search, uint16_t last, double reach, uint16_t *fork) {
    trail trail = {.nodes = {last}, .count = 1};
    for (uint16_t index = search->nodes[last].parent; index != NO_NODE; index = search->nodes[index].parent)
        trail.nodes[trail.count++] = index;

    for (uint16_t index = 1; index < search->count; index++) {
        // In a long passage nearly every node is beside the trail, which is quick to see.
        const node *node = &search->nodes[index];
        if (node->is_open) continue;
        vec2 abreast = plan(node_abreast(search, &trail, node->length)->spot.at);
        if (squared_distance(abreast, plan(node->spot.at)) < reach * reach) continue;

        bool is_branch = are_in_two_branches(search, index, last, reach, fork);
        if (is_branch && !reservations_find(&search->query->reservations, node->spot.at, 1)) return index;
    }
    return NO_NODE;
}

bool refuge_find_fork(crowd *crowd, const refuge_query *query, uint32_t cornered, refuge_path *leader_path,
                      refuge_path *cornered_path) {
    const body *leader = &crowd->bodies[query->leader];
    const body *other = &crowd->bodies[cornered];
    double reach = FORK_MARGIN * (leader->build->radius + other->build->radius);

    // The larger of the two searches, so that both fit wherever it goes.
    search search;
    bool is_other_larger = other->build->radius > leader->build->radius;
    start_search(&search, crowd, query, is_other_larger ? cornered : query->leader, reach);
    search.ignored = is_other_larger ? query->leader : cornered;
    search.forbidden = vec2_sub(plan(other->spot.at), plan(leader->spot.at));

    uint16_t last = NO_NODE;
    uint16_t branch = NO_NODE;
    uint16_t fork = 0;
    while (branch == NO_NODE && (last = close_cheapest(&search)) != NO_NODE) {
        if (!reservations_find(&query->reservations, search.nodes[last].spot.at, 1))
            branch = find_other_branch(&search, last, reach, &fork);
        if (branch == NO_NODE && !search.is_full) expand(&search, last);
    }
    crowd->search_credit -= search.count;
    if (branch == NO_NODE && !search.is_full) return false;

    // With no fork in reach, both back as far as the search went, and try again from there.
    if (branch == NO_NODE) {
        last = branch = furthest_node(&search);
        double length = search.nodes[last].length;
        while (branch != 0 && length - search.nodes[branch].length < reach)
            branch = search.nodes[branch].parent;
        fork = branch;
    }

    // The leader is in front, so it takes the further branch; but they swap if that has been tried.
    bool swaps = query->attempt % 2 == 1 && fork != branch;
    write_path(&search, leader, swaps ? branch : last, leader_path);
    write_path(&search, other, swaps ? last : branch, cornered_path);
    leader_path->is_partial |= fork == branch;
    leader_path->junction = cornered_path->junction = search.nodes[fork].spot.at;
    return true;
}
