// Lanes: stretches of floor in which two bodies cannot pass, such as a door or a narrow corridor. A lane is
// traced when a walker first comes to it, and is forgotten when nobody has used it for a while. It is open in
// one direction at a time, like a road that is being mended.
//
// lane_tracing.c finds a lane's shape, lanes.c keeps the table of them, and lane_turns.c gives each end its
// turn.
#ifndef SKULK_CROWD_LANES_H
#define SKULK_CROWD_LANES_H

#include "crowd/flat.h"
#include "mesh/disc.h"

enum { LANE_POINTS = 16, MOST_LANES = 1024 };

/// A lane goes on until its walls are this many radii apart.
#define LANE_WIDE_RADII 4.5
/// Word that a body uses a lane, or waits for it, holds for this long.
#define LANE_FRESH_SECONDS 0.3
/// A lane that has been idle for this long may be forgotten.
#define LANE_IDLE_SECONDS 5.0

/// One mouth of a lane, and those who enter by it. Times are the crowd's.
typedef struct lane_end {
    vec2f outward;        ///< A unit vector.
    bool has_room;        ///< There is room to wait outside it.
    uint16_t lined_up[2]; ///< How many have been given places on its right, and on its left.
    float priority;       ///< The highest of those who wait.
    double used_at;       ///< When one that enters by it was last inside, or on its way in.
    double waited_at;     ///< When one last waited at it.
    double waiting_since;
} lane_end;

typedef struct lane {
    uint8_t count;    ///< Of points. It is 0 if the lane has been forgotten.
    uint8_t last_end; ///< The end that had the last turn.
    float radius;     ///< Of the body that it was traced for.
    float length;
    float turn_priority; ///< The highest of those who have had the present turn.
    double turn_began;
    double moved_at;   ///< When one that uses it last got any further.
    double touched_at; ///< When a body last asked about it.
    lane_end ends[2];
    vec3 points[LANE_POINTS]; ///< Along its middle, from the first end to the second.
} lane;

typedef ARRAY(lane) lane_table;

enum { MOST_BUSY_LANES = 32 };

/// The lanes at which somebody has lately had to wait. Smaller bodies take their turns at these too, though
/// they could pass each other, for they could not pass the larger ones.
typedef struct busy_lanes {
    uint16_t items[MOST_BUSY_LANES];
    uint32_t count;
} busy_lanes;

static inline vec3 lane_mouth(const lane *lane, int end) {
    return lane->points[end == 0 ? 0 : lane->count - 1];
}

// Tracing.

/// How far apart the walls are between which a walk through `spot` passes, along the unit vector `heading`.
/// It is infinite unless both are within `reach`.
double lane_width_at(const disc *disc, nav_spot spot, vec2 heading, double reach);

/// Whether a walk through `spot`, along the unit vector `heading`, passes between walls that are too close
/// for two such discs.
bool lane_is_at(const disc *disc, nav_spot spot, vec2 heading);

/// Traces the lane through `spot`, where lane_is_at holds, and returns the work that took.
uint32_t lane_trace(const disc *disc, nav_spot spot, vec2 heading, double time, lane *out);

// The table.

/// Whether a point is in the lane, or less than `beyond` outside a mouth. If so, sets `end` to the mouth that
/// one who goes along `heading` there has behind it.
bool lane_holds(const lane *lane, vec3 point, vec2 heading, double beyond, int *end);

/// The lane for about this radius that a point is in, or NONE.
uint32_t lanes_find(const lane_table *lanes, double radius, vec3 point, vec2 heading, int *end);

void lanes_list_busy(const lane_table *lanes, double time, busy_lanes *out);

/// The busy lane for at least this radius that a point is in, or NONE.
uint32_t lanes_find_busy(const lane_table *lanes, const busy_lanes *busy, double radius, vec3 point,
                         vec2 heading, int *end);

/// Whether a lane is only a nook in a wall, which leads nowhere.
bool lane_is_nook(const lane *lane);

/// Finds room for a new lane, if need be that of one that has long been idle. NONE if there is none.
uint32_t lanes_make_room(const skulk_allocator *memory, lane_table *lanes, double time);

/// Adds a lane that has been traced through a neck, as a busy one. Does nothing if there is no room for it.
void lanes_open_neck(const skulk_allocator *memory, lane_table *lanes, busy_lanes *busy, const lane *traced,
                     double time);

/// Forgets the lanes that a change inside `box` may have altered.
void lanes_forget(lane_table *lanes, box3 box);

// Taking turns. Those who use a lane, or wait for it, say so about ten times a second. So nobody has to be
// counted, and a body that is removed or stops just ceases to matter.

/// Whether anybody is using the lane from this end.
bool lane_is_used(const lane *lane, int end, double time);

/// Whether a body that is outside may go in. `has_waited` says that it was waiting until now.
bool lane_admits(const lane *lane, int end, double time, double speed, float priority, bool has_waited);

/// Whether those who use the lane have long got no further.
bool lane_is_stuck(const lane *lane, double time);

void lane_note_use(lane *lane, int end, double time, float priority, bool gets_on);
void lane_note_wait(lane *lane, int end, double time, float priority);

#endif
