#include "nav/uncarved_path.h"

#include "base/error.h"
#include "mesh/disc_places.h"
#include "nav/radii.h"

/// In lattice units. A smaller radius is too coarse for its rounded corners to be convex.
enum { LEAST_UNCARVED_RADIUS = 1 << 10 };

/// A search shows that its goal is out of reach only by going everywhere else, and the carved mesh's
/// connected components show it at once. They are asked when a search has taken this many steps, and one more
/// for so many faces.
enum { STEPS_BEFORE_DOUBT = 512, FACES_PER_STEP = 4 };
/// After a goal that was out of reach, so many queries ask the components before they search.
enum { QUERIES_IN_DOUBT = 32 };

/// One query in progress.
typedef struct attempt {
    nav *nav;
    radius_cache *cache;
    uncarved_request request;
    bool is_graph_complete; ///< The obstacle graph lacks no obstacle and no price.
    nav_path *path;
    skulk_error *error;
} attempt;

static bool can_have_obstacle_graph(nav *nav, bare_mesh *bare) {
    if (nav->level->stacked || !nav->bare->own_prices.is_uniform) return false;
    if (bare->mesh->lattice_radius < LEAST_UNCARVED_RADIUS) return false;
    if (nav->obstacles.count == 0 || nav->obstacles.count > MOST_GROWN_SHAPES) return false;

    // An obstacle graph sweeps as far as a node can see.
    path_scratch *scratch = &nav->pathfinder.scratch;
    return !roadmap_is_dense(bare->roadmap, scratch) && !roadmap_is_wide_open(bare->roadmap, scratch);
}

// The ends.

/// Moves an end of the path that an obstacle covers to the free place nearest to `wanted`. False if it finds
/// none, or memory runs out.
static bool move_clear_of_obstacles(const attempt *attempt, vec3 wanted, mesh_point *end) {
    nav *nav = attempt->nav;
    const obstacle_graph *obstacle_graph = attempt->request.obstacle_graph;
    if (!grown_shapes_cover(&obstacle_graph->shapes, end->at)) return true;

    nav_spot spot;
    disc_places_result result = disc_nearest_place(nav->memory, &nav_carved_base(nav)->mesh,
                                                   attempt->cache->radius, wanted, NULL, &spot);
    nav->pathfinder.scratch.failed |= result == DISC_PLACES_NO_MEMORY;
    return result == DISC_PLACE_FOUND &&
           obstacle_graph_find_free_place(obstacle_graph,
                                          snap_to_lattice(&nav->level->lattice, plan(spot.at)), end);
}

/// Starts from the ends of the bare path. False if the obstacle graph cannot place them.
static bool place_ends(attempt *attempt) {
    uncarved_request *request = &attempt->request;
    const graph *graph = &request->obstacle_graph->graph;
    const bend_array *bends = &attempt->nav->pathfinder.bends;
    mesh_point bare_start = bends->items[0].place;
    request->start = bare_start;
    request->goal = bends->items[bends->count - 1].place;
    if (graph_bars_face(graph, bare_start.face) ||
        !move_clear_of_obstacles(attempt, request->from, &request->start))
        return false;

    // The bare path may end short of its goal, which need not be so from another start.
    bool has_start_moved = !same_point(request->start.at, bare_start.at);
    if (has_start_moved && !mesh_locate(graph->mesh, request->to, NULL, &request->goal)) return false;
    if (!move_clear_of_obstacles(attempt, request->to, &request->goal)) return false;

    // What the table has just given for the same two places need not be asked of it again.
    const search *bare = &attempt->nav->pathfinder.search;
    bool has_same_ends =
        same_point(bare->tip.at, request->start.at) && same_point(bare->root.at, request->goal.at);
    bool has_same_guide = request->guide && request->guide == attempt->cache->bare->table;
    if (has_same_ends && has_same_guide && bare->weight < UNREACHED) request->least_weight = bare->weight;
    return true;
}

// Reach.

/// Asks the carved mesh whether the goal can be reached, and if not, for the nearest place that can.
static skulk_status ask_components(const attempt *attempt, bool *is_in_reach, ipoint *nearest) {
    nav *nav = attempt->nav;
    const uncarved_request *request = &attempt->request;
    const price_table *prices = &nav->asker_prices;

    // A mesh that is too tangled to be carved has nothing to say.
    *is_in_reach = true;
    skulk_status status = radius_cache_catch_up(nav, attempt->cache, attempt->error);
    if (status != SKULK_OK) return status == SKULK_LIMIT ? SKULK_OK : status;
    roadmap *roadmap = radius_cache_roadmap(nav, attempt->cache, prices->own.items, prices->own.count);
    if (!roadmap) return error_no_memory(attempt->error);

    // Nor has one with no open floor for the start.
    const nav_mesh *bare = request->obstacle_graph->graph.mesh;
    const graph *graph = &roadmap->graph;
    mesh_point start;
    mesh_point goal;
    if (!mesh_locate(graph->mesh, mesh_point_position(bare, request->start), NULL, &start)) return SKULK_OK;
    if (graph_bars_face(graph, start.face)) return SKULK_OK;

    components *components = &roadmap->components;
    if (!components_flood_from(components, graph, start.face)) return error_no_memory(attempt->error);
    mesh_locate(graph->mesh, mesh_point_position(bare, request->goal), NULL, &goal);
    *is_in_reach = components_reach(components, goal.face);
    if (!*is_in_reach) *nearest = components_nearest(components, graph, start, request->to).at;
    return SKULK_OK;
}

static route_outcome search_graph(const attempt *attempt, uint32_t most_steps) {
    nav *nav = attempt->nav;
    route_outcome outcome =
        pathfinder_find_uncarved(&nav->pathfinder, &attempt->request, most_steps, attempt->path);
    nav->statistics.search_steps += nav->pathfinder.steps;
    return outcome;
}

/// Finds the path to the goal, or else to the nearest place that can be reached.
static skulk_status search_toward_goal(attempt *attempt, route_outcome *outcome) {
    uncarved_request *request = &attempt->request;
    uint32_t *doubt = &attempt->cache->queries_in_doubt;
    *outcome = ROUTE_GAVE_UP;
    if (*doubt > 0)
        --*doubt;
    else
        *outcome = search_graph(attempt, STEPS_BEFORE_DOUBT +
                                             attempt->cache->bare->mesh->faces.count / FACES_PER_STEP);
    if (*outcome == ROUTE_FOUND || *outcome == ROUTE_NO_MEMORY) return SKULK_OK;

    bool is_in_reach;
    ipoint nearest;
    TRY(ask_components(attempt, &is_in_reach, &nearest));
    if (!is_in_reach) {
        *doubt = QUERIES_IN_DOUBT;
        *outcome = ROUTE_NO_WAY;
        request->least_weight = 0;
        if (!attempt->is_graph_complete ||
            !obstacle_graph_find_free_place(request->obstacle_graph, nearest, &request->goal))
            return SKULK_OK;
    }

    *outcome = search_graph(attempt, NONE);
    return SKULK_OK;
}

skulk_status uncarved_path_find(nav *nav, radius_cache *cache, const path_request *request,
                                price_change prices, nav_path *path, bool *is_found, skulk_error *error) {
    ASSERT(prices != PRICES_ARE_LOWERED);
    path_scratch *scratch = &nav->pathfinder.scratch;
    bare_mesh *bare = cache->bare;
    *is_found = false;
    if (request->is_for_body || !can_have_obstacle_graph(nav, bare) ||
        bare_path_may_have_moved_link(nav, bare))
        return scratch->failed ? error_no_memory(error) : SKULK_OK;

    uncarved_obstacles *uncarved = &cache->uncarved;
    if (!uncarved_obstacles_catch_up(uncarved, bare->mesh, scratch, &nav->obstacles, nav->obstacle_version))
        return error_no_memory(error);
    if (uncarved->obstacle_graph->shapes.count == 0) return SKULK_OK;
    uncarved->obstacle_graph->table = guide_is_ready(bare->table) ? bare->table : NULL;

    guide_slots guides = bare_level_guides_for(nav->bare, bare, &nav->bare->own_prices, GUIDE_MUST_BE_EXACT);
    attempt attempt = {
        .nav = nav,
        .cache = cache,
        .request = {uncarved->obstacle_graph, &nav_carved_base(nav)->mesh, request->from.at, request->to,
                    .guide = guide_slots_first_ready(&guides)},
        .is_graph_complete = prices == PRICES_ARE_OWN && uncarved->left_out.count == 0,
        .path = path,
        .error = error,
    };

    route_outcome outcome = ROUTE_NO_WAY;
    if (place_ends(&attempt)) TRY(search_toward_goal(&attempt, &outcome));
    *is_found =
        outcome == ROUTE_FOUND && bare_path_is_clear(nav, bare, &uncarved->left_out, request->to, prices);
    if (!scratch->failed) return SKULK_OK;

    // Its caches may have been left half made.
    uncarved_obstacles_free(uncarved, nav->memory);
    return error_no_memory(error);
}
