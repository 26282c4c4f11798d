// Chooses where a body that wanders strolls to.
#ifndef SKULK_CROWD_WANDER_H
#define SKULK_CROWD_WANDER_H

#include "crowd/body.h"

/// A point within the distance of the body's order, to which it can walk straight.
vec3 wander_choose(const body *body, random_stream *random);

#endif
