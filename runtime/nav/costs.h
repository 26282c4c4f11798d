// What areas and links cost: an agent's own price, else the one set during play, else the level's.
#ifndef SKULK_NAV_COSTS_H
#define SKULK_NAV_COSTS_H

#include "nav/mesh.h"

/// What a name costs an agent with these prices; `otherwise` if nothing has repriced it.
double price_of(const nav_mesh *mesh, uint32_t name, double otherwise, const nav_price *prices,
                uint32_t count);

/// Call it whenever `name_costs` has been written to.
void costs_changed(nav *nav);

#endif
