// Resolves the costs of areas and links.
#include "path/prices.h"

#include "level/level.h"
#include "mesh/prices.h"

/// Up to this cost, no sum of weights can overflow at UNIT_WEIGHT.
#define DEAREST_AT_FULL_SCALE 16

bool price_table_init(price_table *prices, const prepared_level *level, const nav_price *own,
                      uint32_t count) {
    const skulk_allocator *memory = &level->memory;
    *prices = (price_table){0};
    prices->area_costs = memory_zeroed(memory, level->areas.count, sizeof(double));
    prices->link_costs = memory_zeroed(memory, level->links.count, sizeof(double));
    return prices->area_costs && prices->link_costs && price_table_set_own(prices, level, own, count);
}

bool price_table_set_own(price_table *prices, const prepared_level *level, const nav_price *own,
                         uint32_t count) {
    if (!array_reserve(&level->memory, &prices->own, count)) return false;

    for (uint32_t i = 0; i < count; i++) prices->own.items[i] = own[i];
    prices->own.count = count;
    return true;
}

void price_table_free(price_table *prices, const prepared_level *level) {
    memory_free(&level->memory, prices->area_costs);
    memory_free(&level->memory, prices->link_costs);
    array_free(&level->memory, &prices->own);
    *prices = (price_table){0};
}

bool price_table_has_own(const price_table *prices, const nav_price *own, uint32_t count) {
    if (prices->own.count != count) return false;

    for (uint32_t i = 0; i < count; i++) {
        nav_price price = prices->own.items[i];
        if (price.name != own[i].name || price.cost != own[i].cost) return false;
    }
    return true;
}

double price_table_area_cost(const price_table *prices, const nav_mesh *mesh, uint32_t area) {
    const prepared_area *shape = &mesh->level->areas.items[area];
    double cost = price_of(mesh, shape->name, shape->cost, prices->own.items, prices->own.count);
    return isinf(cost) ? cost : lesser(cost, MOST_AREA_COST);
}

/// Derives the rest of the table from the costs of the areas.
static void summarise(price_table *prices, const prepared_level *level) {
    double dearest = 1;
    prices->is_plain = true;
    prices->is_uniform = true;
    prices->cheapest = 1;
    for (uint32_t area = 0; area < level->areas.count; area++) {
        double cost = prices->area_costs[area];
        prices->is_plain &= cost == 1;
        prices->is_uniform &= cost == 1 || isinf(cost);
        prices->cheapest = lesser(prices->cheapest, cost);
        if (!isinf(cost)) dearest = greater(dearest, cost);
    }
    prices->scale = UNIT_WEIGHT / greater(dearest / DEAREST_AT_FULL_SCALE, 1);
}

bool price_table_resolve(price_table *prices, const nav_mesh *mesh) {
    const prepared_level *level = mesh->level;
    for (uint32_t area = 0; area < level->areas.count; area++)
        prices->area_costs[area] = price_table_area_cost(prices, mesh, area);
    summarise(prices, level);

    bool has_changed = false;
    for (uint32_t i = 0; i < level->links.count; i++) {
        const prepared_link *link = &level->links.items[i];
        double cost = price_of(mesh, link->name, link->cost, prices->own.items, prices->own.count);
        has_changed |= cost != prices->link_costs[i];
        prices->link_costs[i] = cost;
    }
    return has_changed;
}

void price_table_relax(price_table *prices, const prepared_level *level) {
    for (uint32_t area = 0; area < level->areas.count; area++) prices->area_costs[area] = 1;
    summarise(prices, level);

    prices->links_go_both_ways = true;
    for (uint32_t i = 0; i < level->links.count; i++) {
        double cost = level->links.items[i].cost;
        prices->link_costs[i] = isinf(cost) ? -1 : cost;
    }
}
