/// Tactics: slots that agents take turns at. docs/tactics.md tells how they behave. The calls fail as those
/// of agent.h do.
#ifndef SKULK_TACTICS_H
#define SKULK_TACTICS_H

#include <skulk/machine.h>

#ifdef __cplusplus
extern "C" {
#endif

// Slots. Any agent has a slot of any name. A `capacity` below zero leaves the slot's as it is: the one last
// given, else the owner's field of the slot's name, else 1. An agent in a final state is SKULK_GONE.

/// From a track: queues `agent` for the slot of `owner`. Resumes with true once it is admitted, or with false
/// and "gone". It stays there until it vacates, or the track's state is left.
SKULK_API skulk_status skulk_call_occupy(skulk_call *call, skulk_agent agent, skulk_agent owner,
                                         const char *slot, int64_t capacity);

/// Occupies the slot only if it has room now; `admitted` says whether the agent is in it. Called from a
/// behaviour's code, this too lasts only as long as that code's state.
SKULK_API skulk_status skulk_agent_occupy(skulk_world *world, skulk_agent agent, skulk_agent owner,
                                          const char *slot, int64_t capacity, bool *admitted);

/// Takes the agent out of the slot or its queue. `vacated`, which may be NULL, says whether it was in either.
SKULK_API skulk_status skulk_agent_vacate(skulk_world *world, skulk_agent agent, skulk_agent owner,
                                          const char *slot, bool *vacated);

/// Each copies up to `capacity` ids, in the order of asking: of those who occupy the slot, and of those who
/// wait for it. `count` gets how many there are; `agents` may be NULL.
SKULK_API skulk_status skulk_agent_occupants(skulk_world *world, skulk_agent owner, const char *slot,
                                             skulk_agent *agents, size_t capacity, size_t *count);
SKULK_API skulk_status skulk_agent_queue(skulk_world *world, skulk_agent owner, const char *slot,
                                         skulk_agent *agents, size_t capacity, size_t *count);

/// `place` gets 1 for the agent at the head of the slot's queue, and so on; 0 if it is not waiting there.
SKULK_API skulk_status skulk_agent_place_in_queue(skulk_world *world, skulk_agent agent, skulk_agent owner,
                                                  const char *slot, size_t *place);

typedef struct skulk_slot_view {
    const char *name;
    size_t capacity;
    size_t occupant_count, queue_length;
} skulk_slot_view;

/// Shows each slot of the agent's that is in use or has been given a capacity, as the calls of inspect.h do.
SKULK_API skulk_status skulk_inspect_slots(skulk_world *world, skulk_agent owner,
                                           void (*visit)(void *user, const skulk_slot_view *slot),
                                           void *user);

#ifdef __cplusplus
}
#endif
#endif
