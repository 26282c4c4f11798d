// Makes the segments of one leaf for a radius from the ground: the mesh of radius 0, with its patches and no
// obstacles. They are the ground's floor faces in the leaf, and a margin for each wall that is near it. So an
// edit needs no more than its own surroundings to be inflated again.
#ifndef SKULK_MESH_GROUND_LEAF_H
#define SKULK_MESH_GROUND_LEAF_H

#include "mesh/cell.h"

/// Whether the ground has too many corners in a box for one leaf.
bool ground_is_crowded(const mesh_builder *builder, ibox box);

/// Replaces the segments of a cell that is on top, and tells the builder's layering of their shapes. False if
/// memory or work runs out.
bool ground_replace_segments(mesh_builder *builder, kd_cell *cell);

#endif
