// Serves the recorder and the replay, which see none of the scheduler's structs.
#include "brain/recording.h"

#include "base/bytes.h"
#include "brain/agents.h"
#include "brain/internal.h"
#include "brain/open_actions.h"
#include "brain/registry.h"
#include "brain/tombstones.h"

enum { SLOTS_PER_DIGEST = 32 };

// Ids.

id_standing recording_standing(const brain *brain, skulk_agent id) {
    if (agents_find(brain, id)) return STANDING_KNOWN;

    id_validity validity = agents_check_id(brain, id);
    if (validity == ID_VALID) return STANDING_FORGOTTEN;
    return validity == ID_ROLLED_BACK ? STANDING_ROLLED_BACK : STANDING_FOREIGN;
}

// The ids of the first generation then count as rolled back, whatever their serials.
bool recording_prepare_ids(brain *brain) {
    ASSERT(brain->sim.agent_ids.next_serial == 1);
    if (!id_history_reserve(brain->memory, &brain->agent_history)) return false;

    brain->sim.agent_ids = id_generation_after(brain->sim.agent_ids, 1);
    id_history_record_load(&brain->agent_history, &brain->sim.agent_ids);
    return true;
}

skulk_agent recording_make_id(brain *brain, uint64_t serial, uint32_t slot, id_standing standing) {
    skulk_agent id = agents_make_id(brain, serial, slot);
    if (standing == STANDING_FORGOTTEN) map_remove(&brain->sim.tombstones_by_serial, serial);
    if (standing == STANDING_FOREIGN) id.world = brain->agent_history.first_stamp - 1;
    if (standing == STANDING_ROLLED_BACK) id.world = brain->agent_history.first_stamp;
    return id;
}

// Tombstones.

void recording_mark_tombstones(brain *brain) {
    for (uint32_t i = 0; i < brain->sim.tombstones.count; i++)
        tombstones_mark(brain, agent_id(brain, brain->sim.tombstones.items[i]));
}

bool recording_hold(brain *brain, uint64_t serial) { return holds_add(brain->memory, &brain->holds, serial); }

// Events.

uint64_t recording_event_count(const brain *brain) { return brain->event_count; }

void recording_watch_events(brain *brain, void (*watch)(skulk_world *world, uint64_t dropped_action)) {
    brain->event_watch = watch;
}

void recording_drop_action(brain *brain, uint64_t id) {
    action *action = open_actions_find(brain, id);
    if (action) open_actions_conclude(brain, action, OUTCOME_DROPPED);
}

// Loads.

bool recording_is_just_loaded(const brain *brain) { return brain->sim.is_just_loaded; }
void recording_set_just_loaded(brain *brain, bool is_just_loaded) {
    brain->sim.is_just_loaded = is_just_loaded;
}

// Behaviours.

bool recording_has_engine(const brain *brain) { return brain->has_engine; }

bool recording_has_behaviour(const brain *brain, const char *name) {
    return registry_find(brain, names_find(&brain->names, name)) != NONE;
}

const char *recording_find_native_behaviour(const brain *brain) {
    for (uint32_t i = 0; i < brain->behaviours.count; i++) {
        const behaviour *behaviour = brain->behaviours.items[i];
        if (behaviour->anchor.kind != SKULK_OBJECT) return name_text(brain, behaviour->name);
    }
    return NULL;
}

// Digests.

static uint64_t mix_number(uint64_t digest, double number) {
    // The sum turns -0 into 0.
    number += 0.0;
    uint64_t bits;
    memcpy(&bits, &number, sizeof bits);
    return random_mix(digest ^ bits);
}

static uint64_t digest_of_agent(const brain *brain, const agent *agent) {
    uint64_t digest = agent->serial;
    const char *state = name_text(brain, agent->state);
    if (state) digest ^= hash_bytes(state, strlen(state));

    if (agent->has_body) {
        vec3 at = crowd_position(brain->sim.crowd, agent->slot);
        digest = mix_number(mix_number(digest, at.x), at.y);
    }

    // A sum, since the order of fields is no part of a run.
    for (uint32_t i = 0; i < agent->fields.count; i++)
        digest += mix_number(0, skulk_value_number(agent->fields.items[i].value, 0)) - mix_number(0, 0);
    return digest;
}

uint32_t recording_digest(const brain *brain, uint32_t first_slot) {
    const simulation *sim = &brain->sim;
    uint64_t digest = mix_number(sim->random.state + sim->agent_ids.next_serial, sim->time);

    for (uint32_t slot = first_slot; slot < sim->slots.count && slot - first_slot < SLOTS_PER_DIGEST;
         slot++) {
        const agent *agent = sim->slots.items[slot];
        if (agent) digest = random_mix(digest ^ digest_of_agent(brain, agent));
    }
    return (uint32_t)digest;
}

uint32_t recording_next_digest_slot(const brain *brain, uint32_t first_slot) {
    return first_slot + SLOTS_PER_DIGEST < brain->sim.slots.count ? first_slot + SLOTS_PER_DIGEST : 0;
}
