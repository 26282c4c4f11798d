// An agent's target, its claim on that target, and where it last saw it.
//
// A claim is exclusive: an agent has at most one claimant, whose target it is.
#ifndef SKULK_BRAIN_TARGETS_H
#define SKULK_BRAIN_TARGETS_H

#include "brain/types.h"

/// Makes `id` the agent's target. A zeroed id is nobody. Unless the target stays the same, the agent loses
/// its claim and its `last_seen`.
void targets_set(brain *brain, agent *agent, skulk_agent id);

/// For a condition that asks about an agent other than its target: gives the bit to watch among the tags, so
/// that targets_wake_pursuers wakes it too.
uint32_t targets_watch(agent *other);

/// Wakes the agents whose target this one is, and in the next step those who watch it.
void targets_wake_pursuers(brain *brain, const agent *target);

bool targets_has_claim(const brain *brain, const agent *agent);

/// Makes `other`, which may be NULL, the agent's target and claims it. False if either is out of play, if the
/// agent has faulted, or if somebody else has the claim.
bool targets_claim(brain *brain, agent *agent, struct agent *other);

/// Ends the agent's claim, if it has one. Its target stays.
void targets_release_claim(brain *brain, const agent *agent);

/// Records the position of `target` as the agent's `last_seen`.
void targets_record_sighting(brain *brain, agent *agent, const struct agent *target);

/// As bodies_can_see, and records the sighting if `other` is the agent's target.
bool targets_look(brain *brain, agent *agent, const struct agent *other);

#endif
