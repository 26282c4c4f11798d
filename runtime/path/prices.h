// What each area and link costs to one asker, as a table that searches can index.
#ifndef SKULK_PATH_PRICES_H
#define SKULK_PATH_PRICES_H

#include "mesh/walk.h"

/// Searches add up integer weights. This is the weight of one lattice unit at cost 1, unless some area is
/// very dear.
#define UNIT_WEIGHT 0x1p20

typedef struct price_table {
    ARRAY(nav_price) own; ///< The asker's own prices, which override the mesh's.
    double *area_costs;   ///< Infinite where an area is barred.
    double *link_costs;   ///< The same, and below zero where a link costs its length.

    bool is_plain;           ///< Every area costs 1.
    bool is_uniform;         ///< Every area costs 1, or is barred.
    bool links_go_both_ways; ///< Even those that the level makes one-way.
    double cheapest;         ///< The least cost of any area. It is at most 1.
    double scale;            ///< The weight of one lattice unit at cost 1.
} price_table;

/// Makes room for a level's costs, and copies `own`. False if memory runs out; free the table even then.
bool price_table_init(price_table *prices, const prepared_level *level, const nav_price *own, uint32_t count);
void price_table_free(price_table *prices, const prepared_level *level);

/// Replaces the asker's own prices. False if memory runs out.
bool price_table_set_own(price_table *prices, const prepared_level *level, const nav_price *own,
                         uint32_t count);
/// Whether the table was made with these prices of the asker's.
bool price_table_has_own(const price_table *prices, const nav_price *own, uint32_t count);

/// What an area would cost after price_table_resolve.
double price_table_area_cost(const price_table *prices, const nav_mesh *mesh, uint32_t area);

/// Works out every cost from the asker's own prices and the mesh's. Returns whether any link's has changed.
bool price_table_resolve(price_table *prices, const nav_mesh *mesh);

/// Sets the relaxed prices: every area costs 1, and every link is open both ways. A barred link costs its
/// length. Distances at these prices give a lower bound for any others.
void price_table_relax(price_table *prices, const prepared_level *level);

/// A tracer that obeys the prices, and sums them if they differ from place to place.
static inline tracer price_table_tracer(const price_table *prices, const nav_mesh *mesh) {
    return (tracer){.mesh = mesh,
                    .rule = prices->is_plain ? WALK_FLOOR : WALK_ALLOWED,
                    .prices = prices->own.items,
                    .price_count = prices->own.count,
                    .sums_cost = !prices->is_uniform};
}

#endif
