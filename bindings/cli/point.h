// Points as users type them.
#ifndef SKULK_CLI_POINT_H
#define SKULK_CLI_POINT_H

#include <skulk/level.h>

/// Reads "X,Y", a point on the ground, or "X,Y,Z", into the level's own axes. Spaces may stand around each
/// number. False, with `out` as it was, for any other text.
bool point_parse(const char *text, skulk_up up, skulk_vec *out);

#endif
