// Turns an order into a preferred velocity: going to a point, closing in on a target, escorting and fleeing.
#include "crowd/travel.h"

#include "crowd/arrival.h"
#include "crowd/breaching.h"
#include "crowd/following.h"
#include "crowd/formation.h"
#include "crowd/goal.h"
#include "crowd/motion.h"
#include "crowd/progress.h"
#include "crowd/routing.h"

/// A route is planned again once its goal has moved by this share of the way left.
static const double DRIFT_SHARE = 0.2;
/// A body with no route sets off straight for its goal once it has waited this many seconds for one.
static const double PATIENCE_SECONDS = 0.75;
/// How many sizes from its goal counts as there, for a body that Skulk moves and for one that the host moves.
static const double THERE = 1e-6;
static const double DRIVEN_THERE = 0.2;
/// A body that does not brake has passed its goal from this many sizes away, or from one step.
static const double PASSING_SIZES = 0.5;
/// The share of a coordinate that rounding may have changed.
static const double COORDINATE_ROUNDING = 1e-14;
/// An escort closes a gap to its place in about this many seconds, and is there within this many sizes.
static const double ESCORT_SECONDS = 0.25;
static const double ESCORT_THERE = 0.05;
/// A target may be nearer to a wall than its chaser fits, but not this share of the chaser's radius beyond
/// one.
static const double WALL_SLACK = 0.9;
/// A chaser heads for where its target will be in at most this many seconds.
static const double LONGEST_LEAD = 2;
/// A chaser has caught a runner that gains less than the gap between them in this many steps. Each takes only
/// its share of a gap in a step, so it can never come nearer.
static const double CATCHING_STEPS = 1.25;

static double goal_drift(const steering *steering, vec3 goal) {
    return vec2_distance(plan(goal), routing_planned_goal(steering->body));
}

static void review_pursuit(steering *steering) {
    body *body = steering->body;
    double size = steering->build->size;
    if (is_escort(body)) formation_find_place(steering);
    vec3 goal = goal_point(steering->crowd, body);
    double drift = goal_drift(steering, goal);
    if (body->arrival.state == ARRIVAL_SETTLED && drift == 0) return;

    bool was_direct = body->following.is_direct;
    double slack = WALL_SLACK * steering->build->radius + size / 1000;
    following_set_direct(&body->following, body->route.left == 0 && following_may_cut(steering, goal, slack));
    if (body->following.is_direct) {
        routing_go_direct(body, steering->was->at, goal);
        progress_move_goal(&body->progress, drift);
        return;
    }

    double left = route_length(&body->route, steering->was->at) + body->route.rest;
    if (was_direct || drift > greater(size, DRIFT_SHARE * left)) routing_request(steering);
}

static void review_escape(steering *steering) {
    vec3 threat = goal_point(steering->crowd, steering->body);
    double distance = vec2_distance(plan(threat), steering->was->at);
    if (goal_drift(steering, threat) > greater(2 * steering->build->size, distance / 2))
        routing_request(steering);
}

void travel_review(steering *steering) {
    const body *body = steering->body;
    if (!routing_has_route(body)) return;
    if (is_pursuit(&body->order)) review_pursuit(steering);
    if (body->order.kind == ORDER_FLEE) review_escape(steering);
    following_review(steering);
    breaching_review(steering);
}

/// How near to a point counts as there.
static double tolerance(const steering *steering) {
    const presence *me = steering->was;
    double rounding = (fabs(me->at.x) + fabs(me->at.y)) * COORDINATE_ROUNDING;
    return steering->build->size * (me->flags & DRIVEN ? DRIVEN_THERE : THERE) + rounding;
}

static preference prefer_without_route(steering *steering) {
    body *body = steering->body;
    double waited = progress_wait_for_route(&body->progress, steering->elapsed);
    if (waited < PATIENCE_SECONDS || body->order.kind == ORDER_WANDER) return STAND_STILL;

    vec2 offset = vec2_sub(plan(goal_point(steering->crowd, body)), steering->was->at);
    double left = lesser(vec2_length(offset) - goal_reach(steering->crowd, body), VAST);
    if (body->order.kind == ORDER_FLEE) {
        offset = vec2_scale(offset, -1);
        left = VAST;
    }
    return (preference){.direction = vec2_unit_or(offset, vec2_unpack(body->facing.now)),
                        .speed = lesser(steering->build->speed, braking_speed(steering, left)),
                        .straight = left,
                        .left = INFINITY};
}

/// Whether a body that does not brake, and has `left` to go, is as good as on its goal.
static bool has_passed(const steering *steering, double left, double short_by) {
    const body *body = steering->body;
    if (!following_passes(body) || body->route.at_link) return false;

    double near = greater(PASSING_SIZES * steering->build->size, steering->build->speed * steering->dt);
    bool is_level = fabs(body->route.end.z - body->spot.at.z) <= steering->build->headroom + short_by + near;
    return left <= (short_by > 0 ? tolerance(steering) : near) && is_level;
}

static preference prefer_route(steering *steering) {
    body *body = steering->body;
    const route *route = &body->route;
    double short_by = 0;
    if (body->order.kind == ORDER_GO_TO && steering->build->traits.stop_distance > 0 && !route->is_part) {
        double beyond_end = vec2_distance(routing_planned_goal(body), plan(route->end));
        short_by = greater(goal_reach(steering->crowd, body) - beyond_end, 0);
    }

    preference preference = following_prefer(steering, short_by * (1 - CONTACT_SLOP));
    if (has_passed(steering, preference.left, short_by)) {
        arrival_settle(steering);
        return preference;
    }
    if (preference.left > tolerance(steering) || route->at_link) return preference;

    // A body that came too fast to brake stops dead, so as not to overshoot.
    motion_halt(&body->motion);
    double height_slack = steering->build->headroom + short_by + tolerance(steering);
    bool is_on_other_floor = route->left == 0 && fabs(route->end.z - body->spot.at.z) > height_slack;
    if (route->is_part)
        routing_request_next_part(steering);
    else if (is_on_other_floor)
        routing_request(steering);
    else if (routing_is_final(body) ||
             (routing_is_complete(body) && arrival_is_on_goal(steering, tolerance(steering))))
        arrival_settle(steering);
    return STAND_STILL;
}

/// Matches the leader's velocity, and closes the gap to the escort's place on top of that.
static preference prefer_escorting(steering *steering, vec2 offset, vec2 leader_velocity) {
    double distance = vec2_length(offset);
    bool is_there = distance <= ESCORT_THERE * steering->build->size + tolerance(steering);
    if (is_there && vec2_is_zero(leader_velocity)) {
        arrival_settle(steering);
        return STAND_STILL;
    }

    double closing = lesser(braking_speed(steering, distance), distance / ESCORT_SECONDS);
    vec2 velocity = vec2_along(leader_velocity, vec2_unit_or(offset, (vec2){0, 0}), closing);
    return (preference){.direction = vec2_unit_or(velocity, vec2_unpack(steering->body->facing.now)),
                        .speed = lesser(vec2_length(velocity), steering->build->speed),
                        .straight = distance + vec2_length(leader_velocity),
                        .left = distance};
}

/// The direction in which a chaser heads its target off, which is `gap` away in the direction `toward`.
static vec2 intercept(const steering *steering, vec2 toward, double gap, vec2 target_velocity) {
    // It matches the target's velocity across the line between them, and closes in with the speed that is
    // left.
    vec2 seen = vec2_seen(target_velocity, toward);
    double speed = steering->build->speed;
    if (seen.y == 0 || vec2_square(target_velocity) >= speed * speed) return toward;
    double forward = sqrt(speed * speed - seen.y * seen.y);

    // A far target will have turned long before the two meet, so it is led by less.
    double seconds = gap / (forward - seen.x);
    double lead = seconds > LONGEST_LEAD ? LONGEST_LEAD / seconds : 1;
    return vec2_unit_or(vec2_turn(toward, (vec2){forward, seen.y * lead}), toward);
}

static preference prefer_closing_in(steering *steering, vec2 offset, vec2 target_velocity) {
    body *body = steering->body;
    double distance = vec2_length(offset);
    double reach = goal_reach(steering->crowd, body);
    vec2 toward = vec2_unit_or(offset, vec2_unpack(body->facing.now));
    double receding = greater(vec2_dot(target_velocity, toward), 0);
    bool is_target_still = vec2_is_zero(target_velocity);
    bool is_approach = body->order.kind == ORDER_APPROACH;
    bool passes = is_approach && steering->build->traits.passes;

    double slack = reach > 0 && !(steering->was->flags & DRIVEN) ? 0 : tolerance(steering);
    if (is_approach && receding < steering->build->speed) slack += receding * steering->dt * CATCHING_STEPS;
    if (distance <= reach + slack && (is_approach || is_target_still)) {
        if (is_approach) steering_report(steering, REPORT_ARRIVED);
        bool halts = is_target_still && !passes && distance >= reach * (1 - 2 * CONTACT_SLOP);
        if (halts) motion_halt(&body->motion);
        arrival_settle(steering);
        return STAND_STILL;
    }

    double left = distance - reach * (1 - CONTACT_SLOP / 2);
    double closing = left > 0 ? braking_speed(steering, left) : left / ESCORT_SECONDS;
    if (passes) closing = steering->build->speed;
    preference preference = {.direction = toward,
                             .speed = clamp(receding + closing, 0, steering->build->speed),
                             .straight = greater(left + receding * steering->dt, 0),
                             .left = left,
                             .stops = !passes};

    if (body->arrival.state == ARRIVAL_CIRCLING) {
        offset = vec2_sub(route_point(&body->route, body->arrival.waypoint), steering->was->at);
        preference.direction = vec2_unit_or(offset, toward);
        preference.stops = false;
    } else if (is_approach && !is_target_still) {
        double across = vec2_cross(toward, target_velocity);
        preference.direction = intercept(steering, toward, left, target_velocity);
        preference.speed =
            lesser(sqrt(preference.speed * preference.speed + across * across), steering->build->speed);
        preference.straight = greater(left + vec2_length(target_velocity) * steering->dt, 0);
    }
    return preference;
}

/// The body is at the end of a route that does not lead straight to its target.
static void end_pursuit(steering *steering, vec3 goal) {
    const body *body = steering->body;
    if (!routing_is_final(body)) return;
    if (goal_drift(steering, goal) > steering->build->size / 2 || body->route.is_part) {
        routing_request(steering);
        return;
    }

    if (body->order.kind == ORDER_APPROACH && !body->routing.ends_at_obstacle) {
        bool is_near = vec2_distance(plan(goal), steering->was->at) <= goal_reach(steering->crowd, body) &&
                       fabs(goal.z - steering->was->z) <= steering->build->headroom;
        steering_report(steering, is_near || routing_is_complete(body) ? REPORT_ARRIVED : REPORT_UNREACHABLE);
    }
    arrival_settle(steering);
}

static preference prefer_pursuing(steering *steering) {
    body *body = steering->body;
    vec3 goal = goal_point(steering->crowd, body);
    vec2 offset = vec2_sub(plan(goal), steering->was->at);
    if (arrival_stays_settled(steering, vec2_length(offset))) return STAND_STILL;

    if (body->following.is_direct) {
        vec2 velocity = vec2_unpack(steering->crowd->now[body->order.target].velocity);
        if (is_escort(body)) return prefer_escorting(steering, offset, velocity);
        return prefer_closing_in(steering, offset, velocity);
    }

    preference preference = following_prefer(steering, 0);
    if (preference.left > tolerance(steering) || body->route.at_link) return preference;
    end_pursuit(steering, goal);
    return STAND_STILL;
}

preference travel_prefer(steering *steering) {
    const body *body = steering->body;
    ASSERT(has_order(body) && !is_on_link(body));

    if (body->order.kind == ORDER_FLEE) {
        vec3 threat = goal_point(steering->crowd, body);
        if (vec2_distance(plan(threat), steering->was->at) >= body->order.distance) {
            steering_report(steering, REPORT_ARRIVED);
            return STAND_STILL;
        }
    }

    if (!routing_has_route(body)) return prefer_without_route(steering);
    return is_pursuit(&body->order) ? prefer_pursuing(steering) : prefer_route(steering);
}
