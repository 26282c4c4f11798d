// A body, and the parts that it is made of. Each part is written only by the file that has its name: others
// read it, and call that file to change it. A zeroed part is one in which nothing has happened yet, unless
// its header has a function to start it.
#ifndef SKULK_CROWD_BODY_H
#define SKULK_CROWD_BODY_H

#include "crowd/annex.h"
#include "crowd/itinerary.h"
#include "crowd/presence.h"
#include "crowd/route.h"
#include "planner/footprint.h"

/// When the body next looks around, and when it next decides how to move.
typedef struct schedule {
    float until_look;     ///< Seconds.
    float decide_at;      ///< It decides in the step in which `until_look` falls to this.
    float since_decision; ///< Seconds.
    uint8_t looks;        ///< How many it has taken, modulo 256.
    bool must_look;       ///< Something has happened that cannot wait for the next look.
} schedule;

/// How the body moves.
typedef struct motion {
    vec2f velocity;
    float climb;    ///< Its velocity upward.
    vec2f chosen;   ///< The velocity that it has decided on.
    vec2f momentum; ///< The velocity that it has got up to, before others check it.

    // These are caches, and change no result.
    float room;      ///< How far it can move and meet no wall.
    float face_room; ///< How far it can also keep its face and its height.
} motion;

/// Which way the body looks.
typedef struct facing {
    vec2f now, wanted; ///< Unit vectors.
    bool is_told;      ///< It is turning because it was told to, and not to look where it walks.
} facing;

enum { MOST_CLOSE = 12 };

/// The bodies that this one could touch before it next looks.
typedef struct neighbours {
    uint8_t count;
    bool is_overfull;   ///< There are more than it can remember, so it finds them again in every step.
    uint16_t touchable; ///< A bit for each that it could touch before it next decides.
    bool is_newcomer;   ///< They have yet to notice it.
    bool lasts_two_looks;
    float sight; ///< The share of its full range that it looks over, which is less in a throng.
    uint32_t slots[MOST_CLOSE];
} neighbours;

/// How the body keeps to its route.
typedef struct following {
    bool has_strayed;  ///< It may have lost sight of the corner ahead.
    bool has_bumped;   ///< It has met a wall since it last checked.
    bool is_rejoining; ///< It has lost sight of the corner, and heads for `waypoint` on the leg that it left.
    bool is_direct;    ///< The way to its target is straight, so the route's end moves with the target.
    vec2f waypoint;    ///< From the route's end.
    vec2f bend;        ///< Leans its course toward the way that it will go after the corner ahead.
    float swing;       ///< How wide it rounds the corner ahead, to leave room for those inside it.
} following;

typedef enum footing_state {
    FOOTING_FIRM,
    FOOTING_COVERED,    ///< It no longer fits where it stands, and has yet to be moved.
    FOOTING_TRAPPED,    ///< It has nowhere to go, and stays.
    FOOTING_HOUSED,     ///< It stands in an obstacle of its own, and stays.
    FOOTING_UNGROUNDED, ///< The floor has gone from under it, and it stays.
    FOOTING_STATES
} footing_state;

/// Whether the body fits where it stands. One that does not has no face.
typedef struct footing {
    uint8_t state;    ///< A footing_state.
    bool is_reported; ///< That it is trapped, or ungrounded.
    bool may_be_free; ///< It is trapped, but the level has changed since it looked for a way out.
} footing;

typedef enum crossing_state {
    CROSSING_NONE,
    CROSSING_WAITS,  ///< It stands beside a link that is full.
    CROSSING_WALKED, ///< It is moving along a link.
    CROSSING_PLAYED, ///< It stands at the start of a link while the host plays that.
    CROSSING_STATES
} crossing_state;

/// How the body crosses a link.
typedef struct crossing {
    uint8_t state; ///< A crossing_state.
    uint32_t link;
} crossing;

typedef enum arrival_state {
    ARRIVAL_APPROACHING,
    ARRIVAL_CIRCLING, ///< It heads for `waypoint`, on its way round to a free place.
    ARRIVAL_WEDGING,  ///< The ring round its target has room for it if the others shuffle along.
    ARRIVAL_SETTLED,  ///< It is as near to its target as it can get for now.
    ARRIVAL_STATES
} arrival_state;

/// How the body finds a place among others who are at its goal.
typedef struct arrival {
    uint8_t state;  ///< An arrival_state.
    uint8_t wedges; ///< How often it has tried to wedge itself in since it first settled.
    union {
        vec2f waypoint; ///< From the route's end, while it circles.
        struct {
            float distance, seconds; ///< From its goal, and since it settled.
        } settled;
    };
} arrival;

/// Whether the body is getting anywhere.
typedef struct progress {
    float least_left;    ///< The least way that it has had left since it last set out.
    float record_left;   ///< The least that it has had left in this whole move.
    float stuck_time;    ///< Seconds since `least_left` fell.
    float hindered_time; ///< How many of those it has spent against bodies that will not move.
    float idle_time;     ///< Seconds since `record_left` fell, less those spent behind others who got on.
    uint8_t met;         ///< A bit for each kind of obstruction that it has met since its last look.
    uint8_t queue_head;  ///< What holds up the front of the queue that it is in: a queue_head.
    uint8_t detours;     ///< How many it has tried since it last walked freely.
    uint8_t setbacks;    ///< How often it has backed off since `record_left` fell.
} progress;

/// How the body misses those ahead.
typedef struct avoidance {
    vec2f swerve; ///< Turns and scales its preferred velocity.
} avoidance;

/// Keeps the body from shuffling to and fro in a crush.
typedef struct poise {
    int16_t heading_x, heading_y; ///< The way that it last moved, with INT16_MAX for 1.
    float debt;                   ///< Seconds, to which each reversal adds.
    float since_reversal;         ///< Seconds since it last turned back.
} poise;

/// The body's standing among those that it touches.
typedef struct right_of_way {
    float seniority;  ///< Its own, or its file's; 0 unless it is held up.
    float waited;     ///< Seconds since it was itself first held up.
    float calm;       ///< Seconds since it was last held up.
    float traffic;    ///< From 0 to 1: how sure it is that others are coming the other way.
    uint32_t blocker; ///< The body that is most in its way, or NONE.
} right_of_way;

typedef enum queueing_state {
    QUEUEING_NONE,
    QUEUEING_WAITS,    ///< For its turn, where it stands.
    QUEUEING_LINES_UP, ///< For its turn, at its place in the line.
    QUEUEING_ADMITTED, ///< Its turn has come, and it is on its way to the mouth.
    QUEUEING_INSIDE,
    QUEUEING_STATES
} queueing_state;

/// How the body takes its turn at a lane.
typedef struct queueing {
    uint8_t state; ///< A queueing_state.
    uint8_t end;   ///< The mouth by which it enters.
    uint16_t lane;
    union {
        float searched; ///< With no lane: how far ahead on its route it knows that there is none.
        vec2f place;    ///< Its place in the line, from the mouth.
    };
} queueing;

/// The body's part in untying a deadlock.
typedef struct yielding {
    uint16_t retreat;  ///< One more than the index of its retreat, or 0.
    bool has_given_up; ///< Its last move ended as blocked.
    bool has_ticket;
    uint32_t ticket;     ///< When it got that, in ticks: see retreat.h.
    uint32_t renewed_at; ///< When another last yielded to it, or it to another.
} yielding;

typedef enum rest_state {
    REST_UNSETTLED, ///< It has not stood still since its last order.
    REST_AT_HOME,
    REST_DISPLACED, ///< It has made room, and waits before it goes back.
    REST_RETURNING,
    REST_STATES
} rest_state;

/// What a body does with no order.
typedef struct rest {
    uint8_t state; ///< A rest_state.
    uint8_t tries; ///< To get back home.
    float seconds; ///< For which it has been still or, on its way home, stuck.
    float nearest; ///< The least distance from home in this try.
    float home_z;
    vec2 home;
} rest;

/// A leader's wait for its escorts. formation.c writes it.
typedef struct leading {
    float slow_for; ///< Seconds for which it slows down for one that has fallen behind.
} leading;

typedef enum route_state {
    ROUTE_NONE,
    ROUTE_CURRENT,
    ROUTE_OUTDATED, ///< It is good enough to walk on until the next comes, but its end ends no order.
    ROUTE_STATES
} route_state;

/// How the body came by its route, and what it has asked of the planner.
typedef struct routing {
    uint8_t state;         ///< A route_state.
    bool is_wanted;        ///< It has asked for a new route, and waits for the answer.
    bool wants_detour;     ///< That is to go round the bodies that have stopped it.
    bool is_detour;        ///< Its route goes round those who stopped it at `detour_start`.
    bool is_complete;      ///< Its path reaches the goal.
    bool is_unobstructed;  ///< Its path is as good as the shortest on the level without obstacles.
    bool is_priced;        ///< Its path does not cost its length.
    bool avoids_queue;     ///< Tolls have sent it another way than it was going.
    bool ends_at_obstacle; ///< Its path is cut short at one that has to be broken: see breaching.h.
    bool has_chosen_point; ///< It wanders, and has its `order.point`.
    vec2f planned_goal;    ///< Where the goal was when the path was planned, from the route's end.
    vec2f detour_start;
    itinerary itinerary; ///< From the route's end on. It is empty if the path is cheap to find again.
    footprint footprint; ///< Of the whole path.
} routing;

/// A walker takes at most 1 KiB in all, and this is nearly half of that. A part that few bodies need goes in
/// the annex.
typedef struct body {
    // What every step needs comes first.
    nav_spot spot;
    motion motion;
    bool is_sliding; ///< slides.c moves it.
    footing footing;
    body_build *build; ///< NULL in an empty slot.
    schedule schedule;
    poise poise;
    facing facing;
    neighbours neighbours;
    right_of_way right_of_way;

    // These, and `build`, change only between steps, so a body may read them in its neighbours.
    bool retired;
    bool gathered; ///< It stands where a walk to `order.point` ended.
    uint32_t life; ///< Counts the bodies that have had this slot.
    order order;   ///< Keeps its target and point when it ends.
    annex *annex;  ///< May be NULL, unless the body is driven or swarms.

    route route;
    routing routing;
    following following;
    crossing crossing;
    avoidance avoidance;
    queueing queueing;
    yielding yielding;
    leading leading;
    uint32_t target_life; ///< The life of `order.target` when the order was given.
    union {
        struct {
            progress progress;
            arrival arrival;
        };         // With an order.
        rest rest; // With none.
    };

    double odometer_mark;
} body;

static inline bool has_order(const body *body) { return body->order.kind != ORDER_NONE; }

static inline bool is_escort(const body *body) { return body->order.kind == ORDER_ESCORT; }

static inline bool is_driven(const body *body) { return body->build->traits.driven; }

static inline bool is_flying(const body *body) { return body->build->traits.flying; }

/// Whether steering passes the body by: see slides.h.
static inline bool is_held(const body *body) { return body->is_sliding || body->build->traits.frozen; }

static inline bool is_chase(const order *order) {
    return order->kind == ORDER_APPROACH || order->kind == ORDER_FOLLOW;
}

/// Whether the order's goal moves with another body.
static inline bool is_pursuit(const order *order) { return is_chase(order) || order->kind == ORDER_ESCORT; }

/// The seconds for which a body that has an order has got no nearer to its goal.
static inline double stuck_time_of(const body *body) {
    return has_order(body) ? body->progress.stuck_time : 0;
}

/// Whether the body has begun a link, and has yet to land.
static inline bool is_on_link(const body *body) {
    return body->crossing.state == CROSSING_WALKED || body->crossing.state == CROSSING_PLAYED;
}

/// Whether the body has an order, and is in this state of its arrival.
static inline bool is_arriving(const body *body, arrival_state state) {
    return has_order(body) && body->arrival.state == state;
}

/// Gives the body a zeroed annex if it has none. False if memory runs out.
bool body_need_annex(const skulk_allocator *memory, body *body);

/// The same, but only if a body of this build needs one.
bool body_prepare_for(const skulk_allocator *memory, body *body, const body_build *build);

// What happens to a body between steps. Each of these tells the parts that it concerns.

/// The body has a new route, perhaps its first for this order. `starts_over` says that its length cannot be
/// compared with that of the last.
void body_take_route(body *body, bool is_first, bool starts_over);

/// The level has changed along the body's route, so a place that was the best may no longer be.
void body_notice_change(body *body);

/// Forgets all that the parts know of the body's move, as when it gets a new order.
void body_start_move(crowd *crowd, uint32_t slot);

#endif
