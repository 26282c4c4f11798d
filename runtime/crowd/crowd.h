// Bodies, and all that moves them. A body is known by its agent's slot: a small number that the caller
// picks, and may use again after crowd_remove. Points are in the core's axes, and already checked.
#ifndef SKULK_CROWD_CROWD_H
#define SKULK_CROWD_CROWD_H

#include "nav/nav.h"

typedef struct crowd crowd;
typedef struct planner planner;

/// The agent's fields that steering reads. None is negative but `priority`.
typedef struct body_traits {
    double radius, height;
    double speed, acceleration;
    double turn_rate; ///< Degrees a second.
    double stop_distance;
    double priority;
    double separation, cohesion, alignment; ///< Weights for swarming; 0 turns each off.
    double swarm_range;                     ///< How far those look; 0 for a few radii.
    uint32_t swarm;                         ///< Bodies swarm with those that have the same number.
    bool driven;
    bool passes; ///< It does not brake for its goal, since another order will follow.
    bool frozen; ///< It neither moves nor turns, and its order waits.
    bool flying; ///< It moves in the nav's airspace, and meets only others who fly.
} body_traits;

typedef enum order_kind {
    ORDER_NONE,
    ORDER_GO_TO,    ///< To `point`.
    ORDER_APPROACH, ///< To `target`, until contact or `stop_distance`.
    ORDER_FOLLOW,   ///< Keeps as near to `target` as ORDER_APPROACH would come. Never ends.
    ORDER_ESCORT,   ///< Keeps `point.x` ahead of `target`, and `point.y` to its left. Never ends.
    ORDER_FLEE,     ///< Until `distance` from `target`, or from `point` if `target` is NONE.
    ORDER_WANDER    ///< To some point within `distance` of where the body stands.
} order_kind;

typedef struct order {
    order_kind kind;
    uint32_t target;
    vec3 point;
    double distance;
} order;

typedef enum report_kind {
    REPORT_ARRIVED,
    REPORT_UNREACHABLE, ///< It has walked as near as it can get.
    REPORT_BLOCKED,
    REPORT_GONE,       ///< Its target was removed or retired.
    REPORT_TRAPPED,    ///< An obstacle covers it, and it has nowhere to go. That ends no order by itself.
    REPORT_WALL,       ///< Its dash has run into a wall, a pit or a barred area.
    REPORT_BODY,       ///< Its dash has run into `other`.
    REPORT_OBSTACLE,   ///< It has come to `obstacle`, which its cheapest way goes through.
    REPORT_UNGROUNDED, ///< It has no floor to walk on.
    REPORT_LOST_FLOOR, ///< Its floor has just gone. That ends no order by itself.
    REPORT_AT_LINK     ///< It waits for crowd_finish_link while the host plays `link`. The order goes on.
} report_kind;

/// How an order ended. An order that is replaced or stopped gets no report.
typedef struct crowd_report {
    uint32_t body;
    report_kind kind;
    uint32_t link;
    vec3 link_end;
    uint32_t other;
    uint64_t obstacle;
} crowd_report;

/// `memory` and `nav` must outlive the crowd.
skulk_status crowd_create(const skulk_allocator *memory, nav *nav, skulk_jobs jobs, uint64_t seed,
                          crowd **out, skulk_error *error);
void crowd_destroy(crowd *crowd);

/// Puts a body at the nearest point to `at` that it fits. Fails with SKULK_NOT_FOUND if that is far away,
/// unless the body is driven: those stand just where they are put.
skulk_status crowd_add(crowd *crowd, uint32_t slot, vec3 at, const body_traits *traits, skulk_error *error);
void crowd_remove(crowd *crowd, uint32_t slot);
/// A retired body, such as a corpse, still stands, but is gone as the target of an order.
void crowd_retire(crowd *crowd, uint32_t slot, bool retired);
skulk_status crowd_set_traits(crowd *crowd, uint32_t slot, const body_traits *traits, skulk_error *error);
/// Copies `prices`.
skulk_status crowd_set_prices(crowd *crowd, uint32_t slot, const nav_price *prices, uint32_t count,
                              skulk_error *error);

/// Replaces the body's order; with ORDER_NONE it brakes. One that is on a link lands first. Reports come from
/// crowd_step alone.
void crowd_order(crowd *crowd, uint32_t slot, const order *order);
/// Turns the body, at its `turn_rate`, to look along `direction`, until it has done so or walks off.
void crowd_face(crowd *crowd, uint32_t slot, vec2 direction);
/// Turns the body at once to look along a unit vector.
void crowd_set_facing(crowd *crowd, uint32_t slot, vec2 direction);
/// Places the body as crowd_add does, at rest. Its order goes on from there.
skulk_status crowd_teleport(crowd *crowd, uint32_t slot, vec3 to, skulk_error *error);
/// The host's word on a driven body. `velocity` and `facing` may be NULL: they then follow from its movement.
void crowd_drive(crowd *crowd, uint32_t slot, vec3 at, const vec3 *velocity, const vec2 *facing);
/// Whether the body waits for crowd_finish_link. If so, gives its link and where it will land.
bool crowd_played_link(const crowd *crowd, uint32_t slot, uint32_t *link, vec3 *end);
/// Ends a REPORT_AT_LINK: the body goes on from the far end if `crossed`, else from where it stands.
void crowd_finish_link(crowd *crowd, uint32_t slot, bool crossed);

/// Moves bodies out of new obstacles and has those whose way changed plan again; then forgets nav_changes.
void crowd_notice_changes(crowd *crowd);

/// Plans, steers and moves, for `dt` above 0 and at most 1/20 s. If memory runs out it still moves every
/// body that it can, and tries the rest again in the next step.
skulk_status crowd_step(crowd *crowd, double dt, skulk_error *error);
/// The reports of the last step. They last until the next.
const crowd_report *crowd_reports(const crowd *crowd, uint32_t *count);

/// Never falls, and between two readings grows by at least the distance that any one body has moved, for
/// whatever reason. Senses sleep by it, so it should not grow by much more.
double crowd_odometer(crowd *crowd);
/// The last reading, which every step also takes, and what one would give now; without taking one. No body
/// has moved further since the last reading than a later `now` is above it.
void crowd_odometer_peek(const crowd *crowd, double *last_read, double *now);

vec3 crowd_position(const crowd *crowd, uint32_t slot);
vec3 crowd_velocity(const crowd *crowd, uint32_t slot);
vec3 crowd_desired_velocity(const crowd *crowd, uint32_t slot);
/// A unit vector; along x for a new body.
vec2 crowd_facing(const crowd *crowd, uint32_t slot);
const body_traits *crowd_traits(const crowd *crowd, uint32_t slot);
order crowd_current_order(const crowd *crowd, uint32_t slot);
/// Copies up to `most` of the corners still ahead of the body, and returns how many there are.
uint32_t crowd_path(crowd *crowd, uint32_t slot, vec3 *corners, uint32_t most);
/// The planner that finds the bodies' routes. It answers requests for paths too, in crowd_step.
planner *crowd_planner(crowd *crowd);
bool crowd_has(const crowd *crowd, uint32_t slot);

/// Whether the floor has gone from under the body.
bool crowd_is_ungrounded(const crowd *crowd, uint32_t slot);
/// Moves such a body to the nearest floor, however far off.
void crowd_ground(crowd *crowd, uint32_t slot);

/// Puts every body on an edited level, and has it plan again. One that has no floor there is ungrounded.
/// Prices are dropped, for the caller to set anew. On failure the crowd is still on its old nav.
skulk_status crowd_change_nav(crowd *crowd, nav *nav, skulk_error *error);

#endif
