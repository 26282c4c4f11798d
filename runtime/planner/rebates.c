#include "planner/rebates.h"

#include "planner/work.h"

/// An obstacle's cost is so many halves.
enum { WHOLE = 2 };

// The legs of a node.

static mesh_point place_of(const disc_search *search, const search_node *node, int vertex) {
    return pivots_polygon(&search->pivots, node->pivot)[vertex].place;
}

/// A node is reached by the sides of its parent's polygon and one straight leg, or else by the two ends of a
/// link.
static int count_legs(const disc_search *search, const search_node *node) {
    if (node->is_by_link) return 2;

    int arrival = search->nodes.items[node->parent].vertex;
    return imax(arrival, node->departure) - imin(arrival, node->departure) + 1;
}

static swept_leg leg_at(const disc_search *search, const search_node *node, int index) {
    const search_node *parent = &search->nodes.items[node->parent];
    if (node->is_by_link)
        return space_swept_link_end(search->space,
                                    search->pivots.pivots.items[(index ? node : parent)->pivot].centre);

    int step = node->departure < parent->vertex ? -1 : 1;
    int vertex = parent->vertex + step * index;
    mesh_point from = place_of(search, parent, vertex);
    if (vertex != node->departure)
        return space_swept_leg(search->space, from, place_of(search, parent, vertex + step), false);
    return space_swept_leg(search->space, from, place_of(search, node, node->vertex),
                           disc_search_is_grazing(search, node));
}

/// How many halves of an obstacle the way has paid before one of a node's legs, up to the whole.
static int count_paid_halves(disc_search *search, const search_node *node, int leg,
                             const obstacle *obstacle) {
    int halves = 0;
    for (;;) {
        search->space->work += WORK_PER_NEAR_POINT * (uint64_t)leg;
        for (int i = 0; i < leg; i++) {
            swept_leg earlier = leg_at(search, node, i);
            halves += breakable_halves(obstacle, &earlier);
        }

        node = &search->nodes.items[node->parent];
        if (halves >= WHOLE || !node->has_broken) return imin(halves, WHOLE);
        leg = count_legs(search, node);
    }
}

// Concave obstacles.

static bool is_concave(const obstacle *obstacle) {
    const ipoint *points = obstacle->outline.items;
    uint32_t count = obstacle->outline.count;
    bool turns_left = false;
    bool turns_right = false;
    for (uint32_t i = 0; i < count; i++) {
        int64_t turn = orient(points[i], points[(i + 1) % count], points[(i + 2) % count]);
        turns_left |= turn > 0;
        turns_right |= turn < 0;
    }
    return turns_left && turns_right;
}

void rebates_restart(disc_search *search) {
    search_space *space = search->space;
    search->concave_count = 0;
    search->may_meet_concave = false;
    if (!space->breakables) return;

    obstacle_cursor cursor;
    obstacles_in_box(&cursor, space->breakables, space->mesh->level->box);
    for (const obstacle *obstacle; !search->may_meet_concave && (obstacle = next_obstacle(&cursor)) != NULL;)
        search->may_meet_concave = obstacle_is_breakable(obstacle) && is_concave(obstacle);
    space->work += WORK_PER_NEAR_POINT * (uint64_t)cursor.visited;
}

/// The bit that stands for an obstacle in a node's `broken_concave`; or 0.
static uint8_t bit_of(disc_search *search, const obstacle *obstacle) {
    if (!search->may_meet_concave) return 0;

    uint32_t at = 0;
    while (at < search->concave_count && search->concave[at] != obstacle) at++;
    if (at == search->concave_count) {
        if (at == MOST_CONCAVE_OBSTACLES || !is_concave(obstacle)) return 0;
        search->concave[search->concave_count++] = obstacle;
    }
    return (uint8_t)(1U << at);
}

double rebates_advantage(const disc_search *search, const search_node *node, const search_node *other) {
    double advantage = 0;
    for (uint32_t i = 0; i < search->concave_count; i++)
        if ((node->broken_concave & ~other->broken_concave) >> i & 1)
            advantage += search->concave[i]->traits.cost;
    return advantage * search->space->breaking_rate;
}

// Rebates.

typedef struct toll_tally {
    disc_search *search;
    search_node *node;
    int leg;
    double toll, rebate; ///< In the level's units.
} toll_tally;

static void note_toll(void *user, const obstacle *obstacle, int halves) {
    toll_tally *tally = user;
    int excess = count_paid_halves(tally->search, tally->node, tally->leg, obstacle) + halves - WHOLE;
    tally->toll += obstacle->traits.cost * halves / WHOLE;
    if (excess > 0) tally->rebate += obstacle->traits.cost * excess / WHOLE;

    tally->node->has_broken = true;
    tally->node->broken_concave |= bit_of(tally->search, obstacle);
}

static toll_tally tally_tolls(disc_search *search, search_node *node) {
    search_space *space = search->space;
    toll_tally tally = {.search = search, .node = node};
    for (; tally.leg < count_legs(search, node); tally.leg++)
        breakables_visit_tolls(space->breakables, leg_at(search, node, tally.leg),
                               (toll_visitor){note_toll, &tally}, &space->work);
    return tally;
}

double rebates_settle(disc_search *search, search_node *node) {
    node->has_broken = true;

    // A straight leg alone cannot come to a convex obstacle twice.
    bool is_first_toll = !search->nodes.items[node->parent].has_broken && count_legs(search, node) == 1;
    if (is_first_toll && !search->may_meet_concave) return 0;
    return tally_tolls(search, node).rebate * search->space->breaking_rate;
}

double rebates_net_toll(disc_search *search, search_node *node) {
    toll_tally tally = tally_tolls(search, node);
    return (tally.toll - tally.rebate) * search->space->breaking_rate;
}
