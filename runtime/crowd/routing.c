// Gets bodies their routes: poses their queries to the planner, and cuts routes from its answers.
#include "crowd/routing.h"

#include "base/error.h"
#include "crowd/breaching.h"
#include "crowd/congestion.h"
#include "crowd/detour.h"
#include "crowd/following.h"
#include "crowd/formation.h"
#include "crowd/goal.h"
#include "crowd/route_watch.h"
#include "crowd/wander.h"
#include "planner/planner.h"

/// A path whose cost differs from its length by more than this share counts as priced.
static const double PRICED_SHARE = 0.001;

static uint32_t slot_of(const crowd *crowd, const body *body) { return (uint32_t)(body - crowd->bodies); }

// What steering asks for.

void routing_ask(crowd *crowd, uint32_t slot) {
    routing *routing = &crowd->bodies[slot].routing;
    routing->is_wanted = true;
    planner_ask(crowd->planner, slot, routing->state == ROUTE_NONE ? NEED_ROUTE : NEED_RENEWAL);
}

static void cancel(crowd *crowd, uint32_t slot) {
    routing *routing = &crowd->bodies[slot].routing;
    routing->is_wanted = routing->wants_detour = false;
    planner_cancel(crowd->planner, slot);
    if (crowd->escape.slot == slot) crowd->escape.slot = NONE;
}

void routing_start_move(crowd *crowd, uint32_t slot) {
    cancel(crowd, slot);
    crowd->bodies[slot].routing.has_chosen_point = false;
}

void routing_drop(crowd *crowd, body *body) {
    routing *routing = &body->routing;
    cancel(crowd, slot_of(crowd, body));
    route_clear(&crowd->routes, &body->route);
    itinerary_clear(&crowd->itineraries, &routing->itinerary);
    *routing = (struct routing){.has_chosen_point = routing->has_chosen_point};
}

void routing_forget(crowd *crowd, uint32_t slot) {
    routing_drop(crowd, &crowd->bodies[slot]);
    planner_forget(crowd->planner, slot);
}

// Routes.

bool routing_set_landing(crowd *crowd, body *body, vec3 end) {
    nav_corner corner = {end, NONE};
    uint32_t last;
    if (!route_set(crowd->memory, &crowd->routes, &body->route, &corner, 1, body->build, &last)) return false;

    body->routing.state = ROUTE_OUTDATED;
    return true;
}

static void set_planned_goal(body *body, vec2 goal) {
    body->routing.planned_goal =
        (vec2f){narrow(goal.x - body->route.end.x), narrow(goal.y - body->route.end.y)};
}

/// Lists the corner behind the body, those ahead on its route, and as many of its itinerary as could follow
/// them.
static uint32_t list_way_ahead(const crowd *crowd, const body *body, nav_corner *corners) {
    route route = body->route;
    vec2 behind = route_point(&route, route.behind);
    uint32_t count = 0;
    corners[count++] = (nav_corner){{behind.x, behind.y, body->spot.at.z}, NONE};

    for (; route.left > 0; route.left--)
        corners[count++] = (nav_corner){route_corner(&crowd->routes, &route, route.left), route_link(&route)};

    itinerary cursor = body->routing.itinerary;
    while (count < ROUTE_PATH_CORNERS && cursor.count > 0)
        corners[count++] = *itinerary_next(&crowd->itineraries, &cursor);
    return count;
}

void routing_extend(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    route *route = &body->route;
    routing *routing = &body->routing;
    if (!has_order(body) || !route->is_part || is_on_link(body)) return;
    if (routing->itinerary.count == 0) {
        if (!routing->is_wanted) routing_ask(crowd, slot);
        return;
    }

    nav_corner corners[ROUTE_PATH_CORNERS];
    uint32_t count = list_way_ahead(crowd, body, corners);
    uint32_t old_end = route->left + 1U;
    vec2 goal = routing_planned_goal(body);
    double rest = route->rest;

    // Without memory the route stays as it is, and the body asks again.
    uint32_t new_end;
    if (!route_set(crowd->memory, &crowd->routes, route, corners, count, body->build, &new_end)) return;
    ASSERT(new_end >= old_end);

    route->rest = narrow(greater(rest - length_of_corners(corners, old_end, new_end), 0));
    itinerary_skip(&crowd->itineraries, &routing->itinerary, new_end - old_end);
    if (!route->is_part) itinerary_clear(&crowd->itineraries, &routing->itinerary);
    set_planned_goal(body, goal);
    body_take_route(body, false, false);
}

/// A body walks on while a long search runs. This finds the corner of the answer that it has last passed.
static uint32_t corner_behind(const body *body, const nav_path *path, vec3 asked_from) {
    const nav_corner *corners = path->corners.items;
    vec2 at = plan(body->spot.at);
    double furthest = 2 * vec2_distance(at, plan(asked_from));

    uint32_t best = 0;
    double least = INFINITY;
    double walked = 0;
    for (uint32_t i = 0; i + 1 < path->corners.count && corners[i].link == NONE && walked < furthest; i++) {
        double distance =
            squared_distance(at, nearest_on_segment(plan(corners[i].at), plan(corners[i + 1].at), at));
        if (distance < least) best = i;
        least = lesser(least, distance);
        walked += vec2_distance(plan(corners[i].at), plan(corners[i + 1].at));
    }
    return best;
}

/// Gives the body the start of a path as its route, and the rest as its itinerary. False if memory runs out.
static bool cut_route(crowd *crowd, body *body, const plan_query *query, const plan_answer *answer) {
    routing *routing = &body->routing;
    uint32_t first = corner_behind(body, &answer->path, query->from);
    const nav_corner *corners = answer->path.corners.items + first;
    uint32_t count = answer->path.corners.count - first;

    // An escape's goal is forgotten, so its path could not be found again.
    bool keeps_rest = answer->quality != PLAN_UNOBSTRUCTED || body->order.kind == ORDER_FLEE;
    if (keeps_rest && !itinerary_reserve(crowd->memory, &crowd->itineraries, count)) return false;

    uint32_t end;
    if (!route_set(crowd->memory, &crowd->routes, &body->route, corners, count, body->build, &end))
        return false;
    itinerary_set(&crowd->itineraries, &routing->itinerary, corners + end,
                  keeps_rest && body->route.is_part ? count - end : 0);
    routing->footprint = footprint_of_path(nav_bounds(crowd->nav), corners, count);
    return true;
}

static skulk_status take_path(crowd *crowd, uint32_t slot, const plan_query *query, plan_answer *answer,
                              skulk_error *error) {
    body *body = &crowd->bodies[slot];
    routing *routing = &body->routing;
    const nav_path *path = &answer->path;
    if (is_escort(body) && !formation_is_joined(body) && !formation_join(crowd, body))
        return error_no_memory(error);
    uint32_t old_bottleneck = congestion_find_ahead(crowd, body);
    uint64_t obstacle = 0;
    if (query->may_break && !breaching_cut_path(crowd, body, &answer->path, &obstacle))
        return error_no_memory(error);
    if (!cut_route(crowd, body, query, answer)) return error_no_memory(error);

    bool is_first = routing->state == ROUTE_NONE;
    bool is_detour = query->must_reach;
    bool starts_over =
        routing->state != ROUTE_CURRENT || routing->is_detour || is_detour || body->order.kind != ORDER_GO_TO;

    // The body may have asked again, for another goal, while this path was being found.
    routing->is_wanted = planner_is_renewing(crowd->planner, slot);
    bool is_superseded = routing->is_wanted && routing->state != ROUTE_CURRENT;
    bool flees = body->order.kind == ORDER_FLEE;
    routing->state = is_superseded || (answer->is_unfinished && !flees) ? ROUTE_OUTDATED : ROUTE_CURRENT;

    // It sets about no obstacle until it knows that there is no better way.
    routing->ends_at_obstacle = obstacle != 0;
    if (obstacle != 0) body->annex->obstacle_ahead = obstacle;
    if (obstacle != 0 && answer->quality == PLAN_PROVISIONAL) routing->state = ROUTE_OUTDATED;

    if (is_detour && routing->wants_detour) routing->detour_start = vec2_pack(plan(query->from));
    routing->wants_detour &= routing->is_wanted;
    routing->is_detour = is_detour;
    routing->is_complete = path->complete;
    routing->is_unobstructed = answer->quality == PLAN_UNOBSTRUCTED || answer->quality == PLAN_MENDED;
    routing->is_priced = fabs(path->cost - path->length) > PRICED_SHARE * path->length;
    routing->avoids_queue = query->disc_count > 0 &&
                            (routing->avoids_queue || congestion_find_ahead(crowd, body) != old_bottleneck);
    set_planned_goal(body, flees ? crowd->escape.threat : plan(query->to));

    body_take_route(body, is_first, starts_over);
    if (body->spot.at.x != query->from.x || body->spot.at.y != query->from.y)
        following_note_bump(&body->following);

    // An escape's goal is only a guess, so the shortest way there is not worth a search.
    if (answer->quality == PLAN_PROVISIONAL && !flees)
        planner_ask(crowd->planner, slot,
                    answer->is_unfinished && !answer->is_well_guided ? NEED_ENDING : NEED_SHORTEST);
    return SKULK_OK;
}

// The planner's calls.

static vec3 choose_goal(crowd *crowd, uint32_t slot, plan_query *query) {
    body *body = &crowd->bodies[slot];
    if (body->order.kind == ORDER_WANDER && !body->routing.has_chosen_point)
        return wander_choose(body, &crowd->random);

    vec3 goal = goal_point(crowd, body);
    if (body->order.kind != ORDER_FLEE) return goal;

    if (crowd->escape.slot != slot) escape_start(&crowd->escape, slot, body, plan(goal));
    query->effort = crowd->escape.stage == ESCAPE_WEIGHING ? PLAN_GLANCE : PLAN_QUICK;
    return escape_next_goal(&crowd->escape, body);
}

/// Gives up on a body's turn. One that is crossing a link asks again when it lands.
static void pass_over(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    if (is_on_link(body)) routing_outdate(body);
    body->routing.is_wanted = planner_is_renewing(crowd->planner, slot);
    if (crowd->escape.slot == slot) crowd->escape.slot = NONE;
}

static bool can_take_route(const crowd *crowd, const body *body) {
    return has_order(body) && !is_on_link(body) && !goal_is_gone(crowd, body);
}

static bool pose(void *user, uint32_t slot, plan_need need, plan_query *query) {
    crowd *crowd = user;
    body *body = &crowd->bodies[slot];
    if (!can_take_route(crowd, body)) {
        pass_over(crowd, slot);
        return false;
    }

    query->from = body->spot.at;
    query->to = choose_goal(crowd, slot, query);
    query->radius = body->build->radius;
    query->flies = is_flying(body);
    query->prices = body->build->prices;
    query->price_count = body->build->price_count;

    bool chooses_goal = body->order.kind == ORDER_FLEE ||
                        (body->order.kind == ORDER_WANDER && !body->routing.has_chosen_point);
    query->accepts_obstructed = need == NEED_ROUTE && !chooses_goal;
    if (!chooses_goal) detour_add_blockers(crowd, slot, query);
    query->must_reach = query->disc_count > 0;
    query->may_break = breaching_is_allowed(crowd, body);
    query->goal_may_drift = is_chase(&body->order);

    // Tolls rule out the table, and make a search many times as long. So queues are weighed at leisure, and
    // else only for a body that must not be sent back to the one that it has left.
    bool weighs_queues = need == NEED_RECHECK || body->routing.avoids_queue;
    if (weighs_queues && !query->flies) congestion_add_tolls(crowd, slot, query);
    return true;
}

/// Where a search gave up, the body goes on straight for its goal until a longer one has found the way. False
/// if memory runs out.
static bool extend_toward_goal(crowd *crowd, const body *body, vec3 goal, nav_path *path) {
    const nav_corner *last = &path->corners.items[path->corners.count - 1];
    nav_spot spot;
    if (!nav_snap(body->build->mesh, last->at, &spot)) return true;

    disc_walk(&body->build->disc, &spot, plan(goal));
    return array_push(crowd->memory, &path->corners, (nav_corner){spot.at, NONE});
}

/// A body for which no floor is wide enough stays where it is.
static bool stay_put(crowd *crowd, const body *body, nav_path *path) {
    path->length = path->cost = 0;
    path->complete = false;
    return array_push(crowd->memory, &path->corners, (nav_corner){body->spot.at, NONE});
}

static skulk_status deliver(void *user, uint32_t slot, const plan_query *query, plan_answer *answer,
                            bool *asks_again, skulk_error *error) {
    crowd *crowd = user;
    body *body = &crowd->bodies[slot];
    routing *routing = &body->routing;
    nav_path *path = &answer->path;
    if (!can_take_route(crowd, body)) {
        pass_over(crowd, slot);
        return SKULK_OK;
    }
    if (path->corners.count == 0 && !stay_put(crowd, body, path)) return error_no_memory(error);

    // With no way round those who have stopped it, a body asks for the way through them.
    if (query->must_reach && !path->complete) {
        routing->wants_detour = routing->is_detour = false;
        *asks_again = true;
        return SKULK_OK;
    }

    if (body->order.kind == ORDER_FLEE) {
        *asks_again = crowd->escape.slot != slot || !escape_weigh(&crowd->escape, body, path);
        if (*asks_again) return SKULK_OK;
        crowd->escape.slot = NONE;
    } else if (body->order.kind == ORDER_WANDER && !routing->has_chosen_point) {
        // The stroll may end in an area that is barred to this body, and then it stops short of that.
        body->order.point = path->corners.items[path->corners.count - 1].at;
        routing->has_chosen_point = path->complete = true;
    } else if (answer->is_unfinished && !extend_toward_goal(crowd, body, query->to, path)) {
        return error_no_memory(error);
    }

    return take_path(crowd, slot, query, answer, error);
}

static void notice(void *crowd, uint32_t slot, const nav_change *change) {
    route_watch_notice(crowd, slot, change);
}

static bool is_common_radius(void *user, double radius) {
    const crowd *crowd = user;
    return radius_counts_is_common(&crowd->shelf.radii, radius);
}

static bool have_same_goal(void *user, uint32_t slot, uint32_t other_slot) {
    const crowd *crowd = user;
    const body *one = &crowd->bodies[slot];
    const body *other = &crowd->bodies[other_slot];
    if (one->build->radius != other->build->radius || one->build->price_count != other->build->price_count)
        return false;

    const order *order = &one->order;
    if (is_chase(order)) return is_chase(&other->order) && order->target == other->order.target;
    return order->kind == other->order.kind &&
           squared_distance(plan(order->point), plan(other->order.point)) == 0;
}

plan_service routing_service(crowd *crowd) {
    return (plan_service){crowd, pose, deliver, notice, is_common_radius, have_same_goal};
}

// What the host sees.

static uint32_t list_corner(vec3 *corners, uint32_t count, uint32_t most, vec3 corner) {
    if (count < most) corners[count] = corner;
    return count + 1;
}

/// Finds again the rest of a path that was not kept. Without memory it is left out.
static uint32_t list_unkept_rest(crowd *crowd, const body *body, vec3 *corners, uint32_t count,
                                 uint32_t most) {
    const body_build *build = body->build;
    nav_bare_query query = {.radius = build->radius,
                            .from = body->route.end,
                            .to = goal_point(crowd, body),
                            .is_for_body = true,
                            .prices = build->prices,
                            .price_count = build->price_count};
    nav_bare_answer answer;
    nav_path path = {0};
    if (nav_find_bare_path(build->nav, &query, &path, &answer, NULL) == SKULK_OK && answer.has_path)
        for (uint32_t i = 1; i < path.corners.count; i++)
            count = list_corner(corners, count, most, path.corners.items[i].at);

    array_free(crowd->memory, &path.corners);
    return count;
}

uint32_t crowd_path(crowd *crowd, uint32_t slot, vec3 *corners, uint32_t most) {
    const body *body = &crowd->bodies[slot];
    if (!routing_has_route(body)) return 0;

    uint32_t count = 0;
    for (uint32_t left = body->route.left + 1U; left-- > 0;)
        count = list_corner(corners, count, most, route_corner(&crowd->routes, &body->route, left));
    if (!body->route.is_part || !has_order(body) || goal_is_gone(crowd, body)) return count;

    // An itinerary starts with the route's end.
    itinerary rest = body->routing.itinerary;
    if (!itinerary_next(&crowd->itineraries, &rest))
        return list_unkept_rest(crowd, body, corners, count, most);
    while (rest.count > 0)
        count = list_corner(corners, count, most, itinerary_next(&crowd->itineraries, &rest)->at);
    return count;
}
