// Sight for those who look again and again. nav.h has the plain question.
#ifndef SKULK_NAV_SIGHT_H
#define SKULK_NAV_SIGHT_H

#include "nav/nav.h"

/// Gives what nav_sight does. If the ray is stopped, `depth` gets how far each of its ends may move with that
/// still sure to be so, whatever obstacles come and go. It is 0 where that is not known, as on stacked
/// floors.
bool nav_sight_with_depth(const nav *nav, vec3 from, double from_eye, vec3 to, double to_eye, double *depth);

#endif
