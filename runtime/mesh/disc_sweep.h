// The straight move of a disc that does not steer.
#ifndef SKULK_MESH_DISC_SWEEP_H
#define SKULK_MESH_DISC_SWEEP_H

#include "mesh/disc.h"

/// As disc_walk, but also stops where the centre would enter a barred area.
bool disc_sweep(const disc *disc, nav_spot *spot, vec2 to);

#endif
