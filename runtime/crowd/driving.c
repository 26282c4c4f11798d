// Takes the host's word on where a driven body is, and works out the rest.
#include "crowd/driving.h"

#include "crowd/facing.h"
#include "crowd/footing.h"
#include "crowd/motion.h"

/// A driven body that the host has not placed for this many seconds is taken to have stopped.
static const double STOPPED_SECONDS = 0.25;
/// The host may speed a body up at any time, so neighbours allow for this many times its present speed.
static const double SPEED_MARGIN = 2;

/// These are shares of a body's headroom, which is about half of its height: how far off a floor it may be
/// and still stand on it, how far it may rise or fall between two placings and be at rest, and how far a jump
/// goes.
static const double LANDING_SHARE = 0.25;
static const double RESTING_SHARE = 0.001;
static const double JUMP_HEADROOMS = 12;

void driving_step(steering *steering) {
    body *body = steering->body;
    presence *shown = steering->shown;
    if (steering->crowd->time - body->annex->driving.placed_at >= STOPPED_SECONDS) {
        shown->velocity = (vec2f){0, 0};
        if (!body->annex->driving.is_velocity_given) motion_set_velocity(&body->motion, (vec3){0, 0, 0});
    }

    double speed = vec2_length(vec2_unpack(shown->velocity));
    shown->intent = shown->velocity;
    shown->pace = (float)greater(shown->pace, speed);
    shown->top_speed = coarse_round_up(greater(steering->build->speed, SPEED_MARGIN * speed));
}

/// Whether a body at `at` stands on the floor at `spot`, which is the nearest. One that is rising or falling
/// must be right on it. One that is at rest may be on its very edge, or be placed by its middle and not its
/// feet.
static bool has_landed(const body *body, vec3 at, nav_spot spot) {
    const body_build *build = body->build;
    double slack = LANDING_SHARE * build->headroom;
    double above = at.z - spot.at.z;
    double aside = vec2_distance(plan(at), plan(spot.at));
    if (above < -slack) return false;
    if (above <= slack && aside <= build->radius + slack) return true;

    bool is_at_rest = fabs(at.z - body->annex->driving.z) <= RESTING_SHARE * build->headroom;
    return is_at_rest && above <= build->headroom + slack && aside <= 2 * (build->radius + slack);
}

/// Where floors are stacked, a body in the air belongs to the one that it left, as long as that is near.
static bool is_in_mid_jump(const body *body, vec3 at, nav_spot left, nav_spot nearest) {
    if (!body->build->mesh->level->stacked || left.face == NONE || is_ground(at.z)) return false;

    double reach = JUMP_HEADROOMS * body->build->headroom;
    bool is_near = vec2_distance(plan(at), plan(left.at)) <= reach && fabs(at.z - left.at.z) <= reach;
    return is_near && !has_landed(body, at, nearest);
}

/// Keeps the body's spot on the floor nearest to where the host has put it, unless it is in mid-jump.
static void follow_floor(crowd *crowd, body *body, vec3 at) {
    const body_build *build = body->build;
    bool has_walked = body->spot.face != NONE && disc_walk(&build->disc, &body->spot, plan(at));
    if (has_walked && (is_ground(at.z) || fabs(body->spot.at.z - at.z) <= build->headroom)) return;

    nav_spot left = body->spot;
    bool has_floor = footing_find(crowd, build, at, &body->spot);
    if (has_floor && is_in_mid_jump(body, at, left, body->spot)) body->spot = left;
    if (!has_floor && is_ground(at.z)) body->spot.at.z = body->annex->driving.z;
}

static void take_velocity(body *body, vec3 moved, double time, const vec3 *velocity) {
    double seconds = time - body->annex->driving.placed_at;
    body->annex->driving.is_velocity_given = velocity != NULL;
    body->annex->driving.placed_at = time;
    if (!velocity && seconds == 0) return;

    vec3 taken = velocity ? *velocity : (vec3){moved.x / seconds, moved.y / seconds, moved.z / seconds};
    motion_set_velocity(&body->motion, (vec3){narrow(taken.x), narrow(taken.y), taken.z});
}

void crowd_drive(crowd *crowd, uint32_t slot, vec3 at, const vec3 *velocity, const vec2 *facing) {
    body *body = &crowd->bodies[slot];
    presence *presence = &crowd->now[slot];
    if (!is_driven(body)) return;

    vec3 from = crowd_position(crowd, slot);
    at = crowd_within_bounds(crowd, at);
    follow_floor(crowd, body, at);
    if (is_ground(at.z)) at.z = body->spot.at.z;
    vec3 moved = vec3_sub(at, from);

    take_velocity(body, moved, crowd->time, velocity);
    if (facing || !body->facing.is_told)
        facing_set(&body->facing,
                   vec2_unit_or(facing ? *facing : plan(moved), vec2_unpack(body->facing.now)));

    bool is_still = vec3_dot(moved, moved) == 0 && vec2_is_zero(vec2_unpack(body->motion.velocity));
    if (is_still && presence->flags & ASLEEP) return;
    presence->velocity = presence->intent = body->motion.velocity;
    crowd_shift(crowd, slot, at);
    body->annex->driving.z = at.z;
}
