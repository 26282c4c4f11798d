// Sight between agents, and for those who look again and again. nav.h has the plain question.
#ifndef SKULK_NAV_SIGHT_H
#define SKULK_NAV_SIGHT_H

#include "nav/nav.h"

typedef struct sight_end {
    vec3 feet;
    double eye;     ///< How far above the feet the ray runs.
    uint64_t agent; ///< The serial of the one who stands there, or 0. Its own obstacles stop no ray.
} sight_end;

/// As nav_sight.
bool nav_sight_between(const nav *nav, sight_end from, sight_end to, vec3 *hit);

/// Gives the same. If the ray is stopped, `depth` gets how far each of its ends may move with that still sure
/// to be so, whatever obstacles come and go. It is 0 where that is not known, as on stacked floors.
bool nav_sight_with_depth(const nav *nav, sight_end from, sight_end to, double *depth);

#endif
