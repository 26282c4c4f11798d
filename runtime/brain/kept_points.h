// The points that agents have found and not yet left, which other searches can keep apart from.
#ifndef SKULK_BRAIN_KEPT_POINTS_H
#define SKULK_BRAIN_KEPT_POINTS_H

#include "brain/side_table.h"
#include "brain/types.h"

/// A record of a side table.
typedef struct kept_point {
    vec3 at;
    bool is_reached; ///< Its agent has been there.
} kept_point;

typedef ARRAY(vec3) point_array;

/// Has an agent that has a body and is in play keep a point, in place of its last.
skulk_status kept_points_keep(brain *brain, const agent *agent, kept_point point);

/// Replaces `out` with the points that other agents keep within `distance` of `centre`, seen from above.
skulk_status kept_points_list_near(brain *brain, const agent *agent, vec3 centre, double distance,
                                   point_array *out);

/// Whether another agent keeps a point that is nearer than `apart` to `at`.
bool kept_points_is_taken(const brain *brain, const agent *agent, vec3 at, double apart);

/// NULL if the agent keeps none.
const kept_point *kept_points_find(const brain *brain, const agent *agent);

/// Notes who has come to its point, and frees the points that have been left.
void kept_points_follow_bodies(brain *brain);

void kept_points_release(brain *brain, const agent *agent);

#endif
