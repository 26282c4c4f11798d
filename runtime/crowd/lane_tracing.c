// Finds where a walk passes between close walls, and traces a lane along the middle between them.
#include "crowd/lanes.h"

#include "geometry/lattice.h"

/// A lane begins where walls are fewer than this many radii apart.
static const double NARROW_RADII = 4;
/// A walk notices a door from this many radii before it, and after.
static const double NOTICE_RADII = 3.2;
/// Walls are on both sides if the cosine between the ways to them is below this.
static const double OPPOSITE = -0.3;
/// A walk goes between two walls if it crosses the line that joins them at a greater sine than this.
static const double BETWEEN = 0.5;
/// A trace moves on by this share of the lane's width at a time, and ends when it gains less than a quarter
/// of that.
static const double STRIDE = 0.35;
/// The lane's points keep within this many radii of its middle.
static const double STRAIGHT_RADII = 0.6;
/// There is room to wait at a mouth if a body that is OUTSIDE_RADII out of it can step aside by ASIDE_RADII.
static const double OUTSIDE_RADII = 3;
static const double ASIDE_RADII = 2.2;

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
static bool move_to_middle(tracing *tracing, nav_spot spot) {
    double wide = LANE_WIDE_RADII * tracing->disc->radius;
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
    if (!move_to_middle(&next, spot)) return false;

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
    move_to_middle(&onward, spot);
    tracing back = onward;
    back.heading = vec2_scale(onward.heading, -1);

    double long_ago = time - 2 * LANE_IDLE_SECONDS;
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
