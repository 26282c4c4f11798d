// Crossing a link. A body walks along one that has no action, and stands at the start of one that the host
// plays. Either way it lands before a new order counts.
#ifndef SKULK_CROWD_CROSSING_H
#define SKULK_CROWD_CROSSING_H

#include "crowd/steering.h"

/// Whether the body must come to a stop at the link that starts at the corner ahead.
bool crossing_must_halt(const steering *steering);

/// Asks to begin the link at the corner ahead, if the body is there. Returns whether it must stand and wait.
bool crossing_approach(steering *steering);

/// Moves a body along the link that it walks.
void crossing_step(steering *steering);

/// The velocity that takes a body along the link that it walks.
vec3 crossing_velocity(const crowd *crowd, uint32_t slot);

/// Where a body that is on a link will land.
vec3 crossing_far_end(const crowd *crowd, const body *body);

// Between steps.

/// Puts a body on a link, whose far end is the next point of its route. False if memory runs out.
bool crossing_enter(crowd *crowd, uint32_t slot, crossing crossing);

/// Starts the body on the link that it has asked for, unless that is full. Returns whether the host is to
/// play it.
bool crossing_begin(crowd *crowd, uint32_t slot);

/// Puts the body at the far end of its link, and has it go on from there.
void crossing_land(crowd *crowd, uint32_t slot);

/// Takes the body off its link, or out of the wait for one, wherever it is.
void crossing_cancel(crowd *crowd, uint32_t slot);

/// If a body walks a link, takes away the face that it started from. That tells nothing of where the body is,
/// and a load could not find it again.
void crossing_forget_face(body *body);

#endif
