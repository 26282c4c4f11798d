// Deciding how to move among bodies that touch, or nearly do. Nobody is ever shoved: of each pair one has the
// right of way, and the other keeps clear of it on its own feet. No pressure builds up from behind, so a
// queue stays loose, and there is room to make way.
#ifndef SKULK_CROWD_CONTACTS_H
#define SKULK_CROWD_CONTACTS_H

#include "crowd/steering.h"

typedef struct decision {
    vec2 intent; ///< Keeps clear of those that the body gives way to.
    vec2 chosen; ///< Brakes for the others too, until they have cleared the way.
    bool has_contacts;
} decision;

/// Decides for a body that would like the velocity `wanted`, and brings its rank and its blocker up to date.
decision contacts_decide(steering *steering, const preference *preference, vec2 wanted);

#endif
