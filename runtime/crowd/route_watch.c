// Tests each body's path against a change of the level.
#include "crowd/route_watch.h"

#include "crowd/breaching.h"
#include "crowd/routing.h"
#include "planner/planner.h"

/// A body that would come to a cut within so many seconds, or sizes, needs another route at once.
static const double SOON_SECONDS = 4;
static const double SOON_SIZES = 4;

static box3 box_grown_in_plan(box3 box, double by) {
    return (box3){{box.low.x - by, box.low.y - by, box.low.z},
                  {box.high.x + by, box.high.y + by, box.high.z}};
}

static bool leg_meets_box(box3 box, vec2 from, vec2 to) {
    bool misses_in_x = greater(from.x, to.x) < box.low.x || lesser(from.x, to.x) > box.high.x;
    bool misses_in_y = greater(from.y, to.y) < box.low.y || lesser(from.y, to.y) > box.high.y;
    if (misses_in_x || misses_in_y) return false;

    // The only axis left that could separate them is the leg's normal.
    vec2 leg = vec2_sub(to, from);
    vec2 half = vec2_scale(vec2_sub(plan(box.high), plan(box.low)), 0.5);
    vec2 middle = vec2_sub(vec2_add(plan(box.low), half), from);
    return fabs(vec2_cross(leg, middle)) <= fabs(leg.x) * half.y + fabs(leg.y) * half.x;
}

/// Whether a body's path may meet a box. `distance` becomes the least that it may be along the path.
static bool may_meet(const crowd *crowd, const body *body, box3 box, double *distance) {
    const route *route = &body->route;
    itinerary rest = route->is_part ? body->routing.itinerary : (itinerary){0};
    vec2 from = plan(body->spot.at);
    *distance = 0;

    for (uint32_t left = route->left + 1U; left > 0 || rest.count > 0;) {
        vec2 to = plan(left > 0 ? route_corner(&crowd->routes, route, --left)
                                : itinerary_next(&crowd->itineraries, &rest)->at);
        if (leg_meets_box(box, from, to)) {
            *distance += box3_distance_in_plan(box, from);
            return true;
        }
        *distance += vec2_distance(from, to);
        from = to;
    }

    // Of a rest that has not been kept, only the footprint is known. The body finds that rest again before it
    // gets there, so it is never in a hurry over this.
    *distance = INFINITY;
    return route->is_part && body->routing.itinerary.count == 0;
}

/// Whether a path through a box could be better than the one that the body has.
static bool may_gain(const crowd *crowd, const body *body, const nav_change *change, box3 box) {
    const routing *routing = &body->routing;
    if (body->order.kind == ORDER_FLEE) return false;
    if (routing->is_unobstructed && change->kind != CHANGE_CHEAPENED) return false;
    if (!routing->is_complete || routing->is_priced) return true;
    if (body->build->price_count > 0 || nav_has_shortcuts(crowd->nav)) return true;

    vec2 at = plan(body->spot.at);
    double through_box =
        box3_distance_in_plan(box, at) + box3_distance_in_plan(box, routing_planned_goal(body));
    return through_box < route_length(&body->route, at) + body->route.rest;
}

/// Any opening may be better than the obstacle that a body means to break, so that is not left to leisure.
static void notice_while_breaching(crowd *crowd, uint32_t slot, box3 box) {
    body *body = &crowd->bodies[slot];
    bool is_at_end =
        box3_distance_in_plan(box, plan(body->route.end)) <= body->build->size && !body->route.is_part;
    bool is_soon = route_length(&body->route, plan(body->spot.at)) < SOON_SIZES * body->build->size;
    if (is_at_end || breaching_has_lost_obstacle(crowd, body)) {
        routing_outdate(body);
        body_notice_change(body);
    }
    planner_ask_after_change(crowd->planner, slot, is_at_end && is_soon ? NEED_RENEWAL : NEED_SHORTEST);
}

/// `cells` is the footprint of the change, grown by at least the body's radius.
static void notice(crowd *crowd, uint32_t slot, const nav_change *change, footprint cells) {
    body *body = &crowd->bodies[slot];
    const body_build *build = body->build;
    if (!has_order(body) || !routing_has_route(body)) return;
    box3 box = box_grown_in_plan(change->box, build->radius);

    if (body->routing.ends_at_obstacle && change->kind != CHANGE_CLOSED) {
        notice_while_breaching(crowd, slot, box);
        return;
    }

    if (change->kind != CHANGE_CLOSED) {
        if (!may_gain(crowd, body, change, box)) return;

        // It must not report a goal as out of reach that may no longer be.
        if (!routing_is_complete(body)) routing_outdate(body);
        planner_ask_after_change(crowd->planner, slot, NEED_RECHECK);
        return;
    }

    // The part of its path beyond the obstacle has not been kept, and any change may have cut that.
    if (body->routing.ends_at_obstacle) planner_ask_after_change(crowd->planner, slot, NEED_REROUTE);

    // The route of a body that walks straight at its target has moved on from its footprint.
    double distance;
    bool is_near = body->following.is_direct || footprints_meet(cells, body->routing.footprint);
    if (!is_near || !may_meet(crowd, body, box, &distance)) return;

    bool is_soon = distance < SOON_SECONDS * build->speed + SOON_SIZES * build->size;
    if (is_soon) {
        routing_outdate(body);
        body_notice_change(body);
    }
    planner_ask_after_change(crowd->planner, slot,
                             is_soon || body->order.kind == ORDER_FLEE ? NEED_RENEWAL : NEED_REROUTE);
}

static footprint cells_near(const crowd *crowd, const nav_change *change, double radius) {
    return footprint_of_box(nav_bounds(crowd->nav), box_grown_in_plan(change->box, radius));
}

void route_watch_notice(crowd *crowd, uint32_t slot, const nav_change *change) {
    notice(crowd, slot, change, cells_near(crowd, change, crowd->bodies[slot].build->radius));
}

void route_watch_notice_all(crowd *crowd, const nav_change *change) {
    ASSERT(!crowd->awake_changed);

    // Most bodies have the radius of the one before.
    double radius = -1;
    footprint cells = {{0}};
    for (uint32_t i = 0; i < crowd->awake_count; i++) {
        uint32_t slot = crowd->awake[i];
        if (crowd->bodies[slot].build->radius != radius) {
            radius = crowd->bodies[slot].build->radius;
            cells = cells_near(crowd, change, radius);
        }
        notice(crowd, slot, change, cells);
    }
}
