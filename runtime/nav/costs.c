// The prices that a host sets during play.
#include "base/error.h"
#include "mesh/prices.h"
#include "nav/state.h"

void costs_changed(nav *nav) {
    const prepared_level *level = nav->level;
    nav->cost_version++;
    nav->has_shortcuts = level->links.count > 0;
    for (uint32_t i = 1; i < level->areas.count && !nav->has_shortcuts; i++) {
        const prepared_area *area = &level->areas.items[i];
        nav->has_shortcuts = price_of(nav->meshes.items[0], area->name, area->cost, NULL, 0) < 1;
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
    nav->name_costs[name] = cost = cost < 0 ? -1 : cost;
    if (cost == before) return SKULK_OK;
    costs_changed(nav);
    for (uint32_t i = 0; i < level->areas.count; i++) {
        const prepared_area *area = &level->areas.items[i];
        if (area->name == name)
            nav_note_change(nav, area->box,
                            (cost < 0 ? area->cost : cost) < (before < 0 ? area->cost : before));
    }
    for (uint32_t i = 0; i < level->links.count; i++) {
        const prepared_link *link = &level->links.items[i];
        if (link->name == name)
            nav_note_change(nav,
                            box_around(snap_to_lattice(&level->lattice, plan(link->from)),
                                       snap_to_lattice(&level->lattice, plan(link->to))),
                            !isinf(cost) && (cost < before || before < 0));
    }
    return SKULK_OK;
}
