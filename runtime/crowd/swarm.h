// Reynolds's three rules of flocking (1987), each scaled so that a weight of 1 pulls at up to the body's
// speed.
#ifndef SKULK_CROWD_SWARM_H
#define SKULK_CROWD_SWARM_H

#include "crowd/neighbours.h"

static inline void swarm_reset(swarm *swarm) { swarm->pull = (vec2f){0, 0}; }

/// Sets the pull, from those of the body's swarm that it sees.
void swarm_review(steering *steering, const view *view);

/// Adds the pull to the velocity of a body that has an order. It fades as the body brakes for its goal, and
/// never turns the body back.
vec2 swarm_deflect(const swarm *swarm, const preference *preference, vec2 velocity);

#endif
