// An obstacle: an outline that is carved out of every mesh during play. The meshes read obstacles, and the
// caller owns them.
#ifndef SKULK_MESH_OBSTACLE_H
#define SKULK_MESH_OBSTACLE_H

#include "level/prepared.h"

typedef struct obstacle {
    ibox box; ///< Holds the outline, with room for rounding.
    uint64_t id;
    vec3 *points; ///< As they were given.
    uint32_t point_count;
    ipoint_array outline; ///< The same points, on the lattice.
    convexity convexity;
    uint64_t hash; ///< Of the outline and the heights that it reaches. Obstacles that share it are copies.
    prepared_shape shape; ///< Says which floors it stands on.
} obstacle;

#endif
