// Places the ends of a query, picks the method that finds the route between them, and writes out the path.
#include "path/pathfinder.h"

#include "base/error.h"
#include "path/density.h"
#include "path/face_search.h"

/// In nanoseconds or so.
enum { WORK_PER_QUERY = 1500, WORK_PER_BEND = 30, WORK_PER_PRICED_BEND = 4000, WORK_FOR_NEAREST = 20000 };

/// Finding the connected components costs about as much as one step of a search for so many faces.
enum { FACES_PER_STEP = 16 };

/// One query in progress.
typedef struct query {
    pathfinder *pathfinder;
    const path_request *request;
    roadmap *roadmap; ///< NULL on an obstacle graph.
    graph *graph;
    search_caches *caches;
    const nav_mesh *base; ///< The mesh of radius 0, with the same obstacles.
    search *search;
    path_scratch *scratch;

    mesh_point start, goal;
    const graph *route_graph; ///< The graph whose nodes the search's route names.
} query;

void pathfinder_free(pathfinder *pathfinder) {
    const skulk_allocator *memory = pathfinder->scratch.memory;
    search_free(memory, &pathfinder->search);
    array_free(memory, &pathfinder->bends);
    path_scratch_free(&pathfinder->scratch);
}

// The route between two places.

static uint64_t straight_weight(const graph *graph, mesh_point start, mesh_point goal) {
    double cost = graph_straight_cost(graph, start, goal);
    return isinf(cost) ? UNREACHED : (uint64_t)(cost * graph->prices.scale);
}

static bool can_reach(query *query, mesh_point start, mesh_point goal) {
    components *components = &query->roadmap->components;
    query->scratch->failed |= !components_flood_from(components, query->graph, start.face);
    return !query->scratch->failed && components_reach(components, goal.face);
}

static bool run_search(query *query, uint32_t most_steps) {
    pathfinder *pathfinder = query->pathfinder;
    search *search = query->search;
    search->steps = 0;
    search->most_steps = most_steps;
    bool has_finished = search_run(search, query->graph, query->caches, query->scratch);

    pathfinder->steps += search->steps;
    pathfinder->has_tie |= search->is_tied;
    pathfinder->method = PATH_BY_SEARCH;
    if (search->was_guided)
        pathfinder->method = search->guide->kind == GUIDE_LANDMARKS ? PATH_BY_SEARCH_WITH_LANDMARKS
                                                                    : PATH_BY_SEARCH_WITH_TABLE;
    return has_finished;
}

static bool search_dense_graph(query *query) {
    search *search = query->search;
    search->is_dense = true;
    search->work_limit = DENSE_QUERY_WORK;
    if (!can_reach(query, search->tip, search->root)) return false;
    if (run_search(query, NONE)) return search->weight < UNREACHED;

    query->pathfinder->method = PATH_BY_FACE_SEARCH;
    return !query->scratch->failed;
}

static bool search_sparse_graph(query *query) {
    search *search = query->search;
    const nav_mesh *mesh = query->graph->mesh;
    search->guide = query->request->guide;
    search->likely_cost = query->request->likely_cost * mesh->level->lattice.scale;

    // The components take a pass over the mesh, so after a change they wait until a search has cost as much.
    // That changes no result, since arcs and links join only what the components join.
    if (!query->roadmap->components.are_known && run_search(query, mesh->faces.count / FACES_PER_STEP))
        return search->weight < UNREACHED;

    // A straight walk counts even where no edge joins the floors of its ends.
    if (search->weight == UNREACHED && !can_reach(query, search->tip, search->root)) return false;
    return run_search(query, NONE) && search->weight < UNREACHED;
}

static void pose_search(query *query, mesh_point start, mesh_point goal) {
    search *search = query->search;
    search->root = goal;
    search->tip = start;
    search->is_dense = false;
    search->guide = NULL;
    search->likely_cost = 0;
    search->least_weight = 0;
    search->work_limit = INT64_MAX;
    search->route.count = 0;
    query->route_graph = query->graph;
    query->pathfinder->method = PATH_BY_STRAIGHT_LINE;
}

/// Leaves the route and its weight in the search. False if the goal is out of reach.
static bool find_route(query *query, mesh_point start, mesh_point goal) {
    const graph *graph = query->graph;
    search *search = query->search;
    pose_search(query, start, goal);
    if (graph_bars_face(graph, goal.face)) return false;

    search->weight = straight_weight(graph, start, goal);
    bool is_straight_best = graph->prices.is_uniform && graph->shortcuts.count == 0;
    if (search->weight < UNREACHED && is_straight_best) return true;

    // A dense graph never has a table.
    guide *table = query->request->table;
    if (!table) {
        bool is_dense = roadmap_is_dense(query->roadmap, query->scratch);
        return is_dense ? search_dense_graph(query) : search_sparse_graph(query);
    }

    query->pathfinder->method = PATH_BY_TABLE;
    query->route_graph = &table->graph;
    hub_table_find_route(&table->table, &table->graph, query->request->table_query, query->scratch, start,
                         goal, &search->weight, &search->route);
    return search->weight < UNREACHED;
}

static point_sides find_sides(query *query, mesh_point place) {
    point_sides sides;
    query->scratch->failed |= !graph_find_sides(query->graph, place, &query->scratch->fan, &sides);
    return sides;
}

/// As find_route, but it moves each end of the query to its best side, if it lies in a gap of no width.
static bool find_route_between_sides(query *query, bool may_move_start) {
    point_sides starts = may_move_start ? find_sides(query, query->start) : (point_sides){{query->start}, 1};
    point_sides goals = find_sides(query, query->goal);

    uint32_t pair_count = starts.count * goals.count;
    uint64_t best = UNREACHED;
    for (uint32_t pair = 0; pair_count > 1 && pair < pair_count && !query->scratch->failed; pair++) {
        mesh_point start = starts.places[pair / goals.count];
        mesh_point goal = goals.places[pair % goals.count];
        if (!find_route(query, start, goal) || query->search->weight >= best) continue;

        best = query->search->weight;
        query->start = start;
        query->goal = goal;
    }
    return !query->scratch->failed && find_route(query, query->start, query->goal);
}

/// Finds the route to the goal, or else moves the goal to the nearest place that can be reached.
static void find_route_toward_goal(query *query) {
    const path_request *request = query->request;
    if (request->is_for_body && request->from.face == NONE)
        query->pathfinder->has_guessed_side = find_sides(query, query->start).count > 1;
    if (find_route_between_sides(query, !request->is_for_body)) return;

    components *components = &query->roadmap->components;
    query->scratch->failed |= !components_flood_from(components, query->graph, query->start.face);
    if (query->scratch->failed) return;

    query->scratch->work += WORK_FOR_NEAREST;
    query->goal = components_nearest(components, query->graph, query->start, request->to);
    if (find_route_between_sides(query, false)) return;

    query->goal = query->start;
    query->search->route.count = 0;
}

// Bends.

static void add_bend(query *query, mesh_point place, uint32_t border) {
    bend bend = {place, NONE, border, 0};
    query->scratch->failed |= !array_push(query->scratch->memory, &query->pathfinder->bends, bend);
}

/// Appends a bend for each node of the search's route, from the start on.
static void add_route(query *query) {
    const index_array *route = &query->search->route;
    bend_array *bends = &query->pathfinder->bends;

    for (uint32_t i = 0; i < route->count && !query->scratch->failed; i++) {
        uint32_t id = route->items[i] & ~BY_LINK;
        bool is_landing = i > 0 && route->items[i] & BY_LINK;
        if (is_landing) bends->items[bends->count - 1].link = id / 2;

        const graph_node *node = &query->route_graph->nodes.items[id];
        add_bend(query, graph_place(query->route_graph, id), node->kind == NODE_GATE ? node->edge : NONE);
    }
}

/// Appends the start, the route and the goal.
static void add_whole_way(query *query) {
    bend_array *bends = &query->pathfinder->bends;
    path_scratch *scratch = query->scratch;
    uint32_t first = bends->count;

    bool is_rough = query->pathfinder->method == PATH_BY_FACE_SEARCH;
    if (is_rough) {
        scratch->failed |= !face_search_run(query->graph, query->start, query->goal, bends);
    } else {
        add_bend(query, query->start, NONE);
        add_route(query);
        add_bend(query, query->goal, NONE);
    }

    if (scratch->failed || (query->graph->prices.is_uniform && !is_rough)) return;
    scratch->work += WORK_PER_PRICED_BEND * (int64_t)bends->count;
    scratch->failed |= !bends_refine(query->graph, bends, first);
}

static bool is_unbarred(const void *graph, uint32_t face) { return !graph_bars_face(graph, face); }

/// A body in a barred area first walks straight out of it. False, with the start as it was, if it cannot.
static bool leave_barred_area(query *query) {
    const nav_mesh *mesh = query->graph->mesh;
    if (!graph_bars_face(query->graph, query->start.face)) return true;

    mesh_point outside;
    face_filter open_faces = {is_unbarred, query->graph};
    query->scratch->work += WORK_FOR_NEAREST;
    if (!mesh_locate(mesh, mesh_point_position(mesh, query->start), &open_faces, &outside)) return false;

    mesh_point end = query->start;
    if (!mesh_walk(&(tracer){.mesh = mesh}, &end, ipoint_to_vec2(outside.at))) return false;
    if (!same_floor(mesh, end, outside)) return false;

    add_bend(query, query->start, NONE);
    if (!query->scratch->failed)
        query->pathfinder->bends.items[0].cost = ipoint_distance(query->start.at, outside.at);
    query->start = outside;
    return true;
}

// The answer.

/// Whether a path that ends at the query's goal has done all that was asked.
static bool is_complete(const query *query) {
    const nav_mesh *mesh = query->graph->mesh;
    vec2 target = to_lattice(&mesh->level->lattice, plan(query->request->to));
    double short_by = vec2_distance(ipoint_to_vec2(query->goal.at), target);
    if (short_by > 2.0 * mesh->lattice_radius + ROUNDING) return false;
    if (short_by <= ROUNDING && !mesh->level->stacked) return true;

    // A point with no radius must be able to walk the rest, and arrive on the floor that was meant.
    const nav_mesh *base = query->base;
    tracer tracer = price_table_tracer(&query->graph->prices, base);
    mesh_point end;
    mesh_point meant;
    if (!mesh_locate(base, mesh_point_position(mesh, query->goal), NULL, &end)) return false;
    if (!mesh_walk(&tracer, &end, target)) return false;
    if (!mesh_locate(base, query->request->to, NULL, &meant)) return false;
    bool is_barred = isinf(query->graph->prices.area_costs[base->faces.items[meant.face].area]);
    if (is_barred && short_by > ROUNDING) return false;
    return ipoint_distance(end.at, meant.at) <= 2 * ROUNDING && same_floor(base, end, meant);
}

static bool write_path(const query *query, nav_path *path) {
    const graph *graph = query->graph;
    const nav_mesh *mesh = graph->mesh;
    const bend *bends = query->pathfinder->bends.items;
    uint32_t count = query->pathfinder->bends.count;
    if (!array_reserve(query->scratch->memory, &path->corners, count)) return false;

    nav_corner *corners = path->corners.items;
    path->corners.count = count;
    for (uint32_t i = 0; i < count; i++)
        corners[i] = (nav_corner){mesh_point_position(mesh, bends[i].place), bends[i].link};
    corners[count - 1].at = spot_of(mesh, bends[count - 1].place, plan(query->request->to)).at;
    corners[0].at = spot_of(mesh, bends[0].place, plan(query->request->from.at)).at;

    path->length = 0;
    path->cost = 0;
    for (uint32_t i = 0; i + 1 < count; i++) {
        double length = vec2_distance(plan(corners[i].at), plan(corners[i + 1].at));
        path->length += length;
        if (bends[i].link != NONE)
            path->cost += graph_link_cost(graph, bends[i].link);
        else
            path->cost += graph->prices.is_uniform ? length : bends[i].cost / mesh->level->lattice.scale;
    }
    return true;
}

/// Tidies the bends and writes them out. False if memory has run out, now or before.
static bool finish(query *query, nav_path *path) {
    if (query->scratch->failed) return false;

    const nav_mesh *mesh = query->graph->mesh;
    bend_array *bends = &query->pathfinder->bends;
    bends_straighten(bends);
    if (query->request->is_for_body && mesh->lattice_radius == 0 && !mesh->level->flat)
        bends_clear_tips(query->graph, bends);

    query->scratch->work += WORK_PER_QUERY + WORK_PER_BEND * (int64_t)bends->count;
    return write_path(query, path);
}

static bool answer(query *query, nav_path *path) {
    if (!leave_barred_area(query)) {
        path->complete = false;
        add_bend(query, query->start, NONE);
        return finish(query, path);
    }

    find_route_toward_goal(query);
    if (query->scratch->failed) return false;
    path->complete = is_complete(query);
    roadmap_trim(query->roadmap);

    add_whole_way(query);
    return finish(query, path);
}

skulk_status pathfinder_find(pathfinder *pathfinder, const path_request *request, nav_path *path,
                             skulk_error *error) {
    roadmap *roadmap = request->roadmap;
    ASSERT(!roadmap->is_stale && roadmap->changes.count == 0);
    query query = {.pathfinder = pathfinder,
                   .request = request,
                   .roadmap = roadmap,
                   .graph = &roadmap->graph,
                   .caches = &roadmap->caches,
                   .base = roadmap->graph.mesh->base,
                   .search = &pathfinder->search,
                   .scratch = &pathfinder->scratch};

    const nav_mesh *mesh = roadmap->graph.mesh;
    if (!mesh_point_of_spot(mesh, request->from, &query.start) ||
        !mesh_locate(mesh, request->to, NULL, &query.goal))
        return error_set(error, SKULK_NOT_FOUND, "no floor is wide enough for a radius of %s",
                         DECIMAL(mesh->radius));

    pathfinder->scratch.failed = false;
    pathfinder->scratch.work = 0;
    pathfinder->bends.count = 0;
    pathfinder->method = PATH_BY_STRAIGHT_LINE;
    pathfinder->steps = 0;
    pathfinder->has_tie = false;
    pathfinder->has_guessed_side = false;
    if (answer(&query, path)) return SKULK_OK;

    // The caches may have been left half made.
    roadmap->is_stale = true;
    return error_no_memory(error);
}

// On an obstacle graph.

static route_outcome find_route_uncarved(query *query, const uncarved_request *request, uint32_t most_steps) {
    const graph *graph = query->graph;
    search *search = query->search;
    pose_search(query, query->start, query->goal);
    if (graph_bars_face(graph, query->goal.face)) return ROUTE_NO_WAY;

    bool is_blocked = grown_shapes_block(&request->obstacle_graph->shapes, query->start.at, query->goal.at);
    search->weight = is_blocked ? UNREACHED : straight_weight(graph, query->start, query->goal);
    if (search->weight < UNREACHED && graph->shortcuts.count == 0) return ROUTE_FOUND;

    // An obstacle graph's nodes have all their arcs in any case, so the search gains nothing by looking less
    // far.
    search->guide = request->guide;
    search->likely_cost = UNLIMITED_REACH;
    search->least_weight = request->least_weight;
    if (!run_search(query, most_steps)) return ROUTE_GAVE_UP;
    return search->weight < UNREACHED ? ROUTE_FOUND : ROUTE_NO_WAY;
}

route_outcome pathfinder_find_uncarved(pathfinder *pathfinder, const uncarved_request *request,
                                       uint32_t most_steps, nav_path *path) {
    query query = {.pathfinder = pathfinder,
                   .request = &(path_request){.from = {request->from, NONE}, .to = request->to},
                   .graph = &request->obstacle_graph->graph,
                   .caches = &request->obstacle_graph->caches,
                   .base = request->base,
                   .search = &pathfinder->search,
                   .scratch = &pathfinder->scratch,
                   .start = request->start,
                   .goal = request->goal};
    pathfinder->bends.count = 0;
    pathfinder->steps = 0;

    route_outcome outcome = find_route_uncarved(&query, request, most_steps);
    if (query.scratch->failed) return ROUTE_NO_MEMORY;
    if (outcome != ROUTE_FOUND) return outcome;

    path->complete = is_complete(&query);
    add_whole_way(&query);
    query.scratch->failed |= !finish(&query, path);
    return query.scratch->failed ? ROUTE_NO_MEMORY : ROUTE_FOUND;
}
