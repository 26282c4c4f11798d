// One path query, from the caller's points to the caller's corners.
#include "base/error.h"
#include "nav/state.h"
#include "path/glade.h"
#include "path/hubs.h"
#include "path/rough.h"

enum {
    WORK_PER_QUERY = 16,
    WORK_PER_BEND = 2,
    WORK_PER_COLD_STEP = 4,
    MOST_AVOIDING_STEPS = 2000,
    MOST_SIDES = 4
};

/// In the units of budget.h; and how many of those make one of a path's `work`.
enum { MOST_AVOIDING_WORK = 1 << 27, BUDGET_PER_WORK = 512 };

static bool is_allowed(const void *ways, uint32_t face) { return !isinf(graph_face_cost(ways, face)); }
static bool is_reached(const void *ways, uint32_t face) { return graph_reaches(ways, face); }

static void add_bend(nav *nav, graph *ways, mesh_point where, uint32_t border) {
    ways->failed |= !array_push(nav->memory, &nav->bends, (bend){where, NONE, border, 0});
}

/// The weight of the straight walk; FAR if there is none.
static uint64_t straight_weight(const graph *ways, mesh_point start, mesh_point goal) {
    tracer tracer = graph_walker(ways);
    if (!mesh_trace_between(&tracer, start, goal) || graph_crosses_disc(ways, start, goal)) return FAR;
    return (uint64_t)((tracer.sums_cost ? tracer.cost : ipoint_distance(start.at, goal.at)) * ways->scale);
}

/// Adds the bends of the last search, from the start on.
static void add_route(nav *nav, graph *ways) {
    const index_array *route = &nav->query.route;
    for (uint32_t i = 0; i < route->count && !ways->failed; i++) {
        uint32_t at = ways->forward ? route->count - 1 - i : i, id = route->items[at] & ~BY_LINK;
        if (i > 0 && route->items[at + ways->forward] & BY_LINK)
            nav->bends.items[nav->bends.count - 1].link = id / 2;
        const graph_node *node = &ways->nodes.items[id];
        add_bend(nav, ways, node_place(ways, id), node->kind == NODE_GATE ? node->edge : NONE);
    }
}

static bool judge_as_glade(graph *ways) {
    if (ways->is_judged) return ways->is_glade;
    budget own = ways->work;
    ways->is_glade = is_glade(ways);
    ways->is_judged = true;
    ways->work = own;
    return ways->is_glade;
}

static bool can_reach(graph *ways, mesh_point start, mesh_point goal) {
    graph_reach_from(ways, start.face);
    return !ways->failed && graph_reaches(ways, goal.face);
}

static bool search_glade(graph *ways, search *query) {
    query->most_steps = NONE;
    query->marks = NULL;
    if (!can_reach(ways, query->tip, query->root)) return false;
    query->gave_up = !search_run(ways, query);
    return !ways->failed && (query->gave_up || query->best < FAR);
}

/// False if the goal is out of reach.
static bool search_for(nav *nav, graph *ways, mesh_point start, mesh_point goal) {
    search *query = &nav->query;
    query->root = goal;
    query->tip = start;
    query->steps = query->route.count = 0;
    query->gave_up = false;
    if (!is_allowed(ways, goal.face)) return false;
    query->best = straight_weight(ways, start, goal);
    if (query->best < FAR && ways->uniform && ways->shortcuts.count == 0) return true;
    if (judge_as_glade(ways)) return search_glade(ways, query);
    if (ways->table && hub_table_is_ready(ways->table)) {
        hub_table_search(ways, query);
        return query->best < FAR;
    }
    ways->work.left = INT64_MAX;
    // Finding the parts takes a pass over the mesh, so after a change it waits until a search has cost as
    // much.
    query->most_steps = ways->mesh->faces.count / 16;
    query->marks = landmarks_are_ready(nav->landmarks.marks) ? nav->landmarks.marks : NULL;
    if (ways->parts.known || !search_run(ways, query)) {
        query->most_steps = NONE;
        // A straight walk counts even where no edge joins the floors of its ends, as it does with a table.
        if ((query->best == FAR && !can_reach(ways, start, goal)) || !search_run(ways, query)) return false;
    }
    hub_table_earn(ways, query->steps);
    if (!ways->table || ways->table->stage == TABLE_REFUSED)
        landmarks_earn(&nav->landmarks, nav->builder, nav->level, nav->meshes.items[0]->faces.count,
                       query->steps);
    return query->best < FAR;
}

/// A point in a gap of no width is on both sides of it. Lists a place for each side, and returns how many.
static uint32_t find_sides(graph *ways, mesh_point sides[MOST_SIDES]) {
    const nav_mesh *mesh = ways->mesh;
    if (!is_on_edge(mesh, sides[0])) return 1;
    uint32_t count = 1;
    face_cursor cursor;
    faces_in_box(&cursor, mesh, (ibox){sides[0].at, sides[0].at});
    for (mesh_point other = sides[0]; count < MOST_SIDES && (other.face = next_face(&cursor)) != NONE;) {
        if (other.face == sides[0].face || mesh->faces.items[other.face].kind != FACE_FLOOR ||
            !is_allowed(ways, other.face) || !face_holds(mesh, other.face, other.at) ||
            !same_floor(mesh, other, sides[0]))
            continue;
        bool is_new = true;
        graph_fan(ways, other);
        for (uint32_t i = 0; i < ways->fan.count * count; i++)
            is_new &= ways->fan.items[i / count] != sides[i % count].face;
        if (is_new) sides[count++] = other;
    }
    return count;
}

/// As search_for, but takes the best side of each end. A body is on the side that its face says.
static bool search_sides(nav *nav, graph *ways, mesh_point *start, mesh_point *goal, bool is_body) {
    mesh_point starts[MOST_SIDES] = {*start}, goals[MOST_SIDES] = {*goal};
    uint32_t start_count = is_body ? 1 : find_sides(ways, starts), goal_count = find_sides(ways, goals);
    uint64_t best = FAR;
    for (uint32_t i = 0; start_count * goal_count > 1 && i < start_count * goal_count && !ways->failed; i++) {
        if (!search_for(nav, ways, starts[i / goal_count], goals[i % goal_count]) || nav->query.best >= best)
            continue;
        best = nav->query.best;
        *start = starts[i / goal_count];
        *goal = goals[i % goal_count];
    }
    return !ways->failed && search_for(nav, ways, *start, *goal);
}

static mesh_point nearest_reachable(graph *ways, mesh_point start, vec3 goal) {
    graph_parts *parts = &ways->parts;
    graph_reach_from(ways, start.face);
    if (ways->failed) return start;
    if (parts->last_nearest.face == NONE || parts->last_goal.x != goal.x || parts->last_goal.y != goal.y ||
        parts->last_goal.z != goal.z) {
        parts->last_goal = goal;
        if (!mesh_locate(ways->mesh, goal, &(face_filter){is_reached, ways}, &parts->last_nearest))
            parts->last_nearest = start;
    }
    return parts->last_nearest;
}

/// Whether a path that ends at `end` has done all that was asked.
static bool is_complete(const graph *ways, mesh_point end, vec3 goal) {
    const nav_mesh *mesh = ways->mesh, *base = mesh->base;
    vec2 target = to_lattice(&mesh->level->lattice, plan(goal));
    double short_by = vec2_distance(ipoint_to_vec2(end.at), target);
    if (short_by > 2.0 * mesh->lattice_radius + ROUNDING) return false;
    if (short_by <= ROUNDING && !mesh->level->stacked) return true;
    tracer tracer = graph_walker(ways);
    tracer.mesh = base;
    mesh_point meant;
    return mesh_locate(base, mesh_point_position(mesh, end), NULL, &end) &&
           mesh_walk(&tracer, &end, target) && mesh_locate(base, goal, NULL, &meant) &&
           ipoint_distance(end.at, meant.at) <= 2 * ROUNDING && same_floor(base, end, meant);
}

static bool write_path(const nav *nav, const graph *ways, const nav_query *query, nav_path *path) {
    const nav_mesh *mesh = ways->mesh;
    const bend *bends = nav->bends.items;
    uint32_t count = nav->bends.count;
    if (!array_reserve(nav->memory, &path->corners, count)) return false;
    nav_corner *corners = path->corners.items;
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (nav_corner){mesh_point_position(mesh, bends[i].where), bends[i].link};
    corners[count - 1].at = spot_of(mesh, bends[count - 1].where, plan(query->to)).at;
    corners[0].at = spot_of(mesh, bends[0].where, plan(query->from.at)).at;
    path->corners.count = count;
    path->length = path->cost = 0;
    for (uint32_t i = 0; i + 1 < count; i++) {
        double length = vec2_distance(plan(corners[i].at), plan(corners[i + 1].at));
        path->length += length;
        path->cost += bends[i].link != NONE ? graph_link_cost(ways, bends[i].link)
                      : ways->uniform       ? length
                                            : bends[i].cost / mesh->level->lattice.scale;
    }
    return true;
}

static skulk_status finish(nav *nav, graph *ways, const nav_query *query, nav_path *path,
                           skulk_error *error) {
    if (ways->failed) return error_no_memory(error);
    bends_straighten(&nav->bends);
    if (query->from.face != NONE && ways->mesh->lattice_radius == 0 && !nav->level->flat)
        bends_clear_tips(ways, &nav->bends);
    // The charge follows from the result alone, since what the search really cost depends on the caches.
    path->work += WORK_PER_QUERY + WORK_PER_BEND * nav->bends.count;
    return write_path(nav, ways, query, path) ? SKULK_OK : error_no_memory(error);
}

/// Adds the start, the bends of the last search, and the goal.
static void add_way(nav *nav, graph *ways, mesh_point start, mesh_point goal) {
    uint32_t first = nav->bends.count;
    if (nav->query.gave_up) {
        rough_search(ways, start, goal, &nav->bends);
    } else {
        add_bend(nav, ways, start, NONE);
        add_route(nav, ways);
        add_bend(nav, ways, goal, NONE);
    }
    if (!ways->failed && (!ways->uniform || nav->query.gave_up)) bends_refine(ways, &nav->bends, first);
}

static skulk_status avoid_discs(nav *nav, const nav_query *query, mesh_point start, mesh_point goal,
                                nav_path *path, skulk_error *error) {
    graph *ways = graph_create_avoiding(query, start.at, goal.at);
    if (!ways) return error_no_memory(error);
    search *around = &nav->query;
    around->root = start;
    around->tip = goal;
    around->steps = 0;
    around->gave_up = false;
    ways->work.left = MOST_AVOIDING_WORK;
    around->marks = NULL;
    around->most_steps = MOST_AVOIDING_STEPS;
    around->best = straight_weight(ways, start, goal);
    if (search_run(ways, around) && around->best < FAR) {
        add_way(nav, ways, start, goal);
    } else {
        add_bend(nav, ways, start, NONE);
        path->complete = false;
    }
    path->work += WORK_PER_COLD_STEP * (around->steps + 8 * ways->disc_count);
    skulk_status status = finish(nav, ways, query, path, error);
    graph_destroy(ways);
    return status;
}

/// A body in a barred area first walks straight out of it. False, with `start` as it was, if it cannot.
static bool leave_barred(nav *nav, graph *ways, mesh_point *start) {
    if (is_allowed(ways, start->face)) return true;
    tracer tracer = {.mesh = ways->mesh};
    mesh_point out, end = *start;
    if (!mesh_locate(ways->mesh, mesh_point_position(ways->mesh, *start), &(face_filter){is_allowed, ways},
                     &out) ||
        !mesh_walk(&tracer, &end, ipoint_to_vec2(out.at)) || !same_floor(ways->mesh, end, out))
        return false;
    add_bend(nav, ways, *start, NONE);
    if (!ways->failed) nav->bends.items[0].cost = ipoint_distance(start->at, out.at);
    *start = out;
    return true;
}

skulk_status nav_find_path(nav *nav, const nav_query *query, nav_path *path, skulk_error *error) {
    mesh_point start, goal;
    if (!vec3_is_finite(query->from.at) || !vec3_is_finite(query->to))
        return error_set(error, SKULK_INVALID, "an end of the path is NaN or infinite");
    if (!mesh_point_of_spot(query->mesh, query->from, &start) ||
        !mesh_locate(query->mesh, query->to, NULL, &goal))
        return error_set(error, SKULK_NOT_FOUND, "no floor is wide enough for a radius of %g",
                         query->mesh->radius);
    graph *ways = graph_for(query->mesh, query->prices, query->price_count, nav->cost_version);
    if (!ways) return error_no_memory(error);
    nav->bends.count = path->work = 0;
    ways->work.left = GLADE_WORK;
    if (!leave_barred(nav, ways, &start)) {
        path->complete = false;
        add_bend(nav, ways, start, NONE);
        return finish(nav, ways, query, path, error);
    }
    if (!search_sides(nav, ways, &start, &goal, query->from.face != NONE)) {
        goal = nearest_reachable(ways, start, query->to);
        if (!search_sides(nav, ways, &start, &goal, true)) {
            goal = start;
            nav->query.route.count = 0;
        }
    }
    if (ways->failed) return error_no_memory(error);
    if (ways->is_glade) path->work = (uint32_t)((GLADE_WORK - ways->work.left) / BUDGET_PER_WORK);
    path->complete = is_complete(ways, goal, query->to);
    graph_trim(ways);
    if (query->avoid_count) return avoid_discs(nav, query, start, goal, path, error);
    add_way(nav, ways, start, goal);
    return finish(nav, ways, query, path, error);
}

skulk_status nav_prepare(nav *nav, nav_mesh *mesh, uint64_t most_work, skulk_error *error) {
    graph *ways = graph_for(mesh, NULL, 0, nav->cost_version);
    return ways && (judge_as_glade(ways) || hub_table_build(ways, most_work)) ? SKULK_OK
                                                                              : error_no_memory(error);
}
