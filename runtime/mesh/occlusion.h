// Tells which obstacles make no difference to a cell, because another covers all of their part of it.
//
// A game that adds an obstacle in every frame piles up hundreds that overlap, and meshing them all would cost
// the square of their number. So where obstacles lie deep at a corner of a cell, the one that covers most of
// the cell becomes an occluder, and those that it covers are left out. That depends only on the cell and the
// obstacles in it.
#ifndef SKULK_MESH_OCCLUSION_H
#define SKULK_MESH_OCCLUSION_H

#include "mesh/obstacle_tree.h"

enum { BOX_CORNERS = 4 };

/// A zeroed one hides nothing.
typedef struct occluders {
    ibox box;
    const obstacle *items[BOX_CORNERS];
    uint32_t count;
} occluders;

/// Finds the occluders of a box among obstacles, which are sorted by id and include all that meet the box.
occluders occluders_find(ibox box, const obstacle *const *obstacles, uint32_t count);

/// False only if occluders_find would find none. It costs little, however many obstacles the box holds.
bool box_may_have_occluders(const obstacle_tree *tree, ibox box);

bool occluders_hide(const occluders *occluders, const obstacle *obstacle);

#endif
