// Reprices areas and links for everybody.
#include "nav/costs.h"

#include "base/error.h"
#include "mesh/prices.h"
#include "nav/airspace.h"
#include "nav/changes.h"
#include "nav/state.h"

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
    const prepared_level *level = nav->level;
    if (name >= level->names.count)
        return error_set(error, SKULK_NOT_FOUND, "the level has no such area or link");
    if (isnan(cost))
        return error_set(error, SKULK_INVALID, "the cost of \"%s\" is NaN", level->names.items[name]);

    double before = nav->name_costs[name];
    double after = cost < 0 ? -1 : cost;
    nav->name_costs[name] = after;
    if (after == before) return SKULK_OK;

    costs_note_change(nav);
    airspace_follow_costs(nav);
    changes_of_cost(nav, name, before, after, changes_lister(nav));
    return SKULK_OK;
}
