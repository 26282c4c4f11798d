// How deep a line of sight lies in the shadow of the wall that stops it.
#ifndef SKULK_MESH_SHADOW_H
#define SKULK_MESH_SHADOW_H

#include "mesh/mesh.h"

/// How far each end of the line may move, with the level's own walls still sure to stop it. `edge` is the one
/// that stops it now. It gives 0 if that is an obstacle's. The level must be flat, and all is in lattice
/// units.
double mesh_shadow_depth(const nav_mesh *mesh, uint32_t edge, vec2 from, vec2 to);

#endif
