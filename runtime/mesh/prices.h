// What areas and links cost. An agent's own price comes first, then the cost that was set during play, and
// then the level's.
#ifndef SKULK_MESH_PRICES_H
#define SKULK_MESH_PRICES_H

#include "mesh/mesh.h"

/// What the areas or links called `name` cost an agent that has `count` prices of its own. Gives `level_cost`
/// if `name` is NONE, or nothing has repriced it.
double price_of(const nav_mesh *mesh, uint32_t name, double level_cost, const nav_price *prices,
                uint32_t count);

/// The name of a price that multiplies the costs of breakable obstacles. No area or link has it.
#define BREAKING_NAME (NONE - 1)

/// That multiple, for an agent with these prices. It is infinite for one that breaks nothing.
double price_of_breaking(const nav_price *prices, uint32_t count);

#endif
