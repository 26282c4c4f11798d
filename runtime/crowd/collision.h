// Finds what a body would run into if it went straight ahead, with everybody else standing still.
#ifndef SKULK_CROWD_COLLISION_H
#define SKULK_CROWD_COLLISION_H

#include "crowd/state.h"

typedef struct collision {
    bool is_stopped;
    uint32_t body;   ///< The one that stops it; NONE if no body does.
    double distance; ///< How far it gets, seen from above.
    nav_spot spot;   ///< Where that is.
} collision;

/// Sweeps the body along a unit vector for up to `length`. It borrows the list of the awake, so it must not
/// be called while that is in use.
collision collision_sweep(crowd *crowd, uint32_t slot, vec2 direction, double length);

#endif
