// Version 1 of the save format, which Skulk 0.1.0 wrote, and its reader. Both are frozen: nothing here
// refers to the live state of a world, so no change to that can alter what an old save means. The samples in
// tests/save hold the reader to this.
//
// A file is SAVE_MAGIC, a u32 version, one v1_save, and a u64 checksum (see base/bytes.h). A struct is stored
// as its members in order, without padding, unless a comment says otherwise. The members are stored so:
//
// | Type            | Bytes                                                                      |
// |-----------------|----------------------------------------------------------------------------|
// | integers        | Little-endian, as wide as the type.                                        |
// | float, double   | IEEE 754, little-endian.                                                   |
// | bool            | A u8. Anything but 0 is true.                                              |
// | const char *    | A u32 size and that many bytes, the last of them 0. A size of 0 is NULL.   |
// | encoded_value   | See base/value.h.                                                          |
// | v1_list         | A u32 count and that many records.                                         |
//
// Points are in the core's axes, where z is up. Those inside an encoded_value are in the level's axes.
#ifndef SKULK_SAVE_VERSION1_H
#define SKULK_SAVE_VERSION1_H

#include "base/bytes.h"
#include "base/value.h"

/// A slot or an index that refers to nothing.
#define V1_NONE UINT32_MAX

enum {
    V1_VERSION = 1,
    V1_MOST_SLOTS = 1 << 20,
    V1_MOST_STATE_DEPTH = 16,
    V1_MOST_FIELDS = 1024,
    V1_MOST_LEASES = 16,
    V1_MOST_NEIGHBOURS = 12,
    V1_ROUTE_CORNERS = 9,
    V1_SHARED_GOALS = 8
};

/// Records that have been checked, and wait in the file's bytes for one of the v1_next functions.
typedef struct v1_list {
    uint32_t count;
    reader records;
} v1_list;

typedef struct v1_point {
    double x, y, z;
} v1_point;

/// A direction, a velocity or a short offset, seen from above.
typedef struct v1_vector {
    float x, y;
} v1_vector;

// Navigation.

typedef struct v1_obstacle {
    uint64_t id;
    v1_list outline; ///< Of v1_point.
} v1_obstacle;

/// A radius that was first used during a step keeps its claim to an exact mesh for up to a minute.
typedef struct v1_lease {
    double radius;
    double seconds_left;
} v1_lease;

typedef struct v1_nav {
    uint64_t last_obstacle_id;
    v1_list obstacles; ///< Of v1_obstacle, by rising id.
    /// Of double, one for each name of an area or a link in the level. Infinity bars the name, and -1 leaves
    /// it at the level's cost.
    v1_list costs;
    uint8_t lease_count;
    v1_lease leases[V1_MOST_LEASES]; ///< Only `lease_count` are stored.
} v1_nav;

// Bodies.

enum v1_trait_flag {
    V1_TRAIT_DRIVEN = 1 << 0,  ///< The host moves the body.
    V1_TRAIT_ROUNDED = 1 << 1, ///< Its mesh is for a larger radius, since too many radii were in use.
    V1_TRAIT_FLAGS = (1 << 2) - 1
};

/// What one body pays for the areas and links of one name. Infinity bars them.
typedef struct v1_price {
    uint32_t name; ///< An index into the level's names.
    double cost;
} v1_price;

/// The agent's fields that steering reads. Only `priority` can be negative.
typedef struct v1_traits {
    double radius, height;
    double speed, acceleration;
    double turn_rate; ///< In degrees a second.
    double stop_distance;
    double priority;
    double separation, cohesion, alignment;
    double swarm_range;
    uint32_t swarm; ///< Bodies swarm with those that have the same number.
    uint8_t flags;  ///< Of v1_trait_flag.
    v1_list prices; ///< Of v1_price.
} v1_traits;

/// The corners of a route, last first, without its end. Those past `corners_left` have been passed or are 0.
typedef struct v1_corners {
    v1_vector offsets[V1_ROUTE_CORNERS]; ///< From the route's end.
    int16_t heights[V1_ROUTE_CORNERS];   ///< Above the route's end, in units of `height_unit`.
    uint8_t link_corner;                 ///< The index of the corner where `link` starts.
    float height_unit;
    uint32_t link; ///< An index into the level's links, or V1_NONE.
} v1_corners;

/// The next stretch of a body's path. It has at most one link.
typedef struct v1_route {
    uint8_t corners_left;
    v1_point end;
    v1_vector next_corner, last_corner; ///< The one ahead and the one last passed, as offsets from `end`.
    v1_vector turn_normal;     ///< The normal of the leg after `next_corner`, toward the outside of the turn.
    float length_after_corner; ///< From `next_corner` to `end`.
    float turn_speed;          ///< How fast `next_corner` can be rounded.
    float length_after_end;
    bool is_partial;    ///< The path goes on beyond `end`.
    v1_corners corners; ///< Stored only if `corners_left` is above 0.
} v1_route;

enum v1_order_kind {
    V1_ORDER_NONE = 0,
    V1_ORDER_GO_TO = 1,    ///< To `point`.
    V1_ORDER_APPROACH = 2, ///< To `target`, until contact or the stop distance.
    V1_ORDER_FOLLOW = 3,   ///< The same, but it never ends.
    V1_ORDER_ESCORT = 4,   ///< Keeps `point.x` ahead of `target`, and `point.y` to its left.
    V1_ORDER_FLEE = 5,     ///< Until `distance` from `target`, or from `point` if there is no target.
    V1_ORDER_WANDER = 6    ///< To some point within `distance`, which is `point` once it has been chosen.
};

/// An order that has ended keeps its point and its target.
typedef struct v1_order {
    uint8_t kind; ///< A v1_order_kind.
    v1_point point;
    double distance;
    bool has_lost_target; ///< It has no target, or the body that had that slot has been removed.
    uint32_t target;      ///< A slot, or V1_NONE.
} v1_order;

enum v1_body_flag {
    // Planning.
    V1_BODY_WANTS_ROUTE = 1 << 0,
    V1_BODY_WANTS_DETOUR = 1 << 1,
    V1_BODY_HAS_ROUTE = 1 << 2,
    V1_BODY_ROUTE_COMPLETE = 1 << 3, ///< The path reaches the goal.
    V1_BODY_ROUTE_OUTDATED = 1 << 4, ///< It walks the route until the next comes, but its end ends no order.
    V1_BODY_ON_DETOUR = 1 << 5,
    V1_BODY_WANDER_POINT_CHOSEN = 1 << 6,

    // Following the route.
    V1_BODY_DIRECT = 1 << 7,    ///< The way to the target is straight, so the route's end moves with it.
    V1_BODY_STRAYED = 1 << 8,   ///< It may have lost sight of the corner ahead.
    V1_BODY_REJOINING = 1 << 9, ///< It has, and heads for `waypoint` on the leg that it left.
    /// It is walking along a link, off the mesh, from the route's `last_corner` to its `next_corner`.
    V1_BODY_ON_LINK = 1 << 10,
    /// It waits while the host plays the link that starts at the route's `next_corner`.
    V1_BODY_AT_LINK = 1 << 11,

    // Arriving among others.
    V1_BODY_SEEKING_PLACE = 1 << 12, ///< It heads for `waypoint`, on its way round to a free place.
    V1_BODY_WEDGING = 1 << 13,       ///< The ring round its target has room for it if the others move along.
    V1_BODY_SETTLED = 1 << 14,       ///< It is as near to its target as it can get for now.

    // Looking for neighbours.
    V1_BODY_LOOK_NOW = 1 << 15,
    V1_BODY_NEWCOMER = 1 << 16, ///< Its neighbours have yet to notice it.
    V1_BODY_CROWDED = 1 << 17,  ///< It has more neighbours than its list holds.

    // What has stood in its way since its last look.
    V1_BODY_MET_FIXED = 1 << 18,
    V1_BODY_MET_STANDING = 1 << 19,
    V1_BODY_MET_MATE = 1 << 20, ///< A body that is bound for the same goal.
    V1_BODY_MET_TRAFFIC = 1 << 21,

    V1_BODY_TURNING = 1 << 22,        ///< It turns to `turn_to`.
    V1_BODY_VELOCITY_GIVEN = 1 << 23, ///< The host gave this driven body's velocity.
    V1_BODY_ROUTE_PRICED = 1 << 24,   ///< The route does not cost its length.

    // Standing with no order.
    V1_BODY_HAS_RESTED = 1 << 25,
    V1_BODY_HAS_HOME = 1 << 26, ///< It has made room for another, and the route's `end` is where it stood.
    V1_BODY_RETURNING = 1 << 27,

    V1_BODY_SEEKS_EXACTLY = 1 << 28, ///< Its next route goes to its target, and not to a shared goal.
    V1_BODY_BUMPED = 1 << 29,        ///< It has met a wall since it last checked its route.
    V1_BODY_LOOKED_LONG = 1 << 30,   ///< Its list of neighbours is good until the look after next.
    V1_BODY_FLAGS = INT32_MAX
};

/// Who gives way to whom: the lower priority, and then the lower seniority.
typedef struct v1_rank {
    float priority;
    /// Seconds since the body, or the file that it walks in, was first held up. It is negative for one that
    /// stands or returns to its place, and in the thousands for one that makes way for a driven body.
    float seniority;
} v1_rank;

/// The state of path following and avoidance. A body can do without all of it, by planning afresh.
typedef struct v1_steering {
    v1_vector chosen_velocity;
    float decide_at; ///< It next chooses a velocity when `look_in` falls to this.
    float since_decision;
    uint16_t contacts;       ///< A bit for each of its neighbours that it could touch before it next decides.
    uint8_t look_count;      ///< Wraps round.
    v1_vector free_velocity; ///< The velocity that it has got up to, before others hold it back.
    v1_vector bend;          ///< Leans its course toward the leg after the corner ahead.
    float traffic;           ///< From 0 to 1: how sure it is that others are coming the other way.
    float defer_for;         ///< Seconds for which it stays out of a lane that it was backed out of.
    float deferred_time;     ///< Seconds for which it has done so, in this wait.
    v1_vector swerve;        ///< Turns and scales its velocity, as a complex number, to miss those ahead.
    v1_vector waypoint;      ///< From the route's end.
    v1_vector planned_goal;  ///< Where the goal was when the route was planned, from the route's end.

    // Only one of the next two pairs is stored, and the other reads as 0: the first with V1_ORDER_ESCORT.
    v1_vector escort_bearing; ///< The way that its formation points.
    v1_vector escort_offset;  ///< Its place, from its leader.
    v1_vector detour_start;
    v1_vector swarm_pull;

    float escort_height;   ///< The height of its place above its leader. Stored with any order.
    float look_share;      ///< From 0 to 1: the share of its full range that it looks over.
    float least_remaining; ///< The least way that it has had left to go.
    float stalled_time;    ///< Seconds since that fell.
    float hindered_time;   ///< How many of those were spent against standing bodies, or with no route.
    v1_rank rank;          ///< Its own, while it is held up.
    float waited_time;     ///< Seconds since it was itself first held up.
    float calm_time;       ///< Seconds since it was last held up or, if it has no order, moved.
    float cornered_time;   ///< Seconds for which it has been unable to make way.

    // These are stored only for a body that is not driven.
    v1_vector escape_direction; ///< The way that it slips out of a corner.
    float escape_for;           ///< In seconds.
    float wait_for_escort_until;
} v1_steering;

enum v1_presence_flag {
    V1_PRESENCE_SOLID = 1 << 0, ///< It has a radius, and is not on a link.
    V1_PRESENCE_FIXED = 1 << 1, ///< Nothing moves it aside.
    V1_PRESENCE_DRIVEN = 1 << 2,
    V1_PRESENCE_WALKING = 1 << 3,
    V1_PRESENCE_MAKING_WAY = 1 << 4, ///< It has borrowed the rank of the one that it makes way for.
    V1_PRESENCE_ASLEEP = 1 << 5,     ///< Steps pass it by.
    V1_PRESENCE_IN_LANE = 1 << 6,    ///< It is held up where nobody could pass it.
    V1_PRESENCE_NEAR_GOAL = 1 << 7,
    V1_PRESENCE_SHUFFLING = 1 << 8,  ///< It wedges into the ring round a target, or moves along for another.
    V1_PRESENCE_AWAY = 1 << 9,       ///< It has made room, and is not yet back in its place.
    V1_PRESENCE_ESCAPING = 1 << 10,  ///< It is slipping out of a corner, along a wall.
    V1_PRESENCE_INSISTING = 1 << 11, ///< It no longer lets those beside it go first.
    V1_PRESENCE_FLAGS = (1 << 12) - 1
};

/// What a body shows its neighbours. Like v1_steering, a body can do without it, except that `x` and `y` are
/// the only record of where the host put a driven body.
typedef struct v1_presence {
    double x, y;
    float z;
    v1_vector velocity;
    float free_speed;           ///< The speed that it would have with nobody about.
    int16_t course_x, course_y; ///< The way that it is bound, as a unit vector times INT16_MAX.
    v1_vector intent;           ///< The velocity that it means to have, after giving way.
    v1_rank rank;
    uint16_t flags;    ///< Of v1_presence_flag.
    uint8_t rank_hops; ///< How many bodies a borrowed rank has passed through.
    uint8_t traffic;   ///< The `traffic` of its steering, times 255.
} v1_presence;

typedef struct v1_body {
    uint32_t slot; ///< Its agent's.
    v1_traits traits;
    v1_route route;
    v1_order order;
    bool is_retired;  ///< It still stands, as a corpse does, but is gone as the target of an order.
    bool has_arrived; ///< It stands where a walk to the order's `point` ended.
    uint8_t detours;  ///< How many it has tried since it last walked freely.
    uint32_t flags;   ///< Of v1_body_flag.
    float look_in;    ///< Seconds until it next looks for neighbours.
    /// A driven body may stand off the mesh. This is then the nearest point on the mesh, and the body itself
    /// is at its presence's `x` and `y`, and at `driven_z`.
    v1_point position;
    v1_vector velocity;
    float vertical_velocity;
    v1_vector facing;
    v1_vector turn_to;
    v1_steering steering;

    // These two are stored only for a driven body: when the host last placed it, and at what height.
    double driven_time;
    double driven_z;

    v1_presence presence;
    uint8_t neighbour_count;
    /// Only `neighbour_count` slots are stored. A neighbour that has been removed is V1_NONE.
    uint32_t neighbours[V1_MOST_NEIGHBOURS];
} v1_body;

/// Where a target was lately. Far chasers all plan to this very point, and so share one search.
typedef struct v1_shared_goal {
    v1_point position;
    uint32_t target; ///< A slot, or V1_NONE.
} v1_shared_goal;

typedef struct v1_crowd {
    uint64_t random_state;
    double planning_credit; ///< In search nodes. It is negative while the planner is in debt.
    double time;
    v1_shared_goal shared_goals[V1_SHARED_GOALS];

    // These lists have no count. Each ends with V1_NONE in the place of a slot.
    v1_list bodies;       ///< Of v1_body.
    v1_list urgent_queue; ///< Of the slots of those who wait for a route, and have none to walk meanwhile.
    v1_list later_queue;  ///< Of the slots of those who have one.
} v1_crowd;

// Agents. Behaviours, states, tags and fields go by name, so that a save opens with edited scripts. No name
// is empty. Tracks are not stored: they start again after a load.

/// A serial of 0 is nobody.
typedef struct v1_id {
    uint64_t serial;
    uint32_t slot;
} v1_id;

typedef struct v1_behaviour {
    const char *name;
    bool has_living_agent;
} v1_behaviour;

enum v1_agent_flag {
    V1_AGENT_EXISTS = 1 << 0, ///< Without it, the record holds the last values of a removed agent.
    V1_AGENT_FINAL = 1 << 1,  ///< It is in a final state.
    V1_AGENT_FAULTED = 1 << 2,
    V1_AGENT_CLAIMS_TARGET = 1 << 3,
    V1_AGENT_TARGET_SEEN = 1 << 4, ///< Its target was found by sight.
    V1_AGENT_TRACK_MOVE = 1 << 5,  ///< A track waited for its move.
    V1_AGENT_AT_LINK = 1 << 6      ///< The host was playing a link for it.
};

typedef struct v1_active_state {
    const char *name;
    const char *previous;
    double since;
} v1_active_state;

typedef struct v1_field {
    const char *name;
    bool is_from_spawn;
    encoded_value value; ///< An object's number is its place among the save's objects.
} v1_field;

typedef struct v1_agent {
    v1_id id;
    uint8_t flags;         ///< Of v1_agent_flag.
    const char *behaviour; ///< These three may be NULL.
    const char *innermost_state;
    const char *tag;
    v1_id target;
    uint8_t state_count;
    v1_active_state states[V1_MOST_STATE_DEPTH]; ///< Only `state_count` are stored, outermost first.
    v1_list fields;                              ///< Of v1_field.
} v1_agent;

/// An event or a noise that arrives in the next step.
typedef struct v1_message {
    v1_id to, from;
    bool is_noise; ///< Then `data` is its point.
    const char *name;
    encoded_value data;
} v1_message;

// The whole.

typedef struct v1_counters {
    double time;
    double time_error; ///< What rounding has dropped from `time`.
    uint64_t random_state;
    uint64_t next_agent_serial;
    uint64_t next_obstacle_serial;
    uint32_t slot_count; ///< Every slot in use is below it.
} v1_counters;

/// The objects in agents' fields, as the script engine packed them. The Lua binding has its own format.
typedef struct v1_objects {
    uint32_t count;
    uint32_t size;
    const uint8_t *bytes;
} v1_objects;

typedef struct v1_save {
    uint64_t level_fingerprint;
    uint64_t seed;
    uint64_t last_action_id;
    v1_list behaviours; ///< Of v1_behaviour. The list has no count, and ends with a NULL name.
    v1_counters counters;
    v1_objects objects;
    v1_nav nav;
    v1_crowd crowd;
    v1_list agents;   ///< Of v1_agent: the living by slot, then the removed ones that anything saved names.
    v1_list messages; ///< Of v1_message, in the order of sending.
} v1_save;

/// Reads all that follows the version in a file, and checks every record, trusting nothing. It allocates
/// nothing: `out` points into the file. Fails with SKULK_BAD_DATA.
///
/// Three kinds of check are left to the caller: what must fit the level or the scripts, that no slot or
/// serial comes twice, and that an object's number is below the count of objects.
skulk_status v1_read_save(reader *in, v1_save *out, skulk_error *error);

/// Each takes the first record off a list of its kind, and gives false if there is none. Pass a copy of the
/// list to keep the original whole.
bool v1_next_behaviour(v1_list *list, v1_behaviour *out);
bool v1_next_obstacle(v1_list *list, v1_obstacle *out);
bool v1_next_point(v1_list *list, v1_point *out);
bool v1_next_cost(v1_list *list, double *out);
bool v1_next_body(v1_list *list, v1_body *out);
bool v1_next_price(v1_list *list, v1_price *out);
bool v1_next_slot(v1_list *list, uint32_t *out);
bool v1_next_agent(v1_list *list, v1_agent *out);
bool v1_next_field(v1_list *list, v1_field *out);
bool v1_next_message(v1_list *list, v1_message *out);

#endif
