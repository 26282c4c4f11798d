// Answers path queries. The bare level's path comes first, and is the answer if nothing has touched it.
// Otherwise a search follows, guided by the bare level's distances: on an obstacle graph where that can
// answer, and else on the carved mesh.
//
// On an edited level, an edited_mesh takes the bare level's part, once there is one.
//
// Tables and landmarks that have not been prepared are built a slice at a time, by the searches that lack
// them.
#include "base/error.h"
#include "nav/planning.h"
#include "nav/radii.h"
#include "nav/uncarved_path.h"
#include "path/density.h"

/// A search pays for this many nanoseconds of building with each step, which makes it about four times as
/// slow. Only its first MOST_PAYING_STEPS pay.
enum { WORK_PER_SEARCH_STEP = 500, MOST_PAYING_STEPS = 4096 };
/// Each table that a change wastes doubles the wait for the next, up to so many times.
enum { MOST_DOUBLINGS = 8 };

/// Has the last query's searches pay for a slice of a guide. Running out of memory only undoes the building.
static void pay_for(const nav *nav, guide_slot slot) {
    uint32_t steps = nav->pathfinder.steps < MOST_PAYING_STEPS ? nav->pathfinder.steps : MOST_PAYING_STEPS;
    (void)guide_slot_build(slot, WORK_PER_SEARCH_STEP * (int64_t)steps);
}

/// Pays for one of the bare level's guides, unless it is ready or refused.
static void pay_for_bare_guide(const nav *nav, bare_mesh *bare, guide_slot slot) {
    if (guide_slot_is_settled(slot)) return;

    // A radius that is seldom asked for never starts on a guide.
    bare->search_steps += nav->pathfinder.steps;
    if (bare->search_steps > bare->mesh->faces.count) pay_for(nav, slot);
}

/// The same for the best of several that is not refused.
static void pay_for_best_guide(const nav *nav, bare_mesh *bare, const guide_slots *slots) {
    uint32_t best = 0;
    while (best < slots->count && guide_is_refused(*slots->items[best].guide)) best++;
    if (best < slots->count) pay_for_bare_guide(nav, bare, slots->items[best]);
}

/// Answers a request from a table if that has its labels, and otherwise by a search.
static skulk_status find_by_table_or_search(nav *nav, guide_slot table, path_request request, nav_path *path,
                                            skulk_error *error) {
    if (!guide_has_labels(*table.guide)) {
        TRY(pathfinder_find(&nav->pathfinder, &request, path, error));
        nav->statistics.search_steps += nav->pathfinder.steps;
        if (!nav->pathfinder.has_tie) return SKULK_OK;

        // A table might settle the tie the other way, so wherever there can be a table, it decides.
        if (!guide_slot_build(table, INT64_MAX)) return error_no_memory(error);
        if (!guide_is_ready(*table.guide)) return SKULK_OK;
        nav->statistics.settled_ties++;
    }

    request.table = *table.guide;
    return pathfinder_find(&nav->pathfinder, &request, path, error);
}

/// Finds the shortest path on a bare mesh, at the level's own prices. `request` has its ends.
static skulk_status find_on_bare_mesh(nav *nav, bare_mesh *bare, path_request request, nav_path *path,
                                      skulk_error *error) {
    if (!roadmap_update(bare->roadmap, BARE_COST_VERSION)) return error_no_memory(error);
    request.roadmap = bare->roadmap;
    request.from.face = NONE;
    request.table_query = &bare->table_query;
    guide_slot table = bare_mesh_table_slot(bare);
    if (guide_has_labels(bare->table)) return find_by_table_or_search(nav, table, request, path, error);

    guide_slots guides = bare_level_guides_for(nav->bare, bare, &nav->bare->own_prices, GUIDE_MUST_BE_EXACT);
    request.guide = guide_slots_first_ready(&guides);
    TRY(find_by_table_or_search(nav, table, request, path, error));

    if (guide_is_refused(bare->table))
        pay_for_best_guide(nav, bare, &guides);
    else
        pay_for_bare_guide(nav, bare, table);
    return SKULK_OK;
}

/// An edited level's best table, if its distances are lower bounds at `prices`; or NULL.
static guide *edited_guide_for(nav *nav, double radius, const price_table *prices) {
    guide *table = nav_is_edited(nav) ? edited_tables_best_guide(nav, radius) : NULL;
    if (!table || !table->graph.prices.is_uniform) return NULL;
    return prices_least_ratio(prices, &table->graph.prices, nav->level) > 0 ? table : NULL;
}

/// As find_on_bare_mesh, for an edited mesh that has been built.
static skulk_status find_on_edited_mesh(nav *nav, edited_mesh *edited, path_request request, nav_path *path,
                                        skulk_error *error) {
    bare_mesh *mesh = &edited->unobstructed;
    if (!roadmap_update(mesh->roadmap, BARE_COST_VERSION)) return error_no_memory(error);
    request.roadmap = mesh->roadmap;
    request.from.face = NONE;
    request.table_query = &mesh->table_query;
    if (!guide_has_labels(mesh->table))
        request.guide = edited_guide_for(nav, 0, &mesh->roadmap->graph.prices);

    guide_slot table = bare_mesh_table_slot(mesh);
    TRY(find_by_table_or_search(nav, table, request, path, error));
    pay_for_bare_guide(nav, mesh, table);
    return SKULK_OK;
}

/// Gives a carved mesh's roadmap the verdict on density of the bare one, if the two are alike enough.
static bool inherit_density(nav *nav, roadmap *roadmap, bare_mesh *bare) {
    if (roadmap->density != DENSITY_UNKNOWN || nav_is_edited(nav)) return true;
    if (!mesh_is_lightly_carved(roadmap->graph.mesh, bare->mesh)) return true;
    // Prices that make gates of borders can make a graph dense.
    if (!roadmap->graph.prices.is_uniform || !nav->bare->own_prices.is_plain) return true;

    path_scratch *scratch = &nav->pathfinder.scratch;
    scratch->failed = !roadmap_update(bare->roadmap, BARE_COST_VERSION);
    if (!scratch->failed && !roadmap_is_dense(bare->roadmap, scratch))
        roadmap->density = bare->roadmap->density;
    return !scratch->failed;
}

/// Finds the shortest path with today's obstacles, at the nav's `asker_prices`.
static skulk_status find_on_carved_mesh(nav *nav, radius_cache *cache, path_request request, nav_path *path,
                                        skulk_error *error) {
    const price_table *prices = &nav->asker_prices;
    TRY(radius_cache_catch_up(nav, cache, error));
    roadmap *roadmap = radius_cache_roadmap(nav, cache, prices->own.items, prices->own.count);
    if (!roadmap || !inherit_density(nav, roadmap, cache->bare)) return error_no_memory(error);

    guide_slots guides = {.count = 0};
    guide *guide = edited_guide_for(nav, cache->radius, prices);
    if (!guide && nav_mesh_is_bounded_by_bare(nav, nav_carved_base(nav)))
        guides = bare_level_guides_for(nav->bare, cache->bare, prices, GUIDE_MUST_BE_EXACT);
    guide_slot table = {&roadmap->table, roadmap->graph.mesh, GUIDE_TABLE, .prices = prices};
    request.roadmap = roadmap;
    request.table_query = &roadmap->table_query;
    request.guide = guide ? guide : guide_slots_first_ready(&guides);
    TRY(find_by_table_or_search(nav, table, request, path, error));
    nav->statistics.carved_answers[nav->pathfinder.method]++;
    pay_for_best_guide(nav, cache->bare, &guides);

    // Obstacles and prices that stay put earn a table of their own. A mesh that keeps changing waits ever
    // longer before it tries again.
    uint32_t doublings = roadmap->wasted_tables < MOST_DOUBLINGS ? roadmap->wasted_tables : MOST_DOUBLINGS;
    roadmap->quiet_steps += nav->pathfinder.steps;
    if (roadmap->quiet_steps > (uint64_t)roadmap->graph.mesh->faces.count << doublings) pay_for(nav, table);
    return SKULK_OK;
}

static skulk_status take_prices(nav *nav, const nav_price *prices, uint32_t count, skulk_error *error) {
    if (nav->has_new_slots) {
        price_table_free(&nav->asker_prices, nav->level);
        if (!price_table_init(&nav->asker_prices, nav->level, NULL, 0)) return error_no_memory(error);
        nav->has_new_slots = false;
    }

    if (!price_table_set_own(&nav->asker_prices, nav->level, prices, count)) return error_no_memory(error);
    price_table_resolve(&nav->asker_prices, &nav_carved_base(nav)->mesh);
    return SKULK_OK;
}

static skulk_status check_ends(vec3 from, vec3 to, skulk_error *error) {
    if (vec3_is_finite(from) && vec3_is_finite(to)) return SKULK_OK;
    return error_set(error, SKULK_INVALID, "an end of the path is NaN or infinite");
}

/// The edited mesh on which a query looks first; or NULL. Among obstacles its path may differ from the carved
/// mesh's by rounding, so there the schedule alone decides. Without them the two meshes are the same.
static skulk_status choose_edited_mesh(nav *nav, double radius, const path_request *request,
                                       edited_mesh **out, skulk_error *error) {
    *out = NULL;
    bool is_due = nav_edited_labels_are_due(nav, radius);
    bool gives_same_path = nav_carved_base(nav)->tree.count == 0 && !request->is_for_body;
    if (!is_due && !gives_same_path) return SKULK_OK;

    edited_mesh *mesh =
        is_due ? edited_tables_build(nav, radius, EDITED_FACES, INT64_MAX) : edited_tables_find(nav, radius);
    if (is_due && !mesh) return error_no_memory(error);
    if (!mesh || mesh->stage != EDITED_MESH_BUILT) return SKULK_OK;

    price_change prices = bare_path_compare_prices(nav, &mesh->unobstructed.roadmap->graph.prices);
    if (prices == PRICES_ARE_OWN || (prices == PRICES_ARE_RAISED && is_due)) *out = mesh;
    return SKULK_OK;
}

static skulk_status find_on_edited_level(nav *nav, radius_cache *cache, path_request request, nav_path *path,
                                         skulk_error *error) {
    edited_mesh *edited;
    TRY(choose_edited_mesh(nav, cache->radius, &request, &edited, error));
    if (!edited) return find_on_carved_mesh(nav, cache, request, path, error);

    bare_mesh *mesh = &edited->unobstructed;
    TRY(find_on_edited_mesh(nav, edited, request, path, error));
    if (bare_path_is_current(nav, mesh, request.to,
                             bare_path_compare_prices(nav, &mesh->roadmap->graph.prices))) {
        nav->statistics.bare_answers[nav->pathfinder.method]++;
        return SKULK_OK;
    }
    if (nav->pathfinder.scratch.failed) return error_no_memory(error);

    request.likely_cost = path->cost;
    return find_on_carved_mesh(nav, cache, request, path, error);
}

/// Tries the bare level's path, then an obstacle graph, and last the carved mesh.
static skulk_status find_on_unedited_level(nav *nav, radius_cache *cache, path_request request,
                                           nav_path *path, skulk_error *error) {
    price_change prices = bare_path_compare_prices(nav, &nav->bare->own_prices);
    if (prices == PRICES_ARE_LOWERED) return find_on_carved_mesh(nav, cache, request, path, error);

    TRY(find_on_bare_mesh(nav, cache->bare, request, path, error));
    if (bare_path_is_current(nav, cache->bare, request.to, prices)) {
        nav->statistics.bare_answers[nav->pathfinder.method]++;
        return SKULK_OK;
    }
    if (nav->pathfinder.scratch.failed) return error_no_memory(error);
    request.likely_cost = path->cost;

    bool is_found;
    TRY(uncarved_path_find(nav, cache, &request, prices, path, &is_found, error));
    if (!is_found) return find_on_carved_mesh(nav, cache, request, path, error);

    nav->statistics.uncarved_answers[nav->pathfinder.method]++;
    guide_slots guides =
        bare_level_guides_for(nav->bare, cache->bare, &nav->bare->own_prices, GUIDE_MUST_BE_EXACT);
    pay_for_best_guide(nav, cache->bare, &guides);
    return SKULK_OK;
}

skulk_status nav_find_path(nav *nav, const nav_query *query, nav_path *path, skulk_error *error) {
    TRY(check_ends(query->from.at, query->to, error));
    ASSERT(query->mesh || query->from.face == NONE);
    radius_cache *cache = query->mesh ? radii_cache_of(nav, query->mesh) : NULL;
    if (!cache) TRY(radii_find(nav, query->radius, &cache, error));
    TRY(take_prices(nav, query->prices, query->price_count, error));

    path_request request = {.from = query->from, .to = query->to, .is_for_body = query->from.face != NONE};
    if (nav_is_edited(nav)) return find_on_edited_level(nav, cache, request, path, error);
    return find_on_unedited_level(nav, cache, request, path, error);
}

// For the planner.

static skulk_status ask_table(nav *nav, bare_mesh *bare, const nav_bare_query *query, nav_path *path,
                              nav_bare_answer *answer, skulk_error *error) {
    // The bare level's searches will need the rest of its table at any moment. An edited level's wait for it.
    bool (*build)(guide_slot, int64_t) = query->has_edits ? guide_slot_build_labels : guide_slot_build;
    if (!build(bare_mesh_table_slot(bare), INT64_MAX)) return error_no_memory(error);
    answer->has_table = guide_has_labels(bare->table);
    if (!answer->has_table) return SKULK_OK;

    TRY(take_prices(nav, query->prices, query->price_count, error));
    path_request request = {.from.at = query->from, .to = query->to, .is_for_body = query->is_for_body};
    skulk_status status = find_on_bare_mesh(nav, bare, request, path, error);
    if (status == SKULK_NOT_FOUND) return SKULK_OK;
    TRY(status);

    answer->has_path = true;
    if (nav_is_edited(nav) == query->has_edits) {
        price_change prices = bare_path_compare_prices(nav, &bare->roadmap->graph.prices);
        answer->is_current = bare_path_is_current(nav, bare, query->to, prices);
    }
    answer->work = nav->pathfinder.scratch.work;
    return nav->pathfinder.scratch.failed ? error_no_memory(error) : SKULK_OK;
}

skulk_status nav_find_bare_path(nav *nav, const nav_bare_query *query, nav_path *path,
                                nav_bare_answer *answer, skulk_error *error) {
    *answer = (nav_bare_answer){0};
    TRY(check_ends(query->from, query->to, error));
    TRY(radii_check(query->radius, error));

    if (query->has_edits) {
        ASSERT(nav_edited_labels_are_due(nav, query->radius));
        edited_mesh *edited = edited_tables_build(nav, query->radius, EDITED_FACES, INT64_MAX);
        if (!edited) return error_no_memory(error);
        if (edited->stage != EDITED_MESH_BUILT) return SKULK_OK;
        return ask_table(nav, &edited->unobstructed, query, path, answer, error);
    }

    bare_mesh *bare;
    skulk_status status = bare_mesh_acquire(nav->bare, query->radius, &bare, error);
    if (status == SKULK_LIMIT) return SKULK_OK;
    TRY(status);

    bare_mesh_keep(nav->bare, bare);
    status = ask_table(nav, bare, query, path, answer, error);
    bare_mesh_release(nav->bare, bare);
    return status;
}
