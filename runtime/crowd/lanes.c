// Keeps the table of lanes, and finds the lane that a point is in.
#include "crowd/lanes.h"

#include "geometry/lattice.h"

/// A body is in a lane if it is within this many radii of the line through the lane's points.
static const double HOLDING_RADII = 2;
/// On stacked floors, a point is on a lane's own floor within this many radii of its height.
static const double HEIGHT_RADII = 4;
/// A lane that is shorter than this many radii, and has no room at one end, is a nook.
static const double NOOK_RADII = 3;
/// A lane serves bodies whose radii are within this factor of the one that it was traced for.
static const double SIMILAR_RADIUS = 1.6;

bool lane_holds(const lane *lane, vec3 point, vec2 heading, double beyond, int *end) {
    double least = HOLDING_RADII * lane->radius;
    vec2 along = vec2_unpack(lane->ends[1].outward);
    bool is_near = false;
    for (uint32_t i = 0; i + 1 < lane->count; i++) {
        vec3 from = lane->points[i];
        vec3 to = lane->points[i + 1];
        double distance = vec2_distance(nearest_on_segment(plan(from), plan(to), plan(point)), plan(point));
        double height_slack = HEIGHT_RADII * lane->radius;
        bool is_level =
            point.z >= lesser(from.z, to.z) - height_slack && point.z <= greater(from.z, to.z) + height_slack;
        if (distance > least || !is_level) continue;

        least = distance;
        is_near = true;
        if (vec2_distance(plan(from), plan(to)) > lane->radius / 10) along = vec2_sub(plan(to), plan(from));
    }
    if (!is_near) return false;

    for (int i = 0; i < 2; i++) {
        vec2 offset = vec2_sub(plan(point), plan(lane_mouth(lane, i)));
        bool is_at_mouth = vec2_length(offset) <= least * (1 + 1e-9);
        if (is_at_mouth && vec2_dot(offset, vec2_unpack(lane->ends[i].outward)) > beyond) return false;
    }
    *end = vec2_dot(heading, along) >= 0 ? 0 : 1;
    return true;
}

/// A quick test, which a point that is far from the lane fails.
static bool may_hold(const lane *lane, vec3 point) {
    double furthest = lane->length + 2 * HOLDING_RADII * lane->radius;
    return lane->count > 0 && squared_distance(plan(lane->points[0]), plan(point)) <= furthest * furthest;
}

uint32_t lanes_find(const lane_table *lanes, double radius, vec3 point, vec2 heading, int *end) {
    for (uint32_t i = 0; i < lanes->count; i++) {
        const lane *lane = &lanes->items[i];
        if (!may_hold(lane, point)) continue;

        bool is_similar = radius <= SIMILAR_RADIUS * lane->radius && lane->radius <= SIMILAR_RADIUS * radius;
        if (is_similar && lane_holds(lane, point, heading, INFINITY, end)) return i;
    }
    return NONE;
}

void lanes_list_busy(const lane_table *lanes, double time, busy_lanes *out) {
    out->count = 0;
    for (uint32_t i = 0; i < lanes->count && out->count < MOST_BUSY_LANES; i++) {
        const lane *lane = &lanes->items[i];
        double waited_at = greater(lane->ends[0].waited_at, lane->ends[1].waited_at);
        if (lane->count > 0 && time - waited_at < LANE_IDLE_SECONDS) out->items[out->count++] = (uint16_t)i;
    }
}

uint32_t lanes_find_busy(const lane_table *lanes, const busy_lanes *busy, double radius, vec3 point,
                         vec2 heading, int *end) {
    for (uint32_t i = 0; i < busy->count; i++) {
        const lane *lane = &lanes->items[busy->items[i]];
        if (lane->radius >= radius && may_hold(lane, point) &&
            lane_holds(lane, point, heading, INFINITY, end))
            return busy->items[i];
    }
    return NONE;
}

bool lane_is_nook(const lane *lane) {
    return lane->length < NOOK_RADII * lane->radius && !(lane->ends[0].has_room && lane->ends[1].has_room);
}

uint32_t lanes_make_room(const skulk_allocator *memory, lane_table *lanes, double time) {
    for (uint32_t i = 0; i < lanes->count; i++)
        if (time - lanes->items[i].touched_at > LANE_IDLE_SECONDS) return i;

    if (lanes->count == MOST_LANES || !array_push(memory, lanes, (lane){0})) return NONE;
    return lanes->count - 1;
}

void lanes_open_neck(const skulk_allocator *memory, lane_table *lanes, busy_lanes *busy, const lane *traced,
                     double time) {
    uint32_t index = busy->count < MOST_BUSY_LANES ? lanes_make_room(memory, lanes, time) : NONE;
    if (index == NONE) return;

    // Those in the jam have lately had to wait, but nobody is in line yet.
    lane *lane = &lanes->items[index];
    *lane = *traced;
    lane->ends[0].waited_at = time - 2 * LANE_FRESH_SECONDS;
    lanes_list_busy(lanes, time, busy);
}

void lanes_forget(lane_table *lanes, box3 box) {
    for (lane *lane = lanes->items; lane < lanes->items + lanes->count; lane++) {
        box3 bounds = EMPTY_BOX3;
        for (uint32_t i = 0; i < lane->count; i++) bounds = box3_with(bounds, lane->points[i]);

        double margin = LANE_WIDE_RADII * lane->radius;
        bool misses_x = bounds.low.x - margin > box.high.x || bounds.high.x + margin < box.low.x;
        bool misses_y = bounds.low.y - margin > box.high.y || bounds.high.y + margin < box.low.y;
        if (!misses_x && !misses_y) lane->count = 0;
    }
}
