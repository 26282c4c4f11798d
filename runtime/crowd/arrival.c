// Surveys those who stand round a goal, and finds the body a place among them.
#include "crowd/arrival.h"

#include "crowd/breaching.h"
#include "crowd/following.h"
#include "crowd/goal.h"
#include "crowd/routing.h"

enum { DIRECTIONS = 32, MOST_FOUND = 192, MOST_TRIES = 8, MOST_WEDGES = 3 };

/// The turn from one direction to the next.
static const vec2 ONE_DIRECTION = {0.98078528040323044913, 0.19509032201612826785};
/// A place must be this much nearer to the goal for each unit walked round to it.
static const double DETOUR_COST = 0.09;
/// Walking round, a body aims this many directions ahead, and this many sizes clear of the others.
enum { LEAD_DIRECTIONS = 3 };
static const double CLEARANCE_SIZES = 0.3;
/// A place that is less than this many sizes better is not worth moving for. A body that has settled asks for
/// SETTLED_WORTH times as much, and one that is still walking for WALKING_WORTH times.
static const double WORTH_SIZES = 0.5;
static const double SETTLED_WORTH = 2;
static const double WALKING_WORTH = 0.2;
/// A settled body wedges itself into the ring only from within this many sizes.
static const double WEDGING_SIZES = 2.5;
/// The angle that the members of a ring may take up, which allows for rounding.
static const double WHOLE_RING = 2.001 * PI;
/// A settled body follows once its target has drawn off by this many sizes.
static const double SETTLED_SLACK = 0.2;
/// A settled body looks for a better place once in so many looks.
enum { SETTLED_LOOKS = 8 };
/// Seconds for which a body waits behind others at its target before it reports that it is blocked.
static const double SETTLED_SECONDS = 4;

typedef struct survey {
    vec2 centre;
    double reach;                ///< How near to the centre the order takes the body.
    double distance;             ///< How far from it the body is.
    vec2 directions[DIRECTIONS]; ///< The first points at the body, and the rest follow anticlockwise.
    double stops[DIRECTIONS];    ///< How near to the centre the body could come along each.
    bool has_wedger;             ///< Another is wedging itself in, and goes first.
    double ring_angle;           ///< How much of the ring at `reach` the others take up, in radians.
} survey;

bool arrival_has_taken_goal(const crowd *crowd, uint32_t stander, uint32_t comer) {
    const presence *presence = &crowd->now[stander];
    if (presence->flags & (WALKING | WAITING)) return false;

    const order *order = &crowd->bodies[comer].order;
    const body *other = &crowd->bodies[stander];
    if (is_pursuit(order)) return other->order.target == order->target;
    if (order->kind != ORDER_GO_TO && order->kind != ORDER_WANDER) return false;
    if (has_order(other) && !(presence->flags & FIXED)) return false;

    // Either it was sent to the same point and is still near it, or it happens to cover the point.
    double radius = crowd->now[comer].radius;
    bool was_sent =
        other->gathered && squared_distance(plan(other->order.point), plan(order->point)) < radius * radius;
    double covered = presence->radius + radius / 2;
    return was_sent ||
           (!other->gathered && squared_distance(presence->at, plan(order->point)) < covered * covered);
}

bool arrival_shares_goal(const steering *steering, uint32_t other) {
    const presence *me = steering->was;
    if (!(me->flags & steering->crowd->now[other].flags & NEAR_GOAL) || steering_has_reported(steering))
        return false;

    const order *mine = &steering->body->order;
    const order *theirs = &steering->crowd->bodies[other].order;
    if (mine->kind != ORDER_GO_TO)
        return is_chase(mine) && is_chase(theirs) && mine->target == theirs->target;
    return theirs->kind == ORDER_GO_TO &&
           squared_distance(plan(mine->point), plan(theirs->point)) < (double)me->radius * me->radius;
}

bool arrival_is_on_goal(const steering *steering, double slack) {
    const body *body = steering->body;
    double distance = vec2_distance(plan(body->order.point), steering->was->at);
    return body->order.kind == ORDER_GO_TO && distance <= goal_reach(steering->crowd, body) + slack;
}

void arrival_settle(steering *steering) {
    body *body = steering->body;
    double distance = vec2_distance(plan(goal_point(steering->crowd, body)), steering->was->at);
    arrival_resume(&body->arrival);

    if (body->routing.ends_at_obstacle) {
        breaching_arrive(steering);
    } else if (is_pursuit(&body->order)) {
        body->arrival.state = ARRIVAL_SETTLED;
        body->arrival.settled.distance = narrow(distance);
    } else if (body->order.kind == ORDER_FLEE) {
        steering_report(steering, REPORT_UNREACHABLE);
    } else {
        bool is_there = routing_is_complete(body) || distance <= goal_reach(steering->crowd, body);
        steering_report(steering, is_there ? REPORT_ARRIVED : REPORT_UNREACHABLE);
    }
}

bool arrival_stays_settled(steering *steering, double distance) {
    body *body = steering->body;
    arrival *arrival = &body->arrival;
    if (arrival->state != ARRIVAL_SETTLED) return false;

    if (distance > arrival->settled.distance + SETTLED_SLACK * steering->build->size) {
        *arrival = (struct arrival){.state = ARRIVAL_APPROACHING};
        following_note_stray(&body->following);
        return false;
    }

    double nearest = greater(distance, goal_reach(steering->crowd, body));
    arrival->settled.distance = narrow(lesser(arrival->settled.distance, nearest));
    return true;
}

void arrival_wait(steering *steering) {
    arrival *arrival = &steering->body->arrival;
    if (arrival->state != ARRIVAL_SETTLED) return;

    arrival->settled.seconds += (float)LOOK_SECONDS;
    bool has_waited = arrival->settled.seconds > SETTLED_SECONDS;
    if (has_waited && steering->body->order.kind == ORDER_APPROACH && !steering_has_reported(steering))
        steering_report(steering, REPORT_BLOCKED);
}

/// Notes that the body cannot come within `contact` of the point at `offset` from the centre.
static void block_directions(survey *survey, vec2 offset, double contact) {
    for (int i = 0; i < DIRECTIONS; i++) {
        vec2 seen = vec2_seen(offset, survey->directions[i]);
        double squared_half_chord = contact * contact - seen.y * seen.y;
        if (squared_half_chord > 0)
            survey->stops[i] = greater(survey->stops[i], seen.x + sqrt(squared_half_chord));
    }
}

/// The angle that a body takes up on a ring.
static double ring_share(double radius, double ring) {
    double sine = lesser(radius / ring, 1);
    return 2 * vec2_angle((vec2){sqrt(1 - sine * sine), sine});
}

/// Only one wedges itself in at a time: the first to start, or else the one in the lowest slot.
static bool wedges_first(const steering *steering, uint32_t slot) {
    bool wedges = (steering->crowd->now[slot].flags & (SHUFFLING | WALKING)) == (SHUFFLING | WALKING);
    return wedges && (!(steering->was->flags & SHUFFLING) || slot < steering->slot);
}

static void take_survey(const steering *steering, survey *survey) {
    const presence *me = steering->was;
    survey->directions[0] = vec2_unit_or(vec2_sub(me->at, survey->centre), (vec2){1, 0});
    for (int i = 0; i < DIRECTIONS; i++) {
        if (i > 0) survey->directions[i] = vec2_turn(survey->directions[i - 1], ONE_DIRECTION);
        survey->stops[i] = survey->reach;
    }

    uint32_t found[MOST_FOUND];
    uint32_t count =
        crowd_gather(steering->crowd, survey->centre, survey->distance + me->radius, found, MOST_FOUND);
    uint32_t ring_count = 0;
    double widest = me->radius;
    for (uint32_t i = 0; i < count; i++) {
        const presence *other = &steering->crowd->now[found[i]];
        vec2 offset = vec2_sub(other->at, survey->centre);
        double out = vec2_length(offset);
        if (found[i] == steering->slot || out > survey->distance + me->radius + other->radius) continue;
        survey->has_wedger |= wedges_first(steering, found[i]);

        if (out > survey->distance + other->radius || !(other->flags & SOLID)) continue;
        if (!neighbours_are_level(me, other) ||
            !arrival_has_taken_goal(steering->crowd, found[i], steering->slot))
            continue;
        block_directions(survey, offset, me->radius + other->radius);
        if (out < survey->reach + other->radius) {
            ring_count++;
            widest = greater(widest, other->radius);
        }
    }
    if (survey->reach > 0) survey->ring_angle = ring_count * ring_share(widest, survey->reach);
}

/// How many turns anticlockwise, or below 0 clockwise, the shorter way to a direction takes.
static int turns_to(int direction) {
    return direction <= DIRECTIONS / 2 ? direction : direction - DIRECTIONS;
}

/// The cheapest direction that has no bit in `tried`.
static int cheapest_direction(const survey *survey, uint32_t tried) {
    int best = 0;
    double least = INFINITY;
    for (int i = 0; i < DIRECTIONS; i++) {
        double way_round = survey->distance * fabs(turns_to(i) * 2 * PI / DIRECTIONS);
        bool is_taken = survey->stops[i] > survey->reach;
        double cost = survey->stops[i] + DETOUR_COST * (is_taken ? 2 : 1) * way_round;
        if (cost >= least || tried >> i & 1) continue;
        least = cost;
        best = i;
    }
    return best;
}

/// The best direction that no wall blocks, or 0.
static int best_direction(const steering *steering, const survey *survey) {
    const disc *disc = &steering->build->disc;
    nav_spot centre = steering->body->spot;
    disc_walk(disc, &centre, survey->centre);

    uint32_t tried = 0;
    for (int i = 0; i < MOST_TRIES; i++) {
        int best = cheapest_direction(survey, tried);
        nav_spot spot = centre;
        vec2 place = vec2_along(survey->centre, survey->directions[best], survey->stops[best]);
        if (best == 0 || disc_walk(disc, &spot, place)) return best;

        // The wall most likely blocks the directions on either side too.
        tried |= 1U << best | 1U << (best + 1) % DIRECTIONS | 1U << (best - 1);
        tried &= ~1U;
    }
    return 0;
}

/// Heads round the others for the place in a direction.
static void circle_to(steering *steering, const survey *survey, int direction) {
    int turns = turns_to(direction);
    double out = survey->stops[direction];
    if (turns * turns > 1) {
        int lead = 0;
        out = 0;
        for (int i = 0; i < LEAD_DIRECTIONS && lead != direction; i++) {
            lead = (lead + (turns < 0 ? DIRECTIONS - 1 : 1)) % DIRECTIONS;
            out = greater(out, survey->stops[lead]);
        }
        if (lead != direction) out += CLEARANCE_SIZES * steering->build->size;
        direction = lead;
    }

    body *body = steering->body;
    vec2 point = vec2_along(survey->centre, survey->directions[direction], out);
    body->arrival.state = ARRIVAL_CIRCLING;
    body->arrival.waypoint = vec2_pack(vec2_sub(point, plan(body->route.end)));
}

/// Whether one who has taken the goal is in sight in the direction `toward`.
static bool sees_goal_taken(const steering *steering, const view *view, vec2 toward) {
    for (uint32_t i = 0; i < view->count; i++) {
        if (vec2_dot(vec2_unpack(view->seen[i].offset), toward) <= 0) continue;
        if (arrival_has_taken_goal(steering->crowd, view->seen[i].slot, steering->slot)) return true;
    }
    return false;
}

static bool may_wedge(const steering *steering, const survey *survey) {
    const body *body = steering->body;
    if (!is_pursuit(&body->order) || survey->reach == 0 || survey->has_wedger) return false;
    if (survey->ring_angle + ring_share(steering->was->radius, survey->reach) >= WHOLE_RING) return false;
    if (body->arrival.state != ARRIVAL_SETTLED) return true;

    bool is_near = survey->distance - survey->reach < WEDGING_SIZES * steering->build->size;
    return is_near && body->arrival.wedges < MOST_WEDGES;
}

/// Wedges the body in, sends it round to a better place, or settles it where it is.
static void choose_place(steering *steering, survey *survey) {
    arrival *arrival = &steering->body->arrival;
    bool is_settled = arrival->state == ARRIVAL_SETTLED;
    take_survey(steering, survey);
    int direction = best_direction(steering, survey);
    bool is_free = survey->stops[direction] == survey->reach;
    if (direction == 0 && is_free && !is_settled) return;

    double gain = survey->distance - survey->stops[direction];
    double worth = WORTH_SIZES * steering->build->size;
    if (!is_free && gain < worth && may_wedge(steering, survey)) {
        arrival->wedges += is_settled;
        arrival_resume(arrival);
        arrival->state = ARRIVAL_WEDGING;
    } else if (gain > (is_settled ? SETTLED_WORTH : WALKING_WORTH) * worth || (is_free && !is_settled)) {
        circle_to(steering, survey, direction);
    } else if (!is_settled) {
        arrival_settle(steering);
    }
}

void arrival_review(steering *steering, const view *view) {
    body *body = steering->body;
    arrival *arrival = &body->arrival;
    bool is_settled = arrival->state == ARRIVAL_SETTLED;
    if (!is_settled) arrival_resume(arrival);

    // Only a solid body on the last leg of a fresh route looks for a free place.
    bool is_on_route = routing_has_route(body) && !routing_is_outdated(body) && !body->following.is_rejoining;
    bool is_on_last_leg = route_is_on_last_leg(&body->route) && !is_escort(body);
    if (!is_on_route || !(steering->was->flags & SOLID) || (!is_settled && !is_on_last_leg)) return;

    vec2 centre = plan(body->route.end);
    vec2 toward = vec2_sub(centre, steering->was->at);
    bool ends_on_goal =
        body->following.is_direct || (!is_pursuit(&body->order) && !body->routing.ends_at_obstacle);
    double reach = ends_on_goal ? goal_reach(steering->crowd, body) : 0;
    double left = vec2_length(toward) - reach;
    bool is_near = left <= ARRIVAL_SIZES * steering->build->size;
    if (is_settled ? left <= WORTH_SIZES * steering->build->size : left <= 0 || !is_near) return;

    // Those who stood in its way have gone.
    if (!sees_goal_taken(steering, view, toward)) {
        if (is_settled && arrival->settled.seconds > SETTLED_LOOKS * LOOK_SECONDS) arrival_resume(arrival);
        return;
    }

    if (!is_near || !is_on_last_leg || (is_settled && body->schedule.looks % SETTLED_LOOKS > 1)) return;
    survey survey = {.centre = centre, .reach = reach, .distance = vec2_length(toward)};
    choose_place(steering, &survey);
}
