// Keeps a body in a crush from shuffling to and fro. One that has only just turned back stands still for a
// moment rather than turn back again, and one that could only creep stands still too.
#ifndef SKULK_CROWD_POISE_H
#define SKULK_CROWD_POISE_H

#include "crowd/right_of_way.h"

/// Returns the velocity that the body has chosen, or none.
vec2 poise_steady(steering *steering, const encounters *encounters, bool has_contacts, vec2 chosen);

/// Holds back a step that would turn the body back too soon, as one that others deflect may. Notes the way
/// that the body goes.
vec2 poise_step(steering *steering, vec2 velocity);

#endif
