#include "planner/estimate.h"

#include "planner/work.h"

/// What is added to the estimate of a point from which the bare level has no way. It is finite, so that a
/// search that must go everywhere still does, nearest first.
static const double OUT_OF_REACH = 1e15;

/// The ends of a link move to where the disc fits, so they need not be where the table has them. A path may
/// save so many radii by that.
static const double RADII_SAVED_AT_LINKS = 4;

void estimator_open(estimator *estimator, search_space *space, estimate_source source) {
    estimator->space = space;
    estimator->source = source;
    if (!source.has_bare_tables && !source.has_edited_tables) estimator->source.nav = NULL;
    estimator->is_bound_aimed = false;
}

void estimator_free(estimator *estimator) { nav_bound_free(&estimator->bound); }

/// Notes a link that is entered at `end`, if it may be cheaper than any walk.
static void note_shortcut(estimator *estimator, uint32_t end) {
    const search_space *space = estimator->space;
    const prepared_level *level = space->mesh->level;
    vec2 entry = to_lattice(&level->lattice, plan(link_end_position(level, end)));
    vec2 exit = to_lattice(&level->lattice, plan(link_end_position(level, link_other_end(end))));
    double moved = space_furthest_move(space);

    // A link that has no cost of its own costs its length, which is no less than the walk.
    double cost = space_link_price(space, end / 2) * level->lattice.scale;
    if (cost < 0 || cost >= (vec2_distance(entry, exit) + 2 * moved) * space->cheapest) return;

    double onward =
        greater(vec2_distance(exit, ipoint_to_vec2(estimator->goal.at)) - moved, 0) * space->cheapest;
    estimator->has_shortcuts = true;
    estimator->by_shortcut = lesser(estimator->by_shortcut, cost + onward);
}

void estimator_aim(estimator *estimator, mesh_point goal) {
    search_space *space = estimator->space;
    estimator->goal = goal;
    estimator->is_bound_aimed = false;
    estimator->has_shortcuts = false;
    estimator->by_shortcut = INFINITY;

    uint32_t end_count = space->mesh->level->link_ends.count;
    for (uint32_t end = 0; end < end_count; end++)
        if (space_can_enter_link(space, end)) note_shortcut(estimator, end);
    space->work += WORK_PER_PRICE * (uint64_t)end_count * (2 + space->query->price_count);
}

double estimate_by_straight_line(const estimator *estimator, ipoint from) {
    return lesser(ipoint_distance(from, estimator->goal.at) * estimator->space->cheapest,
                  estimator->by_shortcut);
}

/// Whether the disc is so small that the table's mesh may have its centre on the far side of a wall.
static bool can_stand_on_walls(const search_space *space) { return space->radius < INSET; }

/// The position by which to look a place up in a table. False if none is sure to be on its side of the walls.
static bool find_lookup_position(const search_space *space, mesh_point place, vec3 *position) {
    if (can_stand_on_walls(space) && !step_into_face(space->mesh, &place)) return false;

    *position = mesh_point_position(space->mesh, place);
    return true;
}

static bool aim_bound(estimator *estimator) {
    const search_space *space = estimator->space;
    const plan_query *query = space->query;
    nav_bound_goal goal = {
        .radius = query->edited.has_own_bounds ? query->radius : 0,
        .name_costs = space->mesh->name_costs,
        .prices = query->prices,
        .price_count = query->price_count,
    };

    const estimate_source *source = &estimator->source;
    nav_bound *bound = &estimator->bound;
    bound->work = 0;
    if (!find_lookup_position(space, estimator->goal, &goal.at)) {
        bound->kind = NAV_BOUND_NONE;
        estimator->is_bound_aimed = true;
        return true;
    }

    if (source->has_edited_tables && nav_bound_aim_with_edits(source->nav, bound, &goal, NULL) != SKULK_OK)
        return false;

    bool needs_bare_tables =
        !source->has_edited_tables || (source->has_bare_tables && bound->kind == NAV_BOUND_NONE);
    goal.radius = query->is_common_radius ? query->radius : 0;
    if (needs_bare_tables && nav_bound_aim(source->nav, bound, &goal, NULL) != SKULK_OK) return false;

    estimator->is_bound_aimed = true;
    return true;
}

static bool has_bound(const estimator *estimator) {
    return estimator->source.nav && estimator->bound.kind != NAV_BOUND_NONE;
}

bool estimator_has_table(const estimator *estimator) {
    return estimator->is_bound_aimed && estimator->bound.kind == NAV_BOUND_TABLE;
}

/// Makes an estimate of what the bound has just given for a place `offset` from `from`, and charges for it.
static double from_bound(estimator *estimator, double bound, ipoint from, double offset) {
    search_space *space = estimator->space;
    space->work += (uint64_t)estimator->bound.work;
    estimator->bound.work = 0;

    double straight = estimate_by_straight_line(estimator, from);
    if (isinf(bound)) return OUT_OF_REACH + straight;

    bool has_moved_links = space->mesh->level->link_ends.count > 0;
    double saved = offset + (has_moved_links ? RADII_SAVED_AT_LINKS * space->radius : 0);
    return greater(bound * space->mesh->level->lattice.scale - saved, straight);
}

bool estimate_closely(estimator *estimator, mesh_point from, double *out) {
    *out = estimate_by_straight_line(estimator, from.at);
    if (!estimator->source.nav) return true;
    if (!estimator->is_bound_aimed && !aim_bound(estimator)) return false;

    vec3 position;
    double bound = 0;
    bool can_look_up = find_lookup_position(estimator->space, from, &position);
    if (can_look_up && !nav_bound_from_point(&estimator->bound, position, &bound)) return false;
    *out = from_bound(estimator, bound, from.at, 0);
    return true;
}

/// A corner is no nearer to the goal than the pivot that sees it, less the way between them. That can show
/// that the goal is out of its sight, which saves the table a test. A line of sight proves nothing of a table
/// for a radius.
static double least_bare_distance(const estimator *estimator, const pivot *pivot, estimate_hint hint) {
    const search_space *space = estimator->space;
    bool is_walkable = pivot->is_corner && space->is_plain && estimator->bound.radius == 0;
    if (!is_walkable || estimate_is_out_of_reach(hint.estimate)) return 0;

    // The table's goal may have been moved by INSET, and as much again covers the rounding.
    double moved = can_stand_on_walls(space) ? 2 * INSET : 0;
    return hint.estimate - ipoint_distance(hint.centre, pivot->centre.at) - space->radius - moved;
}

double estimate_quickly(estimator *estimator, const pivot *pivot, ipoint vertex, estimate_hint hint) {
    if (!has_bound(estimator)) return estimate_by_straight_line(estimator, vertex);
    ASSERT(estimator->is_bound_aimed);

    // A table for the disc's own radius knows the vertex, and one for radius 0 the corner.
    const search_space *space = estimator->space;
    ipoint known = estimator->bound.radius > 0 ? vertex : pivot->centre.at;
    double height = mesh_point_position(space->mesh, pivot->centre).z;

    double bound;
    double least = least_bare_distance(estimator, pivot, hint);
    if (!nav_bound_from_node(&estimator->bound, known, height, least, &bound)) return -1;

    double rate = space->is_plain ? 1 : lesser(space_face_cost(space, pivot->centre.face), space->dearest);
    return from_bound(estimator, bound, vertex, rate * ipoint_distance(known, vertex));
}

bool estimate_is_out_of_reach(double estimate) { return estimate >= OUT_OF_REACH; }
