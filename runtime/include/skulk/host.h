/// Ties agents to the game's own entities: a value of the host's on each, and driven bodies in bulk.
#ifndef SKULK_HOST_H
#define SKULK_HOST_H

#include <skulk/agent.h>

#ifdef __cplusplus
extern "C" {
#endif

/// Gives the agent 64 bits of the host's, such as an entity's id. They start as 0. Scripts cannot read them.
/// A save holds them, and a hash leaves them out, so machines in lockstep may each have their own.
SKULK_API skulk_status skulk_agent_set_user_data(skulk_world *world, skulk_agent agent, uint64_t data);

/// Gives them back, also for a removed agent that an event still names. It is 0 for any other id.
SKULK_API uint64_t skulk_agent_user_data(const skulk_world *world, skulk_agent agent);

/// As skulk_agent_set_position for each of `count` driven bodies: for all of them, or for none. A removed
/// agent is passed over. `velocities` and `facings` may be NULL.
SKULK_API skulk_status skulk_world_set_positions(skulk_world *world, const skulk_agent *agents, size_t count,
                                                 const skulk_vec *positions, const skulk_vec *velocities,
                                                 const skulk_vec *facings);

/// Copies the `desired_velocity` of each of `count` bodies. That of a removed agent is zero.
SKULK_API skulk_status skulk_world_desired_velocities(skulk_world *world, const skulk_agent *agents,
                                                      size_t count, skulk_vec *velocities);

#ifdef __cplusplus
}
#endif
#endif
