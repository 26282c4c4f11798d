// A driven body: one that the host moves, and that Skulk only advises.
#ifndef SKULK_CROWD_DRIVING_H
#define SKULK_CROWD_DRIVING_H

#include "crowd/steering.h"

/// The host has just put the body at this height.
static inline void driving_start(driving *driving, double z, double time) {
    *driving = (struct driving){.z = z, .placed_at = time};
}

/// Something other than the host has put the body at this height.
static inline void driving_set_height(driving *driving, double z) { driving->z = z; }

/// Shows the neighbours how the host is moving the body.
void driving_step(steering *steering);

#endif
