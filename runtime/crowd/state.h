// What a crowd holds. A step reads every body's presence from one array and writes it to another, and a body
// changes nothing of any other, so bodies can be stepped in any order and on any number of threads.
#ifndef SKULK_CROWD_STATE_H
#define SKULK_CROWD_STATE_H

#include "crowd/grid.h"
#include "crowd/route.h"
#include "mesh/disc_places.h"

/// Seconds between a body's looks around. Between looks it minds only its close neighbours.
#define LOOK_SECONDS 0.1
/// Seconds between the decisions of a body that is among others.
#define BEAT_SECONDS (LOOK_SECONDS / 2)
/// Below that of any walker.
#define STANDING_CLAIM (-1.0F)
/// Those of one who goes back to its place: past others who are out of theirs, and then past anybody who
/// stands.
#define RETURNING_CLAIM (-0.7F)
#define BARGING_CLAIM (-0.45F)
/// The claim of one who makes way for a driven body.
#define URGENT_CLAIM 4000.0F

enum { MOST_CLOSE = 12 };

enum presence_flag {
    SOLID = 1 << 0,   ///< It has a radius, and is not on a link.
    FIXED = 1 << 1,   ///< Nothing moves it aside.
    DRIVEN = 1 << 2,  ///< The host moves it.
    WALKING = 1 << 3, ///< It wishes to be somewhere else.
    FORCED = 1 << 4,  ///< It is making way, and has borrowed the rank of the one that it makes way for.
    ASLEEP = 1 << 5,  ///< Steps pass it by. Both of its presences are the same.
    IN_LANE = 1 << 6, ///< It is held up where nobody could pass it.
    NEAR_GOAL = 1 << 7,
    /// It is wedging itself into the ring round a target, or moving along for one that is.
    SHUFFLING = 1 << 8,
    AWAY = 1 << 9,       ///< It has made room, and is not yet back in its place.
    ESCAPING = 1 << 10,  ///< Backed into a corner, it is slipping out along a wall, and needs room to.
    INSISTING = 1 << 11, ///< It has got nowhere for so long that it no longer lets those beside it go first.
    PRESENCE_FLAGS = (1 << 12) - 1
};

/// Who gives way: the lower priority, then the shorter claim.
typedef struct rank {
    float priority;
    float claim; ///< Seconds since it, or the file that it walks in, was first held up.
} rank;

/// All that a body's neighbours need of it, in one cache line.
typedef struct presence {
    vec2 at;
    float z, radius, height;
    vec2f velocity;
    vec2f intent; ///< The velocity that it means to have, after giving way. Those who yield to it clear this.
    float pace;   ///< The speed that it would have with nobody about.
    int16_t course_x, course_y; ///< The way that it is bound, over its next few steps: see course_of.
    rank rank;
    uint16_t flags;
    uint8_t hops;    ///< How many bodies a borrowed rank has passed through.
    uint8_t traffic; ///< Its body's, in 255ths.
} presence;

enum body_flag {
    // The planner's.
    WANTS_ROUTE = 1 << 0,
    WANTS_DETOUR = 1 << 1,
    HAS_ROUTE = 1 << 2,
    ROUTE_COMPLETE = 1 << 3,
    ROUTE_OUTDATED = 1 << 4, ///< Good enough to walk on until the next comes, but its end ends no order.
    ON_DETOUR = 1 << 5,
    POINT_CHOSEN = 1 << 6, ///< A wander has its `order.point`.
    // Following the route.
    DIRECT = 1 << 7,    ///< The way to the target is straight, so the route's end moves with it.
    STRAYED = 1 << 8,   ///< It may have lost sight of the corner ahead.
    REJOINING = 1 << 9, ///< It has, and heads for `waypoint` on the leg that it left.
    ON_LINK = 1 << 10,
    AT_LINK = 1 << 11, ///< The host plays the link.
    // Arriving among others.
    BERTHING = 1 << 12, ///< It heads for `waypoint`, on its way round to a free place.
    WEDGING = 1 << 13,  ///< The ring round its target has room for it if the others shuffle along.
    SETTLED = 1 << 14,  ///< It is as near to its target as it can get for now.
    // Looking.
    LOOK_NOW = 1 << 15,
    NEWCOMER = 1 << 16, ///< Its neighbours have yet to notice it.
    CROWDED = 1 << 17,  ///< It has more close neighbours than it can remember, and finds them in every step.
    // What has stood in its way since its last look.
    MET_FIXED = 1 << 18,
    MET_STANDING = 1 << 19,
    MET_MATE = 1 << 20,
    MET_TRAFFIC = 1 << 21,
    TURNING = 1 << 22,       ///< To `turn_to`.
    TOLD_VELOCITY = 1 << 23, ///< The host gave a driven body's velocity.
    ROUTE_PRICED = 1 << 24,  ///< The route does not cost its length.
    // With no order.
    HAS_RESTED = 1 << 25,
    HAS_HOME = 1 << 26, ///< It has made room, and `route.end` is where it stood.
    RETURNING = 1 << 27,
    SEEKS_EXACTLY = 1 << 28, ///< Its next route goes to its target, and not to a beacon.
    BUMPED = 1 << 29,        ///< It has met a wall since it last checked its route.
    LOOKED_LONG = 1 << 30,   ///< Its close neighbours are all that it could meet before the look after next.
    BODY_FLAGS = INT32_MAX,

    MET_ANY = MET_FIXED | MET_STANDING | MET_MATE | MET_TRAFFIC,
    ARRIVAL_FLAGS = BERTHING | WEDGING | SETTLED,
    REST_FLAGS = HAS_RESTED | HAS_HOME | RETURNING,
    ROUTE_FLAGS = HAS_ROUTE | ROUTE_COMPLETE | ROUTE_OUTDATED | ROUTE_PRICED | ON_DETOUR | DIRECT | REJOINING
};

/// Those with no route to walk on meanwhile are served first.
typedef enum queue_kind { QUEUE_URGENT, QUEUE_LATER, QUEUE_KINDS } queue_kind;

/// What a body needs done once all have been stepped.
enum errand_flag {
    ERRAND_REFILE = 1 << 0,
    ERRAND_PLAN = 1 << 1,
    ERRAND_REPORT = 1 << 2,
    ERRAND_ANNOUNCE = 1 << 3,
    ERRAND_SLEEP = 1 << 4,
    ERRAND_HOLD_LEADER = 1 << 5
};

typedef struct errand {
    uint32_t body;
    uint32_t wake; ///< A sleeper in its way, or NONE.
    uint8_t flags;
    uint8_t report;
} errand;

typedef struct body {
    // What every step needs comes first.
    body_build *build; ///< NULL in an empty slot.
    uint32_t flags;
    float look_in;   ///< Seconds until its next look.
    float decide_at; ///< It decides in the step when `look_in` falls to this.
    float span;      ///< Seconds since it last did.
    nav_spot spot;
    vec2f velocity;
    float climb; ///< Its velocity upward.
    vec2f aim;   ///< The velocity that it has decided on.
    vec2f drive; ///< The velocity that it has got up to, before others check it.
    vec2f facing, turn_to;
    float room;        ///< How far it can move without asking the mesh. A cache: it never changes a result.
    uint16_t touching; ///< A bit for each of `close` that it could touch before it next decides.
    uint8_t close_count;
    uint8_t looks; ///< Counts round.
    uint32_t close[MOST_CLOSE];

    // These, and `build`, change only between steps, so a body may read them in its neighbours.
    order order;          ///< Keeps its target and point when it ends.
    uint32_t life;        ///< Counts the bodies that have had this slot.
    uint32_t target_life; ///< The life of `order.target` when the order was given.
    uint8_t retired;
    uint8_t gathered; ///< It stands where a walk to `order.point` ended.
    uint8_t queued;   ///< A bit for each of the planner's queues that holds its slot.

    uint8_t detours; ///< Tried since it last walked freely.
    route route;
    vec2f swerve;    ///< Turns and scales the wish, to miss those ahead.
    vec2f bend;      ///< Leans its course toward the way that it will go after the corner ahead.
    float sight;     ///< The share of its full range that it looks over; less in a throng.
    float nearest;   ///< The least way that it has had left to go.
    float stalled;   ///< Seconds since that fell.
    float hindered;  ///< How many of those were spent against bodies that did not move, or with no route.
    rank rank;       ///< Its own, while it is held up; a claim of 0 otherwise.
    float waited;    ///< Seconds since it was itself first held up.
    float calm;      ///< Seconds since it was last held up or, if it has no order, moved.
    float cornered;  ///< Seconds for which it has been unable to make way.
    float deferring; ///< Seconds for which it stays out of a lane that it was backed out of.
    float deferred;  ///< Seconds for which it has, in this wait.
    float traffic;   ///< From 0 to 1: how sure it is that others are coming the other way.

    // These are seldom needed.
    vec2f waypoint; ///< From the route's end.
    vec2f sought;   ///< Where the goal was when the route was planned, from the route's end.
    union {
        struct {
            vec2f bearing; ///< The way that its formation points.
            vec2f post;    ///< Its place, from its leader.
            float lift;
        } escort; ///< With ORDER_ESCORT.
        struct {
            vec2f blocked_at; ///< Where its detour began.
            vec2f drift;      ///< The swarm's pull.
        } single;             ///< With any other order, or none.
    };
    uint32_t queue_next[QUEUE_KINDS];
    double odometer_mark;
    union {
        struct {
            vec2f escape;     ///< The way that it slips out of a corner.
            float escape_for; ///< Seconds.
            float pace_until; ///< The time until which it waits for its escort.
        } own;                ///< For a body that we move.
        struct {
            double time; ///< When the host last placed it.
            double z;
        } driven;
    };
} body;

/// Where a target was lately. Far chasers all plan to this very point, and so share one search.
typedef struct beacon {
    vec3 at;
    uint32_t target;
} beacon;

typedef struct body_queue {
    uint32_t first, last;
} body_queue;

struct crowd {
    const skulk_allocator *memory;
    nav *nav;
    skulk_jobs jobs;
    build_shelf shelf;

    // By slot.
    uint32_t capacity;
    body *bodies;
    presence *now, *next;
    void *presence_block;
    uint64_t *awake_bits;
    grid grid;

    uint32_t *awake; ///< The awake slots, rising; made from `awake_bits` when they have changed.
    errand *errands;
    uint32_t awake_count;
    bool awake_changed;
    bool has_lost_bodies; ///< Since the last step, some order may have lost its target.
    bool has_stranded;    ///< Some body may have no floor that it fits, and so no face.
    ARRAY(crowd_report) reports;

    route_pool routes;
    body_queue queues[QUEUE_KINDS];
    beacon beacons[8];
    double work_credit;
    double prepared_radii[3];
    uint32_t prepared_count;
    nav_path path;
    disc_places places; ///< Kept between searches for the memory that it holds.
    random_stream random;

    double time;
    double odometer, odometer_read;
};

/// The position of a word's lowest bit. Multiplying a de Bruijn sequence by one bit leaves a different number
/// in its top six for each.
static inline uint32_t lowest_bit(uint64_t word) {
    static const uint8_t POSITIONS[64] = {0,  1,  2,  7,  3,  13, 8,  19, 4,  25, 14, 28, 9,  34, 20, 40,
                                          5,  17, 26, 38, 15, 46, 29, 48, 10, 31, 35, 54, 21, 50, 41, 57,
                                          63, 6,  12, 18, 24, 27, 33, 39, 16, 37, 45, 47, 30, 53, 49, 56,
                                          62, 11, 23, 32, 36, 44, 52, 55, 61, 22, 43, 51, 60, 42, 59, 58};
    return POSITIONS[(word & (~word + 1)) * 0x0218a392cd3d5dbfU >> 58];
}

static inline void body_set_velocity(body *body, vec3 velocity) {
    body->velocity = vec2_pack(plan(velocity));
    body->climb = velocity.z == 0 ? 0 : narrow(velocity.z);
}

static inline bool has_order(const body *body) { return body->order.kind != ORDER_NONE; }

static inline bool is_escort(const body *body) { return body->order.kind == ORDER_ESCORT; }

static inline bool is_chase(const order *order) {
    return order->kind == ORDER_APPROACH || order->kind == ORDER_FOLLOW;
}

/// Whether the order's goal moves with another body.
static inline bool is_pursuit(const order *order) { return is_chase(order) || order->kind == ORDER_ESCORT; }

/// The claim that a body shows one step later. Only those of walkers who are held up grow.
static inline float claim_after(float claim, double dt) {
    return claim > 0 && claim < URGENT_CLAIM / 2 ? claim + (float)dt : claim;
}

static inline void presence_mark(presence *presence, unsigned flag, bool holds) {
    presence->flags = (uint16_t)(holds ? presence->flags | flag : presence->flags & ~flag);
}

static inline vec2 course_of(const presence *presence) {
    return (vec2){presence->course_x * (1.0 / INT16_MAX), presence->course_y * (1.0 / INT16_MAX)};
}

static inline void set_course(presence *presence, vec2 direction) {
    presence->course_x = (int16_t)(direction.x * INT16_MAX);
    presence->course_y = (int16_t)(direction.y * INT16_MAX);
}

static inline vec3 presence_point(const presence *presence) {
    return (vec3){presence->at.x, presence->at.y, presence->z};
}

static inline void crowd_mark_awake(crowd *crowd, uint32_t slot, bool is_awake) {
    uint64_t *word = &crowd->awake_bits[slot / 64], bit = (uint64_t)1 << slot % 64;
    *word = is_awake ? *word | bit : *word & ~bit;
    crowd->awake_changed = true;
}

/// `point`, or the nearest to it that is not absurdly far from the level.
vec3 crowd_within_bounds(const crowd *crowd, vec3 point);
/// Finds the nearest place to `at` where a body of this build fits. If there is none, returns false and gives
/// `at` with no face. Without memory it gives the nearest floor, on which the body can walk clear of the
/// wall.
bool crowd_find_place(crowd *crowd, const body_build *build, vec3 at, nav_spot *spot);
/// Brings `awake` up to date.
void crowd_list_awake(crowd *crowd);
/// Makes room for slots below `count`.
bool crowd_reserve(crowd *crowd, size_t count);
void crowd_wake(crowd *crowd, uint32_t slot);
/// Files a body in the grid, and shows its neighbours its build.
void crowd_file(crowd *crowd, uint32_t slot);
/// Puts a body somewhere by other means than walking.
void crowd_shift(crowd *crowd, uint32_t slot, vec3 to);
void crowd_drop_route(crowd *crowd, body *body);

#endif
