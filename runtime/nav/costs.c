#include "nav/costs.h"

#include "base/error.h"
#include "nav/state.h"

double price_of(const nav_mesh *mesh, uint32_t name, double otherwise, const nav_price *prices,
                uint32_t count) {
    if (name == NONE) return otherwise;
    for (uint32_t i = 0; i < count; i++)
        if (prices[i].name == name && prices[i].cost >= 0) return prices[i].cost;
    return mesh->name_costs[name] >= 0 ? mesh->name_costs[name] : otherwise;
}

void costs_changed(nav *nav) {
    const nav_ground *ground = nav->ground;
    nav->cost_version++;
    nav->has_shortcuts = ground->links.count > 0;
    for (uint32_t i = 1; i < ground->areas.count && !nav->has_shortcuts; i++) {
        const ground_area *area = &ground->areas.items[i];
        nav->has_shortcuts = price_of(nav->meshes.items[0], area->name, area->cost, NULL, 0) < 1;
    }
}

bool nav_has_shortcuts(const nav *nav) { return nav->has_shortcuts; }

skulk_status nav_set_cost(nav *nav, uint32_t name, double cost, skulk_error *error) {
    const nav_ground *ground = nav->ground;
    if (name >= ground->names.count)
        return error_set(error, SKULK_NOT_FOUND, "the level has no such area or link");
    if (isnan(cost))
        return error_set(error, SKULK_INVALID, "the cost of \"%s\" is NaN", ground->names.items[name]);
    double before = nav->name_costs[name];
    nav->name_costs[name] = cost = cost < 0 ? -1 : cost;
    if (cost == before) return SKULK_OK;
    costs_changed(nav);
    for (uint32_t i = 0; i < ground->areas.count; i++) {
        const ground_area *area = &ground->areas.items[i];
        if (area->name == name)
            nav_note_change(nav, area->box,
                            (cost < 0 ? area->cost : cost) < (before < 0 ? area->cost : before));
    }
    for (uint32_t i = 0; i < ground->links.count; i++) {
        const ground_link *link = &ground->links.items[i];
        if (link->name == name)
            nav_note_change(nav,
                            box_around(snap_to_lattice(&ground->grid, plan(link->from)),
                                       snap_to_lattice(&ground->grid, plan(link->to))),
                            !isinf(cost) && (cost < before || before < 0));
    }
    return SKULK_OK;
}
