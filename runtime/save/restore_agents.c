// Restores the agents and messages of a save of version 1 into the new simulation.
#include "base/value.h"
#include "brain/active_states.h"
#include "brain/agents.h"
#include "brain/core_fields.h"
#include "brain/fields.h"
#include "brain/internal.h"
#include "brain/messages.h"
#include "brain/moves.h"
#include "brain/registry.h"
#include "brain/targets.h"
#include "brain/tombstones.h"
#include "brain/values.h"
#include "save/file.h"
#include "save/restore.h"
#include "save/tactics.h"

_Static_assert((int)V1_MOST_STATE_DEPTH <= (int)MOST_STATE_DEPTH, "an agent must hold its saved states");
_Static_assert((int)V1_MOST_FIELDS <= (int)MOST_FIELDS, "an agent must hold its saved fields");

typedef struct restorer {
    brain *brain;
    const index_array *objects; ///< The engine's handles, by their numbers in the save.
    ARRAY(uint8_t) flags;       ///< Of v1_agent_flag, by slot.
    map serials;                ///< Those met so far.
} restorer;

static skulk_status check(const brain *brain, bool holds) {
    return holds ? SKULK_OK : error_damaged_save(brain->error);
}

static skulk_agent restore_id(const brain *brain, v1_id id) {
    return id.serial ? agents_make_id(brain, id.serial, id.slot) : (skulk_agent){0};
}

/// NULL gives NONE.
static skulk_status restore_name(brain *brain, const char *text, uint32_t *out) {
    *out = NONE;
    return text ? names_pin(&brain->names, text, "a name in the save", out, brain->error) : SKULK_OK;
}

/// `objects` is NULL where the value may not be an object.
static skulk_status restore_value(brain *brain, const encoded_value *saved, const index_array *objects,
                                  skulk_value *out) {
    if (!value_decode(brain_pool(brain), saved, brain->sim.agent_ids.stamp, out))
        return error_no_memory(brain->error);
    if (out->kind != SKULK_OBJECT) return SKULK_OK;

    uint32_t number = out->as.object;
    *out = skulk_nil();
    if (!objects || number >= objects->count) return error_damaged_save(brain->error);
    skulk_value object = {SKULK_OBJECT, {.object = objects->items[number]}};
    return values_keep(brain, &object, "a field", out);
}

static skulk_status restore_states(brain *brain, const v1_agent *saved, agent *agent) {
    const behaviour *behaviour = agent_behaviour(brain, agent);
    if (!behaviour || !agent->exists) return SKULK_OK;
    TRY(active_states_reserve(brain, agent, behaviour, saved->state_count));

    machine *machine = agent->machine;
    for (; agent->depth < saved->state_count; agent->depth++) {
        const v1_active_state *saved_state = &saved->states[agent->depth];
        active_state *active = &machine->states[agent->depth];

        // A faulted agent has left its states already, and owes no `exit`.
        *active = (active_state){
            .is_entered = !agent->is_faulted, .entry_epoch = ++machine->epoch, .since = saved_state->since};
        TRY(restore_name(brain, saved_state->name, &active->name));
        TRY(restore_name(brain, saved_state->previous, &active->previous));

        // A state that the behaviour has lost gets no index. The restart that ends the load replaces it.
        active->index = agent->depth == 0 ? ROOT_STATE : behaviour_find_state(behaviour, active->name);
    }
    return SKULK_OK;
}

static bool is_valid_field(brain *brain, const agent *agent, const field *entry) {
    skulk_kind kind = entry->value.kind;
    if (name_is_stored(entry->name)) {
        if (kind == SKULK_NIL) return false;
        if (kind == SKULK_OBJECT && entry->name == NAME_COSTS) return true;
        return core_fields_check(brain, entry->name, &entry->value) == SKULK_OK;
    }

    // Of the read-only names, only a few are ever stored, and the core relies on their kinds.
    if (name_is_pose(entry->name)) return !agent->exists && kind == SKULK_POINT;
    if (entry->name == NAME_LAST_SEEN) return kind == SKULK_POINT;
    if (entry->name == NAME_STATE_TIME) return kind == SKULK_NUMBER;
    return entry->name == NAME_CAUSE;
}

static skulk_status restore_fields(restorer *restorer, v1_list fields, agent *agent) {
    brain *brain = restorer->brain;
    if (!array_reserve(brain_pool(brain), &agent->fields, fields.count)) return error_no_memory(brain->error);

    for (v1_field saved; v1_next_field(&fields, &saved);) {
        field *entry = &agent->fields.items[agent->fields.count++];
        *entry = (field){.name = NONE, .from_spawn = saved.is_from_spawn};
        TRY(names_hold(&brain->names, saved.name, "a name in the save", &entry->name, brain->error));
        TRY(restore_value(brain, &saved.value, agent->exists ? restorer->objects : NULL, &entry->value));
        TRY(check(brain, is_valid_field(brain, agent, entry)));
    }
    return SKULK_OK;
}

/// Hands a new record to the simulation, which frees it should the load fail.
static skulk_status add_record(restorer *restorer, const v1_agent *saved, uint32_t behaviour_index,
                               agent **out) {
    brain *brain = restorer->brain;
    simulation *sim = &brain->sim;
    v1_id id = saved->id;
    bool exists = saved->flags & V1_AGENT_EXISTS;
    TRY(check(brain, !map_find(&restorer->serials, id.serial)));
    TRY(check(brain, !exists || !sim->slots.items[id.slot]));

    if (!map_put(brain->memory, &restorer->serials, id.serial)) return error_no_memory(brain->error);
    agent *agent = agents_allocate(brain, id.serial, id.slot, behaviour_index);
    if (!agent) return error_no_memory(brain->error);
    if (!exists && !tombstones_add(brain, agent)) return error_no_memory(brain->error);

    agent->is_final = saved->flags & V1_AGENT_FINAL;
    agent->is_faulted = saved->flags & V1_AGENT_FAULTED;
    agent->target_was_seen = saved->flags & V1_AGENT_TARGET_SEEN;
    *out = agent;
    if (!exists) return SKULK_OK;

    sim->slots.items[id.slot] = agent;
    restorer->flags.items[id.slot] = saved->flags;
    agent->has_body = crowd_has(sim->crowd, id.slot);
    return agents_register(brain, agent);
}

static skulk_status restore_agent(restorer *restorer, const v1_agent *saved) {
    brain *brain = restorer->brain;

    // Only a removed agent can do without its behaviour.
    uint32_t behaviour_index = NONE;
    if (saved->behaviour) {
        behaviour_index = registry_find(brain, names_find(&brain->names, saved->behaviour));
        TRY(check(brain, behaviour_index != NONE || !(saved->flags & V1_AGENT_EXISTS)));
    }

    agent *agent;
    TRY(add_record(restorer, saved, behaviour_index, &agent));
    TRY(restore_name(brain, saved->innermost_state, &agent->state));
    agent->target = restore_id(brain, saved->target);

    // A living agent gets its tag from its fields.
    if (!agent->exists && saved->tag)
        TRY(names_hold(&brain->names, saved->tag, "a name in the save", &agent->tag, brain->error));

    TRY(restore_states(brain, saved, agent));
    return restore_fields(restorer, saved->fields, agent);
}

/// Makes again what follows from the records: references, claims and tags.
static skulk_status restore_relations(brain *brain, uint8_t flags, agent *agent) {
    simulation *sim = &brain->sim;
    struct agent *target = agents_find(brain, agent->target);
    if (target && target->exists) agents_refer_to_target(brain, agent, target);
    if (flags & V1_AGENT_CLAIMS_TARGET) TRY(check(brain, targets_claim(brain, agent, target)));

    if (agent->has_body) {
        uint32_t goal = crowd_current_order(sim->crowd, agent->slot).target;
        if (goal < sim->slots.count && sim->slots.items[goal])
            agents_refer_to_move_goal(brain, agent, sim->slots.items[goal]);
        if (flags & V1_AGENT_TRACK_MOVE) moves_orphan(brain, agent);
    }

    // An agent with a behaviour applies its fields when it restarts, where a bad value faults that agent and
    // not the load.
    return agent_has_behaviour(agent) ? SKULK_OK : fields_apply_as_saved(brain, agent);
}

static skulk_status restore_all(restorer *restorer, v1_list agents, v2_tactics tactics) {
    brain *brain = restorer->brain;
    simulation *sim = &brain->sim;
    if (!array_reserve(brain->memory, &restorer->flags, sim->slots.count))
        return error_no_memory(brain->error);
    if (!map_reserve(brain->memory, &restorer->serials, agents.count)) return error_no_memory(brain->error);
    for (v1_agent saved; v1_next_agent(&agents, &saved);) TRY(restore_agent(restorer, &saved));

    // The other slots are free, and may not have a body.
    for (uint32_t slot = sim->slots.count; slot-- > 0;) {
        if (sim->slots.items[slot]) continue;
        TRY(check(brain, !crowd_has(sim->crowd, slot)));
        sim->free_slots.items[sim->free_slots.count++] = slot;
    }

    TRY(restore_tactics(brain, tactics));
    for (uint32_t slot = 0; slot < sim->slots.count; slot++) {
        agent *agent = sim->slots.items[slot];
        if (agent) TRY(restore_relations(brain, restorer->flags.items[slot], agent));
    }
    return SKULK_OK;
}

skulk_status restore_agents(brain *brain, v1_list agents, v2_tactics tactics, const index_array *objects) {
    restorer restorer = {.brain = brain, .objects = objects};
    skulk_status status = restore_all(&restorer, agents, tactics);
    array_free(brain->memory, &restorer.flags);
    map_free(brain->memory, &restorer.serials);
    return status;
}

skulk_status restore_messages(brain *brain, v1_list messages) {
    for (v1_message saved; v1_next_message(&messages, &saved);) {
        message draft = {.to = restore_id(brain, saved.to),
                         .from = restore_id(brain, saved.from),
                         .is_noise = saved.is_noise};
        TRY(restore_value(brain, &saved.data, NULL, &draft.data));

        skulk_status status = messages_send(brain, &draft, saved.name);
        values_release(brain, &draft.data);
        TRY(status);
    }
    return SKULK_OK;
}
