// Reprices areas and links for everybody.
#include "nav/costs.h"

#include "base/error.h"
#include "mesh/prices.h"
#include "nav/airspace.h"
#include "nav/changes.h"
#include "nav/radii.h"

bool costs_reserve(nav *nav, uint32_t name_count) {
    if (nav->airspace && !costs_reserve(nav->airspace, name_count)) return false;
    if (nav->name_costs && name_count <= nav->name_capacity) return true;

    uint32_t capacity = name_count + nav->name_capacity;
    double *costs = memory_resize(nav->memory, nav->name_costs, capacity, sizeof *costs);
    if (!costs) return false;

    for (uint32_t i = nav->name_capacity; i < capacity; i++) costs[i] = -1;
    nav->name_costs = costs;
    nav->name_capacity = capacity;
    radii_share_with_all(nav);
    return true;
}

void costs_note_change(nav *nav) {
    const prepared_level *level = nav->level;
    nav->cost_version++;
    nav->has_shortcuts = level->links.count > 0;
    for (uint32_t i = 0; i < level->areas.count && !nav->has_shortcuts; i++) {
        const prepared_area *area = &level->areas.items[i];
        nav->has_shortcuts = price_of(&nav_carved_base(nav)->mesh, area->name, area->cost, NULL, 0) < 1;
    }
}

bool nav_has_shortcuts(const nav *nav) { return nav->has_shortcuts; }

skulk_status nav_set_cost(nav *nav, uint32_t name, double cost, skulk_error *error) {
    if (name >= nav_name_count(nav))
        return error_set(error, SKULK_NOT_FOUND, "the level has no such area or link");
    if (isnan(cost)) return error_set(error, SKULK_INVALID, "the cost of \"%s\" is NaN", nav_name(nav, name));

    double before = nav->name_costs[name];
    double after = cost < 0 ? -1 : cost;
    nav->name_costs[name] = after;
    if (after == before) return SKULK_OK;

    costs_note_change(nav);
    airspace_follow_costs(nav);
    changes_of_cost(nav, name, before, after, changes_lister(nav));
    return SKULK_OK;
}
