// Each test goes through all the sides of the outline, in floating point.
#include "mesh/obstacle_outline.h"

#include "mesh/point.h"

typedef struct outline_side {
    vec2 from, to;
} outline_side;

static outline_side side_at(const obstacle *obstacle, uint32_t index) {
    const ipoint_array *outline = &obstacle->outline;
    uint32_t next = index + 1 < outline->count ? index + 1 : 0;
    return (outline_side){ipoint_to_vec2(outline->items[index]), ipoint_to_vec2(outline->items[next])};
}

/// Above zero if `point` is to the left of the line from `from` to `to`.
static double leftness(vec2 from, vec2 to, vec2 point) {
    return vec2_cross(vec2_sub(to, from), vec2_sub(point, from));
}

/// Whether the outline winds round a point.
static bool obstacle_holds(const obstacle *obstacle, vec2 point) {
    int winding = 0;
    for (uint32_t i = 0; i < obstacle->outline.count; i++) {
        outline_side side = side_at(obstacle, i);
        bool rises = side.from.y <= point.y;
        if (rises == (side.to.y <= point.y)) continue;

        bool is_left = leftness(side.from, side.to, point) > 0;
        if (is_left == rises) winding += rises ? 1 : -1;
    }
    return winding != 0;
}

vec2 obstacle_nearest_point(const obstacle *obstacle, vec2 point) {
    vec2 best = point;
    double least = INFINITY;
    for (uint32_t i = 0; i < obstacle->outline.count; i++) {
        outline_side side = side_at(obstacle, i);
        vec2 nearest = nearest_on_segment(side.from, side.to, point);
        double distance = squared_distance(nearest, point);
        if (distance < least) best = nearest;
        least = lesser(least, distance);
    }
    return best;
}

static bool is_within(vec2 point, vec2 from, vec2 to, double reach) {
    return squared_distance(nearest_on_segment(from, to, point), point) < reach * reach;
}

/// Whether `one` and `other` are on opposite sides of the line from `from` to `to`.
static bool separates(vec2 from, vec2 to, vec2 one, vec2 other) {
    return (leftness(from, to, one) < 0) != (leftness(from, to, other) < 0);
}

bool obstacle_is_near(const obstacle *obstacle, vec2 from, vec2 to, double reach) {
    for (uint32_t i = 0; i < obstacle->outline.count; i++) {
        outline_side side = side_at(obstacle, i);
        bool crosses = separates(from, to, side.from, side.to) && separates(side.from, side.to, from, to);
        if (crosses) return true;

        if (is_within(side.from, from, to, reach)) return true;
        if (is_within(from, side.from, side.to, reach) || is_within(to, side.from, side.to, reach))
            return true;
    }
    return obstacle_holds(obstacle, from);
}

bool segment_misses_box(ibox box, vec2 from, vec2 to, double reach) {
    vec2 low = ipoint_to_vec2(box.low);
    vec2 high = ipoint_to_vec2(box.high);
    vec2 half = {(high.x - low.x) / 2 + reach, (high.y - low.y) / 2 + reach};
    vec2 half_line = vec2_scale(vec2_sub(to, from), 0.5);
    vec2 gap = vec2_sub(vec2_scale(vec2_add(low, high), 0.5), vec2_add(from, half_line));

    // The three axes that could part the two are x, y and the segment's normal.
    if (fabs(gap.x) > half.x + fabs(half_line.x) || fabs(gap.y) > half.y + fabs(half_line.y)) return true;
    return fabs(vec2_cross(half_line, gap)) > fabs(half_line.x) * half.y + fabs(half_line.y) * half.x;
}

/// The least share above `after` at which a segment meets the outline; or 1.
static double next_meeting(const obstacle *obstacle, vec2 from, vec2 to, double after) {
    double least = 1;
    for (uint32_t i = 0; i < obstacle->outline.count; i++) {
        outline_side side = side_at(obstacle, i);
        if (leftness(from, to, side.from) * leftness(from, to, side.to) > 0) continue;

        double before = leftness(side.from, side.to, from);
        double beyond = leftness(side.from, side.to, to);
        double share = before != beyond ? before / (before - beyond) : 1;
        if (share > after) least = lesser(least, share);
    }
    return least;
}

bool obstacle_next_span(const obstacle *obstacle, vec2 from, vec2 to, segment_span *span) {
    while (span->leave < 1) {
        span->enter = span->leave;
        span->leave = next_meeting(obstacle, from, to, span->enter);

        vec2 middle = vec2_add(from, vec2_scale(vec2_sub(to, from), (span->enter + span->leave) / 2));
        if (!obstacle_holds(obstacle, middle)) continue;
        if (vec2_distance(obstacle_nearest_point(obstacle, middle), middle) > ROUNDING) return true;
    }
    return false;
}
