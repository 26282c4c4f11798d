// A small world for one test. Lengths and speeds go in and come out in the test's own units, whatever the
// scale that it is played at.
#ifndef SKULK_TESTS_STAGE_H
#define SKULK_TESTS_STAGE_H

#include "support/test.h"

#include <skulk/agent.h>
#include <skulk/query.h>

enum { STAGE_MOST_ACTORS = 256 };

typedef struct actor {
    skulk_agent id;
    const char *ending; ///< NULL, or how its last move ended: "arrived", "blocked" or "unreachable".
    double ended_at;
    uint64_t action; ///< The last that the host was asked to play for it.
} actor;

typedef struct stage {
    double dt, scale;
    skulk_level *level;
    skulk_world *world; ///< Made from the level by the first spawn.
    actor actors[STAGE_MOST_ACTORS];
    int actor_count;
    /// The worst of all steps so far: overlap as a share of two radii, and speed in the test's units.
    double overlap, fastest;
} stage;

/// Defines a test that is played at 60, 20 and 240 steps a second, and in pixels. Its body has a `stage`.
#define STAGE_TEST(name)                                      \
    static void name##_on(stage *stage);                      \
    static void name(void **state) { stage_each(name##_on); } \
    static void name##_on(stage *stage)

void stage_each(void (*play)(stage *stage));

#define assert_between(value, low, high) \
    stage_between(stage, (value), (low), (high), #value, __FILE__, __LINE__)
void stage_between(const stage *stage, double value, double low, double high, const char *what,
                   const char *file, int line);
#define assert_ending(actor, wanted) stage_ending(stage, (actor), (wanted), __FILE__, __LINE__)
void stage_ending(const stage *stage, const actor *actor, const char *wanted, const char *file, int line);

skulk_vec stage_point(const stage *stage, double x, double y);
/// It lasts until the next call.
skulk_shape stage_box(const stage *stage, double x0, double y0, double x1, double y1);
void stage_floor(stage *stage, double x0, double y0, double x1, double y1);
void stage_wall(stage *stage, double x0, double y0, double x1, double y1);
/// A floor whose height goes from `z0` at `x0` to `z1` at `x1`.
void stage_ramp(stage *stage, double x0, double y0, double x1, double y1, double z0, double z1);

/// With a radius of 0.4, a speed of 3 and an acceleration of 8.
actor *stage_spawn(stage *stage, double x, double y);
actor *stage_spawn_at(stage *stage, double x, double y, double z);
actor *stage_spawn_driven(stage *stage, double x, double y);
/// Scales the fields that are lengths.
void stage_set(stage *stage, const actor *actor, const char *field, double value);
void stage_send(stage *stage, actor *actor, double x, double y);
/// `target` may be NULL.
void stage_move(stage *stage, actor *mover, skulk_move_kind kind, const actor *target, double x, double y,
                double distance);

void stage_step(stage *stage);
void stage_run(stage *stage, double seconds);
/// Until every move has ended, or `seconds` have passed. Gives the time that it took.
double stage_finish(stage *stage, double seconds);

skulk_agent_view stage_view(const stage *stage, const actor *actor);
skulk_vec stage_at(const stage *stage, const actor *actor);
double stage_distance(const stage *stage, const actor *actor, double x, double y);
double stage_apart(const stage *stage, const actor *a, const actor *b);
/// Plays on for `seconds`, and gives the longest way that any actor walks meanwhile.
double stage_unrest(stage *stage, double seconds);

#endif
