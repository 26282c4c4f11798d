// Keeps an agent's target, claim and `last_seen` in step with each other.
#include "brain/targets.h"

#include "brain/agents.h"
#include "brain/bodies.h"
#include "brain/core_fields.h"
#include "brain/internal.h"

bool targets_has_claim(const brain *brain, const agent *agent) {
    const struct agent *target = agent_target(brain, agent);
    return target && senses_claimant(&brain->sim.senses, target->slot) == agent->slot;
}

// This need wake nobody. An agent that looks for a tag stays awake for as long as anybody with that tag is in
// range, claimed or not.
void targets_release_claim(brain *brain, const agent *agent) {
    if (targets_has_claim(brain, agent))
        senses_set_claimant(&brain->sim.senses, agent_target(brain, agent)->slot, NONE);
}

void targets_set(brain *brain, agent *agent, skulk_agent id) {
    struct agent *target = agents_find(brain, id);
    if (target && target == agents_find(brain, agent->target)) return;

    targets_release_claim(brain, agent);
    agent->target_was_seen = false;
    field_list_forget(brain, &agent->fields, NAME_LAST_SEEN);

    bool is_valid = agents_check_id(brain, id) == ID_VALID;
    agent->target = is_valid ? agents_make_id(brain, id.serial, id.slot) : (skulk_agent){0};

    bool both_exist = agent->exists && target && target->exists;
    agents_refer_to_target(brain, agent, both_exist ? target : NULL);
    agents_wake(brain, agent);
}

static uint32_t watch_bit(const agent *agent) { return 1U << agent->serial % 32; }

uint32_t targets_watch(agent *other) {
    other->is_watched = true;
    return watch_bit(other);
}

void targets_wake_pursuers(brain *brain, const agent *target) {
    if (target->is_watched) brain->sim.new_tags |= watch_bit(target);

    uint32_t slot = target->references[REFERENCE_TARGET].first_referrer;
    while (slot != NONE) {
        agent *pursuer = agent_in_slot(brain, slot);
        agents_wake(brain, pursuer);
        slot = pursuer->references[REFERENCE_TARGET].next;
    }
}

bool targets_claim(brain *brain, agent *agent, struct agent *other) {
    bool can_claim = agent_is_in_play(agent) && !agent->is_faulted;
    if (!can_claim || !agent_is_in_play(other)) return false;

    uint32_t claimant = senses_claimant(&brain->sim.senses, other->slot);
    if (claimant != NONE && claimant != agent->slot) return false;

    targets_set(brain, agent, agent_id(brain, other));
    senses_set_claimant(&brain->sim.senses, other->slot, agent->slot);
    ASSERT(targets_has_claim(brain, agent));
    return true;
}

void targets_record_sighting(brain *brain, agent *agent, const struct agent *target) {
    skulk_value position = bodies_pose(brain, target, NAME_POSITION);

    // This runs in every step of a chase. A point owns no memory, so it can just be overwritten.
    field *recorded = field_list_find(&agent->fields, NAME_LAST_SEEN);
    if (recorded && position.kind == SKULK_POINT)
        recorded->value = position;
    else
        field_list_record(brain, &agent->fields, NAME_LAST_SEEN, position);
}

bool targets_look(brain *brain, agent *agent, const struct agent *other) {
    if (!bodies_can_see(brain, agent, other)) return false;

    if (other == agent_target(brain, agent)) targets_record_sighting(brain, agent, other);
    return true;
}
