// Plans retreats, walks them, and ends them.
#include "crowd/yielding.h"

#include "crowd/avoidance.h"
#include "crowd/following.h"
#include "crowd/progress.h"
#include "crowd/queueing.h"
#include "crowd/refuge.h"
#include "crowd/rest.h"
#include "crowd/routing.h"
#include "crowd/schedule.h"

/// A refuge leaves this share of the smaller radius to spare beside a reserved way.
static const double SPARE_ROOM = 0.15;
/// One that waits is in the way again if it is within this share of a reservation's reach.
static const double IN_THE_WAY = 0.85;
/// A body has reached a corner of its retreat within this many sizes, and its refuge within the second
/// number.
static const double CORNER_SIZES = 0.4;
static const double REFUGE_SIZES = 0.05;
/// Getting this many sizes nearer to a corner counts as progress.
static const double PROGRESS_SIZES = 0.2;
/// Seconds before a body searches again, when it is stuck and when it waits in the way.
static const double STUCK_SECONDS = 1.5;
static const double IN_THE_WAY_SECONDS = 0.4;
/// Seconds for which a cornered body says so, before it tries its own way again.
static const double CORNERED_SECONDS = 3;
/// It searches again, in one of so many looks, while its pusher is this many times their two radii away.
enum { RETRY_LOOKS = 3 };
static const double DRAWN_OFF = 1.2;
/// Seconds for which a body waits for a leader that is stuck, and at least the second number once it is out
/// of the way.
static const double LEADER_SECONDS = 8;
static const double CHANCE_SECONDS = 2;
/// Those who follow the leader within this many seconds and sizes are let by too, until the retreat is so
/// old.
static const double FOLLOWER_SECONDS = 1.5;
static const double FOLLOWER_SIZES = 6;
static const double OLDEST_SECONDS = 30;
/// A step back is so many sizes long, and ends after so many seconds of standing.
static const double STEP_BACK_SIZES = 2.5;
static const double STEP_BACK_SECONDS = 0.7;
/// So many searches in a row that get a body nowhere leave it cornered.
enum { MOST_SEARCHES = 4, MOST_PUSHERS = 8, MOST_FOLLOWERS = 32 };

static void set_state(retreat *retreat, retreat_state state) {
    retreat->state = (uint8_t)state;
    retreat->seconds = 0;
    retreat->least_left = (float)VAST;
}

preference yielding_prefer(steering *steering) {
    retreat *retreat = retreat_of(steering->crowd, steering->body);
    refuge_path *path = &retreat->path;
    double size = steering->build->size;
    double stride = vec2_length(vec2_unpack(steering->body->motion.velocity)) * DECISION_SECONDS;

    while (retreat->state == RETREAT_MOVING && path->count > 0) {
        preference preference = prefer_point(steering, plan(path->corners[path->count - 1]));
        bool is_last = path->count == 1;
        if (preference.straight > (is_last ? REFUGE_SIZES * size : CORNER_SIZES * size + stride)) {
            if (preference.straight < retreat->least_left - PROGRESS_SIZES * size) {
                retreat->least_left = narrow(preference.straight);
                retreat->seconds = 0;
            }

            // It takes a corner at the speed from which it could stop a size beyond.
            double braking = braking_speed(steering, preference.straight + size);
            if (!is_last) preference.speed = lesser(steering->build->speed, braking);
            preference.stops = is_last;
            return preference;
        }

        path->count--;
        retreat->searches = 0;
        set_state(retreat, path->count > 0 ? RETREAT_MOVING : RETREAT_WAITING);
    }
    return STAND_STILL;
}

void yielding_review(steering *steering) {
    retreat *retreat = retreat_of(steering->crowd, steering->body);
    retreat->age += (float)LOOK_SECONDS;
    retreat->seconds += (float)LOOK_SECONDS;
    steering->request.flags |= REQUEST_YIELD;

    bool is_idle =
        retreat->state == RETREAT_CORNERED || (retreat->state == RETREAT_MOVING && retreat->seconds > 1);
    if (has_order(steering->body)) progress_review_wait(steering, is_idle);
}

// What a body has to leave clear.

static void reserve_leg(reservations *reservations, vec3 from, vec3 to, double reach) {
    if (reservations->count < MOST_RESERVED_LEGS)
        reservations->legs[reservations->count++] = (reserved_leg){from, to, reach};
}

static double reach_between(const body *one, const body *other) {
    double radius = one->build->radius;
    return radius + other->build->radius + SPARE_ROOM * lesser(radius, other->build->radius);
}

static void reserve_route(const crowd *crowd, const body *yielder, const body *walker,
                          reservations *reservations) {
    way way;
    following_way_ahead(crowd, walker, &way);
    double reach = reach_between(yielder, walker);
    for (uint32_t i = way.count > 1; i < way.count; i++)
        reserve_leg(reservations, way.points[i > 0 ? i - 1 : 0], way.points[i], reach);
}

static void reserve_retreat(const body *yielder, const body *other, const retreat *retreat,
                            reservations *reservations) {
    double reach = reach_between(yielder, other);
    vec3 from = other->spot.at;
    if (retreat->path.count == 0) reserve_leg(reservations, from, from, reach);
    for (uint32_t left = retreat->path.count; left-- > 0; from = retreat->path.corners[left])
        reserve_leg(reservations, from, retreat->path.corners[left], reach);
}

static uint32_t leader_of(const crowd *crowd, uint32_t slot) {
    const retreat *retreat = retreat_of(crowd, &crowd->bodies[slot]);
    return retreat ? retreat->leader : slot;
}

/// Reserves the ways of the pusher, of its pusher, and so on up to the leader. The body can get past none of
/// them.
static void make_query(const crowd *crowd, uint32_t slot, uint32_t leader, uint32_t pusher,
                       refuge_query *query) {
    const body *yielder = &crowd->bodies[slot];
    const retreat *own = retreat_of(crowd, yielder);
    query->slot = slot;
    query->leader = leader;
    query->attempt = own ? own->searches : 0;
    query->barrier_count = query->reservations.count = 0;
    query->reservations.height_slack = yielder->build->mesh->level->stacked ? yielder->build->headroom : VAST;

    const body *leading = &crowd->bodies[leader];
    if (slot != leader) {
        const retreat *backing = retreat_of(crowd, leading);
        if (backing) reserve_retreat(yielder, leading, backing, &query->reservations);
        reserve_route(crowd, yielder, leading, &query->reservations);
        query->barriers[query->barrier_count++] = leader;
    }

    while (pusher != leader && pusher != slot && query->barrier_count < MOST_PUSHERS) {
        const retreat *retreat = retreat_of(crowd, &crowd->bodies[pusher]);
        if (!retreat || retreat->leader != leader) return;
        reserve_retreat(yielder, &crowd->bodies[pusher], retreat, &query->reservations);
        query->barriers[query->barrier_count++] = pusher;
        pusher = retreat->pusher;
    }
}

/// Keeps the body from choosing a refuge that another is on its way to.
static void reserve_refuges(const crowd *crowd, refuge_query *query) {
    const body *yielder = &crowd->bodies[query->slot];
    for (const retreat *other = crowd->retreats.items; other < crowd->retreats.items + crowd->retreats.count;
         other++) {
        if (other->leader != query->leader || other->body == query->slot || other->state != RETREAT_MOVING)
            continue;

        // One that this body pushes will go further in, if it is asked to.
        if (other->pusher == query->slot || other->path.count == 0) continue;
        vec3 refuge = other->path.corners[0];
        reserve_leg(&query->reservations, refuge, refuge,
                    reach_between(yielder, &crowd->bodies[other->body]));
    }
}

// Beginning.

double yielding_plan(crowd *crowd, uint32_t slot, uint32_t pusher, refuge_path *path) {
    const body *body = &crowd->bodies[slot];
    if (body->spot.face == NONE || body->build->speed == 0 || is_on_link(body)) return INFINITY;

    refuge_query query;
    make_query(crowd, slot, leader_of(crowd, pusher), pusher, &query);
    reserve_refuges(crowd, &query);

    // One that is stuck tries a way that misses whoever has stopped it.
    const retreat *own = retreat_of(crowd, body);
    uint32_t blocker = body->right_of_way.blocker;
    bool is_stuck = own && own->state == RETREAT_MOVING && own->searches > 1;
    if (is_stuck && crowd_has(crowd, blocker)) query.barriers[query.barrier_count++] = blocker;
    return refuge_find(crowd, &query, path);
}

static void begin(crowd *crowd, uint32_t slot, uint32_t leader, uint32_t pusher, const refuge_path *path) {
    body *body = &crowd->bodies[slot];
    bool is_new = !body->yielding.retreat || retreat_of(crowd, body)->leader != leader;
    retreat *retreat = retreat_add(crowd, slot);
    if (!retreat) return;

    if (is_new) *retreat = (struct retreat){.body = slot, .leader = leader};
    retreat->pusher = pusher;
    retreat->is_step_back = false;
    retreat->searches++;
    retreat->path = path ? *path : (refuge_path){.junction = body->spot.at};
    if (!path)
        set_state(retreat, RETREAT_CORNERED);
    else
        set_state(retreat, path->count > 0 ? RETREAT_MOVING : RETREAT_WAITING);

    ticket_renew(crowd, &crowd->bodies[leader], true);
    crowd_wake(crowd, slot);
    queueing_leave(&body->queueing);
    avoidance_reset(&body->avoidance);
    schedule_look_now(&body->schedule);
    if (!has_order(body)) rest_leave_home(body);
    if (has_order(body) && is_new) progress_note_setback(&body->progress);
}

void yielding_begin(crowd *crowd, uint32_t slot, uint32_t pusher, const refuge_path *path) {
    begin(crowd, slot, leader_of(crowd, pusher), pusher, path);
}

void yielding_make_way(crowd *crowd, uint32_t slot, uint32_t pusher) {
    const retreat *own = retreat_of(crowd, &crowd->bodies[slot]);
    bool has_tried_enough = own && own->leader == leader_of(crowd, pusher) && own->searches >= MOST_SEARCHES;
    refuge_path path;
    bool has_refuge = !has_tried_enough && yielding_plan(crowd, slot, pusher, &path) < INFINITY;
    yielding_begin(crowd, slot, pusher, has_refuge ? &path : NULL);
}

bool yielding_swap(crowd *crowd, uint32_t leader, uint32_t cornered) {
    body *leading = &crowd->bodies[leader];
    refuge_query query;
    make_query(crowd, cornered, leader, leader, &query);
    query.barrier_count = 0;
    query.attempt = leading->progress.setbacks;

    refuge_path leader_path;
    refuge_path cornered_path;
    if (!refuge_find_fork(crowd, &query, cornered, &leader_path, &cornered_path)) return false;

    retreat_remove(crowd, cornered);
    begin(crowd, leader, leader, cornered, &leader_path);
    begin(crowd, cornered, leader, leader, &cornered_path);
    return true;
}

void yielding_step_back(crowd *crowd, uint32_t slot, uint32_t blocker) {
    body *body = &crowd->bodies[slot];
    if (body->spot.face == NONE || body->yielding.retreat) return;

    // Walls may bar the way straight back, so it also tries to either side of that.
    static const vec2 TURNS[] = {{1, 0}, {0.6, 0.8}, {0.6, -0.8}};
    vec2 at = plan(body->spot.at);
    vec2 away = vec2_unit_or(vec2_sub(at, crowd->now[blocker].at), (vec2){1, 0});
    refuge_path path = {.corners = {body->spot.at}, .count = 1, .junction = body->spot.at};
    for (size_t i = 0; i < COUNT_OF(TURNS); i++) {
        nav_spot spot = body->spot;
        disc_slide(&body->build->disc, &spot,
                   vec2_along(at, vec2_turn(away, TURNS[i]), STEP_BACK_SIZES * body->build->size));
        if (squared_distance(plan(spot.at), at) > squared_distance(plan(path.corners[0]), at))
            path.corners[0] = spot.at;
    }

    begin(crowd, slot, slot, blocker, &path);
    if (body->yielding.retreat) retreat_of(crowd, body)->is_step_back = true;
}

// Ending.

void yielding_release(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    if (!body->yielding.retreat) return;
    retreat_remove(crowd, slot);
    schedule_look_now(&body->schedule);
    if (!has_order(body)) return;

    ticket_renew(crowd, body, false);
    progress_set_out(&body->progress);
    following_note_bump(&body->following);
    routing_ask(crowd, slot);
}

void yielding_reset(crowd *crowd, uint32_t slot, bool has_given_up) {
    retreat_remove(crowd, slot);
    crowd->bodies[slot].yielding = (yielding){.has_given_up = has_given_up};
}

/// Whether a body is on its way, and so may need others to keep out of that.
static bool can_lead(const crowd *crowd, uint32_t slot) {
    if (!crowd_has(crowd, slot) || leader_of(crowd, slot) != slot) return false;
    const body *leader = &crowd->bodies[slot];
    if (!has_order(leader) || is_on_link(leader) || leader->arrival.state == ARRIVAL_SETTLED) return false;
    return !queueing_waits(&leader->queueing);
}

/// Whether a retreat has failed to free its leader. One that was stuck before it began gets a new chance.
static bool is_in_vain(const crowd *crowd, const retreat *retreat) {
    bool has_had_time = retreat->state == RETREAT_MOVING ? retreat->seconds > LEADER_SECONDS / 2
                                                         : retreat->seconds > CHANCE_SECONDS;
    return has_had_time && crowd->bodies[retreat->leader].progress.stuck_time >= LEADER_SECONDS;
}

/// A walker that will pass the junction soon after the leader, and would only send the body back; or NONE.
static uint32_t find_follower(const crowd *crowd, const retreat *retreat) {
    const body *yielder = &crowd->bodies[retreat->body];
    vec3 junction = retreat->path.junction;
    double reach = FOLLOWER_SIZES * yielder->build->size + FOLLOWER_SECONDS * yielder->build->speed;
    uint32_t found[MOST_FOLLOWERS];
    uint32_t count = crowd_gather(crowd, plan(junction), reach, found, MOST_FOLLOWERS);

    uint32_t nearest = NONE;
    for (uint32_t i = 0; i < count; i++) {
        const body *other = &crowd->bodies[found[i]];
        double distance = vec2_distance(crowd->now[found[i]].at, plan(junction));
        if (found[i] == retreat->leader || other->yielding.retreat || distance >= reach) continue;
        if (is_flying(other) != is_flying(yielder)) continue;
        if (!can_lead(crowd, found[i]) || other->progress.stuck_time > STUCK_SECONDS) continue;

        reservations reservations = {.height_slack = yielder->build->headroom};
        reserve_route(crowd, yielder, other, &reservations);
        if (!reservations_find(&reservations, junction, 1) ||
            reservations_find(&reservations, yielder->spot.at, IN_THE_WAY))
            continue;
        nearest = found[i];
        reach = distance;
    }
    return nearest;
}

/// The leader has passed, or has stopped. The body goes on, unless another is close behind.
static void finish(crowd *crowd, retreat *retreat) {
    bool may_wait_on = retreat->state == RETREAT_WAITING && retreat->leader != retreat->body &&
                       retreat->age < OLDEST_SECONDS;
    uint32_t follower = may_wait_on ? find_follower(crowd, retreat) : NONE;
    if (follower == NONE) {
        yielding_release(crowd, retreat->body);
        return;
    }
    retreat->leader = retreat->pusher = follower;
    ticket_renew(crowd, &crowd->bodies[follower], true);
}

/// Whether the others have all gone by the junction.
static bool has_passed(const crowd *crowd, const retreat *retreat, const reservations *reservations) {
    // A leader that has backed out will come this way again, by a route that it does not have yet.
    const body *leader = &crowd->bodies[retreat->leader];
    bool is_coming_back = leader->yielding.retreat || routing_is_awaited(leader);
    if (retreat->leader != retreat->body && is_coming_back) return false;
    return !reservations_find(reservations, retreat->path.junction, 1);
}

static bool needs_new_refuge(const crowd *crowd, const retreat *retreat, const reservations *reservations) {
    if (retreat->state == RETREAT_MOVING) return retreat->seconds > STUCK_SECONDS;
    if (crowd->bodies[retreat->leader].yielding.retreat) return false;

    bool is_in_way =
        reservations_find(reservations, crowd->bodies[retreat->body].spot.at, IN_THE_WAY) != NULL;
    return is_in_way && (retreat->path.is_partial || retreat->seconds > IN_THE_WAY_SECONDS);
}

static bool has_stopped_short(const retreat *retreat) {
    return retreat->state == RETREAT_WAITING && retreat->path.is_partial;
}

/// A leader that backs out waits for the one that it lets out to reach its own branch, and gives up if either
/// cannot. If the fork is further than one search or one path goes, the two set out for it again.
static void serve_swap(crowd *crowd, const retreat *own, const retreat *other) {
    uint32_t slot = own->body;
    bool is_joined = other && other != own && other->leader == slot;
    if (is_joined && (has_stopped_short(own) || has_stopped_short(other))) {
        if (crowd->search_credit > 0 && !yielding_swap(crowd, slot, other->body))
            yielding_release(crowd, slot);
        return;
    }

    bool is_stuck = own->state == RETREAT_MOVING && own->seconds > LEADER_SECONDS / 2;
    if (!is_joined || other->state != RETREAT_MOVING || is_stuck) yielding_release(crowd, slot);
}

/// Once a body has stepped back, the one that it was wedged against has room to move. That one may in
/// turn be what corners another. So every other time, or if it has no refuge, it takes the place that the
/// first has left.
static void serve_step_back(crowd *crowd, retreat *own) {
    uint32_t slot = own->body;
    uint32_t other = own->pusher;
    if (own->seconds > (own->state == RETREAT_MOVING ? STUCK_SECONDS : STEP_BACK_SECONDS)) {
        yielding_release(crowd, slot);
        return;
    }

    bool is_due = own->state == RETREAT_WAITING && other != slot && crowd->search_credit > 0;
    const retreat *theirs =
        is_due && crowd_has(crowd, other) ? retreat_of(crowd, &crowd->bodies[other]) : NULL;
    if (!theirs || theirs->leader != slot) return;

    own->pusher = slot;
    refuge_path path = {.corners = {own->path.junction}, .count = 1, .junction = own->path.junction};
    refuge_path refuge;
    bool searches = crowd->bodies[slot].progress.setbacks % 2 == 0;
    bool has_refuge = searches && yielding_plan(crowd, other, slot, &refuge) < INFINITY;
    retreat_remove(crowd, other);
    yielding_begin(crowd, other, slot, has_refuge ? &refuge : &path);
}

/// One that is cornered looks for a refuge again whenever its pusher has drawn off.
static void serve_cornered(crowd *crowd, const retreat *own) {
    uint32_t slot = own->body;
    uint32_t pusher = own->pusher;
    const body *body = &crowd->bodies[slot];
    if (own->seconds > CORNERED_SECONDS) {
        yielding_release(crowd, slot);
        return;
    }

    double touching = body->build->radius + crowd->now[pusher].radius;
    bool has_room = vec2_distance(crowd->now[slot].at, crowd->now[pusher].at) > DRAWN_OFF * touching;
    if (!has_room || pusher == own->leader || body->schedule.looks % RETRY_LOOKS != 0 ||
        crowd->search_credit <= 0)
        return;

    refuge_path path;
    if (yielding_plan(crowd, slot, pusher, &path) < INFINITY) yielding_begin(crowd, slot, pusher, &path);
}

void yielding_serve(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    retreat *retreat = retreat_of(crowd, body);
    if (!retreat) return;

    if (retreat->is_step_back) {
        ticket_renew(crowd, body, true);
        serve_step_back(crowd, retreat);
        return;
    }

    // A pusher that has been handed on to another leader takes those that it has pushed along.
    const struct retreat *pushers =
        crowd_has(crowd, retreat->pusher) ? retreat_of(crowd, &crowd->bodies[retreat->pusher]) : NULL;
    bool is_backing = retreat->leader == slot;
    if (pushers && pushers->state == RETREAT_WAITING && !is_backing && pushers->leader != slot)
        retreat->leader = pushers->leader;
    if (!can_lead(crowd, retreat->leader) || is_in_vain(crowd, retreat)) {
        finish(crowd, retreat);
        return;
    }

    if (!pushers || pushers->leader != retreat->leader) retreat->pusher = retreat->leader;
    if (has_order(body)) ticket_renew(crowd, body, false);
    ticket_renew(crowd, &crowd->bodies[retreat->leader], true);
    if (retreat->state == RETREAT_CORNERED) {
        serve_cornered(crowd, retreat);
        return;
    }

    refuge_query query;
    make_query(crowd, slot, retreat->leader, retreat->pusher, &query);
    if (is_backing) {
        serve_swap(crowd, retreat, pushers);
    } else if (has_passed(crowd, retreat, &query.reservations) &&
               !reservations_find(&query.reservations, body->spot.at, IN_THE_WAY)) {
        finish(crowd, retreat);
    } else if (crowd->search_credit > 0 && needs_new_refuge(crowd, retreat, &query.reservations)) {
        yielding_make_way(crowd, slot, retreat->pusher);
    }
}
