// Points seen from above, whichever axis a level has up.
#ifndef SKULK_CLI_GROUND_H
#define SKULK_CLI_GROUND_H

#include <skulk/level.h>

/// Goes from a level's axes to x and y along the ground with z up, and back.
static inline skulk_vec from_above(skulk_up up, skulk_vec a) {
    return up == SKULK_UP_Y ? (skulk_vec){a.x, a.z, a.y} : a;
}

/// Reads "X,Y", a point on the ground, or "X,Y,Z", into the level's own axes. Spaces may stand around each.
bool ground_parse_point(const char *text, skulk_up up, skulk_vec *out);

#endif
