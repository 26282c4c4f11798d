// An escort's place beside its leader.
#ifndef SKULK_CROWD_FORMATION_H
#define SKULK_CROWD_FORMATION_H

#include "crowd/steering.h"

/// Whether an escort has taken up its formation. It does so when it gets its first route.
static inline bool formation_is_joined(const body *body) {
    return body->annex && !vec2_is_zero(vec2_unpack(body->annex->formation.bearing));
}

static inline void formation_leave(body *body) {
    if (body->annex) body->annex->formation = (formation){0};
}

/// Has an escort take up its formation, which points the way that its leader faces. False if memory runs out.
bool formation_join(crowd *crowd, body *body);

/// Finds the escort's place, and asks its leader to slow down if it has fallen behind.
void formation_find_place(steering *steering);

/// Has a leader slow down for a moment.
void formation_slow_leader(leading *leading);

/// The most that a leader may make of `speed`, while it waits for an escort.
double formation_limit_speed(steering *steering, double speed);

#endif
