// Traces lanes along the middle between their walls, and gives each end its turn.
#include "crowd/lanes.h"

#include "geometry/lattice.h"

/// A lane begins where walls are fewer than this many radii apart, and goes on until they are the second
/// number apart.
static const double NARROW_RADII = 4;
static const double WIDE_RADII = 4.5;
/// A walk notices a door from this many radii before it, and after.
static const double NOTICE_RADII = 3.2;
/// Walls are on both sides if the cosine between the ways to them is below this.
static const double OPPOSITE = -0.3;
/// A walk goes between two walls if it crosses the line that joins them at a greater sine than this.
static const double BETWEEN = 0.5;
/// A trace moves on by this share of the lane's width at a time, and ends when it gains less than a quarter
/// of that.
static const double STRIDE = 0.35;
/// The lane's points keep within this many radii of its middle, and a body in it within the second number of
/// them.
static const double STRAIGHT_RADII = 0.6;
static const double HOLDING_RADII = 2;
/// On stacked floors, a point is on a lane's own floor within this many radii of its height.
static const double HEIGHT_RADII = 4;
/// There is room to wait at a mouth if a body that is so many radii out can step aside by the second number.
static const double OUTSIDE_RADII = 3;
static const double ASIDE_RADII = 2.2;
/// One that is shorter than this many radii, and has no room at one end, is a nook.
static const double NOOK_RADII = 3;
/// A lane serves bodies whose radii are within this factor of the one that it was traced for.
static const double SIMILAR_RADIUS = 1.6;
/// Seconds for which word of a use or a wait holds, and after which an idle lane may be forgotten.
static const double FRESH_SECONDS = 0.3;
static const double IDLE_SECONDS = 5;
/// Once others wait, an end keeps its turn for this many seconds, or as long as the lane takes to walk. It
/// keeps it for only URGENT_SHARE of that against one who outranks all that have had this turn.
static const double TURN_SECONDS = 15;
static const double URGENT_SHARE = 0.3;

enum { MOST_WALLS_SEEN = 8, MOST_STRIDES = 400, STRIDES_PER_WORK = 3 };

/// The shortest line from wall to wall near a point.
typedef struct span {
    vec2 left, right;
    double width;
} span;

/// Finds the narrowest span within `reach` that a walk along `heading` goes through. False if there is none.
static bool find_span(const disc *disc, nav_spot spot, vec2 heading, double reach, span *out) {
    nav_wall walls[MOST_WALLS_SEEN];
    uint32_t count = nav_walls_near_priced(disc->mesh, spot, reach, NULL, 0, walls, MOST_WALLS_SEEN);
    vec2 at = plan(spot.at);
    vec2 offsets[MOST_WALLS_SEEN];
    for (uint32_t i = 0; i < count && count > 1; i++)
        offsets[i] = vec2_sub(nearest_on_segment(walls[i].from, walls[i].to, at), at);

    *out = (span){.width = INFINITY};
    for (uint32_t left = 0; left < count && count > 1; left++) {
        if (vec2_cross(heading, offsets[left]) <= 0) continue;
        for (uint32_t right = 0; right < count; right++) {
            if (vec2_cross(heading, offsets[right]) >= 0) continue;
            vec2 across = vec2_sub(offsets[left], offsets[right]);
            double width = vec2_length(across);
            double lengths = vec2_length(offsets[left]) * vec2_length(offsets[right]);
            bool is_opposite = vec2_dot(offsets[left], offsets[right]) < OPPOSITE * lengths;
            if (is_opposite && width < out->width && vec2_cross(heading, across) > BETWEEN * width)
                *out = (span){vec2_add(at, offsets[left]), vec2_add(at, offsets[right]), width};
        }
    }
    return out->width < INFINITY;
}

double lane_width_at(const disc *disc, nav_spot spot, vec2 heading, double reach) {
    span span;
    find_span(disc, spot, heading, reach, &span);
    return span.width;
}

bool lane_is_at(const disc *disc, nav_spot spot, vec2 heading) {
    return lane_width_at(disc, spot, heading, NOTICE_RADII * disc->radius) < NARROW_RADII * disc->radius;
}

/// A walk along the middle of a lane.
typedef struct tracing {
    const disc *disc;
    nav_spot spot;
    vec2 heading;
    double width, length;
    uint32_t strides;
} tracing;

/// Moves to the middle of the span at `spot`, and turns square to it. False, with no change, if it is too
/// wide.
static bool centre(tracing *tracing, nav_spot spot) {
    double wide = WIDE_RADII * tracing->disc->radius;
    span span;
    if (!find_span(tracing->disc, spot, tracing->heading, wide, &span) || span.width >= wide) return false;

    nav_walk(tracing->disc->mesh, &spot, vec2_scale(vec2_add(span.left, span.right), 0.5));
    tracing->spot = spot;
    tracing->heading = vec2_scale(vec2_left(vec2_sub(span.right, span.left)), 1 / span.width);
    tracing->width = span.width;
    return true;
}

/// False at the end of the lane.
static bool stride_on(tracing *tracing) {
    struct tracing next = *tracing;
    nav_spot spot = tracing->spot;
    double stride = STRIDE * tracing->width;
    tracing->strides = ++next.strides;
    disc_slide(tracing->disc, &spot, vec2_along(plan(spot.at), tracing->heading, stride));
    if (!centre(&next, spot)) return false;

    double gain = vec2_dot(vec2_sub(plan(next.spot.at), plan(tracing->spot.at)), tracing->heading);
    if (gain < stride / 4) return false;
    next.length += gain;
    *tracing = next;
    return true;
}

static bool has_room_outside(const tracing *tracing) {
    const disc *disc = tracing->disc;
    nav_spot outside = tracing->spot;
    disc_walk(disc, &outside, vec2_along(plan(outside.at), tracing->heading, OUTSIDE_RADII * disc->radius));
    if (vec2_distance(plan(outside.at), plan(tracing->spot.at)) < ASIDE_RADII * disc->radius) return false;

    double aside = ASIDE_RADII * disc->radius;
    double room = 0;
    for (int side = -1; side <= 1; side += 2) {
        nav_spot spot = outside;
        disc_walk(disc, &spot, vec2_along(plan(outside.at), vec2_left(tracing->heading), side * aside * 2));
        room += vec2_distance(plan(spot.at), plan(outside.at));
    }
    return room >= aside;
}

/// Walks to one end of the lane, and adds the points of the way to `points`. Returns how many there then are.
static uint32_t trace_to_end(tracing *tracing, vec3 *points, uint32_t most, lane_end *end) {
    double tolerance = STRAIGHT_RADII * tracing->disc->radius;
    vec2 anchor = plan(tracing->spot.at);
    vec2 line = tracing->heading;
    uint32_t count = 0;

    bool is_cut_short = false;
    for (vec3 last = tracing->spot.at; !is_cut_short && stride_on(tracing); last = tracing->spot.at) {
        if (fabs(vec2_cross(line, vec2_sub(plan(tracing->spot.at), anchor))) > tolerance) {
            points[count++] = last;
            anchor = plan(last);
            line = tracing->heading;
        }
        is_cut_short = count + 1 == most || tracing->strides >= MOST_STRIDES;
    }

    points[count++] = tracing->spot.at;
    end->outward = vec2_pack(tracing->heading);
    end->has_room = !is_cut_short && has_room_outside(tracing);
    return count;
}

uint32_t lane_trace(const disc *disc, nav_spot spot, vec2 heading, double time, lane *out) {
    tracing onward = {.disc = disc, .spot = spot, .heading = heading, .width = NARROW_RADII * disc->radius};
    centre(&onward, spot);
    tracing back = onward;
    back.heading = vec2_scale(onward.heading, -1);

    double long_ago = time - 2 * IDLE_SECONDS;
    lane_end unused = {.used_at = long_ago, .waited_at = long_ago, .waiting_since = long_ago};
    *out = (lane){.radius = (float)disc->radius,
                  .turn_began = time,
                  .moved_at = time,
                  .touched_at = time,
                  .ends = {unused, unused}};

    // The points behind are found from the middle outward, and so are stored in reverse.
    vec3 behind[LANE_POINTS / 2];
    uint32_t count = trace_to_end(&back, behind, COUNT_OF(behind), &out->ends[0]);
    for (uint32_t i = 0; i < count; i++) out->points[i] = behind[count - 1 - i];
    out->points[count++] = onward.spot.at;
    count += trace_to_end(&onward, out->points + count, LANE_POINTS - count, &out->ends[1]);

    out->count = (uint8_t)count;
    out->length = narrow(back.length + onward.length);
    return 1 + (back.strides + onward.strides) / STRIDES_PER_WORK;
}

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
        if (lane->count > 0 && time - waited_at < IDLE_SECONDS) out->items[out->count++] = (uint16_t)i;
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
        if (time - lanes->items[i].touched_at > IDLE_SECONDS) return i;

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
    lane->ends[0].waited_at = time - 2 * FRESH_SECONDS;
    lanes_list_busy(lanes, time, busy);
}

void lanes_forget(lane_table *lanes, box3 box) {
    for (lane *lane = lanes->items; lane < lanes->items + lanes->count; lane++) {
        box3 bounds = EMPTY_BOX3;
        for (uint32_t i = 0; i < lane->count; i++) bounds = box3_with(bounds, lane->points[i]);

        double margin = WIDE_RADII * lane->radius;
        bool misses_x = bounds.low.x - margin > box.high.x || bounds.high.x + margin < box.low.x;
        bool misses_y = bounds.low.y - margin > box.high.y || bounds.high.y + margin < box.low.y;
        if (!misses_x && !misses_y) lane->count = 0;
    }
}

bool lane_is_used(const lane *lane, int end, double time) {
    return time - lane->ends[end].used_at < FRESH_SECONDS;
}

static bool has_waiters(const lane *lane, int end, double time) {
    return time - lane->ends[end].waited_at < FRESH_SECONDS;
}

bool lane_admits(const lane *lane, int end, double time, double speed, float priority, bool has_waited) {
    const lane_end *far = &lane->ends[1 - end];
    if (lane_is_used(lane, 1 - end, time)) return false;
    if (!has_waiters(lane, 1 - end, time)) return true;
    if (!lane_is_used(lane, end, time)) return lane->last_end != end;

    // All who waited for this turn get it, and newcomers for as long as it lasts.
    if (has_waited && time - lane->turn_began < FRESH_SECONDS) return true;
    double turn = greater(TURN_SECONDS, lane->length / greater(speed, 1 / VAST));
    if (far->priority > greater(priority, lane->turn_priority)) turn *= URGENT_SHARE;
    return time - greater(far->waiting_since, lane->turn_began) < turn;
}

bool lane_is_stuck(const lane *lane, double time) { return time - lane->moved_at > IDLE_SECONDS; }

void lane_note_use(lane *lane, int end, double time, float priority, bool gets_on) {
    if (gets_on) lane->moved_at = time;
    if (!lane_is_used(lane, end, time) && !lane_is_used(lane, 1 - end, time)) {
        lane->last_end = (uint8_t)end;
        lane->turn_began = time;
        lane->turn_priority = priority;
        lane->ends[end].lined_up[0] = lane->ends[end].lined_up[1] = 0;
    }
    lane->ends[end].used_at = time;
    lane->turn_priority = (float)greater(lane->turn_priority, priority);
}

void lane_note_wait(lane *lane, int end, double time, float priority) {
    lane_end *near = &lane->ends[end];
    if (!has_waiters(lane, end, time)) {
        near->waiting_since = time;
        near->priority = priority;
        near->lined_up[0] = near->lined_up[1] = 0;
    }
    near->waited_at = time;
    near->priority = (float)greater(near->priority, priority);
}
