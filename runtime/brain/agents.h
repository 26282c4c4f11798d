// Agents' records: making, finding and removing them, and their targets and claims.
#ifndef SKULK_BRAIN_AGENTS_H
#define SKULK_BRAIN_AGENTS_H

#include "brain/brain.h"

static inline skulk_agent agent_id(const brain *mind, const agent *who) {
    return (skulk_agent){who->serial, who->slot, mind->cast.agent_ids.mark};
}

/// NULL if it has none.
static inline behaviour *agent_behaviour(const brain *mind, const agent *who) {
    return who->kind == NONE ? NULL : mind->behaviours.items[who->kind];
}

/// Whether conditions and moves still count it.
static inline bool agent_in_play(const agent *who) { return who && who->exists && !who->is_final; }

id_standing agents_judge(const brain *mind, skulk_agent id);
/// The record of a living or removed agent; NULL if there is none.
agent *agents_find(const brain *mind, skulk_agent id);
/// As agents_find, with an error unless the agent exists.
skulk_status agents_get(brain *mind, skulk_agent id, agent **out);

skulk_status agents_get_by_serial(brain *mind, uint64_t serial, agent **out);
skulk_status agents_need_body(brain *mind, const agent *who);

/// Makes an agent, and tells nobody yet.
skulk_status agents_create(brain *mind, const skulk_spawn *spawn, agent **out);
/// Takes back the last agents_create.
void agents_uncreate(brain *mind, agent *who);

/// For loads: makes sure of `count` slots, and puts a blank record in one.
skulk_status agents_reserve(brain *mind, uint32_t count);
agent *agents_blank(brain *mind, uint64_t serial, uint32_t slot, uint32_t kind);
/// Frees its active states, whose tracks must be gone.
void agents_free_states(brain *mind, agent *who);
/// Frees a record and all that it owns, and runs none of its code. NULL is allowed.
void agents_free(brain *mind, agent *who);

/// The agent is gone from now on; states_settle unwinds it.
void agents_remove(brain *mind, agent *who);
/// Enters or leaves a final state, as far as the others can tell. False if memory ran out.
bool agents_set_final(brain *mind, agent *who, bool is_final);
/// Gives it the tag, and wakes those who look for it. False if memory ran out.
bool agents_set_tag(brain *mind, agent *who, uint32_t tag);

/// It gets a turn in the next step.
void agents_wake(brain *mind, agent *who);

/// Where it stands or last stood, in the core's axes. False if it never had a body.
bool agents_body(const brain *mind, const agent *who, body_axis *out);

/// Puts `who` in the list of `other`, which may be NULL, and takes it out of the one that it was in.
void agents_tie(brain *mind, agent *who, tie_kind kind, agent *other);

/// Its target, if that exists.
agent *agents_target(const brain *mind, const agent *who);
void agents_set_target(brain *mind, agent *who, skulk_agent target);
bool agents_has_claim(const brain *mind, const agent *who);
/// False if `other` is out of play, or somebody else's.
bool agents_claim(brain *mind, agent *who, agent *other);
void agents_release(brain *mind, agent *who);
bool agents_can_see(const brain *mind, const agent *who, const agent *other);
/// The same, and notes `last_seen` if `other` is its target.
bool agents_look(brain *mind, agent *who, const agent *other);

#endif
