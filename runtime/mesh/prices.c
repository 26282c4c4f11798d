// Looks up the cost of a name. A cost below zero stands for one that is not set.
#include "mesh/prices.h"

double price_of(const nav_mesh *mesh, uint32_t name, double level_cost, const nav_price *prices,
                uint32_t count) {
    if (name == NONE) return level_cost;
    ASSERT(name < prepared_name_count(mesh->level));

    for (uint32_t i = 0; i < count; i++)
        if (prices[i].name == name && prices[i].cost >= 0) return prices[i].cost;
    return mesh->name_costs[name] >= 0 ? mesh->name_costs[name] : level_cost;
}

double price_of_breaking(const nav_price *prices, uint32_t count) {
    for (uint32_t i = 0; i < count; i++)
        if (prices[i].name == BREAKING_NAME && prices[i].cost >= 0) return prices[i].cost;
    return 1;
}
