// Carves obstacles out of a leaf, by adding their outlines to its segments.
#ifndef SKULK_MESH_CARVE_H
#define SKULK_MESH_CARVE_H

#include "mesh/cell.h"

/// Extends a cell's segments with those of its obstacles, grown by the mesh's radius, and gives their shapes
/// to the builder's layering. The cell must be on top of the stacks. False if memory or work runs out.
bool carve_obstacles(mesh_builder *builder, kd_cell *cell);

#endif
