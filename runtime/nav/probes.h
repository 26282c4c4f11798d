// Questions about one point of the level, or one straight line on it.
#ifndef SKULK_NAV_PROBES_H
#define SKULK_NAV_PROBES_H

#include "nav/nav.h"

/// The name of the area that covers the floor at `point`, whatever obstacle stands there. NULL if there is no
/// such area or floor.
const char *nav_area_at(nav *nav, vec3 point);

/// Slides a disc from `from` straight toward `to`, at the costs that hold for everybody. False if it is
/// stopped, as it is at once if `from` is not on the floor. `end` gets where it ends.
bool nav_sweep(const nav *nav, vec3 from, vec2 to, double radius, vec3 *end);

#endif
