// Which way a body looks. That has no effect on where it walks.
#ifndef SKULK_CROWD_FACING_H
#define SKULK_CROWD_FACING_H

#include "crowd/steering.h"

/// Turns the body at once to look along a unit vector.
static inline void facing_set(facing *facing, vec2 direction) {
    *facing = (struct facing){.now = vec2_pack(direction), .wanted = vec2_pack(direction)};
}

static inline bool facing_is_turning(const facing *facing) {
    return facing->now.x != facing->wanted.x || facing->now.y != facing->wanted.y;
}

/// Has the body turn to look along a unit vector, whichever way it walks meanwhile.
static inline void facing_tell(facing *facing, vec2 direction) {
    facing->wanted = vec2_pack(direction);
    facing->is_told = true;
}

/// Lets the body look where it walks again.
static inline void facing_release(facing *facing) { facing->is_told = false; }

/// Chooses where to look, unless the body has been told.
void facing_choose(steering *steering, const preference *preference);

/// Turns for one step, at the body's turn rate.
void facing_turn(steering *steering);

static inline void facing_step(steering *steering) {
    if (facing_is_turning(&steering->body->facing))
        facing_turn(steering);
    else
        facing_release(&steering->body->facing);
}

#endif
