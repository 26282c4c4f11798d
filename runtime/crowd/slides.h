// Slides: the straight moves of a body that does not steer. A dash is its own, and a push is done to it.
//
// A body that slides, or is frozen, is held: steering passes it by, and to others it is a fixture. Slides are
// stepped one at a time before anybody steers, and each stops at the first wall or body in its way. So they
// may be of any speed, and yet never put a body into another.
#ifndef SKULK_CROWD_SLIDES_H
#define SKULK_CROWD_SLIDES_H

#include "crowd/crowd.h"

/// No part of a push's velocity is larger.
#define FASTEST_PUSH 1e9

typedef struct knock_back {
    vec2 velocity;
    double seconds_left; ///< 0 if there is no push.
} knock_back;

typedef struct dash {
    bool is_under_way;
    vec2 direction; ///< A unit vector.
    double distance_left;
    double speed; ///< 0 for the body's own.

    // A driven body gets only as far as its host takes it.
    vec2 last_position;
    double idle_seconds;
} dash;

/// A push comes before a dash, which goes on afterwards.
typedef struct slide {
    uint32_t slot;
    double pace;
    knock_back push;
    dash dash;
} slide;

/// By rising slot.
typedef ARRAY(slide) slide_array;

/// Makes sure that the next crowd_push or crowd_dash cannot fail. False if memory runs out.
bool crowd_reserve_slide(crowd *crowd);

/// Each replaces the body's slide of that kind. A body on a link lands first.
void crowd_push(crowd *crowd, uint32_t slot, vec2 velocity, double seconds, double pace);
/// The body must have no order. The dash ends with REPORT_ARRIVED, REPORT_WALL or REPORT_BODY; or with
/// REPORT_BLOCKED, if a host does not move its driven body.
void crowd_dash(crowd *crowd, uint32_t slot, vec2 direction, double distance, double speed, double pace);

/// Ends the body's dash, if it is making one, with no report.
void crowd_end_dash(crowd *crowd, uint32_t slot);

/// The body's dash, or NULL.
const dash *crowd_current_dash(const crowd *crowd, uint32_t slot);

/// The body has been given the traits for another pace. Its velocity and its slides change with that.
void crowd_change_pace(crowd *crowd, uint32_t slot, double old_pace, double pace);

/// Cuts the body's velocity down to its speed at once.
void crowd_limit_velocity(crowd *crowd, uint32_t slot);

/// Whether walls and barred areas let the body go straight to `to`. `end` gets where it would stop.
bool crowd_sweep(const crowd *crowd, uint32_t slot, vec2 to, vec3 *end);

// For the rest of the crowd, and for saves.

/// Moves the bodies that slide, and lets go of those whose slides are over.
void slides_step(crowd *crowd, double dt);

/// The body is being removed.
void slides_forget(crowd *crowd, uint32_t slot);

const slide_array *slides_all(const crowd *crowd);
bool slides_is_held(const crowd *crowd, uint32_t slot);

/// Adds a slide for a body in a higher slot than any that has one. False if memory runs out.
bool slides_restore(crowd *crowd, const slide *slide, bool is_held);

#endif
