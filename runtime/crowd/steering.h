// One body's step, and what its stages hand to each other.
#ifndef SKULK_CROWD_STEERING_H
#define SKULK_CROWD_STEERING_H

#include "crowd/state.h"

/// Seconds between a body's looks around. Between looks it minds only its close neighbours.
#define LOOK_SECONDS 0.1
/// Seconds between the decisions of a body that is among others.
#define DECISION_SECONDS (LOOK_SECONDS / 2)

/// Bodies touch this share inside the sum of their radii, so that a test for that sum is sure to hold.
#define CONTACT_SLOP 0.001
/// From this share they overlap, and part.
#define OVERLAP 0.006
/// From this share they lie so deep in each other that nothing is gained by holding them apart.
#define PILE 0.2

enum { MOST_SEEN = 96, MOST_CONTACTS = 32, MOST_WALLS = 4 };

/// All that one body's step works on. It writes to `body`, `shown` and `request`, and to nothing else.
typedef struct steering {
    const crowd *crowd;
    uint32_t slot;
    body *body;
    const body_build *build;
    const presence *was; ///< What the body showed after the last step.
    presence *shown;     ///< What it will show after this one. Only its stance is kept.
    request request;

    double dt;
    double elapsed;        ///< Seconds since the body last decided.
    const uint32_t *close; ///< Its close neighbours.
    uint32_t close_count;

    /// The last turn asked for, in radians and as a vector. Most bodies turn at one rate.
    double turn_angle;
    vec2 turn;
} steering;

/// How a body would move with nobody about.
typedef struct preference {
    vec2 direction; ///< A unit vector, unless `speed` is 0.
    double speed;
    double straight; ///< How far it goes on in this direction.
    double left; ///< How far it has to go to the end of its route; infinite if it is not on its way there.
    bool stops;  ///< It must not pass the end of `straight`.
} preference;

static const preference STAND_STILL = {.left = INFINITY};

/// The fastest that a body can go and still stop within `distance`.
static inline double braking_speed(const steering *steering, double distance) {
    if (distance <= 0) return 0;

    // A tenth of its acceleration is kept for steering.
    double slowing = 0.9 * steering->build->acceleration;
    double half_step = slowing * steering->dt / 2;
    return lesser(sqrt(half_step * half_step + 2 * slowing * distance) - half_step, distance / steering->dt);
}

/// Straight for a point, so as to stop on it.
static inline preference prefer_point(const steering *steering, vec2 point) {
    vec2 offset = vec2_sub(point, steering->was->at);
    double distance = vec2_length(offset);
    return (preference){.direction = vec2_unit_or(offset, vec2_unpack(steering->body->facing.now)),
                        .speed = lesser(steering->build->speed, braking_speed(steering, distance)),
                        .straight = distance,
                        .left = INFINITY,
                        .stops = true};
}

static inline void steering_report(steering *steering, report_kind kind) {
    steering->request.flags |= REQUEST_REPORT;
    steering->request.report = (uint8_t)kind;
}

static inline bool steering_has_reported(const steering *steering) {
    return steering->request.flags & REQUEST_REPORT;
}

/// Brings up to date all of a presence that is not its stance. A driven body is where the host has put it.
static inline void steering_show_motion(const body *body, presence *presence) {
    if (presence->flags & DRIVEN) {
        presence->velocity = presence->intent;
        return;
    }
    presence->at = plan(body->spot.at);
    presence->z = (float)body->spot.at.z;
    presence->velocity = body->is_sliding ? (vec2f){0, 0} : body->motion.velocity;
}

/// Takes the step of a body that has nothing to decide, as in most. That makes no request, and leaves `shown`
/// alone. False, with nothing done, if the body needs steering_step.
bool steering_coast(steering *steering);

/// Steps the body in `steering->slot`, and fills `steering->request`.
void steering_step(steering *steering);

#endif
