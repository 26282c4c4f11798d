// What each order wants of a body, and when it is over.
#include "crowd/walker.h"

/// A route is planned again once its goal has moved by this share of the way left.
static const double DRIFT_SHARE = 0.2;
/// A body with no route sets off straight for its goal once it has waited this many seconds for one.
static const double PATIENCE_SECONDS = 1;
/// In sizes: how near counts as there, for a body that we move and for one that the host moves; and how far
/// the target of a settled body may get before it follows.
static const double THERE = 1e-6;
static const double DRIVEN_THERE = 0.2;
static const double SETTLED_SLACK = 0.2;
/// An escort closes a gap to its place in about this many seconds.
static const double ESCORT_SECONDS = 0.25;

static const wish NO_WISH = {.left = INFINITY};

bool goal_is_gone(const crowd *crowd, const body *body) {
    if (body->order.target == NONE) return false;
    if (body->order.target >= crowd->capacity) return true;
    const struct body *target = &crowd->bodies[body->order.target];
    return !target->build || target->retired || target->life != body->target_life;
}

vec3 goal_point(const crowd *crowd, const body *body) {
    if (body->order.target == NONE) return body->order.point;
    vec3 at = presence_point(&crowd->now[body->order.target]);
    if (body->order.kind != ORDER_ESCORT) return at;
    return (vec3){at.x + body->escort.post.x, at.y + body->escort.post.y, at.z + body->escort.lift};
}

double goal_reach(const crowd *crowd, const body *body) {
    double stop = lesser(body->build->traits.stop_distance, VAST);
    if (body->order.kind == ORDER_GO_TO) return stop;
    if (!is_chase(&body->order)) return 0;
    return greater(stop, body->build->radius + crowd->bodies[body->order.target].build->radius);
}

static double goal_drift(const walker *walker, vec3 goal) {
    return vec2_distance(plan(goal), route_point(&walker->body->route, walker->body->sought));
}

static void review_pursuit(walker *walker) {
    body *body = walker->body;
    double size = walker->build->size;
    if (body->order.kind == ORDER_ESCORT) group_find_post(walker);
    vec3 goal = goal_point(walker->crowd, body);
    double drift = goal_drift(walker, goal);
    if (body->flags & SETTLED && drift == 0) return;
    bool was_direct = body->flags & DIRECT;
    body->flags &= ~(uint32_t)DIRECT;
    // The target may be nearer to a wall than this body fits, but it cannot be as near as this beyond one.
    double slack = 0.9 * walker->build->radius + size / 1000;
    if (body->route.left == 0 && follow_may_cut(walker, goal, slack)) {
        route_redirect(&body->route, walker->was->at, goal);
        body->sought = (vec2f){0, 0};
        body->nearest = narrow(body->nearest + drift);
        body->flags &= ~(uint32_t)(ROUTE_OUTDATED | REJOINING | ON_DETOUR);
        body->flags |= DIRECT | ROUTE_COMPLETE;
    } else if (was_direct ||
               drift > greater(size, DRIFT_SHARE *
                                         (route_length(&body->route, walker->was->at) + body->route.rest))) {
        walker_ask_route(walker);
    }
}

void goal_review(walker *walker) {
    const body *body = walker->body;
    if (!(body->flags & HAS_ROUTE)) return;
    if (is_pursuit(&body->order)) {
        review_pursuit(walker);
    } else if (body->order.kind == ORDER_FLEE) {
        vec3 threat = goal_point(walker->crowd, body);
        double distance = vec2_distance(plan(threat), walker->was->at);
        if (goal_drift(walker, threat) > greater(2 * walker->build->size, distance / 2))
            walker_ask_route(walker);
    }
    follow_review(walker);
}

static double tolerance(const walker *walker) {
    const presence *me = walker->was;
    double rounding = (fabs(me->at.x) + fabs(me->at.y)) * 1e-14;
    return walker->build->size * (me->flags & DRIVEN ? DRIVEN_THERE : THERE) + rounding;
}

void goal_settle(walker *walker) {
    body *body = walker->body;
    double distance = vec2_distance(plan(goal_point(walker->crowd, body)), walker->was->at);
    body->flags &= ~(uint32_t)(BERTHING | WEDGING);
    if (is_pursuit(&body->order)) {
        body->flags |= SETTLED;
        body->nearest = narrow(distance);
        body->stalled = body->hindered = 0;
    } else if (body->order.kind == ORDER_FLEE) {
        walker_report(walker, REPORT_UNREACHABLE);
    } else {
        bool there = body->flags & ROUTE_COMPLETE || distance <= goal_reach(walker->crowd, body);
        walker_report(walker, there ? REPORT_ARRIVED : REPORT_UNREACHABLE);
    }
}

/// A body that came too fast to brake stops dead, so as not to overshoot.
static void halt(walker *walker) { walker->body->drive = (vec2f){0, 0}; }

static wish wish_before_route(walker *walker) {
    body *body = walker->body;
    body->hindered += (float)walker->span;
    if (body->hindered < PATIENCE_SECONDS || body->order.kind == ORDER_WANDER) return NO_WISH;
    vec2 offset = vec2_sub(plan(goal_point(walker->crowd, body)), walker->was->at);
    double left = vec2_length(offset) - goal_reach(walker->crowd, body);
    if (body->order.kind == ORDER_FLEE) offset = vec2_scale(offset, -1), left = VAST;
    return (wish){.direction = vec2_unit_or(offset, vec2_unpack(body->facing)),
                  .speed = lesser(walker->build->speed, braking_speed(walker, lesser(left, VAST))),
                  .straight = lesser(left, VAST),
                  .left = INFINITY};
}

static wish wish_to_point(walker *walker) {
    const body *body = walker->body;
    double short_by = 0;
    if (body->order.kind == ORDER_GO_TO && walker->build->traits.stop_distance > 0 && !body->route.is_part)
        short_by = greater(goal_reach(walker->crowd, body) - vec2_length(vec2_unpack(body->sought)), 0);
    wish wish = follow_wish(walker, short_by * (1 - CONTACT_SLOP));
    if (wish.left > tolerance(walker) || body->route.at_link) return wish;
    halt(walker);
    if (body->route.is_part ||
        (body->route.left == 0 &&
         fabs(body->route.end.z - body->spot.at.z) > walker->build->headroom + short_by + tolerance(walker)))
        walker_ask_route(walker);
    else if (!(body->flags & (ROUTE_OUTDATED | WANTS_ROUTE)))
        goal_settle(walker);
    return NO_WISH;
}

static wish wish_to_flee(walker *walker) {
    const body *body = walker->body;
    vec3 threat = goal_point(walker->crowd, body);
    if (vec2_distance(plan(threat), walker->was->at) >= body->order.distance) {
        walker_report(walker, REPORT_ARRIVED);
        return NO_WISH;
    }
    return body->flags & HAS_ROUTE ? wish_to_point(walker) : wish_before_route(walker);
}

/// Matches the leader's velocity, and closes the gap to its place on top of that.
static wish wish_to_escort(walker *walker, vec2 offset, vec2 leader_velocity) {
    double distance = vec2_length(offset), size = walker->build->size;
    if (vec2_is_zero(leader_velocity) && distance <= size / 20 + tolerance(walker)) {
        goal_settle(walker);
        return NO_WISH;
    }
    double closing = lesser(braking_speed(walker, distance), distance / ESCORT_SECONDS);
    vec2 velocity = vec2_along(leader_velocity, vec2_unit_or(offset, (vec2){0, 0}), closing);
    return (wish){.direction = vec2_unit_or(velocity, vec2_unpack(walker->body->facing)),
                  .speed = lesser(vec2_length(velocity), walker->build->speed),
                  .straight = distance + vec2_length(leader_velocity),
                  .left = distance};
}

static wish wish_to_close_in(walker *walker, vec2 offset, vec2 target_velocity) {
    body *body = walker->body;
    double distance = vec2_length(offset), reach = goal_reach(walker->crowd, body);
    double slack = reach > 0 && !(walker->was->flags & DRIVEN) ? 0 : tolerance(walker);
    if (distance <= reach + slack && (body->order.kind == ORDER_APPROACH || vec2_is_zero(target_velocity))) {
        if (body->order.kind == ORDER_APPROACH) walker_report(walker, REPORT_ARRIVED);
        if (distance >= reach * (1 - 2 * CONTACT_SLOP) && vec2_is_zero(target_velocity)) halt(walker);
        goal_settle(walker);
        return NO_WISH;
    }
    wish wish = {.direction = vec2_unit_or(offset, vec2_unpack(body->facing)),
                 .left = distance - reach * (1 - CONTACT_SLOP / 2),
                 .stops = true};
    double receding = greater(vec2_dot(target_velocity, wish.direction), 0);
    double closing = wish.left > 0 ? braking_speed(walker, wish.left) : wish.left / ESCORT_SECONDS;
    wish.speed = clamp(receding + closing, 0, walker->build->speed);
    wish.straight = greater(wish.left + receding * walker->dt, 0);
    if (body->flags & BERTHING) {
        offset = vec2_sub(route_point(&body->route, body->waypoint), walker->was->at);
        wish.direction = vec2_unit_or(offset, wish.direction);
        wish.stops = false;
    }
    return wish;
}

/// At the end of a route that does not lead straight to the target.
static void end_pursuit(walker *walker, vec3 goal) {
    body *body = walker->body;
    if (body->flags & (WANTS_ROUTE | ROUTE_OUTDATED)) return;
    if (goal_drift(walker, goal) > walker->build->size / 2 || body->route.is_part) {
        body->flags |= SEEKS_EXACTLY;
        walker_ask_route(walker);
        return;
    }
    if (body->order.kind == ORDER_APPROACH) {
        bool near = vec2_distance(plan(goal), walker->was->at) <= goal_reach(walker->crowd, body) &&
                    fabs(goal.z - walker->was->z) <= walker->build->headroom;
        walker_report(walker, near || body->flags & ROUTE_COMPLETE ? REPORT_ARRIVED : REPORT_UNREACHABLE);
    }
    goal_settle(walker);
}

static wish wish_to_pursue(walker *walker) {
    body *body = walker->body;
    vec3 goal = goal_point(walker->crowd, body);
    vec2 offset = vec2_sub(plan(goal), walker->was->at);
    if (body->flags & SETTLED) {
        double distance = vec2_length(offset), slack = SETTLED_SLACK * walker->build->size;
        if (distance <= body->nearest + slack) {
            body->nearest = narrow(lesser(body->nearest, greater(distance, goal_reach(walker->crowd, body))));
            return NO_WISH;
        }
        body->flags = (body->flags & ~(uint32_t)SETTLED) | STRAYED;
    }
    if (body->flags & DIRECT) {
        vec2 velocity = vec2_unpack(walker->crowd->now[body->order.target].velocity);
        return body->order.kind == ORDER_ESCORT ? wish_to_escort(walker, offset, velocity)
                                                : wish_to_close_in(walker, offset, velocity);
    }
    wish wish = follow_wish(walker, 0);
    if (wish.left > tolerance(walker) || body->route.at_link) return wish;
    end_pursuit(walker, goal);
    return NO_WISH;
}

wish goal_wish(walker *walker) {
    const body *body = walker->body;
    if (!has_order(body) || walker_has_reported(walker) || body->flags & AT_LINK) return NO_WISH;
    if (body->order.kind == ORDER_FLEE) return wish_to_flee(walker);
    if (!(body->flags & HAS_ROUTE)) return wish_before_route(walker);
    return is_pursuit(&body->order) ? wish_to_pursue(walker) : wish_to_point(walker);
}
