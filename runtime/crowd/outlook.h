// What lies ahead of a body, for those who ask about its move. Nothing here changes a run.
#ifndef SKULK_CROWD_OUTLOOK_H
#define SKULK_CROWD_OUTLOOK_H

#include "crowd/crowd.h"

/// Where the body's order or its dash is taking it. False if it has neither, or has yet to choose a point.
bool crowd_destination(const crowd *crowd, uint32_t slot, vec3 *out);

/// The length of the way there, seen from above: along its path or, until it has one, straight. 0 if there is
/// no such place.
double crowd_remaining(const crowd *crowd, uint32_t slot);

/// Whether the body is crossing a link. `link` gets which, or NONE if that is not known.
bool crowd_is_on_link(const crowd *crowd, uint32_t slot, uint32_t *link);

#endif
