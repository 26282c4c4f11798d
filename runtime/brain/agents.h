// The table of agents: finding them by id, waking them, and keeping their tags and references.
#ifndef SKULK_BRAIN_AGENTS_H
#define SKULK_BRAIN_AGENTS_H

#include "brain/id_history.h"
#include "brain/types.h"

/// As the time of an alarm: due in the next step, whatever its length.
#define NEXT_STEP (-INFINITY)

/// Sums of steps and sums of waits round differently, so a timer that is this near is due.
#define TIME_TOLERANCE 1e-6

// Ids.

id_validity agents_check_id(const brain *brain, skulk_agent id);

/// The id that this world now gives to the agent with this serial and slot.
skulk_agent agents_make_id(const brain *brain, uint64_t serial, uint32_t slot);

/// The record of a living agent, or the tombstone of a removed one. NULL if there is neither.
agent *agents_find(const brain *brain, skulk_agent id);

bool agents_exists(const brain *brain, skulk_agent id);

/// Whether two ids name one agent, even if a load has come between them.
bool agents_are_same(const brain *brain, skulk_agent id, skulk_agent other);

/// Sets `out` as agents_find does. Fails with SKULK_GONE if the agent has been removed, and with
/// SKULK_INVALID if the id is not from this world.
skulk_status agents_get(brain *brain, skulk_agent id, agent **out);

/// Fails with SKULK_NOT_FOUND if no agent has had the serial, and with SKULK_GONE if it has been removed.
skulk_status agents_id_of_serial(brain *brain, uint64_t serial, skulk_agent *out);

/// Fails with SKULK_GONE if the agent is in a final state.
skulk_status agents_check_not_final(brain *brain, const agent *agent);

/// Whether the agent takes moves and changes of state from the code that is running. In a final state it
/// takes them only from its own, and this fails with SKULK_GONE.
skulk_status agents_check_authority(brain *brain, const agent *agent);

// Records.

/// Makes sure that there are `count` slots. The new ones are empty, but not yet in the list of free slots.
skulk_status agents_reserve_slots(brain *brain, uint32_t count);

/// A record with no fields or states, which is in no slot yet. NULL if memory runs out.
agent *agents_allocate(brain *brain, uint64_t serial, uint32_t slot, uint32_t behaviour_index);

/// Makes the agent in a slot exist, and adds it to the senses. Its body must be in the crowd already.
skulk_status agents_register(brain *brain, agent *agent);

/// Takes the agent out of the senses and the crowd, so that it no longer exists. It keeps its slot.
void agents_unregister(brain *brain, agent *agent);

/// Frees the slot of an agent that no longer exists. The caller then owns the record.
void agents_vacate_slot(brain *brain, const agent *agent);

/// The 64 bits of skulk_agent_set_user_data.
uint64_t agents_user_data(const agent *agent);
void agents_set_user_data(agent *agent, uint64_t data);

// What agents notice of each other.

/// Gives the agent a turn in the next step, in which all its rules are checked.
void agents_wake(brain *brain, agent *agent);

/// The same for the agent in `slot`, if there is one.
void agents_wake_slot(brain *brain, uint32_t slot);

/// Gives the agent the tag, and has the next step wake those who look for it. False if memory runs out.
bool agents_set_tag(brain *brain, agent *agent, uint32_t tag);

/// Each makes the agent refer to `other`, which may be NULL, in place of the one before. The other must
/// exist.
void agents_refer_to_target(brain *brain, agent *agent, struct agent *other);
void agents_refer_to_move_goal(brain *brain, agent *agent, struct agent *other);

#endif
