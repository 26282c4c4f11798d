// Looking ahead. A body tries a fan of velocities against where its neighbours mean to go, and takes the one
// that best trades progress against near misses.
#ifndef SKULK_CROWD_AVOIDANCE_H
#define SKULK_CROWD_AVOIDANCE_H

#include "crowd/neighbours.h"

/// The body goes straight on.
static inline void avoidance_reset(avoidance *avoidance) { avoidance->swerve = (vec2f){1, 0}; }

/// Chooses the body's swerve.
void avoidance_choose(steering *steering, const view *view, const preference *preference);

/// The preferred velocity, with the swerve.
static inline vec2 avoidance_velocity(const avoidance *avoidance, const preference *preference) {
    return vec2_turn(vec2_scale(preference->direction, preference->speed), vec2_unpack(avoidance->swerve));
}

#endif
