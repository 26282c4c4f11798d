// Generated levels with walkers on them, and a judge of the crowd's promises that uses only the public API.
#ifndef SKULK_TESTS_TRIAL_H
#define SKULK_TESTS_TRIAL_H

#include <skulk/agent.h>

#include <stdio.h>

enum { TRIAL_MOST_FLOORS = 512, TRIAL_MOST_LINKS = 4, TRIAL_MOST_BODIES = 64 };

typedef enum trial_kind {
    TRIAL_MAZE,      ///< Passages of one lane, with junctions and dead ends.
    TRIAL_CAVE,      ///< Ragged chambers and necks.
    TRIAL_ROOMS,     ///< Rooms joined by doors and short passages.
    TRIAL_DEAD_ENDS, ///< One room, from which passages of one lane lead nowhere.
    TRIAL_SLOPE,     ///< Rooms on a steep hillside.
    TRIAL_SPIRAL,    ///< A ramp that winds up over itself.
    TRIAL_STOREYS,   ///< Two floors of rooms, one over the other, joined by a ramp and by links.
    TRIAL_KINDS
} trial_kind;

typedef struct trial_floor {
    skulk_vec corners[4];
    size_t count;
} trial_floor;

typedef struct trial_link {
    skulk_vec from, to;
} trial_link;

typedef struct trial_body {
    skulk_vec from, to;
    double radius, speed, priority;
    bool stands; ///< It gets no order.
} trial_body;

/// Every body fits everywhere on the level, and there is room for all to pass each other.
typedef struct trial {
    trial_kind kind;
    uint64_t seed;
    double steps_per_second;
    bool arrivals_leave;
    trial_floor floors[TRIAL_MOST_FLOORS];
    trial_link links[TRIAL_MOST_LINKS];
    trial_body bodies[TRIAL_MOST_BODIES];
    int floor_count, link_count, body_count;
} trial;

/// What happened in a trial.
typedef struct trial_result {
    bool is_valid;       ///< Every walker had a complete path to begin with.
    int failed_moves;    ///< Moves that ended short of their goals.
    int unfinished;      ///< Moves that had not ended when time ran out.
    int first_failure;   ///< A body of either kind, or -1.
    double seconds;      ///< When the last move ended.
    double longest_walk; ///< The seconds that the longest path takes at its walker's speed.
    double overlap;      ///< The worst, as a share of two radii, away from the links.
    double speed;        ///< The highest, as a multiple of the body's own.
    bool left_floor;     ///< Some body was off the floor, away from the links.
} trial_result;

/// Is called after every step. `agents` has one for each body, which may have left.
typedef void trial_watcher(void *user, skulk_world *world, const skulk_agent *agents);

const char *trial_kind_name(trial_kind kind);

/// Makes the trial of this kind and seed.
void trial_generate(trial *trial, trial_kind kind, uint64_t seed);

/// Plays until every move has ended, or for far longer than the walks would take one after another.
/// `watch` may be NULL.
trial_result trial_play(const trial *trial, trial_watcher *watch, void *user);

/// The promise that a result breaks, in words; or NULL.
const char *trial_broken_promise(const trial_result *result);

/// Takes bodies, links and floors out of a failing trial, for as long as it goes on failing in the same way.
void trial_shrink(trial *trial);

/// Writes a Lua program that sets the trial up.
void trial_print(const trial *trial, FILE *out);

#endif
