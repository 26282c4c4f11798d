// Whether one body sees another: its field of view, and then the level's ray cast or the host's.
#include "nav/sight.h"
#include "sense/senses.h"

// Both ends of a line of sight are this far up their bodies, so that walls hide two agents from each other
// alike.
#define EYE_LEVEL 0.75

// A body on the very edge of a field of view is inside it, whatever the rounding.
#define FOV_TOLERANCE 1e-9

#define ALL_ROUND_DEGREES 360.0

double senses_fov_cosine(double degrees) {
    if (degrees >= ALL_ROUND_DEGREES) return FOV_COSINE_ALL_ROUND;
    return vec2_from_angle(degrees / 2 * RADIANS_PER_DEGREE).x;
}

static bool is_outside_fov(const senses *senses, uint32_t slot, double fov_cosine, vec2 direction) {
    if (fov_cosine <= FOV_COSINE_ALL_ROUND) return false;

    vec2 facing = crowd_facing(senses->crowd, slot);
    return vec2_dot(direction, facing) < (fov_cosine - FOV_TOLERANCE) * vec2_length(direction);
}

bool senses_can_see(const senses *senses, uint32_t slot, double fov_cosine, uint32_t other) {
    return senses_can_see_axis(senses, slot, fov_cosine, senses_body_axis(senses, other));
}

static sight_end eye_of(body_axis axis) {
    return (sight_end){axis.feet, axis.height * EYE_LEVEL, axis.agent};
}

bool senses_is_clear_between(const senses *senses, body_axis from, body_axis to) {
    const host_sight *host = &senses->host_sight;
    if (!host->is_clear) return nav_sight_between(senses->nav, eye_of(from), eye_of(to), NULL);

    vec3 start = {from.feet.x, from.feet.y, from.feet.z + eye_of(from).eye};
    vec3 end = {to.feet.x, to.feet.y, to.feet.z + eye_of(to).eye};
    return host->is_clear(host->user, start, end);
}

bool senses_can_see_axis(const senses *senses, uint32_t slot, double fov_cosine, body_axis to) {
    body_axis from = senses_body_axis(senses, slot);
    if (is_outside_fov(senses, slot, fov_cosine, vec2_sub(plan(to.feet), plan(from.feet)))) return false;
    return senses_is_clear_between(senses, from, to);
}

bool senses_watch(const senses *senses, uint32_t slot, double fov_cosine, uint32_t other, double *slack) {
    *slack = 0;
    if (senses->host_sight.is_clear) return senses_can_see(senses, slot, fov_cosine, other);

    // A body can turn without moving, so only a wall gives slack.
    body_axis from = senses_body_axis(senses, slot);
    body_axis to = senses_body_axis(senses, other);
    if (is_outside_fov(senses, slot, fov_cosine, vec2_sub(plan(to.feet), plan(from.feet)))) return false;

    double depth;
    bool is_clear = nav_sight_with_depth(senses->nav, eye_of(from), eye_of(to), &depth);

    // Each of the two is given half of a slack, and each may move the whole depth.
    *slack = 2 * depth;
    return is_clear;
}
