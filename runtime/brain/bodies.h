// An agent's body in the crowd: reading its pose, turning it, and driving it. moves.h makes it walk.
#ifndef SKULK_BRAIN_BODIES_H
#define SKULK_BRAIN_BODIES_H

#include "brain/types.h"
#include "crowd/crowd.h"

/// Fails with SKULK_INVALID if the agent has no body.
skulk_status bodies_require(brain *brain, const agent *agent);

/// The position, velocity, facing or desired velocity, as `name` says. For a tombstone it is the last one,
/// and for an agent that never had a body it is nil.
skulk_value bodies_pose(const brain *brain, const agent *agent, uint32_t name);

/// Whether `other` is in the agent's sight. False if either has no body.
bool bodies_can_see(const brain *brain, const agent *agent, const struct agent *other);

/// The same for a body of the agent's own height that stood at `point`.
bool bodies_can_see_point(const brain *brain, const agent *agent, vec3 point);

/// Gives the body the traits that come from its agent's fields, as its gait and its pace change them.
skulk_status bodies_set_traits(brain *brain, const agent *agent, body_traits traits);

/// The same with the fields as they are, after the gait or the pace has changed.
skulk_status bodies_refresh_traits(brain *brain, const agent *agent);

skulk_status bodies_set_flying(brain *brain, const agent *agent, bool is_flying);

/// Fails with SKULK_INVALID if the velocity is absurd.
skulk_status bodies_push(brain *brain, const agent *agent, vec2 velocity, double seconds);

/// Starts turning the body toward `point`.
void bodies_face(brain *brain, const agent *agent, vec3 point);

/// Where steering wants the body to go, in the level's axes.
skulk_vec bodies_desired_velocity(const brain *brain, const agent *agent);

/// Fails with SKULK_INVALID unless the body is driven.
skulk_status bodies_require_driven(brain *brain, const agent *agent);

/// Takes the host's word on where the body is. `velocity` and `facing` may be NULL. Fails with SKULK_INVALID
/// unless the body is driven.
skulk_status bodies_drive(brain *brain, const agent *agent, vec3 position, const vec3 *velocity,
                          const vec2 *facing);

/// Copies up to `most` of the corners that are still ahead of the agent, and returns how many there are.
uint32_t bodies_path(brain *brain, const agent *agent, vec3 *corners, uint32_t most);

#endif
