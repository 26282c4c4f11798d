// Path following: rounding a route's corners, and finding the route again after giving way.
#ifndef SKULK_CROWD_FOLLOWING_H
#define SKULK_CROWD_FOLLOWING_H

#include "crowd/neighbours.h"

/// The body has a new route, or none.
static inline void following_reset(following *following) {
    *following = (struct following){.swing = following->swing};
}

/// The body has left the straight line to the corner ahead.
static inline void following_note_stray(following *following) { following->has_strayed = true; }

/// The body has met a wall, so it checks at its next look that it can still see the corner ahead.
static inline void following_note_bump(following *following) {
    following->has_strayed = following->has_bumped = true;
}

/// Says whether the body walks straight to a target that moves.
static inline void following_set_direct(following *following, bool is_direct) {
    following->is_direct = is_direct;
    if (is_direct) following->is_rejoining = false;
}

/// Whether the body could walk straight to `to`, give or take `slack`.
bool following_sees(const steering *steering, vec3 to, double slack);

/// The same, on ground of one cost.
bool following_may_cut(const steering *steering, vec3 to, double slack);

/// Checks that the corner ahead is still the right one, and in sight. Asks for a route if it is not.
void following_review(steering *steering);

/// Sets how wide the body rounds the corner ahead, so that a crowd uses the whole width of a door or a bend.
void following_spread(steering *steering, const view *view);

/// The room for a body's centre between a corner and the wall that faces it.
typedef struct gap {
    vec2 across; ///< A unit vector.
    double width;
    double turn; ///< How sharply the body has to turn: 0 if not at all, and 1 from a right angle on.
} gap;

/// The gap at the corner ahead, as far as the body would ever swing wide of it.
gap following_find_gap(const crowd *crowd, const body *body);

/// Goes on to the next corner.
void following_advance(const crowd *crowd, body *body);

/// Whether the body is to run through the end of its route, and not brake for it.
bool following_passes(const body *body);

/// Toward the corner ahead, so as to stop `short_by` before the route's end.
preference following_prefer(steering *steering, double short_by);

enum { MOST_WAY_POINTS = 16 };

/// The line that a body means to walk, from where it is. It ends at the first link.
typedef struct way {
    vec3 points[MOST_WAY_POINTS];
    uint32_t count; ///< At least 1.
} way;

void following_way_ahead(const crowd *crowd, const body *body, way *out);

#endif
