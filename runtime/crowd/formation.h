// An escort's place beside its leader.
#ifndef SKULK_CROWD_FORMATION_H
#define SKULK_CROWD_FORMATION_H

#include "crowd/steering.h"

/// The body starts to escort a leader who faces along `bearing`.
static inline void formation_join(formation *formation, vec2f bearing) {
    *formation = (struct formation){.bearing = bearing, .slow_for = formation->slow_for};
}

/// Finds the escort's place, and asks its leader to slow down if it has fallen behind.
void formation_find_place(steering *steering);

/// Has a leader slow down for a moment.
void formation_slow_leader(formation *formation);

/// The most that a leader may make of `speed`, while it waits for an escort.
double formation_limit_speed(steering *steering, double speed);

#endif
