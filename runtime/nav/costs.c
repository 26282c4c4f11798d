// Reprices areas and links for everybody.
#include "nav/costs.h"

#include "base/error.h"
#include "mesh/prices.h"
#include "nav/changes.h"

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

/// Lists a change for each area and link with a name. Both costs are below zero for the level's own.
static void list_changes(nav *nav, uint32_t name, double before, double after) {
    const prepared_level *level = nav->level;
    for (uint32_t i = 0; i < level->areas.count; i++) {
        const prepared_area *area = &level->areas.items[i];
        if (area->name != name) continue;

        double old_cost = before < 0 ? area->cost : before;
        double new_cost = after < 0 ? area->cost : after;
        changes_add(nav, area->box, new_cost < old_cost);
    }

    // A link's own cost may be its length, which is not known here.
    bool may_be_cheaper = !isinf(after) && (after < before || before < 0);
    for (uint32_t i = 0; i < level->links.count; i++) {
        const prepared_link *link = &level->links.items[i];
        if (link->name != name) continue;

        ipoint from = snap_to_lattice(&level->lattice, plan(link->from));
        ipoint to = snap_to_lattice(&level->lattice, plan(link->to));
        changes_add(nav, box_around(from, to), may_be_cheaper);
    }
}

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
    list_changes(nav, name, before, after);
    return SKULK_OK;
}
