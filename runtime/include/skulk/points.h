/// Finding a place to stand: cover, a firing position, a spot for a spawn. docs/tactics.md tells how points
/// are chosen. The calls fail as those of agent.h do.
#ifndef SKULK_POINTS_H
#define SKULK_POINTS_H

#include <skulk/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Where an agent is; or, with a zeroed `agent`, the point. A removed agent is where it was last.
typedef struct skulk_place {
    skulk_agent agent;
    skulk_vec point;
} skulk_place;

typedef enum skulk_preference {
    SKULK_PREFER_NEAR, ///< The shortest walk from `around`.
    SKULK_PREFER_FAR,  ///< The longest.
    SKULK_PREFER_NONE  ///< Gives every point that was tried and fits, for the caller to choose from.
} skulk_preference;

/// Fill it with skulk_point_options_init. Distances are those that the body would walk.
typedef struct skulk_point_options {
    size_t size;
    /// Where the distances count from. With NULL, skulk_call_find_point takes its agent, and
    /// skulk_world_random_point_with the whole level.
    const skulk_place *around;
    double beyond;
    /// Below zero by default. That means no limit to skulk_world_random_point_with; to skulk_call_find_point,
    /// it means `beyond` and what the agent walks in four seconds.
    double within;

    /// Up to 32 of each. None of the first may see a body at the point, and all of the second must, whichever
    /// way they face.
    const skulk_place *hidden_from, *seen_from;
    size_t hidden_from_count, seen_from_count;

    // For skulk_call_find_point alone.
    double apart; ///< The least distance from the points that other agents keep.
    skulk_preference prefer;

    // For skulk_world_random_point_with alone, which has no agent to take them from.
    double radius;
    skulk_value costs; ///< As in skulk_path_options. Only what they bar matters.
} skulk_point_options;

SKULK_API void skulk_point_options_init(skulk_point_options *options);

/// From a track: looks for the best point that `agent` fits and can reach. It resumes a few steps later, with
/// whether there is one. Unless the options prefer none, the agent then keeps that point.
SKULK_API skulk_status skulk_call_find_point(skulk_call *call, skulk_agent agent,
                                             const skulk_point_options *options);

/// In the call that resumes from skulk_call_find_point: the point, or the points. They last for that call.
SKULK_API skulk_status skulk_call_points(skulk_call *call, const skulk_vec **points, size_t *count);

/// Has the agent keep a point, in place of its last, unless another keeps one that is nearer than `apart`. An
/// agent keeps a point until it has been there and has left, or is out of play.
SKULK_API skulk_status skulk_agent_keep_point(skulk_world *world, skulk_agent agent, skulk_vec point,
                                              double apart, bool *kept);

/// Picks at once, from the world's random numbers, a point that suits the options and can be reached from
/// `around`. If there is none, it sets `found` to false and succeeds.
SKULK_API skulk_status skulk_world_random_point_with(skulk_world *world, const skulk_point_options *options,
                                                     skulk_vec *point, bool *found);

#ifdef __cplusplus
}
#endif
#endif
