// Gives a planner the state of a nav, and lower bounds on cost.
#include "nav/planning.h"

#include "base/error.h"
#include "nav/state.h"

enum { MOST_WORK_IN_ONE_CALL = 150000, WORK_PER_AIM = 500, WORK_PER_PRICE = 10, WORK_PER_LOOKUP = 60 };

const obstacle_list *nav_obstacles(const nav *nav) { return &nav->obstacles; }
const carved_mesh *nav_current_mesh(const nav *nav) { return nav_carved_base(nav); }
const nav_mesh *nav_bare_mesh(const nav *nav) { return nav->bare->meshes.items[0]->mesh; }
mesh_builder *nav_builder(nav *nav) { return nav->bare->builder; }
uint64_t nav_obstacle_version(const nav *nav) { return nav->obstacle_version; }
uint64_t nav_cost_version(const nav *nav) { return nav->cost_version; }

bool nav_is_edited(const nav *nav) { return nav->edits->patches.count > 0; }

bool nav_has_bare_guides(const nav *nav) { return level_forms_are_equal(nav_form(nav), NATURAL_FORM); }

bool nav_mesh_is_bounded_by_bare(const nav *nav, const carved_mesh *carved) {
    if (!nav_has_bare_guides(nav)) return false;
    return !carved || !carved->edited || carved->edited->opening_count == 0;
}

void nav_bound_free(nav_bound *bound) {
    if (bound->bare) {
        distance_bound_free(bound->scratch.memory, &bound->distances);
        path_scratch_free(&bound->scratch);
        price_table_free(&bound->prices, bound->bare->level);
        bare_mesh_release(bound->bare, bound->mesh);
        bare_level_release(bound->bare);
    }
    *bound = (nav_bound){.work = bound->work};
}

/// Makes a bound a user of a bare level, with room for the prices of `level`, which is that or an edited
/// version of it. False if memory runs out.
static bool attach_to_level(nav_bound *bound, bare_level *bare, const prepared_level *level) {
    bool has_room = bound->area_count >= level->areas.count && bound->link_count >= level->links.count;
    if (bound->bare == bare && has_room) return true;

    nav_bound_free(bound);
    bound->bare = bare_level_retain(bare);
    bound->scratch.memory = &bare->level->memory;
    bound->area_count = level->areas.count;
    bound->link_count = level->links.count;
    if (price_table_init(&bound->prices, level, NULL, 0)) return true;
    nav_bound_free(bound);
    return false;
}

/// Makes a bound a user of the mesh for a radius; or of that for radius 0, if the radius makes the level too
/// tangled.
static skulk_status attach_to_mesh(nav_bound *bound, double radius, skulk_error *error) {
    bare_mesh *mesh;
    skulk_status status = bare_mesh_acquire(bound->bare, radius, &mesh, error);
    if (status == SKULK_LIMIT) status = bare_mesh_acquire(bound->bare, 0, &mesh, error);
    TRY(status);

    bare_mesh_keep(bound->bare, mesh);
    bare_mesh_release(bound->bare, bound->mesh);
    bound->mesh = mesh;
    return SKULK_OK;
}

/// Finishes the guides in turn, until one is not refused. `*out` is NULL if all are.
static bool finish_best_guide(const guide_slots *slots, guide **out) {
    *out = NULL;
    for (uint32_t i = 0; i < slots->count && !*out; i++) {
        if (!guide_slot_build(slots->items[i], INT64_MAX)) return false;
        if (guide_is_ready(*slots->items[i].guide)) *out = *slots->items[i].guide;
    }
    return true;
}

/// The most that a path can save by links that cost the asker less than `ratio` times the guide's cost. No
/// path takes a link twice.
static double link_saving(const price_table *prices, const graph *of_guide, double ratio) {
    double saving = 0;
    for (uint32_t link = 0; link < of_guide->mesh->level->links.count; link++) {
        bool has_own_cost = prices->link_costs[link] >= 0;
        if (has_own_cost && graph_can_enter_link(of_guide, 2 * link))
            saving += greater(ratio * graph_link_cost(of_guide, link) - prices->link_costs[link], 0);
    }
    return saving;
}

/// Moves the scratch's work to the bound's total. False if memory has run out.
static bool finish_call(nav_bound *bound) {
    bool has_failed = bound->scratch.failed;
    bound->work += bound->scratch.work;
    bound->scratch.work = 0;
    bound->scratch.failed = false;
    return !has_failed;
}

/// Gives a bound the goal's prices for a mesh. False if memory runs out.
static bool take_prices(nav_bound *bound, const nav_mesh *mesh, const nav_bound_goal *goal) {
    const prepared_level *level = mesh->level;
    if (!price_table_set_own(&bound->prices, level, goal->prices, goal->price_count)) return false;

    nav_mesh priced = *mesh;
    priced.name_costs = goal->name_costs;
    price_table_resolve(&bound->prices, &priced);
    bound->work += WORK_PER_AIM + WORK_PER_PRICE * ((int64_t)level->areas.count + level->links.count);
    return true;
}

static skulk_status aim_by_guide(nav_bound *bound, guide *guide, vec3 goal, skulk_error *error) {
    bound->ratio = prices_least_ratio(&bound->prices, &guide->graph.prices, guide->graph.mesh->level);
    if (bound->ratio == 0) return SKULK_OK;
    bound->radius = guide->graph.mesh->radius;
    bound->saving = link_saving(&bound->prices, &guide->graph, bound->ratio);

    distance_bound_aim(&bound->distances, guide, &bound->scratch, goal, BOUND_TO_TARGET,
                       MOST_WORK_IN_ONE_CALL);
    if (!finish_call(bound)) return error_no_memory(error);
    if (bound->distances.is_aimed)
        bound->kind = guide->kind == GUIDE_LANDMARKS ? NAV_BOUND_LANDMARKS : NAV_BOUND_TABLE;
    return SKULK_OK;
}

skulk_status nav_bound_aim(nav *nav, nav_bound *bound, const nav_bound_goal *goal, skulk_error *error) {
    bound->kind = NAV_BOUND_NONE;
    if (!attach_to_level(bound, nav->bare, nav->bare->level)) return error_no_memory(error);
    TRY(attach_to_mesh(bound, goal->radius, error));
    if (!take_prices(bound, bound->mesh->mesh, goal)) return error_no_memory(error);

    guide *guide;
    guide_slots slots =
        bare_level_guides_for(bound->bare, bound->mesh, &bound->prices, GUIDE_MAY_BE_APPROXIMATE);
    if (!finish_best_guide(&slots, &guide)) return error_no_memory(error);
    return guide ? aim_by_guide(bound, guide, goal->at, error) : SKULK_OK;
}

skulk_status nav_bound_aim_with_edits(nav *nav, nav_bound *bound, const nav_bound_goal *goal,
                                      skulk_error *error) {
    ASSERT(nav_edited_bounds_are_due(nav, goal->radius));
    bound->kind = NAV_BOUND_NONE;
    if (!attach_to_level(bound, nav->bare, nav->level)) return error_no_memory(error);

    const double radii[] = {goal->radius, 0};
    for (size_t i = 0; i < COUNT_OF(radii); i++) {
        const edited_mesh *edited = edited_tables_build(nav, radii[i], EDITED_BOUNDS, INT64_MAX);
        if (!edited) return error_no_memory(error);

        guide *table = edited->unobstructed.table;
        if (!guide_is_ready(table)) continue;
        if (!take_prices(bound, table->graph.mesh, goal)) return error_no_memory(error);
        return aim_by_guide(bound, table, goal->at, error);
    }
    return SKULK_OK;
}

static double cost_of_distance(const nav_bound *bound, double distance) {
    return greater(distance * bound->ratio / bound->bare->level->lattice.scale - bound->saving, 0);
}

bool nav_bound_from_node(nav_bound *bound, ipoint at, double height, double at_least, double *cost) {
    *cost = 0;
    if (bound->kind == NAV_BOUND_NONE) return false;

    bound->work += WORK_PER_LOOKUP;
    uint32_t id = guide_find_node(bound->distances.guide, at, height);
    if (id == NONE) return false;

    *cost = cost_of_distance(bound, distance_bound_of_node(&bound->distances, &bound->scratch, id, at_least));
    return finish_call(bound);
}

bool nav_bound_from_point(nav_bound *bound, vec3 point, double *cost) {
    *cost = 0;
    if (bound->kind == NAV_BOUND_NONE) return true;

    double distance =
        distance_bound_of_point(&bound->distances, &bound->scratch, point, MOST_WORK_IN_ONE_CALL);
    *cost = cost_of_distance(bound, distance);
    return finish_call(bound);
}
