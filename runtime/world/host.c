// The public calls of skulk/host.h.
#include "brain/agents.h"
#include "brain/bodies.h"
#include "world/world.h"

#include <skulk/host.h>

skulk_status skulk_agent_set_user_data(skulk_world *world, skulk_agent id, uint64_t data) {
    RECORD(world, COMMAND_SET_USER_DATA, .agent = id, .integer = data);
    agent *agent;
    TRY(world_enter_agent(world, id, &agent));
    agents_set_user_data(agent, data);
    return SKULK_OK;
}

uint64_t skulk_agent_user_data(const skulk_world *world, skulk_agent id) {
    const agent *agent = world ? agents_find(world->brain, id) : NULL;
    return agent ? agents_user_data(agent) : 0;
}

// Bodies in bulk.

// Finds an agent with a body. `out` is NULL for one that has been removed.
static skulk_status find_body(skulk_world *world, skulk_agent id, agent **out) {
    skulk_status status = world_enter_body(world, id, out);
    if (status != SKULK_GONE) return status;

    *out = NULL;
    return SKULK_OK;
}

static const skulk_vec *optional_item(const skulk_vec *list, size_t index) {
    return list ? &list[index] : NULL;
}

static skulk_status check_pose(skulk_world *world, skulk_agent id, skulk_vec position,
                               const skulk_vec *velocity, const skulk_vec *facing) {
    agent *agent;
    TRY(find_body(world, id, &agent));
    if (!agent) return SKULK_OK;

    vec3 unused;
    TRY(world_read_point(world, "position", position, &unused));
    if (velocity) TRY(world_read_point(world, "velocity", *velocity, &unused));
    if (facing) TRY(world_read_point(world, "facing", *facing, &unused));
    return bodies_require_driven(world->brain, agent);
}

skulk_status skulk_world_set_positions(skulk_world *world, const skulk_agent *agents, size_t count,
                                       const skulk_vec *positions, const skulk_vec *velocities,
                                       const skulk_vec *facings) {
    RECORD(world, COMMAND_SET_POSITIONS, .poses = {agents, count, positions, velocities, facings});
    TRY(world_enter(world));
    if (count == 0) return SKULK_OK;
    NEED(world, agents);
    NEED(world, positions);

    for (size_t i = 0; i < count; i++)
        TRY(check_pose(world, agents[i], positions[i], optional_item(velocities, i),
                       optional_item(facings, i)));

    for (size_t i = 0; i < count; i++)
        if (agents_exists(world->brain, agents[i]))
            TRY(skulk_agent_set_position(world, agents[i], positions[i], optional_item(velocities, i),
                                         optional_item(facings, i)));
    return SKULK_OK;
}

skulk_status skulk_world_desired_velocities(skulk_world *world, const skulk_agent *agents, size_t count,
                                            skulk_vec *velocities) {
    TRY(world_enter(world));
    if (count == 0) return SKULK_OK;
    NEED(world, agents);
    NEED(world, velocities);

    for (size_t i = 0; i < count; i++) {
        agent *agent;
        TRY(find_body(world, agents[i], &agent));
        velocities[i] = agent ? bodies_desired_velocity(world->brain, agent) : (skulk_vec){0};
    }
    return SKULK_OK;
}
