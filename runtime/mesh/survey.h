// Learns how a level's floors overlap, while its first mesh is built. Two floors that overlap from above are
// stacked. If they also come within a step of each other they collide, and only one can be the floor there.
#ifndef SKULK_MESH_SURVEY_H
#define SKULK_MESH_SURVEY_H

#include "mesh/layers.h"

/// Sets the level's `stacked` if any triangle has more than one layer, and adds a collision_key to
/// `collisions` for each pair of layers that collide. False if memory or the layering's work runs out.
bool survey_layers(const skulk_allocator *memory, prepared_level *level, const triangulation *triangulation,
                   const layering *layering, sort_array *collisions);

#endif
