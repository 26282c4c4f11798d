// An obstacle: an outline that is carved out of every mesh during play. The meshes read obstacles, and the
// caller owns them.
#ifndef SKULK_MESH_OBSTACLE_H
#define SKULK_MESH_OBSTACLE_H

#include "level/prepared.h"

/// What an obstacle stops. BLOCKS_KINDS is the number of kinds.
typedef enum obstacle_blocks { BLOCKS_ALL, BLOCKS_FEET, BLOCKS_EYES, BLOCKS_KINDS } obstacle_blocks;

/// What an obstacle is, apart from its outline. Moving it leaves these as they are.
typedef struct obstacle_traits {
    obstacle_blocks blocks;
    double height;  ///< How far it reaches above its floor; infinite if that was not given.
    double cost;    ///< What breaking it adds to a path; infinite if it cannot be broken.
    uint64_t owner; ///< The serial of the agent that stands in it, or 0.
} obstacle_traits;

#define MOST_OBSTACLE_COST 1e9

/// It stops feet and eyes, is nobody's, and cannot be broken.
#define PLAIN_OBSTACLE ((obstacle_traits){.blocks = BLOCKS_ALL, .height = INFINITY, .cost = INFINITY})

static inline bool obstacle_traits_are_equal(const obstacle_traits *a, const obstacle_traits *b) {
    return a->blocks == b->blocks && a->height == b->height && a->cost == b->cost && a->owner == b->owner;
}

typedef struct obstacle {
    ibox box; ///< Holds the outline, with room for rounding.
    uint64_t id;
    vec3 *points; ///< As they were given.
    uint32_t point_count;
    ipoint_array outline; ///< The same points, on the lattice.
    convexity convexity;
    uint64_t hash;        ///< Of its outline, heights and traits. Obstacles that share it are copies.
    prepared_shape shape; ///< Says which floors it stands on.
    obstacle_traits traits;
    double bottom, top; ///< It lies between these heights. They are infinite unless it has a `height`.
} obstacle;

static inline bool obstacle_is_breakable(const obstacle *obstacle) { return !isinf(obstacle->traits.cost); }

/// Whether it stops some rays and not others, or no feet. The meshes let eyes through such a one.
static inline bool obstacle_is_screen(const obstacle *obstacle) {
    const obstacle_traits *traits = &obstacle->traits;
    if (traits->blocks == BLOCKS_FEET) return false;
    return traits->blocks == BLOCKS_EYES || !isinf(traits->height) || traits->owner != 0;
}

#endif
