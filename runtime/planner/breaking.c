#include "planner/breaking.h"

#include "mesh/prices.h"
#include "planner/path_writer.h"

plan_query breaking_query(const plan_query *query, const level_snapshot *snapshot) {
    plan_query searched = *query;
    searched.radius = breaking_radius(snapshot->mesh.level, query->radius);

    // Otherwise the table for radius 0 guides it.
    searched.is_common_radius &= searched.radius == query->radius;
    searched.edited.has_own_bounds &= searched.radius == query->radius;
    return searched;
}

bool breaking_finish_path(const skulk_allocator *memory, const level_snapshot *snapshot,
                          const plan_query *query, breach_array *breaches, nav_path *path) {
    double searched_radius = breaking_radius(snapshot->mesh.level, query->radius);
    if (searched_radius > query->radius) {
        path_measure(path);
        path->cost -= path->length;
        path_merge_tiny_bends(path, searched_radius);
        path_measure(path);
        path->cost += path->length;
    }

    if (!breakables_on_path(memory, snapshot->carved, path, query->radius, NONE, breaches)) return false;

    double price = price_of_breaking(query->prices, query->price_count);
    for (uint32_t i = 0; i < breaches->count; i++)
        path->cost += price * breaches->items[i].obstacle->traits.cost;
    return true;
}
