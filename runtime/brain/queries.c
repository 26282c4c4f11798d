// Answers the host's questions from agents' records, the crowd and the senses.
#include "brain/queries.h"

#include "brain/active_states.h"
#include "brain/bodies.h"
#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/targets.h"

// One agent.

// Zero for an agent that never had a body.
static skulk_vec pose_or_zero(const brain *brain, const agent *agent, uint32_t name) {
    skulk_value pose = bodies_pose(brain, agent, name);
    return pose.kind == SKULK_POINT ? pose.as.point : (skulk_vec){0};
}

static bool is_moving(const brain *brain, const agent *agent) {
    return agent->has_body && crowd_current_order(brain->sim.crowd, agent->slot).kind != ORDER_NONE;
}

skulk_agent_view queries_agent_view(const brain *brain, const agent *agent) {
    const behaviour *behaviour = agent_behaviour(brain, agent);
    return (skulk_agent_view){
        .id = agent_id(brain, agent),
        .tag = name_text(brain, agent->tag),
        .behaviour = behaviour ? name_text(brain, behaviour->name) : NULL,
        .state = name_text(brain, active_states_innermost(brain, agent)),
        .state_time = fields_number(brain, agent, NAME_STATE_TIME),
        .target = agent->target,
        .position = pose_or_zero(brain, agent, NAME_POSITION),
        .velocity = pose_or_zero(brain, agent, NAME_VELOCITY),
        .facing = pose_or_zero(brain, agent, NAME_FACING),
        .desired_velocity = pose_or_zero(brain, agent, NAME_DESIRED_VELOCITY),
        .radius = fields_number(brain, agent, NAME_RADIUS),
        .exists = agent->exists,
        .has_body = agent->has_body || field_list_find(&agent->fields, NAME_POSITION),
        .is_final = agent->is_final,
        .is_faulted = agent->is_faulted,
        .is_moving = is_moving(brain, agent),
        .has_claim = targets_has_claim(brain, agent),
    };
}

bool queries_body_axis(const brain *brain, const agent *agent, body_axis *out) {
    if (agent->has_body) {
        *out = senses_body_axis(&brain->sim.senses, agent->slot);
        return true;
    }

    const field *last_position = field_list_find(&agent->fields, NAME_POSITION);
    if (!last_position) return false;

    *out = (body_axis){.feet = swap_axes(brain->up, last_position->value.as.point),
                       .height = fields_number(brain, agent, NAME_HEIGHT)};
    return true;
}

// Many agents.

size_t queries_positions(const brain *brain, skulk_agent *ids, skulk_vec *positions, size_t capacity) {
    size_t count = 0;
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        if (!agent || !agent->has_body) continue;

        if (count < capacity) {
            if (ids) ids[count] = agent_id(brain, agent);
            if (positions) positions[count] = swap_axes(brain->up, crowd_position(brain->sim.crowd, slot));
        }
        count++;
    }
    return count;
}

skulk_status queries_tagged(brain *brain, const char *tag, slot_list *out) {
    senses *senses = &brain->sim.senses;
    bool is_listed =
        tag ? senses_list_tagged(senses, names_find(&brain->names, tag)) : senses_list_all(senses);
    if (!is_listed) return error_no_memory(brain->error);

    *out = senses_found(senses);
    return SKULK_OK;
}

skulk_status queries_within(brain *brain, vec3 point, double radius, const char *tag, slot_list *out) {
    // Nobody has a tag that was never interned, but the senses would take its NONE to mean any tag.
    uint32_t name = tag ? names_find(&brain->names, tag) : NONE;
    if (tag && name == NONE) {
        *out = (slot_list){0};
        return SKULK_OK;
    }

    if (!senses_list_within(&brain->sim.senses, point, radius, name)) return error_no_memory(brain->error);
    *out = senses_found(&brain->sim.senses);
    return SKULK_OK;
}

void queries_copy_ids(const brain *brain, slot_list list, skulk_agent *ids, size_t capacity) {
    if (!ids) return;

    for (size_t i = 0; i < list.count && i < capacity; i++)
        ids[i] = agent_id(brain, agent_in_slot(brain, list.items[i].index));
}
