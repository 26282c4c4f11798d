// Passes questions and commands about an agent's body on to the crowd and the senses.
#include "brain/bodies.h"

#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/gait.h"
#include "brain/gaze.h"
#include "brain/internal.h"
#include "brain/pace.h"
#include "crowd/slides.h"

#include <inttypes.h>

skulk_status bodies_require(brain *brain, const agent *agent) {
    if (agent->has_body) return SKULK_OK;
    return error_set(brain->error, SKULK_INVALID, "agent #%" PRIu64 " has no body; spawn it with \"at\"",
                     agent->serial);
}

static vec3 read_pose(const crowd *crowd, uint32_t slot, uint32_t name) {
    if (name == NAME_POSITION) return crowd_position(crowd, slot);
    if (name == NAME_VELOCITY) return crowd_velocity(crowd, slot);
    if (name == NAME_DESIRED_VELOCITY) return crowd_desired_velocity(crowd, slot);

    vec2 facing = crowd_facing(crowd, slot);
    return (vec3){facing.x, facing.y, 0};
}

skulk_value bodies_pose(const brain *brain, const agent *agent, uint32_t name) {
    ASSERT(name_is_pose(name));
    if (!agent->has_body) return field_list_get(&agent->fields, name);
    return skulk_point(swap_axes(brain->up, read_pose(brain->sim.crowd, agent->slot, name)));
}

bool bodies_can_see(const brain *brain, const agent *agent, const struct agent *other) {
    if (!agent->has_body || !other->has_body) return false;
    return senses_can_see(&brain->sim.senses, agent->slot, agent->fov_cosine, other->slot);
}

bool bodies_can_see_point(const brain *brain, const agent *agent, vec3 point) {
    if (!agent->has_body) return false;

    const senses *senses = &brain->sim.senses;
    return senses_can_see_axis(senses, agent->slot, agent->fov_cosine,
                               senses_axis_at(senses, agent->slot, point));
}

skulk_status bodies_set_traits(brain *brain, const agent *agent, body_traits traits) {
    ASSERT(agent->has_body);
    crowd *crowd = brain->sim.crowd;
    traits.flying = crowd_traits(crowd, agent->slot)->flying;
    gait_adjust_traits(brain, agent, &traits);
    pace_adjust_traits(brain, agent, &traits);
    return crowd_set_traits(crowd, agent->slot, &traits, brain->error);
}

skulk_status bodies_refresh_traits(brain *brain, const agent *agent) {
    return bodies_set_traits(brain, agent, fields_body_traits(brain, agent));
}

skulk_status bodies_set_flying(brain *brain, const agent *agent, bool is_flying) {
    ASSERT(agent->has_body);
    body_traits traits = *crowd_traits(brain->sim.crowd, agent->slot);
    traits.flying = is_flying;
    return crowd_set_traits(brain->sim.crowd, agent->slot, &traits, brain->error);
}

skulk_status bodies_push(brain *brain, const agent *agent, vec2 velocity, double seconds) {
    ASSERT(agent->has_body);
    if (greater(fabs(velocity.x), fabs(velocity.y)) > FASTEST_PUSH)
        return error_set(brain->error, SKULK_INVALID, "the velocity must be at most %.0f along each axis",
                         FASTEST_PUSH);
    if (!crowd_reserve_slide(brain->sim.crowd)) return error_no_memory(brain->error);

    crowd_push(brain->sim.crowd, agent->slot, velocity, seconds, pace_of(brain, agent));
    return SKULK_OK;
}

void bodies_face(brain *brain, const agent *agent, vec3 point) {
    ASSERT(agent->has_body);
    crowd *crowd = brain->sim.crowd;

    vec2 direction = vec2_sub(plan(point), plan(crowd_position(crowd, agent->slot)));
    if (vec2_length(direction) > 0) crowd_face(crowd, agent->slot, direction);
}

skulk_vec bodies_desired_velocity(const brain *brain, const agent *agent) {
    ASSERT(agent->has_body);
    return bodies_pose(brain, agent, NAME_DESIRED_VELOCITY).as.point;
}

skulk_status bodies_require_driven(brain *brain, const agent *agent) {
    ASSERT(agent->has_body);
    if (!crowd_traits(brain->sim.crowd, agent->slot)->driven)
        return error_set(brain->error, SKULK_INVALID,
                         "agent #%" PRIu64 " is not driven; set \"driven\", or use teleport", agent->serial);
    return SKULK_OK;
}

skulk_status bodies_drive(brain *brain, const agent *agent, vec3 position, const vec3 *velocity,
                          const vec2 *facing) {
    TRY(bodies_require_driven(brain, agent));

    // A body with a gaze does not turn to where the host has moved it.
    vec2 own_facing = crowd_facing(brain->sim.crowd, agent->slot);
    if (!facing && gaze_is_fixed(brain, agent)) facing = &own_facing;

    crowd_drive(brain->sim.crowd, agent->slot, position, velocity, facing);
    return SKULK_OK;
}

uint32_t bodies_path(brain *brain, const agent *agent, vec3 *corners, uint32_t most) {
    return agent->has_body ? crowd_path(brain->sim.crowd, agent->slot, corners, most) : 0;
}
