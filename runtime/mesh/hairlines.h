// Takes hairlines out of a mesh for a radius: strips of floor, about a lattice unit wide, on which no body
// fits.
//
// Where floors are stacked, a wall's margin applies only to the surfaces that the bare mesh has near that
// wall. Rounding can close the tip of a needle-shaped floor in the bare mesh, and leave it open in the mesh
// for a radius, where no margin then applies to it. Such a strip gives itself away by ending at its own
// outline: true floor ends at a margin, a radius before that.
#ifndef SKULK_MESH_HAIRLINES_H
#define SKULK_MESH_HAIRLINES_H

#include "mesh/faces.h"

/// Removes the sides of each layer that is a hairline. The sides must be paired, and not yet merged. False if
/// memory runs out.
bool hairlines_remove(const skulk_allocator *memory, face_merger *merger, const nav_mesh *mesh,
                      const triangulation *triangulation, const layering *layering);

#endif
