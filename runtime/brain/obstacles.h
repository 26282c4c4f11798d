// Obstacles, their owners and their ids. The nav gives out their serials, and the ids stay true across loads
// as those of agents do.
#ifndef SKULK_BRAIN_OBSTACLES_H
#define SKULK_BRAIN_OBSTACLES_H

#include "brain/types.h"
#include "mesh/obstacle.h"

#include <skulk/query.h>

/// Records that the nav has given out `serial`, and returns the new obstacle's id.
skulk_obstacle obstacles_issue_id(brain *brain, uint64_t serial);

/// Fails with SKULK_NOT_FOUND if no obstacle has had the serial.
skulk_status obstacles_id_of_serial(brain *brain, uint64_t serial, skulk_obstacle *out);

/// Fails with SKULK_GONE if a load has undone the obstacle, and with SKULK_INVALID if the id is not from this
/// world. Whether it has been removed is for the nav to say.
skulk_status obstacles_check_id(brain *brain, skulk_obstacle id);

/// Fails with SKULK_NOT_FOUND unless the call resumes from a move that has ended at an obstacle.
skulk_status obstacles_id_of_call(brain *brain, const call *call, skulk_obstacle *out);

/// Adds an obstacle, and moves bodies out of it. `owner` may be NULL.
skulk_status obstacles_add(brain *brain, const vec3 *points, size_t count, obstacle_traits traits,
                           const agent *owner, skulk_obstacle *out);
skulk_status obstacles_remove(brain *brain, uint64_t serial);

/// `out` is zeroed if there is no owner any more. Fails with SKULK_GONE if the obstacle has been removed.
skulk_status obstacles_owner(brain *brain, uint64_t serial, skulk_agent *out);

/// Tells the crowd of a simulation that has been loaded whose the obstacles are.
skulk_status obstacles_find_owners(brain *brain);

#endif
