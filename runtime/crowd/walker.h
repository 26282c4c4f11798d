// One body's step, in its stages: look, review, wish, avoid, give way, move.
#ifndef SKULK_CROWD_WALKER_H
#define SKULK_CROWD_WALKER_H

#include "crowd/solver.h"
#include "crowd/state.h"

enum { MOST_SEEN = 96, MOST_CONTACTS = 32, MOST_WALLS = 4 };

/// Bodies touch this share inside the sum of their radii, so that a test for that sum is sure to hold.
#define CONTACT_SLOP 0.001
/// From this share they overlap, and part; and from the second they lie so deep in each other that nothing is
/// gained by holding them.
#define OVERLAP 0.006
#define PILE 0.2

/// Within this many sizes of its goal, a body looks for a free place there.
#define BERTH_SIZES 14

typedef struct walker {
    const crowd *crowd;
    uint32_t slot;
    body *body;
    const body_build *build;
    const presence *was;
    presence *me;
    double dt;
    bool has_looked;       ///< In this step.
    double span;           ///< Seconds since the body last decided.
    const uint32_t *close; ///< Its close neighbours.
    uint32_t close_count;
    errand errand;
    /// The last turn asked for, in radians and as a vector: most bodies turn at one rate.
    double turn_angle;
    vec2 turn;
} walker;

/// How a body would move with nobody about.
typedef struct wish {
    vec2 direction; ///< A unit vector, unless `speed` is 0.
    double speed;
    double straight; ///< How far it goes on in this direction.
    double left;     ///< How far it has to go in all.
    bool stops;      ///< It must not pass the end of `straight`.
} wish;

typedef struct neighbour {
    uint32_t slot;
    float gap; ///< Between the two bodies' edges.
    vec2f offset;
} neighbour;

typedef struct view {
    neighbour seen[MOST_SEEN];
    uint32_t count;
    uint32_t close_count; ///< The first so many could touch it before its next look; nearest first.
} view;

typedef struct decision {
    vec2 intent; ///< Keeps clear of those that it gives way to.
    vec2 aim;    ///< Brakes for the others too, until they have cleared the way.
    bool has_contacts;
} decision;

/// The fastest that a body can go and still stop within `distance`.
static inline double braking_speed(const walker *walker, double distance) {
    // A tenth of its acceleration is kept for steering.
    double slowing = 0.9 * walker->build->acceleration, half_step = slowing * walker->dt / 2;
    if (distance <= 0) return 0;
    return lesser(sqrt(half_step * half_step + 2 * slowing * distance) - half_step, distance / walker->dt);
}

static inline uint32_t walker_walls(const walker *walker, double range, nav_wall walls[MOST_WALLS]) {
    const body_build *build = walker->build;
    if (range < walker->body->room || walker->body->spot.face == NONE) return 0;
    return disc_walls_near(&build->disc, walker->body->spot, range, walls, MOST_WALLS);
}

static inline void walker_ask_route(walker *walker) {
    if (!(walker->body->flags & WANTS_ROUTE)) walker->errand.flags |= ERRAND_PLAN;
}

static inline void walker_report(walker *walker, report_kind kind) {
    walker->errand.flags |= ERRAND_REPORT;
    walker->errand.report = (uint8_t)kind;
}

static inline bool walker_has_reported(const walker *walker) { return walker->errand.flags & ERRAND_REPORT; }

// walk.c

/// Steps the body in `walker->slot`, and fills `walker->errand`.
void walk_step(walker *walker);

// look.c

/// Finds the body's close neighbours and remembers them; with `far`, also all that it can see ahead.
void look_around(walker *walker, bool far, view *view);
/// Finds the close ones alone.
void look_close(walker *walker, view *view);
/// Whether two bodies are at heights where they could touch.
bool look_is_level(const presence *a, const presence *b);

// follow.c

/// Whether the body could walk straight to `to`, give or take `slack`.
bool follow_sees(const walker *walker, vec3 to, double slack);
/// The same, on ground of one cost.
bool follow_may_cut(const walker *walker, vec3 to, double slack);
/// Checks that the corner ahead is still the right one, and in sight.
void follow_review(walker *walker);

/// Toward the corner ahead, so as to stop `short_by` before the route's end.
wish follow_wish(walker *walker, double short_by);
/// Steps a body that is on a link, and gives its velocity.
vec3 follow_cross_link(walker *walker);

// goal.c

/// Where the order's goal, or a flight's threat, is now.
vec3 goal_point(const crowd *crowd, const body *body);
/// How near to its goal the order takes the body.
double goal_reach(const crowd *crowd, const body *body);
bool goal_is_gone(const crowd *crowd, const body *body);
/// Keeps the route up with a goal that moves.
void goal_review(walker *walker);
/// Reports the order if it is over.
wish goal_wish(walker *walker);
/// Stops here, as near as the body can get.
void goal_settle(walker *walker);

// progress.c

/// Notices a body that gets nowhere, and has it settle, try another way or give up.
void progress_review(walker *walker, const wish *wish);

// berth.c

/// Whether one body has stopped at the goal that another is bound for.
bool berth_is_mate(const crowd *crowd, uint32_t comer, uint32_t stander);
/// Whether the other body is a walker near the same goal.
bool berth_is_fellow(const walker *walker, uint32_t other);
/// Finds a free place among those who are already at the goal.
void berth_review(walker *walker, const view *view);

// group.c

/// Finds an escort's place in its formation.
void group_find_post(walker *walker);
/// Sets the swarm's pull.
void group_swarm(walker *walker, const view *view);

// rest.c

/// The velocity that a body with no order would like.
vec2 rest_velocity(walker *walker);
/// The claim of one that is going back to its place.
float rest_claim(const walker *walker);
/// After its move.
void rest_review(walker *walker);

// avoid.c

/// Sets the body's swerve.
void avoid_choose(walker *walker, const view *view, const wish *wish);

// contact.c

/// Decides for a body that would like the velocity `wanted`, and sets its rank.
decision contact_decide(walker *walker, vec2 wanted);
/// The limits, at most MOST_WALLS, that keep the body off the walls beside it for `seconds`.
uint32_t contact_walls(const walker *walker, double seconds, limit *out);

// rank.c

/// Keeps a body that defers out of the lane while others are still coming.
void rank_watch_lane(walker *walker, const view *view);

// stride.c

/// Accelerates toward `aim`, and moves. `stop` may be NULL.
void stride_take(walker *walker, vec2 aim, const limit *stop);

#endif
