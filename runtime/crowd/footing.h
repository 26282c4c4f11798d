// Puts bodies on the floor, and keeps them there when the level changes under them.
#ifndef SKULK_CROWD_FOOTING_H
#define SKULK_CROWD_FOOTING_H

#include "crowd/state.h"

/// There is nothing to report of a body that stands in its own obstacle.
#define HOUSED_FOOTING ((struct footing){.state = FOOTING_HOUSED, .is_reported = true})

/// Whether a step has yet to do something about the body's footing. It stays awake until then.
static inline bool footing_is_pending(const footing *footing) {
    return footing->state != FOOTING_FIRM && (!footing->is_reported || footing->may_be_free);
}

/// Finds the nearest place to `at` where a body of this build fits. If there is none, returns false and gives
/// `at` with no face. Without memory it gives the nearest floor, on which the body can walk clear of the
/// wall.
bool footing_find(crowd *crowd, const body_build *build, vec3 at, nav_spot *spot);

/// The same for a body that the host or a script puts somewhere. Sets `at` to where it then stands: a driven
/// body stands just where it is put. Fails with SKULK_NOT_FOUND if any other would end up far away.
skulk_status footing_accept(crowd *crowd, const body_build *build, vec3 *at, nav_spot *spot,
                            skulk_error *error);

/// Puts a body at `position`, by other means than walking. That is the point of `spot`, unless it is driven.
void footing_place(crowd *crowd, uint32_t slot, vec3 position, nav_spot spot);

/// Those near a body that has been put somewhere must notice it before they take another step.
void footing_alert_neighbours(crowd *crowd, uint32_t slot);

/// Puts a body on the nearest floor that it fits, wherever that is, as when it comes to another level.
void footing_settle(crowd *crowd, uint32_t slot);

/// Finds the body's face again after the level, or its radius, has changed. If it no longer fits, it is
/// marked for footing_evict.
void footing_restore(crowd *crowd, uint32_t slot);

/// Moves the marked bodies to where they fit, in the order of their slots. One that has nowhere to go is
/// trapped.
void footing_evict(crowd *crowd);

/// The same for one.
void footing_evict_one(crowd *crowd, uint32_t slot);

/// At the start of a step: evicts, lets those who are trapped look for a way out again, and reports new ones.
void footing_step(crowd *crowd);

#endif
