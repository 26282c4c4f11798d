// Finds the lanes on a body's route, and lines it up at those that are taken.
#include "crowd/queueing.h"

#include "crowd/following.h"
#include "crowd/progress.h"
#include "crowd/route_walk.h"
#include "crowd/routing.h"

/// A body asks for a lane from this many radii away, and as far again as it needs to stop.
static const double ASKING_RADII = 7;
/// It looks for one at points of its route that are this many radii apart, and at no more than so many at a
/// time.
static const double SEARCH_RADII = 1.8;
enum { MOST_SEARCHES = 12 };
/// It searches so many points further than it needs to, so that it can skip the next few searches.
enum { SPARE_SEARCHES = 6 };
/// A route enters a mouth that it passes within this many radii of.
static const double MOUTH_RADII = 2.5;
/// One that has been admitted stops holding the lane while it is stuck outside for more than this many
/// seconds.
static const double HOLDING_SECONDS = 3;
/// It starts to hold it so many seconds before it is so many radii from the mouth, or half the lane's length
/// away.
static const double COMING_SECONDS = 1;
static const double HOLDING_RADII = 10;

/// The line starts so many radii out from the mouth, and so many to the side. Its places are PLACE_RADII
/// apart. It runs outward, and after LINE_LENGTH places another starts beside it.
static const double LINE_OUT_RADII = 2.5;
static const double LINE_ASIDE_RADII = 3.5;
static const double PLACE_RADII = 2.5;
enum { LINE_LENGTH = 10 };
/// The way out runs within this many radii of the lane's line. One that waits checks that it is clear of that
/// once in so many looks.
static const double WAY_OUT_RADII = 1.2;
enum { CLEARING_LOOKS = 8 };
/// A body is in its place within this many radii, and walks there at this share of its speed.
static const double IN_PLACE_RADII = 0.5;
static const double LINING_UP_PACE = 0.8;

static void search_route(steering *steering) {
    body *body = steering->body;
    const body_build *build = steering->build;
    queueing *queueing = &body->queueing;
    double speed = vec2_length(vec2_unpack(body->motion.velocity));
    double horizon =
        ASKING_RADII * build->radius + speed * (speed / build->acceleration / 2 + 2 * LOOK_SECONDS);
    double spacing = SEARCH_RADII * build->radius;
    double searched = greater(queueing->searched - speed * 2 * LOOK_SECONDS, 0);
    queueing->searched = narrow(searched);
    if (searched > horizon) return;

    route_walk walk;
    route_walk_start(steering->crowd, body, &walk);
    double walked = 0;
    for (int i = 0; i < MOST_SEARCHES && searched <= horizon + SPARE_SEARCHES * spacing; i++) {
        if (!route_walk_on(body, &walk, searched - walked)) break;
        walked = searched;
        const crowd *crowd = steering->crowd;
        int end;
        uint32_t busy = lanes_find_busy(&crowd->lanes, &crowd->busy_lanes, build->radius, walk.spot.at,
                                        walk.heading, &end);
        if (busy != NONE || lane_is_at(&build->disc, walk.spot, walk.heading)) {
            if (searched <= horizon) steering->request.flags |= REQUEST_LANE;
            break;
        }
        searched += spacing;
    }
    queueing->searched = narrow(searched);
}

void queueing_look_ahead(steering *steering, const view *view) {
    const body *body = steering->body;
    if (body->queueing.state != QUEUEING_NONE || !queueing_takes_turns(body) || !routing_has_route(body))
        return;
    if (body->arrival.state == ARRIVAL_SETTLED) return;
    search_route(steering);

    // The nearest is chosen, since the view is in no fixed order.
    const neighbour *waiter = NULL;
    for (const neighbour *seen = view->seen; seen < view->seen + view->count; seen++) {
        if (!(steering->crowd->now[seen->slot].flags & QUEUEING)) continue;
        if (!waiter || seen->gap < waiter->gap || (seen->gap == waiter->gap && seen->slot < waiter->slot))
            waiter = seen;
    }
    if (!waiter) return;
    steering->request.flags |= REQUEST_QUEUE;
    steering->request.waiter = waiter->slot;
}

void queueing_review(steering *steering) {
    queueing *queueing = &steering->body->queueing;
    if (queueing->state != QUEUEING_NONE) steering->request.flags |= REQUEST_LANE;
    if (queueing_waits(queueing))
        progress_review_wait(steering, queueing_is_stuck(steering->crowd, queueing));
}

preference queueing_prefer(steering *steering) {
    body *body = steering->body;
    queueing *queueing = &body->queueing;
    const lane *lane = &steering->crowd->lanes.items[queueing->lane];
    if (queueing->state != QUEUEING_LINES_UP || lane->count == 0) return STAND_STILL;

    vec2 place = vec2_add(plan(lane_mouth(lane, queueing->end)), vec2_unpack(queueing->place));
    preference preference = prefer_point(steering, place);
    preference.speed = lesser(preference.speed, LINING_UP_PACE * steering->build->speed);

    // It stands where it is if it has got there, or has come up against another who already waits.
    uint32_t blocker = body->right_of_way.blocker;
    bool has_met_line =
        blocker != NONE && (steering->crowd->now[blocker].flags & (WALKING | QUEUEING)) != WALKING;
    vec2 from_mouth = vec2_sub(steering->was->at, plan(lane_mouth(lane, queueing->end)));
    double aside = fabs(vec2_cross(from_mouth, vec2_unpack(lane->ends[queueing->end].outward)));
    bool is_clear = aside > (LINE_ASIDE_RADII - IN_PLACE_RADII) * lane->radius;
    bool has_tried_enough = blocker != NONE && body->right_of_way.waited > HOLDING_SECONDS;
    bool is_held = ((has_met_line && is_clear) || has_tried_enough) &&
                   vec2_length(vec2_unpack(body->motion.velocity)) < preference.speed / 10;
    if (preference.straight > IN_PLACE_RADII * steering->build->radius && !is_held) return preference;
    queueing->state = QUEUEING_WAITS;
    return STAND_STILL;
}

/// Whether the body's route goes in at a mouth.
static bool enters(const crowd *crowd, const body *body, const lane *lane, int end) {
    way way;
    following_way_ahead(crowd, body, &way);
    vec3 mouth = lane_mouth(lane, end);
    vec2 outward = vec2_unpack(lane->ends[end].outward);
    double reach = MOUTH_RADII * lane->radius;

    for (uint32_t i = 0; i + 1 < way.count; i++) {
        vec2 from = plan(way.points[i]);
        vec2 to = plan(way.points[i + 1]);
        bool is_near = vec2_distance(nearest_on_segment(from, to, plan(mouth)), plan(mouth)) <= reach;
        bool goes_in = vec2_dot(vec2_sub(from, plan(mouth)), outward) >= 0 &&
                       vec2_dot(vec2_sub(to, plan(mouth)), outward) < 0;
        if (is_near && goes_in) return true;
    }
    return false;
}

/// Finds the next place in the line on one side of a mouth. False if a wall is in the way.
static bool find_place(const body *body, const lane *lane, int end, int side, vec2 *place) {
    const lane_end *mouth = &lane->ends[end];
    double radius = greater(lane->radius, body->build->radius);
    int row = mouth->lined_up[side] / LINE_LENGTH;
    double out = (LINE_OUT_RADII + PLACE_RADII * (mouth->lined_up[side] % LINE_LENGTH)) * radius;
    double aside = (LINE_ASIDE_RADII + PLACE_RADII * row) * radius;

    // One who faces the mouth has the left of its outward direction on its right.
    vec2 offset = vec2_turn((vec2){out, side == 0 ? aside : -aside}, vec2_unpack(mouth->outward));
    vec2 wanted = vec2_add(plan(lane_mouth(lane, end)), offset);
    nav_spot spot = body->spot;
    disc_slide(&body->build->disc, &spot, wanted);
    *place = plan(spot.at);

    nav_spot straight = body->spot;
    return vec2_distance(*place, wanted) <= PLACE_RADII * radius &&
           disc_walk(&body->build->disc, &straight, *place);
}

/// Gives the body a place on its own side of the mouth, or else on the other. With neither, it stays put.
static void line_up(body *body, lane *lane, int end) {
    vec2 mouth = plan(lane_mouth(lane, end));
    vec2 seen = vec2_seen(vec2_sub(plan(body->spot.at), mouth), vec2_unpack(lane->ends[end].outward));
    int own_side = seen.y > -LINE_ASIDE_RADII / 2 * lane->radius ? 0 : 1;

    body->queueing.state = QUEUEING_WAITS;
    for (int i = 0; i < 2; i++) {
        int side = own_side ^ i;
        vec2 place;
        if (!find_place(body, lane, end, side, &place)) continue;

        lane->ends[end].lined_up[side]++;
        body->queueing.state = QUEUEING_LINES_UP;
        body->queueing.place = vec2_pack(vec2_sub(place, mouth));
        return;
    }
}

/// Sends a body that stands in the way out of a lane straight to the side, if there is room there.
static void clear_way_out(body *body, const lane *lane) {
    queueing *queueing = &body->queueing;
    vec2 mouth = plan(lane_mouth(lane, queueing->end));
    vec2 outward = vec2_unpack(lane->ends[queueing->end].outward);
    vec2 seen = vec2_seen(vec2_sub(plan(body->spot.at), mouth), outward);
    bool is_in_way = fabs(seen.y) < WAY_OUT_RADII * lane->radius + body->build->radius &&
                     seen.x < LINE_LENGTH * PLACE_RADII * lane->radius;
    if (!is_in_way) return;

    vec2 place = vec2_turn((vec2){seen.x, (seen.y < 0 ? -1 : 1) * LINE_ASIDE_RADII * lane->radius}, outward);
    nav_spot spot = body->spot;
    if (!disc_walk(&body->build->disc, &spot, vec2_add(mouth, place))) return;
    queueing->state = QUEUEING_LINES_UP;
    queueing->place = vec2_pack(place);
}

/// Whether the body has to wait outside the mouth.
static bool must_wait(const crowd *crowd, const body *body, const lane *lane) {
    const queueing *queueing = &body->queueing;
    if (!lane->ends[queueing->end].has_room) return false;

    // One that is after another in the lane goes in to meet it.
    if (is_pursuit(&body->order) && crowd_has(crowd, body->order.target)) {
        const struct queueing *target = &crowd->bodies[body->order.target].queueing;
        if (target->state != QUEUEING_NONE && target->lane == queueing->lane && !queueing_waits(target))
            return false;
    }

    if (queueing->state == QUEUEING_ADMITTED) return lane_is_used(lane, 1 - queueing->end, crowd->time);
    const body_build *build = body->build;
    return !lane_admits(lane, queueing->end, crowd->time, build->speed, build->priority,
                        queueing_waits(queueing));
}

/// Whether one that has been admitted keeps the other side waiting. It does not while it is stuck, or far
/// off.
static bool holds_lane(const body *body, const lane *lane) {
    double reach =
        greater(HOLDING_RADII * lane->radius + COMING_SECONDS * body->build->speed, lane->length / 2);
    double distance = vec2_distance(plan(body->spot.at), plan(lane_mouth(lane, body->queueing.end)));
    return distance < reach && body->progress.stuck_time <= HOLDING_SECONDS;
}

static void serve_outside(crowd *crowd, uint32_t slot, lane *lane) {
    body *body = &crowd->bodies[slot];
    queueing *queueing = &body->queueing;
    if (must_wait(crowd, body, lane)) {
        lane_note_wait(lane, queueing->end, crowd->time, body->build->priority);
        if (!queueing_waits(queueing))
            line_up(body, lane, queueing->end);
        else if (queueing->state == QUEUEING_WAITS && body->schedule.looks % CLEARING_LOOKS == 0)
            clear_way_out(body, lane);
        return;
    }

    // From its place in the line, it may no longer see the corner that it was heading for.
    if (queueing_waits(queueing)) following_note_bump(&body->following);
    queueing->state = QUEUEING_ADMITTED;
    if (holds_lane(body, lane))
        lane_note_use(lane, queueing->end, crowd->time, body->build->priority,
                      body->progress.stuck_time == 0);
}

/// The lane that a walk along the body's route has come to, which is traced if it is new. NONE if there is no
/// room for it, or no work left in this step.
static uint32_t lane_for_walk(crowd *crowd, const body *body, const route_walk *walk, int *end) {
    lane_table *lanes = &crowd->lanes;
    double radius = body->build->radius;
    uint32_t index = lanes_find_busy(lanes, &crowd->busy_lanes, radius, walk->spot.at, walk->heading, end);
    if (index == NONE) index = lanes_find(lanes, radius, walk->spot.at, walk->heading, end);
    if (index != NONE || crowd->search_credit <= 0) return index;

    // A walk notices a door from some way off, so only its middle shows whether it is known already.
    lane traced;
    crowd->search_credit -= lane_trace(&body->build->disc, walk->spot, walk->heading, crowd->time, &traced);
    for (uint32_t i = 0; i < traced.count && index == NONE; i++)
        index = lanes_find(lanes, radius, traced.points[i], walk->heading, end);
    if (index != NONE && traced.length < ASKING_RADII * radius) return index;

    *end = 0;
    index = lanes_make_room(crowd->memory, lanes, crowd->time);
    if (index != NONE) lanes->items[index] = traced;
    return index;
}

/// Finds or traces the lane at which the body's search of its route has stopped. False if it has to try
/// again.
static bool find_lane(crowd *crowd, body *body) {
    route_walk walk;
    route_walk_start(crowd, body, &walk);
    if (!route_walk_on(body, &walk, body->queueing.searched)) return false;

    int end = 0;
    uint32_t index = lane_for_walk(crowd, body, &walk, &end);
    if (index == NONE) return false;

    // A route may brush a mouth without going in, or come into the lane by a side passage.
    lane *lane = &crowd->lanes.items[index];
    lane->touched_at = crowd->time;
    int unused;
    bool is_on_route =
        lane_holds(lane, body->spot.at, walk.heading, 0, &unused) || enters(crowd, body, lane, end);
    if (is_on_route && !lane_is_nook(lane)) {
        body->queueing = (queueing){.state = QUEUEING_NONE, .end = (uint8_t)end, .lane = (uint16_t)index};
        return true;
    }
    body->queueing.searched += (float)(SEARCH_RADII * body->build->radius);
    return false;
}

void queueing_serve(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    queueing *queueing = &body->queueing;
    if (!has_order(body) || body->yielding.retreat || is_on_link(body) ||
        body->arrival.state == ARRIVAL_SETTLED) {
        queueing_leave(queueing);
        return;
    }
    if (queueing->state == QUEUEING_NONE && !find_lane(crowd, body)) return;

    lane *lane = &crowd->lanes.items[queueing->lane];
    lane->touched_at = crowd->time;
    int end;
    if (!queueing_waits(queueing) && lane_holds(lane, body->spot.at, course_of(&crowd->now[slot]), 0, &end)) {
        if (queueing->state != QUEUEING_ADMITTED) queueing->end = (uint8_t)end;
        queueing->state = QUEUEING_INSIDE;
        lane_note_use(lane, queueing->end, crowd->time, body->build->priority,
                      body->progress.stuck_time == 0);
    } else if (lane->count > 0 && queueing->state != QUEUEING_INSIDE &&
               enters(crowd, body, lane, queueing->end)) {
        serve_outside(crowd, slot, lane);
    } else {
        queueing_leave(queueing);
    }
}

void queueing_join(crowd *crowd, uint32_t slot, uint32_t waiter) {
    body *body = &crowd->bodies[slot];
    const queueing *theirs = &crowd->bodies[waiter].queueing;
    if (!has_order(body) || body->queueing.state != QUEUEING_NONE || !queueing_waits(theirs)) return;

    lane *lane = &crowd->lanes.items[theirs->lane];
    int end;
    if (lane->count == 0 || body->yielding.retreat || lane_holds(lane, body->spot.at, (vec2){0, 0}, 0, &end))
        return;
    if (!enters(crowd, body, lane, theirs->end)) return;

    queueing alone = body->queueing;
    body->queueing = (queueing){.state = QUEUEING_NONE, .end = theirs->end, .lane = theirs->lane};
    if (must_wait(crowd, body, lane))
        serve_outside(crowd, slot, lane);
    else
        body->queueing = alone;
}
