// Crowd scenes on grids, and a judge for them that knows nothing of how Skulk steers.
#ifndef SKULK_TESTS_CROWDS_H
#define SKULK_TESTS_CROWDS_H

#include <skulk/agent.h>

typedef struct trip {
    skulk_vec from, to;
    double radius, speed;
} trip;

/// Each maker ends the program if memory runs out.
typedef struct crowd_scene {
    char name[48];
    int width, depth;
    uint8_t *cells; ///< skulk_cell, row by row.
    trip *trips;
    int trip_count;
} crowd_scene;

/// All wall, with nobody in it.
crowd_scene crowd_scene_blank(const char *name, int width, int depth);
void crowd_scene_free(crowd_scene *scene);
/// Sets the cells from (x0, y0) up to but not including (x1, y1).
void crowd_scene_fill(crowd_scene *scene, int x0, int y0, int x1, int y1, skulk_cell cell);
/// With a radius of 0.4 and a speed of 3.
trip *crowd_scene_add(crowd_scene *scene, double x, double y, double to_x, double to_y);
/// Reads a Moving AI `.map` and a list of `x y goal_x goal_y` lines. False if either cannot be read.
bool crowd_scene_read(const char *name, const char *map_path, const char *trips_path, crowd_scene *out);

/// Two rooms joined by a passage, with a block of walkers in each who make for the other.
crowd_scene crowd_scene_passage(int passage_width, int passage_length, int from_left, int from_right);
/// Two blocks of walkers who meet in a corridor.
crowd_scene crowd_scene_counterflow(int width, int rows);
/// Walkers on a circle, each bound for the opposite point.
crowd_scene crowd_scene_circle(int count);
/// Four blocks of walkers who meet where two corridors cross.
crowd_scene crowd_scene_crossing(int width, int rows);
/// A block of 150 walkers who go round the end of a wall, through a gap of `width`, and back along its other
/// side.
crowd_scene crowd_scene_hairpin(int width);
/// Random rooms, doors, pillars and trips. With `mixed`, radii and speeds are random too.
crowd_scene crowd_scene_rooms(uint64_t seed, int count, bool mixed);
/// A random maze of one-lane passages, with dead ends.
crowd_scene crowd_scene_maze(uint64_t seed, int count);

/// Zero in any member picks the usual: 60 steps a second, a scale of 1, and 300 s.
typedef struct crowd_rules {
    double steps_per_second, scale, seconds;
    skulk_world_options world; ///< Zeroed for the defaults.
    /// Sees each walker ten times a second, in the scene's own units. May be NULL.
    void (*trace)(void *user, double time, int index, skulk_vec at);
    void *user;
} crowd_rules;

/// Ten times a second, walkers within 1 of their goals arrive and leave. All else is judged in every step.
typedef struct crowd_score {
    int arrived;
    int gave_up;       ///< Moves that ended as blocked or unreachable.
    double last;       ///< Seconds.
    double overlap;    ///< The worst, as a share of two radii.
    double wall_depth; ///< The worst, as a share of a radius.
    double speed;      ///< The highest, as a multiple of the walker's own.
    double turning;    ///< Degrees that the mean walker's course turns, for each unit that it walks.
    uint64_t hash;
} crowd_score;

/// The scene's level, with nobody on it. Ends the program if Skulk refuses anything, as do the next two.
skulk_world *crowd_scene_world(const crowd_scene *scene, const crowd_rules *rules);
/// Spawns a walker with an acceleration of 8, and sends it on its way.
skulk_agent crowd_scene_spawn(skulk_world *world, const trip *trip, double scale);
crowd_score crowd_scene_play(const crowd_scene *scene, const crowd_rules *rules);

/// For each second: those of the worst body, and of the mean one.
typedef struct crowd_reversals {
    double worst, mean;
} crowd_reversals;

/// 200 mixed bodies cross a small room for 30 s, and each gets a new goal when it arrives. A body reverses
/// when it moves, at 0.1 or more, against the way that it last moved.
crowd_reversals crowd_count_reversals(uint64_t seed);

/// The next of a seeded run of numbers, from 0 up to but not including 1.
double crowd_random(uint64_t *state);

#endif
