// Checks the points and outlines that a host gives.
#include "level/checks.h"

#include "base/error.h"

skulk_status check_level_point(vec3 point, const char *what, size_t number, skulk_error *error) {
    if (!vec3_is_finite(point))
        return error_set(error, SKULK_INVALID, "point %zu of the %s is NaN or infinite", number, what);

    bool has_position_in_range = fabs(point.x) <= MOST_COORDINATE && fabs(point.y) <= MOST_COORDINATE;
    bool has_height_in_range = is_ground(point.z) || fabs(point.z) <= MOST_COORDINATE;
    if (has_position_in_range && has_height_in_range) return SKULK_OK;
    return error_set(error, SKULK_LIMIT, "point %zu of the %s is further than 1e12 from zero", number, what);
}

skulk_status check_polygon(const vec3 *points, size_t count, skulk_up up, const char *what,
                           skulk_error *error) {
    if (count < 3)
        return error_set(error, SKULK_INVALID, "the %s has %zu points; it needs at least 3", what, count);
    if (!points) return error_set(error, SKULK_INVALID, "the points of the %s are NULL", what);
    if (count > MOST_OUTLINE_POINTS)
        return error_set(error, SKULK_LIMIT, "the %s has %zu points; the limit is %d", what, count,
                         MOST_OUTLINE_POINTS);

    for (size_t i = 0; i < count; i++) TRY(check_level_point(swap_axes(up, points[i]), what, i + 1, error));
    return SKULK_OK;
}

static bool lie_on_one_line(const vec3 *points, size_t count, skulk_up up) {
    // The line runs from the first point to the first that differs from it.
    vec2 first = plan(swap_axes(up, points[0]));
    vec2 along = {0, 0};
    for (size_t i = 1; i < count; i++) {
        vec2 to_point = vec2_sub(plan(swap_axes(up, points[i])), first);
        if (vec2_cross(along, to_point) != 0) return false;
        if (along.x == 0 && along.y == 0) along = to_point;
    }
    return true;
}

skulk_status check_outline(const vec3 *points, size_t count, skulk_up up, const char *what,
                           skulk_error *error) {
    TRY(check_polygon(points, count, up, what, error));
    if (!lie_on_one_line(points, count, up)) return SKULK_OK;
    return error_set(error, SKULK_INVALID, "the %s has no area: seen from above, its points lie on one line",
                     what);
}

bool points_are_horizontal(const vec3 *points, size_t count, skulk_up up) {
    for (size_t i = 1; i < count; i++)
        if (swap_axes(up, points[i]).z != swap_axes(up, points[0]).z) return false;
    return true;
}
