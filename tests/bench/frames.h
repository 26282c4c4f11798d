// What the files of the benchmark of frames share. Any failure ends the program.
//
// A scenario is a few phases, played one after another in a world of their own. A phase makes the host's
// calls of each of its frames.
#ifndef SKULK_BENCH_FRAMES_H
#define SKULK_BENCH_FRAMES_H

#include "maps.h"

#include <skulk/agent.h>
#include <skulk/scripts.h>

#define WALKER_RADIUS 0.4

enum {
    FRAME_RATE = 60,
    MOST_FRAMES = 8 * FRAME_RATE,
    MOST_PHASES = 7,
    MOST_WALKERS = 1024,
    MOST_CRATES = 50,
    PLACE_COUNT = 3000,
    MUD_PATCHES = 20
};

// Stages: frames_stages.c

typedef struct quad {
    skulk_vec corners[4];
} quad;

/// A level, and the spots on it that the scenarios use.
typedef struct stage {
    const char *name;
    skulk_level *level;
    skulk_vec places[PLACE_COUNT]; ///< Random points where a walker fits.
    quad door;                     ///< Across a narrow way that many routes take.
    double door_share;             ///< Of routes between random places.
    skulk_vec rock;                ///< Well inside a wall.
    double mud_size;
} stage;

/// Takes `level`, and finds the places on it. With `finds_sites`, it also finds the door and the rock.
stage *stage_create(const char *name, skulk_level *level, bool finds_sites);
void stage_destroy(stage *stage);

/// Each gives a copy of the stage's level: with an area "door" at the door, or with patches of "mud".
skulk_level *stage_level_with_door(const stage *stage);
skulk_level *stage_level_with_mud(const stage *stage);

/// A grid's file, repeated `times` in each direction. NULL if the shared maps are not there.
skulk_level *stage_tiled_level(const char *file, size_t times);
/// Rolling hills, 4 km square, in 500,000 faces.
skulk_level *stage_terrain_level(void);

/// A square that applies to every floor.
quad quad_around(skulk_vec centre, double half_side);
static inline skulk_shape quad_shape(const quad *quad) { return (skulk_shape){quad->corners, 4}; }

// Playing: frames_game.c

typedef struct tally {
    int passed;
    int judged;
} tally;

typedef struct phase_result {
    double frame_ms[MOST_FRAMES]; ///< The host's calls and the step, in processor time.
    double calls_ms[MOST_FRAMES]; ///< The host's calls alone.
    tally under_way;              ///< Orders of this phase, a second later.
    tally on_shortest;            ///< The same, five seconds later.
    size_t bytes;                 ///< What the world holds at the phase's end.
} phase_result;

typedef struct walker {
    skulk_agent agent;
    double radius;
    skulk_value costs;
    bool is_zombie; ///< It goes after the hero by itself.

    // Its last order.
    skulk_vec start;
    skulk_vec goal;
    int ordered_at;
    phase_result *ordered_in; ///< NULL if the order is not to be judged.
} walker;

typedef struct game {
    const stage *stage;
    skulk_world *world;
    skulk_scripts *scripts;
    size_t bytes;

    int frame;            ///< Counted over all phases.
    phase_result *result; ///< Of the phase in play; NULL while warming up.
    size_t places_used;

    walker walkers[MOST_WALKERS];
    int walker_count;
    skulk_obstacle crates[MOST_CRATES];
    int crate_count;
    skulk_obstacle obstacle; ///< The one that a phase slides, or shuts.
    skulk_vec spot;          ///< Where it starts.
    skulk_bytes save;
    int saved_at;
} game;

typedef struct phase {
    const char *name; ///< NULL for a phase that only warms up.
    int frames;
    void (*make_calls)(game *game, int frame); ///< May be NULL.
    bool is_loading;                           ///< It takes no step, and no bound applies to it.
} phase;

typedef struct scenario {
    const char *name;
    phase phases[MOST_PHASES + 1];                  ///< One without frames ends the list.
    skulk_level *(*make_level)(const stage *stage); ///< NULL for the stage's own.
} scenario;

/// Plays the scenario once, and keeps in `results`, one for each phase, each frame's least time so far.
void game_time(const stage *stage, const scenario *scenario, phase_result *results);
/// Plays it again, and fills in the tallies. Judging asks for paths, which warms caches, so it is not timed.
void game_judge(const stage *stage, const scenario *scenario, phase_result *results);

void game_require(const game *game, skulk_status status);
skulk_vec game_next_place(game *game);

/// Spawns a walker at the next place, without an order.
walker *game_spawn(game *game, const char *behaviour, const skulk_entry *fields, size_t field_count);
/// Sends it to the next place.
void game_order(game *game, walker *walker);
/// Has every walker judged as if it had got its order now.
void game_judge_all_afresh(game *game);

// The scenarios: frames_scenarios.c

/// Those for every map. One without a name ends the list.
extern const scenario MAP_SCENARIOS[];
extern const scenario TERRAIN_SCENARIOS[];

#endif
