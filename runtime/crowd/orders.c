// What the host and scripts tell a body to do.
#include "crowd/planner.h"
#include "crowd/walker.h"

#include <string.h>

/// A new goal within this share of the way left keeps the old route until the new one is found.
static const double NEAR_GOAL_SHARE = 0.25;

static bool is_same_order(const crowd *crowd, const body *body, const order *order) {
    const struct order *old = &body->order;
    if (order->kind != old->kind || order->kind == ORDER_WANDER || order->kind == ORDER_FLEE) return false;
    if (is_pursuit(order) && (order->target != old->target || goal_is_gone(crowd, body))) return false;
    return (order->kind != ORDER_GO_TO && order->kind != ORDER_ESCORT) ||
           (order->point.x == old->point.x && order->point.y == old->point.y &&
            order->point.z == old->point.z);
}

static bool is_on_the_way(const body *body, const order *order) {
    if (order->kind != ORDER_GO_TO || body->order.kind != ORDER_GO_TO || !(body->flags & HAS_ROUTE) ||
        body->flags & AT_LINK)
        return false;
    vec2 sought = route_point(&body->route, body->sought);
    return vec2_distance(plan(order->point), sought) <
           NEAR_GOAL_SHARE * vec2_distance(plan(body->spot.at), sought);
}

static void start_afresh(crowd *crowd, body *body) {
    crowd_drop_route(crowd, body);
    body->flags &= ~(uint32_t)(WANTS_ROUTE | WANTS_DETOUR | POINT_CHOSEN | MET_ANY);
    body->stalled = body->hindered = body->cornered = body->waited = body->calm = body->traffic = 0;
    body->deferring = body->deferred = 0;
    body->rank = (rank){body->build->priority, 0};
    body->detours = 0;
}

void crowd_order(crowd *crowd, uint32_t slot, const order *order) {
    body *body = &crowd->bodies[slot];
    if (is_same_order(crowd, body, order) && !(body->flags & AT_LINK)) return;
    if (is_on_the_way(body, order))
        body->flags |= ROUTE_OUTDATED;
    else
        start_afresh(crowd, body);
    crowd_wake(crowd, slot);
    body->gathered = false;
    if (is_escort(body) || order->kind == ORDER_ESCORT) memset(&body->escort, 0, sizeof body->escort);
    if (order->kind == ORDER_NONE) {
        // It stays a member of the ring round its last target.
        if (!is_pursuit(&body->order)) body->order.target = NONE;
        body->order.kind = ORDER_NONE;
        return;
    }
    body->order = *order;
    if (order->kind != ORDER_ESCORT) body->order.point = crowd_within_bounds(crowd, order->point);
    crowd->has_lost_bodies |= order->target != NONE;
    body->flags &= ~(uint32_t)TURNING;
    if (!is_pursuit(order) && order->kind != ORDER_FLEE) body->order.target = NONE;
    if (crowd_has(crowd, body->order.target)) {
        const struct body *target = &crowd->bodies[body->order.target];
        body->target_life = target->life;
        if (is_escort(body)) body->escort.bearing = target->facing;
    } else if (is_pursuit(order) || body->order.target != NONE) {
        // No slot is this high, so the next step finds the target gone.
        body->order.target = NONE - 1;
    }
    planner_ask(crowd, slot);
}

order crowd_current_order(const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    return has_order(body) ? body->order : (order){.kind = ORDER_NONE, .target = NONE};
}

void crowd_face(crowd *crowd, uint32_t slot, vec2 direction) {
    body *body = &crowd->bodies[slot];
    double longest = greater(fabs(direction.x), fabs(direction.y));
    if (longest == 0) return;
    body->turn_to =
        vec2_pack(vec2_unit_or((vec2){direction.x / longest, direction.y / longest}, (vec2){1, 0}));
    if (body->turn_to.x == body->facing.x && body->turn_to.y == body->facing.y && !has_order(body)) {
        body->flags &= ~(uint32_t)TURNING;
        return;
    }
    body->flags |= TURNING;
    crowd_wake(crowd, slot);
}

static void follow_floor(crowd *crowd, body *body, vec3 at) {
    const body_build *build = body->build;
    if (body->spot.face != NONE && disc_walk(&build->disc, &body->spot, plan(at)) &&
        (is_ground(at.z) || fabs(body->spot.at.z - at.z) <= build->headroom))
        return;
    if (!crowd_find_place(crowd, build, at, &body->spot))
        body->spot = (nav_spot){{at.x, at.y, is_ground(at.z) ? body->driven.z : at.z}, NONE};
}

void crowd_drive(crowd *crowd, uint32_t slot, vec3 at, const vec3 *velocity, const vec2 *facing) {
    body *body = &crowd->bodies[slot];
    presence *presence = &crowd->now[slot];
    if (!(presence->flags & DRIVEN)) return;
    vec3 from = crowd_position(crowd, slot);
    at = crowd_within_bounds(crowd, at);
    follow_floor(crowd, body, at);
    if (is_ground(at.z)) at.z = body->spot.at.z;
    vec3 moved = {at.x - from.x, at.y - from.y, at.z - from.z};
    double seconds = crowd->time - body->driven.time;
    body->flags = velocity ? body->flags | TOLD_VELOCITY : body->flags & ~(uint32_t)TOLD_VELOCITY;
    if (!velocity && seconds > 0) moved = (vec3){moved.x / seconds, moved.y / seconds, moved.z / seconds};
    if (velocity || seconds > 0) {
        const vec3 *given = velocity ? velocity : &moved;
        body_set_velocity(body, (vec3){narrow(given->x), narrow(given->y), given->z});
    }
    body->driven.time = crowd->time;
    vec2 look = facing ? *facing : vec2_sub(plan(at), plan(from));
    if (facing || !(body->flags & TURNING))
        body->facing = vec2_pack(vec2_unit_or(look, vec2_unpack(body->facing)));
    if (facing) body->flags &= ~(uint32_t)TURNING;
    if (!(body->flags & TURNING)) body->turn_to = body->facing;
    vec2f shown = body->velocity;
    bool still = from.x == at.x && from.y == at.y && from.z == at.z && vec2_is_zero(vec2_unpack(shown));
    if (still && presence->flags & ASLEEP) return;
    presence->velocity = presence->intent = shown;
    crowd_shift(crowd, slot, at);
}

void crowd_finish_link(crowd *crowd, uint32_t slot, bool crossed) {
    body *body = &crowd->bodies[slot];
    if (!(body->flags & AT_LINK)) return;
    body->flags &= ~(uint32_t)AT_LINK;
    if (crossed) {
        route_advance(&crowd->routes, &body->route, body->build);
        vec3 to = route_corner(&crowd->routes, &body->route, body->route.left);
        nav_spot spot;
        crowd_find_place(crowd, body->build, to, &spot);
        crowd_shift(crowd, slot, spot.at);
        body->spot = spot;
    }
    if (crossed && !(body->flags & ROUTE_OUTDATED)) return;
    crowd_drop_route(crowd, body);
    planner_ask(crowd, slot);
}
