// The places that a search for a point goes by: agents, which move while it waits, and fixed points.
#ifndef SKULK_BRAIN_PLACES_H
#define SKULK_BRAIN_PLACES_H

#include "brain/types.h"
#include "sense/point_query.h"

#include <skulk/points.h>

typedef struct place {
    skulk_agent agent; ///< Zeroed for a fixed point.
    body_axis last;    ///< Where it was when it was last looked at, in the core's axes.
} place;

/// What the options of a search say of places and distances, once they are checked.
typedef struct point_terms {
    bool has_origin;
    place around;
    double beyond, within; ///< `within` is below zero if it was not given.
    uint32_t hidden_count, seen_count;
} point_terms;

/// Checks the options. `watchers` gets those to hide from, and then those to be seen by. A fixed point looks
/// from the eyes of a body of `height`.
skulk_status places_read_terms(brain *brain, const skulk_point_options *options, double height,
                               point_terms *terms, place watchers[2 * MOST_WATCHERS]);

/// Brings a place up to date, and gives it.
body_axis places_look_at(const brain *brain, place *place);

/// Gives a query its watchers as they now stand, and the world's test of sight.
void places_aim_query(const brain *brain, const point_terms *terms, place *watchers, point_query *query);

#endif
