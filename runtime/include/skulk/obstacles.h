/// Obstacles that are more than a solid block: fences, smoke, low walls, buildings that have an owner, and
/// walls that can be broken. query.h moves and removes them as it does any other. See docs/obstacles.md.
#ifndef SKULK_OBSTACLES_H
#define SKULK_OBSTACLES_H

#include <skulk/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

typedef enum skulk_blocks {
    SKULK_BLOCKS_ALL = 0,
    SKULK_BLOCKS_FEET, ///< A fence, which eyes see through.
    SKULK_BLOCKS_EYES  ///< Smoke, which bodies walk through.
} skulk_blocks;

/// Fill it with skulk_obstacle_options_init.
typedef struct skulk_obstacle_options {
    size_t size;
    skulk_blocks blocks;

    /// How far it reaches above its floor. Rays pass over that, and so does a storey. Infinite by default.
    double height;

    /// An agent with a body, which may stand in it, and be seen and walked up to there. Zeroed for none.
    skulk_agent owner;

    /// What breaking it adds to a path's cost, up to 1e9. Infinite, the default, if it cannot be broken. A
    /// move whose cheapest way goes through it ends there, with "obstacle". The SKULK_EVENT_ARRIVED of such a
    /// move has the obstacle's serial as an integer in its `data`.
    double cost;
} skulk_obstacle_options;

SKULK_API void skulk_obstacle_options_init(skulk_obstacle_options *options);

/// As skulk_obstacle_add. `options` and `out` may be NULL. Fails with SKULK_GONE if the owner has been
/// removed.
SKULK_API skulk_status skulk_obstacle_add_with(skulk_world *world, skulk_shape shape,
                                               const skulk_obstacle_options *options, skulk_obstacle *out);

/// Gives a zeroed id if the obstacle has no owner, or that has been removed.
SKULK_API skulk_status skulk_obstacle_owner(skulk_world *world, skulk_obstacle obstacle, skulk_agent *out);

/// The breakable obstacles that a path goes through, in the order of coming to them. `path` is the last that
/// the world gave out, and the list lasts as long as it does.
SKULK_API skulk_status skulk_path_obstacles(skulk_world *world, const skulk_path *path,
                                            const skulk_obstacle **out, size_t *count);

/// In the call that resumes from a move with the reason "obstacle": which one. Fails with SKULK_NOT_FOUND in
/// any other.
SKULK_API skulk_status skulk_call_obstacle(skulk_call *call, skulk_obstacle *out);

#ifdef __cplusplus
}
#endif
#endif
