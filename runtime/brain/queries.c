// Answers the host's questions from agents' records, the crowd and the senses.
#include "brain/queries.h"

#include "brain/active_states.h"
#include "brain/bodies.h"
#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/moves.h"
#include "brain/name_lists.h"
#include "brain/targets.h"

// One agent.

// Zero for an agent that never had a body.
static skulk_vec pose_or_zero(const brain *brain, const agent *agent, uint32_t name) {
    skulk_value pose = bodies_pose(brain, agent, name);
    return pose.kind == SKULK_POINT ? pose.as.point : (skulk_vec){0};
}

skulk_agent_view queries_agent_view(brain *brain, const agent *agent) {
    names_keep(&brain->names, agent->tag);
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
        .is_moving = moves_is_under_way(brain, agent),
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

size_t queries_positions(const brain *brain, const char *tag, skulk_agent *ids, skulk_vec *positions,
                         size_t capacity) {
    uint32_t name = tag ? names_find(&brain->names, tag) : NONE;
    if (tag && name == NONE) return 0;

    size_t count = 0;
    for (uint32_t slot = 0; slot < brain->sim.slots.count; slot++) {
        const agent *agent = agent_in_slot(brain, slot);
        if (!agent || !agent->has_body) continue;
        if (tag && (agent->tag != name || agent->is_final)) continue;

        if (count < capacity) {
            if (ids) ids[count] = agent_id(brain, agent);
            if (positions) positions[count] = swap_axes(brain->up, crowd_position(brain->sim.crowd, slot));
        }
        count++;
    }
    return count;
}

// Fills `names`, to which `out` then points. Nobody has a tag that is not interned, so those are left out.
static skulk_status find_tags(brain *brain, const tag_texts *tags, uint32_t names[MOST_LISTED_NAMES],
                              tag_list *out) {
    TRY(name_list_check(tags->items, tags->count, "the list of tags", brain->error));

    index_array list = {.items = names, .capacity = MOST_LISTED_NAMES};
    for (size_t i = 0; i < tags->count; i++) {
        uint32_t name = names_find(&brain->names, tags->items[i]);
        if (name != NONE && !index_array_has(&list, name)) names[list.count++] = name;
    }

    *out = (tag_list){names, list.count};
    return SKULK_OK;
}

skulk_status queries_tagged(brain *brain, const tag_texts *tags, slot_list *out) {
    uint32_t names[MOST_LISTED_NAMES];
    tag_list list = {0};
    if (tags) TRY(find_tags(brain, tags, names, &list));

    senses *senses = &brain->sim.senses;
    bool is_listed = tags ? senses_list_tagged(senses, list) : senses_list_all(senses);
    if (!is_listed) return error_no_memory(brain->error);

    *out = senses_found(senses);
    return SKULK_OK;
}

skulk_status queries_within(brain *brain, vec3 point, double radius, const tag_texts *tags, slot_list *out) {
    uint32_t names[MOST_LISTED_NAMES];
    tag_list list = {0};
    if (tags) TRY(find_tags(brain, tags, names, &list));

    senses *senses = &brain->sim.senses;
    if (!senses_list_within(senses, point, radius, tags ? &list : NULL)) return error_no_memory(brain->error);
    *out = senses_found(senses);
    return SKULK_OK;
}

void queries_copy_ids(const brain *brain, slot_list list, skulk_agent *ids, size_t capacity) {
    if (!ids) return;

    for (size_t i = 0; i < list.count && i < capacity; i++)
        ids[i] = agent_id(brain, agent_in_slot(brain, list.items[i].index));
}
