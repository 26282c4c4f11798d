// What areas and links cost: an agent's own price, else the one set during play, else the level's.
#ifndef SKULK_MESH_PRICES_H
#define SKULK_MESH_PRICES_H

#include "mesh/mesh.h"

/// What a name costs an agent with these prices; `otherwise` if nothing has repriced it.
double price_of(const nav_mesh *mesh, uint32_t name, double otherwise, const nav_price *prices,
                uint32_t count);

#endif
