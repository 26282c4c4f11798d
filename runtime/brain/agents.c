// Keeps the table of agents.
#include "brain/agents.h"

#include "brain/internal.h"

#include <inttypes.h>

// Ids.

id_validity agents_check_id(const brain *brain, skulk_agent id) {
    return id_history_check(&brain->agent_history, &brain->sim.agent_ids, id.serial, id.world);
}

skulk_agent agents_make_id(const brain *brain, uint64_t serial, uint32_t slot) {
    return (skulk_agent){serial, slot, brain->sim.agent_ids.stamp};
}

agent *agents_find(const brain *brain, skulk_agent id) {
    const simulation *sim = &brain->sim;
    if (id.world != sim->agent_ids.stamp && agents_check_id(brain, id) != ID_VALID) return NULL;

    agent *agent = id.slot < sim->slots.count ? sim->slots.items[id.slot] : NULL;
    if (agent && agent->serial == id.serial) return agent;

    const map_value *tombstone = map_find(&sim->tombstones_by_serial, id.serial);
    return tombstone ? tombstone->pointer : NULL;
}

bool agents_exists(const brain *brain, skulk_agent id) {
    const agent *agent = agents_find(brain, id);
    return agent && agent->exists;
}

uint64_t agents_user_data(const agent *agent) { return agent->user_data; }
void agents_set_user_data(agent *agent, uint64_t data) { agent->user_data = data; }

bool agents_are_same(const brain *brain, skulk_agent id, skulk_agent other) {
    if (id.serial != other.serial || id.slot != other.slot) return false;

    id_validity validity = agents_check_id(brain, id);
    if (id.world == other.world) return validity != ID_FOREIGN;
    return validity == ID_VALID && agents_check_id(brain, other) == ID_VALID;
}

static skulk_status fail_as_removed(brain *brain, uint64_t serial) {
    return error_set(brain->error, SKULK_GONE, "agent #%" PRIu64 " has been removed", serial);
}

skulk_status agents_get(brain *brain, skulk_agent id, agent **out) {
    *out = agents_find(brain, id);
    if (*out && (*out)->exists) return SKULK_OK;

    if (agents_check_id(brain, id) == ID_FOREIGN)
        return error_set(brain->error, SKULK_INVALID, "the agent's id is %s",
                         id.serial ? "not from this world" : "zero");
    return fail_as_removed(brain, id.serial);
}

// The map holds every living agent or none, so it is emptied if memory runs out.
static bool index_by_serial(brain *brain, agent *agent) {
    map_value *entry = map_put(brain->memory, &brain->sim.agents_by_serial, agent->serial);
    if (!entry) {
        map_free(brain->memory, &brain->sim.agents_by_serial);
        return false;
    }

    entry->pointer = agent;
    return true;
}

static skulk_status index_all_by_serial(brain *brain) {
    for (uint32_t slot = brain->sim.slots.count; slot-- > 0;) {
        agent *agent = agent_in_slot(brain, slot);
        if (!agent || !agent->exists) continue;
        if (!index_by_serial(brain, agent)) return error_no_memory(brain->error);
    }
    return SKULK_OK;
}

skulk_status agents_id_of_serial(brain *brain, uint64_t serial, skulk_agent *out) {
    const simulation *sim = &brain->sim;
    if (serial == 0 || serial >= sim->agent_ids.next_serial)
        return error_set(brain->error, SKULK_NOT_FOUND, "the world has had no agent #%" PRIu64, serial);

    if (sim->agents_by_serial.count == 0) TRY(index_all_by_serial(brain));
    const map_value *entry = map_find(&sim->agents_by_serial, serial);
    if (!entry) return fail_as_removed(brain, serial);

    *out = agent_id(brain, entry->pointer);
    return SKULK_OK;
}

skulk_status agents_check_not_final(brain *brain, const agent *agent) {
    if (!agent->is_final) return SKULK_OK;
    return error_set(brain->error, SKULK_GONE, "agent #%" PRIu64 " is in a final state", agent->serial);
}

skulk_status agents_check_authority(brain *brain, const agent *agent) {
    bool is_own_code = brain->running && brain->running->agent == agent;
    return is_own_code ? SKULK_OK : agents_check_not_final(brain, agent);
}

// Records.

skulk_status agents_reserve_slots(brain *brain, uint32_t count) {
    if (count > MOST_AGENTS)
        return error_set(brain->error, SKULK_LIMIT, "a world holds at most %d agents", MOST_AGENTS);

    // All that has an item for each slot grows here, so that waking and removing an agent cannot fail.
    simulation *sim = &brain->sim;
    const skulk_allocator *memory = brain->memory;
    if (!array_reserve(memory, &sim->slots, count)) return error_no_memory(brain->error);
    if (!array_reserve(memory, &sim->free_slots, count)) return error_no_memory(brain->error);
    if (!array_reserve(memory, &sim->watched_tags, count)) return error_no_memory(brain->error);
    if (!array_reserve(memory, &sim->due, count)) return error_no_memory(brain->error);
    if (!alarms_reserve(memory, &sim->time_alarms, count)) return error_no_memory(brain->error);
    if (!alarms_reserve(memory, &sim->odometer_alarms, count)) return error_no_memory(brain->error);
    if (!awareness_reserve(brain, count) || !noises_reserve(brain, count))
        return error_no_memory(brain->error);

    while (sim->slots.count < count) {
        sim->slots.items[sim->slots.count++] = NULL;
        sim->watched_tags.items[sim->watched_tags.count++] = 0;
    }
    return SKULK_OK;
}

agent *agents_allocate(brain *brain, uint64_t serial, uint32_t slot, uint32_t behaviour_index) {
    bool has_behaviour = behaviour_index != NONE;
    size_t size = sizeof(agent) + (has_behaviour ? sizeof(machine) : 0);
    agent *agent = memory_take(brain->memory, 1, size);
    if (!agent) return NULL;

    *agent = (struct agent){.serial = serial,
                            .slot = slot,
                            .behaviour_index = behaviour_index,
                            .tag = NONE,
                            .state = NONE,
                            .pending_state = NONE};
    for (int kind = 0; kind < REFERENCE_KINDS; kind++)
        agent->references[kind] = (reference){NONE, NONE, NONE, NONE};
    if (has_behaviour) *agent->machine = (machine){0};
    return agent;
}

skulk_status agents_register(brain *brain, agent *agent) {
    ASSERT(!agent->exists && agent_in_slot(brain, agent->slot) == agent);
    if (!senses_add(&brain->sim.senses, agent->slot, agent->serial, agent->has_body))
        return error_no_memory(brain->error);

    agent->exists = true;
    if (brain->sim.agents_by_serial.count > 0) index_by_serial(brain, agent);
    return SKULK_OK;
}

void agents_unregister(brain *brain, agent *agent) {
    simulation *sim = &brain->sim;
    agents_refer_to_target(brain, agent, NULL);
    map_remove(&sim->agents_by_serial, agent->serial);
    if (agent->exists) senses_remove(&sim->senses, agent->slot);
    if (agent->has_body) crowd_remove(sim->crowd, agent->slot);

    agent->exists = false;
    agent->has_body = false;
}

void agents_vacate_slot(brain *brain, const agent *agent) {
    simulation *sim = &brain->sim;
    ASSERT(!agent->exists && agent_in_slot(brain, agent->slot) == agent);
    ASSERT(sim->free_slots.count < sim->free_slots.capacity);

    sim->slots.items[agent->slot] = NULL;
    sim->free_slots.items[sim->free_slots.count++] = agent->slot;
    sim->watched_tags.items[agent->slot] = 0;
}

// What agents notice of each other.

void agents_wake(brain *brain, agent *agent) {
    if (!agent_has_behaviour(agent) || !agent->exists) return;

    agent->machine->rules_are_dirty = true;
    alarms_set(&brain->sim.time_alarms, agent->slot, NEXT_STEP);
}

void agents_wake_slot(brain *brain, uint32_t slot) {
    agent *agent = agent_in_slot(brain, slot);
    if (agent) agents_wake(brain, agent);
}

bool agents_set_tag(brain *brain, agent *agent, uint32_t tag) {
    if (!senses_set_tag(&brain->sim.senses, agent->slot, tag, agent->is_final)) return false;
    if (tag != NONE) brain->sim.new_tags |= tag_bit(brain, tag, agent->is_final);

    names_retain(&brain->names, tag);
    names_release(&brain->names, agent->tag);
    agent->tag = tag;
    return true;
}

static reference *reference_in_slot(const brain *brain, uint32_t slot, reference_kind kind) {
    return &agent_in_slot(brain, slot)->references[kind];
}

static void set_reference(brain *brain, agent *agent, reference_kind kind, struct agent *other) {
    // Leave the old list.
    reference *own = &agent->references[kind];
    if (own->next != NONE) reference_in_slot(brain, own->next, kind)->previous = own->previous;
    if (own->previous != NONE)
        reference_in_slot(brain, own->previous, kind)->next = own->next;
    else if (own->to != NONE)
        reference_in_slot(brain, own->to, kind)->first_referrer = own->next;

    own->to = own->previous = own->next = NONE;
    if (!other) return;

    // Join the new one, at its head.
    ASSERT(other->exists);
    own->to = other->slot;
    own->next = other->references[kind].first_referrer;
    if (own->next != NONE) reference_in_slot(brain, own->next, kind)->previous = agent->slot;
    other->references[kind].first_referrer = agent->slot;
}

void agents_refer_to_target(brain *brain, agent *agent, struct agent *other) {
    set_reference(brain, agent, REFERENCE_TARGET, other);
}

void agents_refer_to_move_goal(brain *brain, agent *agent, struct agent *other) {
    set_reference(brain, agent, REFERENCE_MOVE_GOAL, other);
}
