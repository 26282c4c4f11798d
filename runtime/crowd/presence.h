// What a body shows its neighbours. No presence changes until every body has taken its step, so
// bodies can be stepped in any order and on any number of threads.
#ifndef SKULK_CROWD_PRESENCE_H
#define SKULK_CROWD_PRESENCE_H

#include "crowd/flat.h"

#include <string.h>

enum presence_flag {
    SOLID = 1 << 0,      ///< It has a radius, and is not on a link.
    FIXED = 1 << 1,      ///< Nothing moves it aside.
    DRIVEN = 1 << 2,     ///< The host moves it.
    ASLEEP = 1 << 3,     ///< Steps pass it by.
    WALKING = 1 << 4,    ///< It would rather be somewhere else.
    NEAR_GOAL = 1 << 5,  ///< It is near enough to its goal to look for a free place there.
    MAKING_WAY = 1 << 6, ///< It is stepping aside, and has borrowed the rank of the one that it does so for.
    SHUFFLING = 1 << 7,  ///< It wedges itself into the ring round a target, or moves along for one that does.
    DISPLACED = 1 << 8,  ///< It has made room, and is not yet back in its place.
    INSISTING = 1 << 9,  ///< It has been stuck for so long that it no longer lets those beside it go first.
    WAITING = 1 << 10,   ///< It stands only until its turn comes, or another has passed.
    QUEUEING = 1 << 11,  ///< It waits for its turn at a lane, or is on its way to do so.
    ADMITTED = 1 << 12,  ///< Its turn at a lane has come, and it is on its way to the mouth.
    FLYING = 1 << 13,    ///< It meets only others who fly.
    PRESENCE_FLAGS = (1 << 14) - 1
};

/// Of two bodies that are opposed, the one with the lower priority gives way, and else the less senior.
typedef struct rank {
    float priority;
    /// For a walker, the seconds since it or the file that it walks in was first held up.
    float seniority;
} rank;

/// The upper half of a float: a number from 0 up, good to one part in 128.
typedef uint16_t coarse_float;

/// It fills one cache line.
typedef struct presence {
    vec2 at;
    float z, radius;
    vec2f velocity;

    // The rest is the body's stance.
    coarse_float height, top_speed;
    vec2f intent;               ///< The velocity that it means to have, after giving way.
    float pace;                 ///< The speed that it would have with nobody about.
    int16_t course_x, course_y; ///< The way that it is bound over its next few steps: see course_of.
    rank rank;
    uint16_t flags;
    uint8_t hops;    ///< How many bodies a borrowed rank has passed through.
    uint8_t traffic; ///< How sure it is that others are coming the other way, with 255 for certain.
} presence;

/// A copy of the second half of a presence, which does not follow from the body's motion.
typedef struct stance {
    uint32_t words[(sizeof(presence) - offsetof(presence, height)) / sizeof(uint32_t)];
} stance;

static inline stance stance_of(const presence *presence) {
    stance stance;
    memcpy(&stance, (const char *)presence + offsetof(struct presence, height), sizeof stance);
    return stance;
}

static inline void presence_take_stance(presence *presence, const stance *stance) {
    memcpy((char *)presence + offsetof(struct presence, height), stance, sizeof *stance);
}

static inline coarse_float coarse_round_up(double number) {
    float narrowed = narrow(number);
    uint32_t bits;
    memcpy(&bits, &narrowed, sizeof bits);
    return (coarse_float)(((bits & INT32_MAX) + UINT16_MAX) >> 16);
}

static inline double coarse_value(coarse_float coarse) {
    uint32_t bits = (uint32_t)coarse << 16;
    float number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline void presence_mark(presence *presence, unsigned flag, bool holds) {
    presence->flags = (uint16_t)(holds ? presence->flags | flag : presence->flags & ~flag);
}

/// Whether both walk, or both fly.
static inline bool presences_can_meet(const presence *one, const presence *other) {
    return !((one->flags ^ other->flags) & FLYING);
}

/// A unit vector, as nearly as it was stored.
static inline vec2 course_of(const presence *presence) {
    return (vec2){presence->course_x * (1.0 / INT16_MAX), presence->course_y * (1.0 / INT16_MAX)};
}

static inline void set_course(presence *presence, vec2 direction) {
    presence->course_x = (int16_t)(clamp(direction.x, -1, 1) * INT16_MAX);
    presence->course_y = (int16_t)(clamp(direction.y, -1, 1) * INT16_MAX);
}

static inline vec3 presence_point(const presence *presence) {
    return (vec3){presence->at.x, presence->at.y, presence->z};
}

#endif
