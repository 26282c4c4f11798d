// Answers path queries. The bare level's path comes first, and is the answer if nothing has touched it.
// Otherwise a search on the carved mesh follows, guided by the bare level's distances.
//
// Tables and landmarks that have not been prepared are built a slice at a time, by the searches that lack
// them.
#include "base/error.h"
#include "nav/bare_path.h"
#include "nav/planning.h"
#include "nav/radii.h"

/// A search pays for this many nanoseconds of building with each step, which makes it about four times as
/// slow. No search pays for more steps than the most.
enum { WORK_PER_SEARCH_STEP = 500, MOST_PAYING_STEPS = 4096 };

static guide *first_ready(const guide_slots *slots) {
    for (uint32_t i = 0; i < slots->count; i++)
        if (guide_is_ready(*slots->items[i].guide)) return *slots->items[i].guide;
    return NULL;
}

/// Has the last search pay for a slice of the best guide that is not refused, unless that is ready.
static void pay_for_guide(nav *nav, bare_mesh *bare, const guide_slots *slots) {
    uint32_t steps = nav->pathfinder.steps;
    nav->statistics.search_steps += steps;

    uint32_t best = 0;
    while (best < slots->count && guide_is_refused(*slots->items[best].guide)) best++;
    if (steps == 0 || best == slots->count || guide_is_ready(*slots->items[best].guide)) return;

    // A radius that is seldom asked for never starts on a guide.
    bare->search_steps += steps;
    if (bare->search_steps <= bare->mesh->faces.count) return;

    int64_t work = WORK_PER_SEARCH_STEP * (int64_t)(steps < MOST_PAYING_STEPS ? steps : MOST_PAYING_STEPS);
    // Running out of memory only undoes the building.
    if (!guide_slot_build(slots->items[best], work)) bare->search_steps = 0;
}

/// Finds the shortest path on a bare mesh, at the level's own prices. `request` has its ends.
static skulk_status find_on_bare_mesh(nav *nav, bare_mesh *bare, path_request request, nav_path *path,
                                      skulk_error *error) {
    if (!roadmap_update(bare->roadmap, BARE_COST_VERSION)) return error_no_memory(error);
    request.roadmap = bare->roadmap;
    request.from.face = NONE;
    request.table_query = &bare->table_query;

    if (!guide_is_ready(bare->table)) {
        guide_slots slots =
            bare_level_guides_for(nav->bare, bare, &nav->bare->own_prices, GUIDE_MUST_BE_EXACT);
        request.guide = first_ready(&slots);
        TRY(pathfinder_find(&nav->pathfinder, &request, path, error));

        guide_slots own_table = {{bare_mesh_table_slot(bare)}, 1};
        pay_for_guide(nav, bare, guide_is_refused(bare->table) ? &slots : &own_table);
        if (!nav->pathfinder.has_tie) return SKULK_OK;

        // A table might settle the tie the other way, so wherever there can be a table, it decides.
        if (!guide_slot_build(own_table.items[0], INT64_MAX)) return error_no_memory(error);
        if (!guide_is_ready(bare->table)) return SKULK_OK;
        nav->statistics.settled_ties++;
    }

    request.table = bare->table;
    return pathfinder_find(&nav->pathfinder, &request, path, error);
}

/// Finds the shortest path with today's obstacles, at the nav's `asker_prices`.
static skulk_status find_on_carved_mesh(nav *nav, radius_cache *cache, path_request request, nav_path *path,
                                        skulk_error *error) {
    const price_table *prices = &nav->asker_prices;
    TRY(radius_cache_catch_up(nav, cache, error));
    request.roadmap = radius_cache_roadmap(nav, cache, prices->own.items, prices->own.count);
    if (!request.roadmap) return error_no_memory(error);

    guide_slots slots = bare_level_guides_for(nav->bare, cache->bare, prices, GUIDE_MUST_BE_EXACT);
    request.guide = first_ready(&slots);
    TRY(pathfinder_find(&nav->pathfinder, &request, path, error));

    nav->statistics.carved_answers[nav->pathfinder.method]++;
    pay_for_guide(nav, cache->bare, &slots);
    return SKULK_OK;
}

static skulk_status take_prices(nav *nav, const nav_price *prices, uint32_t count, skulk_error *error) {
    if (!price_table_set_own(&nav->asker_prices, nav->level, prices, count)) return error_no_memory(error);
    price_table_resolve(&nav->asker_prices, &nav_carved_base(nav)->mesh);
    return SKULK_OK;
}

static skulk_status check_ends(vec3 from, vec3 to, skulk_error *error) {
    if (vec3_is_finite(from) && vec3_is_finite(to)) return SKULK_OK;
    return error_set(error, SKULK_INVALID, "an end of the path is NaN or infinite");
}

skulk_status nav_find_path(nav *nav, const nav_query *query, nav_path *path, skulk_error *error) {
    TRY(check_ends(query->from.at, query->to, error));
    ASSERT(query->mesh || query->from.face == NONE);
    radius_cache *cache = query->mesh ? radii_cache_of(nav, query->mesh) : NULL;
    if (!cache) TRY(radii_find(nav, query->radius, &cache, error));
    TRY(take_prices(nav, query->prices, query->price_count, error));

    path_request request = {.from = query->from, .to = query->to, .is_for_body = query->from.face != NONE};
    price_change prices = bare_path_compare_prices(nav);
    if (prices != PRICES_ARE_LOWERED && query->avoid_count == 0) {
        TRY(find_on_bare_mesh(nav, cache->bare, request, path, error));
        if (bare_path_is_current(nav, cache->bare, query->to, prices)) {
            nav->statistics.bare_answers[nav->pathfinder.method]++;
            return SKULK_OK;
        }
        if (nav->pathfinder.scratch.failed) return error_no_memory(error);
        request.likely_cost = path->cost;
    }

    request.avoid = query->avoid;
    request.avoid_count = query->avoid_count;
    return find_on_carved_mesh(nav, cache, request, path, error);
}

static skulk_status ask_table(nav *nav, bare_mesh *bare, const nav_bare_query *query, nav_path *path,
                              nav_bare_answer *answer, skulk_error *error) {
    if (!guide_slot_build(bare_mesh_table_slot(bare), INT64_MAX)) return error_no_memory(error);
    answer->has_table = guide_is_ready(bare->table);
    if (!answer->has_table) return SKULK_OK;

    TRY(take_prices(nav, query->prices, query->price_count, error));
    path_request request = {.from.at = query->from, .to = query->to, .is_for_body = query->is_for_body};
    skulk_status status = find_on_bare_mesh(nav, bare, request, path, error);
    if (status == SKULK_NOT_FOUND) return SKULK_OK;
    TRY(status);

    answer->has_path = true;
    answer->is_current = bare_path_is_current(nav, bare, query->to, bare_path_compare_prices(nav));
    answer->work = nav->pathfinder.scratch.work;
    return nav->pathfinder.scratch.failed ? error_no_memory(error) : SKULK_OK;
}

skulk_status nav_find_bare_path(nav *nav, const nav_bare_query *query, nav_path *path,
                                nav_bare_answer *answer, skulk_error *error) {
    *answer = (nav_bare_answer){0};
    TRY(check_ends(query->from, query->to, error));
    TRY(radii_check(query->radius, error));

    bare_mesh *bare;
    skulk_status status = bare_mesh_acquire(nav->bare, query->radius, &bare, error);
    if (status == SKULK_LIMIT) return SKULK_OK;
    TRY(status);

    bare_mesh_keep(nav->bare, bare);
    status = ask_table(nav, bare, query, path, answer, error);
    bare_mesh_release(nav->bare, bare);
    return status;
}
