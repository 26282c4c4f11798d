// Draws offset curves, one corner at a time. Floor is always on the left of a wall, so a right turn is a
// corner that sticks out and becomes an arc, and a left turn is an inside corner and becomes a mitre.
#include "mesh/offset.h"

/// Just above 15 degrees, so that a right angle takes six steps however it is rounded.
#define WIDEST_ARC_STEP (15.0001 * RADIANS_PER_DEGREE)

/// Two sides whose directions have a cosine below this all but double back, and get no mitre.
#define SHARPEST_MITRE_COSINE (-0.999)
/// How far a wall's margin reaches into the wall and past its ends, in lattice units.
#define MARGIN_OVERLAP 4

/// A closed curve that is being drawn, a point at a time. A failure sticks until contour_close reports it.
typedef struct contour {
    offset_job job;
    bool has_points;
    bool failed;
    ipoint first, last;
} contour;

static const vec2 NO_OFFSET = {0, 0};

/// Extends the curve to `corner` plus `offset`. The offset is rounded alone, so that the result is the same
/// wherever the corner is.
static void contour_add(contour *contour, ipoint corner, vec2 offset) {
    ipoint step = nearest_point(offset);
    ipoint at = {corner.x + step.x, corner.y + step.y};
    const offset_job *job = &contour->job;

    if (!contour->has_points)
        contour->first = at;
    else if (!segments_add(job->memory, job->segments, contour->last, at, job->shape))
        contour->failed = true;
    contour->has_points = true;
    contour->last = at;
}

static bool contour_close(contour *contour) {
    if (contour->has_points) contour_add(contour, contour->first, NO_OFFSET);
    return !contour->failed;
}

/// The vector of `length` at a right angle to the left of `along`.
static vec2 left_normal(ipoint along, double length) {
    return vec2_scale((vec2){-along.y, along.x}, length / sqrt((double)dot(along, along)));
}

/// Rotates `a` by the angle of the unit vector `by`.
static vec2 rotated(vec2 a, vec2 by) { return (vec2){a.x * by.x - a.y * by.y, a.x * by.y + a.y * by.x}; }

uint32_t offset_arc_points(ipoint in, ipoint out, double distance, vec2 points[MOST_ARC_POINTS]) {
    double angle = fabs(vec2_angle((vec2){(double)dot(in, out), (double)cross(in, out)}));
    if (cross(in, out) > 0) angle = 2 * PI - angle;
    uint32_t count = (uint32_t)(angle / WIDEST_ARC_STEP) + 1;
    ASSERT(count <= MOST_ARC_POINTS);

    vec2 half_step = vec2_from_angle(-angle / (2 * count));
    vec2 step = rotated(half_step, half_step);
    points[0] = rotated(left_normal(in, distance / half_step.x), half_step);
    for (uint32_t i = 1; i < count; i++) points[i] = rotated(points[i - 1], step);
    return count;
}

static void add_corner(contour *contour, ipoint before, ipoint at, ipoint after, bool is_reflex) {
    double distance = contour->job.radius * OFFSET_CLEARANCE;
    ipoint in = ipoint_sub(at, before);
    ipoint out = ipoint_sub(after, at);

    if (offset_is_round(in, out, is_reflex)) {
        vec2 arc[MOST_ARC_POINTS];
        uint32_t count = offset_arc_points(in, out, distance, arc);
        for (uint32_t i = 0; i < count; i++) contour_add(contour, at, arc[i]);
        return;
    }

    // The two moved sides meet in a mitre, if that takes no more than half of either.
    vec2 normal_in = left_normal(in, 1);
    vec2 normal_out = left_normal(out, 1);
    double cosine = vec2_dot(normal_in, normal_out);
    double sine = fabs(vec2_cross(normal_in, normal_out));
    double half_shorter_side = lesser(ipoint_distance(before, at), ipoint_distance(at, after)) / 2;
    if (cosine > SHARPEST_MITRE_COSINE && distance * sine <= half_shorter_side * (1 + cosine)) {
        contour_add(contour, at, vec2_scale(vec2_add(normal_in, normal_out), distance / (1 + cosine)));
        return;
    }

    // The sides are too short to meet. Going back by way of the corner keeps the winding right all the same.
    contour_add(contour, at, left_normal(in, distance));
    contour_add(contour, at, NO_OFFSET);
    contour_add(contour, at, left_normal(out, distance));
}

typedef enum loop_direction { LOOP_FORWARD, LOOP_BACKWARD } loop_direction;

/// Adds a loop moved to its left. The result winds as the loop does, less a strip for each side and a fan for
/// each round corner. `is_reflex` may be NULL.
static bool add_loop(offset_job job, const ipoint *points, const bool *is_reflex, uint32_t count,
                     loop_direction direction) {
    if (count < 2) return true;

    contour contour = {.job = job};
    uint32_t step = direction == LOOP_FORWARD ? 1 : count - 1;
    for (uint32_t i = 0; i < count; i++) {
        uint32_t corner = direction == LOOP_FORWARD ? i : count - 1 - i;
        ipoint before = points[(corner + count - step) % count];
        ipoint after = points[(corner + step) % count];
        add_corner(&contour, before, points[corner], after, is_reflex && is_reflex[corner]);
    }
    return contour_close(&contour);
}

bool offset_loop(offset_job job, const ipoint *points, const bool *is_reflex, uint32_t count) {
    return add_loop(job, points, is_reflex, count, LOOP_FORWARD);
}

bool offset_wall(offset_job job, ipoint from, ipoint to, ipoint after, bool is_reflex) {
    contour contour = {.job = job};
    double distance = job.radius * OFFSET_CLEARANCE;
    ipoint in = ipoint_sub(to, from);
    ipoint out = ipoint_sub(after, to);

    // The strip starts a little inside the wall and runs a little past its ends, so that rounding leaves no
    // sliver of floor between them.
    vec2 into_wall = left_normal(in, -MARGIN_OVERLAP);
    vec2 past_start = {into_wall.y, -into_wall.x};
    vec2 past_end = {-into_wall.y, into_wall.x};
    contour_add(&contour, from, vec2_add(into_wall, past_start));
    contour_add(&contour, to, vec2_add(into_wall, past_end));

    // Come back along the outer side, by way of the fan if there is one.
    if (offset_is_round(in, out, is_reflex)) {
        vec2 arc[MOST_ARC_POINTS];
        contour_add(&contour, to, left_normal(out, distance));
        for (uint32_t i = offset_arc_points(in, out, distance, arc); i-- > 0;)
            contour_add(&contour, to, arc[i]);
    } else {
        contour_add(&contour, to, vec2_add(left_normal(in, distance), past_end));
    }
    contour_add(&contour, from, vec2_add(left_normal(in, distance), past_start));
    return contour_close(&contour);
}

bool offset_obstacle(offset_job job, const ipoint_array *outline) {
    const ipoint *points = outline->items;
    uint32_t count = outline->count;
    if (job.radius == 0) return segments_add_outline(job.memory, job.segments, points, count, job.shape);

    offset_job second_shape = job;
    second_shape.shape++;

    // A convex outline needs one curve. It is followed clockwise, which puts its outside on the left.
    convexity convexity = outline_convexity(points, count);
    if (convexity == CONVEX_CLOCKWISE) return add_loop(second_shape, points, NULL, count, LOOP_FORWARD);
    if (convexity == CONVEX_ANTICLOCKWISE) return add_loop(second_shape, points, NULL, count, LOOP_BACKWARD);

    // Any other may cross itself, and so has no one outside. The first shape is the outline itself, and the
    // second is a strip on both sides of it.
    if (!segments_add_outline(job.memory, job.segments, points, count, job.shape)) return false;
    if (!add_loop(second_shape, points, NULL, count, LOOP_FORWARD)) return false;
    return add_loop(second_shape, points, NULL, count, LOOP_BACKWARD);
}
