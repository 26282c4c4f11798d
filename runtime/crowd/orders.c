// What the host and scripts tell a body to do.
#include "base/error.h"
#include "crowd/crossing.h"
#include "crowd/facing.h"
#include "crowd/following.h"
#include "crowd/footing.h"
#include "crowd/formation.h"
#include "crowd/goal.h"
#include "crowd/grounding.h"
#include "crowd/motion.h"
#include "crowd/progress.h"
#include "crowd/routing.h"

/// A new goal within this share of the way left keeps the old route until the new one is found.
static const double NEAR_GOAL_SHARE = 0.25;
/// No slot is this high, so an order with this target finds it gone in the next step.
static const uint32_t LOST_TARGET = NONE - 1;

static bool is_same_order(const crowd *crowd, const body *body, const order *order) {
    const struct order *old = &body->order;
    if (order->kind != old->kind || order->kind == ORDER_WANDER || order->kind == ORDER_FLEE) return false;
    if (is_pursuit(order) && (order->target != old->target || goal_is_gone(crowd, body))) return false;
    if (order->kind != ORDER_GO_TO && order->kind != ORDER_ESCORT) return true;
    return order->point.x == old->point.x && order->point.y == old->point.y && order->point.z == old->point.z;
}

/// Whether the new order only shifts the goal of the old one by a little.
static bool is_on_the_way(const body *body, const order *order) {
    if (order->kind != ORDER_GO_TO || body->order.kind != ORDER_GO_TO || !routing_has_route(body))
        return false;
    vec2 old_goal = routing_planned_goal(body);
    return vec2_distance(plan(order->point), old_goal) <
           NEAR_GOAL_SHARE * vec2_distance(plan(body->spot.at), old_goal);
}

static void take_order(crowd *crowd, body *body, const order *order) {
    if (order->kind == ORDER_NONE) {
        // It stays a member of the ring round its last target.
        if (!is_pursuit(&body->order)) body->order.target = NONE;
        body->order.kind = ORDER_NONE;
        return;
    }

    body->order = *order;
    facing_release(&body->facing);
    formation_leave(body);
    if (!is_escort(body)) body->order.point = crowd_within_bounds(crowd, order->point);
    if (!is_pursuit(order) && order->kind != ORDER_FLEE) body->order.target = NONE;

    crowd->has_lost_bodies |= order->target != NONE;
    if (crowd_has(crowd, body->order.target))
        body->target_life = crowd->bodies[body->order.target].life;
    else if (is_pursuit(order) || body->order.target != NONE)
        body->order.target = LOST_TARGET;
}

/// Drops the route of a body that is to start afresh. One that is on a link needs it until it lands.
static void drop_route(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    if (is_on_link(body)) {
        routing_outdate(body);
        return;
    }
    crossing_cancel(crowd, slot);
    routing_drop(crowd, body);
}

void crowd_order(crowd *crowd, uint32_t slot, const order *order) {
    body *body = &crowd->bodies[slot];
    if (is_same_order(crowd, body, order)) return;

    bool keeps_route = is_on_the_way(body, order);
    double shift = vec2_distance(plan(order->point), plan(body->order.point));
    take_order(crowd, body, order);
    body->gathered = false;
    crowd->has_evictions |= is_ungrounded(body);
    crowd_wake(crowd, slot);

    if (keeps_route) {
        routing_outdate(body);
        progress_move_goal(&body->progress, shift);
    } else {
        drop_route(crowd, slot);
        routing_start_move(crowd, slot);
        body_start_move(crowd, slot);
    }
    if (has_order(body)) routing_ask(crowd, slot);
}

order crowd_current_order(const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    return has_order(body) ? body->order : (order){.kind = ORDER_NONE, .target = NONE};
}

void crowd_face(crowd *crowd, uint32_t slot, vec2 direction) {
    body *body = &crowd->bodies[slot];
    double longest = greater(fabs(direction.x), fabs(direction.y));
    if (longest == 0) return;

    facing_tell(&body->facing,
                vec2_unit_or((vec2){direction.x / longest, direction.y / longest}, (vec2){1, 0}));
    if (facing_is_turning(&body->facing) || has_order(body))
        crowd_wake(crowd, slot);
    else
        facing_release(&body->facing);
}

void crowd_set_facing(crowd *crowd, uint32_t slot, vec2 direction) {
    facing_set(&crowd->bodies[slot].facing, direction);
}

void crowd_restart_move(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    crossing_cancel(crowd, slot);
    routing_drop(crowd, body);
    body_start_move(crowd, slot);
    if (has_order(body)) routing_ask(crowd, slot);
}

skulk_status crowd_teleport(crowd *crowd, uint32_t slot, vec3 to, skulk_error *error) {
    body *body = &crowd->bodies[slot];
    nav_spot spot;
    bool goes_home = !is_driven(body) && homes_find(crowd, slot, to);
    if (goes_home && is_ground(to.z)) to.z = nav_snap(body->build->mesh, to, &spot) ? spot.at.z : 0;
    if (goes_home)
        spot = (nav_spot){to, NONE};
    else
        TRY(footing_accept(crowd, body->build, &to, &spot, error));

    footing_place(crowd, slot, to, spot);
    if (goes_home) body->footing = HOUSED_FOOTING;

    motion_set_velocity(&body->motion, (vec3){0, 0, 0});
    motion_carry_on(&body->motion, (vec2){0, 0});
    crowd->now[slot].velocity = crowd->now[slot].intent = (vec2f){0, 0};
    crowd_restart_move(crowd, slot);
    return SKULK_OK;
}

void crowd_finish_link(crowd *crowd, uint32_t slot, bool crossed) {
    if (crowd->bodies[slot].crossing.state != CROSSING_PLAYED) return;
    if (crossed)
        crossing_land(crowd, slot);
    else
        crowd_restart_move(crowd, slot);
}
