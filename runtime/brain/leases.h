// Leases. Some of what a state's code asks for lasts only until that state is left, such as a place in a
// named slot. Each such thing has a lease, which the state holds. The thing may be another agent's, as it is
// when a director commands an actor.
#ifndef SKULK_BRAIN_LEASES_H
#define SKULK_BRAIN_LEASES_H

#include "brain/types.h"

/// A state is known by its name, which a reload and a save keep.
typedef struct lease_holder {
    uint32_t slot;  ///< Of the agent whose state it is; NONE for the host, whose leases never run out.
    uint32_t state; ///< NONE for the behaviour's root.
} lease_holder;

/// It is the first member of the thing that it is for.
typedef struct lease {
    struct lease *previous, *next; ///< Among those of the same agent's states.
    lease_holder holder;
    void (*expire)(brain *brain, struct lease *lease); ///< Ends the thing, and calls leases_end.
} lease;

/// The state whose code is running, or else the host.
lease_holder leases_running_holder(const brain *brain);

/// Whether the holder is the host, or an active state.
bool leases_is_valid_holder(const brain *brain, lease_holder holder);

/// Whether `holder` is a state that lies outside `other`, and so is left no sooner.
bool leases_outlasts(const brain *brain, lease_holder holder, lease_holder other);

/// Makes sure that leases_begin cannot fail for this holder.
skulk_status leases_reserve(brain *brain, lease_holder holder);

void leases_begin(brain *brain, lease *lease, lease_holder holder,
                  void (*expire)(struct brain *brain, struct lease *lease));

/// Takes the lease from its holder.
void leases_end(brain *brain, lease *lease);

/// Expires the leases of the agent's state at `depth`, which has been left or has stopped running.
void leases_expire(brain *brain, const agent *agent, uint32_t depth);

/// The agent has left all its states for good.
void leases_forget(brain *brain, const agent *agent);

/// An edit has given one of the agent's active states another name.
void leases_rename_state(const brain *brain, const agent *agent, uint32_t from, uint32_t to);

#endif
