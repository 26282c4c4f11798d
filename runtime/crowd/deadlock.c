// Follows the wait-for graph from a stuck body, and picks a leader.
#include "crowd/deadlock.h"

#include "crowd/arrival.h"
#include "crowd/neck.h"
#include "crowd/progress.h"
#include "crowd/queueing.h"
#include "crowd/yielding.h"

/// Where two could pass, the right of way gets so many seconds to sort them out: against one that stands,
/// in a cycle, and when no cycle shows.
static const double STANDER_SECONDS = 1;
static const double CYCLE_SECONDS = 2;
static const double STALEMATE_SECONDS = 8;
/// In a throng, jams come and go, and a retreat upsets many others. So each walker within THRONG_RADII,
/// beyond the first few, gives the right of way THRONG_SECONDS more; until the body has been idle for
/// DEAD_STOP_SECONDS.
static const double THRONG_RADII = 8;
static const double THRONG_SECONDS = 2;
static const double DEAD_STOP_SECONDS = 10;
enum { FEW_IN_THRONG = 4, MOST_IN_THRONG = 96 };
/// Seconds for which a retreat is held up before it pushes one that it could pass.
static const double PUSHING_SECONDS = 0.3;
/// Seconds for which a body is cornered before its leader backs out instead, and waits before it is moved
/// again.
static const double CORNERED_SECONDS = 0.3;
/// One that has been stuck for less than this many seconds is getting on.
static const double GETTING_ON_SECONDS = 5;
/// In choosing who yields, each second of a ticket's age counts as so many of backing, and priority as so
/// many.
static const double AGE_WEIGHT = 0.5;
static const double PRIORITY_SECONDS = 4;
/// Two can pass where there is this share of the room that they need.
static const double PASSING_ROOM = 0.99;
/// A body that is stuck among others asks at one in so many looks.
enum { ASKING_LOOKS = 4, LONGEST_CHAIN = 16 };

/// Whether the other body walks against this one, or does not walk at all.
static bool is_opposed(const presence *me, const presence *other) {
    if (!(other->flags & WALKING)) return true;
    return vec2_dot(course_of(other), vec2_sub(me->at, other->at)) > 0 &&
           vec2_dot(course_of(me), course_of(other)) < 0;
}

/// Whether the walls beside a body that faces along `ahead` leave it less than `needed` to step aside in.
static bool is_too_narrow(const body *body, vec2 ahead, double needed) {
    vec2 at = plan(body->spot.at);
    double room = 0;
    for (int side = -1; side <= 1 && room < needed; side += 2) {
        nav_spot spot = body->spot;
        if (disc_walk(&body->build->disc, &spot, vec2_along(at, vec2_left(ahead), side * needed)))
            return false;
        room += vec2_distance(at, plan(spot.at));
    }
    return room < needed;
}

/// Whether the body has met the other where there is no room for the two to pass.
static bool meets_in_lane(const body *body, const presence *me, const presence *other) {
    double needed = 2 * other->radius * PASSING_ROOM;
    if (body->spot.face == NONE || !is_opposed(me, other) || body->motion.room >= needed) return false;
    if (is_too_narrow(body, vec2_unit_or(vec2_sub(other->at, plan(body->spot.at)), (vec2){1, 0}), needed))
        return true;

    // Two that can almost pass end up nearly side by side, so the line between them says little.
    return me->flags & other->flags & WALKING && is_too_narrow(body, course_of(me), needed);
}

void deadlock_watch(steering *steering) {
    const body *body = steering->body;
    uint32_t blocker = body->right_of_way.blocker;
    if (blocker == NONE || queueing_waits(&body->queueing)) return;

    bool is_stuck = has_order(body) && body->progress.stuck_time >= STANDER_SECONDS &&
                    body->schedule.looks % ASKING_LOOKS == 0;
    if (body->yielding.retreat || is_stuck ||
        meets_in_lane(body, steering->was, &steering->crowd->now[blocker]))
        steering->request.flags |= REQUEST_UNBLOCK;
}

/// Follows the blockers from a body. Sets `is_cycle` if they lead back to it.
static queue_head find_head(const crowd *crowd, uint32_t first, bool *is_cycle) {
    bool gets_on = false;
    queue_head head = HEAD_IS_STUCK;
    uint32_t slot = crowd->bodies[first].right_of_way.blocker;
    *is_cycle = false;

    for (int hop = 0; hop < LONGEST_CHAIN && crowd_has(crowd, slot); hop++) {
        const body *body = &crowd->bodies[slot];
        uint16_t flags = crowd->now[slot].flags;
        *is_cycle = slot == first;
        if (*is_cycle) return gets_on ? HEAD_GETS_ON : HEAD_IS_STUCK;
        if (queueing_is_stuck(crowd, &body->queueing)) return HEAD_IS_STUCK;
        const retreat *retreat = retreat_of(crowd, body);
        bool waits_its_turn = queueing_waits(&body->queueing) || body->crossing.state == CROSSING_WAITS;
        if (waits_its_turn || (retreat && retreat->state != RETREAT_CORNERED)) return HEAD_GETS_ON;

        if (!(flags & WALKING) || !has_order(body) || body->yielding.retreat) {
            bool is_barred = flags & FIXED || body->yielding.has_given_up;
            if (is_barred) return HEAD_IS_BARRED;
            return gets_on ? HEAD_GETS_ON : HEAD_IS_STUCK;
        }

        gets_on |= body->progress.stuck_time < GETTING_ON_SECONDS;
        head = (queue_head)body->progress.queue_head;
        slot = body->right_of_way.blocker;
    }

    // Past the end of the chain, the last body has found out for itself.
    if (gets_on) return HEAD_GETS_ON;
    return crowd_has(crowd, slot) ? head : HEAD_IS_STUCK;
}

/// Whether the first body's ticket goes before the second's.
static bool is_senior(const crowd *crowd, uint32_t one, uint32_t other) {
    double lead = ticket_age(crowd, &crowd->bodies[one]) - ticket_age(crowd, &crowd->bodies[other]);
    return lead > 0 || (lead == 0 && one < other);
}

/// Whether one body can be asked to yield to another. Only the host moves a driven body, on Skulk's advice.
static bool can_yield(const crowd *crowd, uint32_t slot, uint32_t to) {
    const body *body = &crowd->bodies[slot];
    if (is_driven(body)) return has_order(body) && is_driven(&crowd->bodies[to]);
    return !(crowd->now[slot].flags & FIXED);
}

/// What it would cost a walker to yield, in seconds.
static double cost_of_yielding(crowd *crowd, uint32_t slot, uint32_t to, refuge_path *path) {
    const body *body = &crowd->bodies[slot];
    if (!can_yield(crowd, slot, to)) return INFINITY;

    double seconds = yielding_plan(crowd, slot, to, path) / greater(body->build->speed, 1 / VAST);
    if (body->build->priority > crowd->bodies[to].build->priority) seconds += PRIORITY_SECONDS;
    return seconds + AGE_WEIGHT * ticket_age(crowd, body);
}

/// Two walkers are in each other's way. One that already leads others goes on; else the one that has less to
/// lose yields.
static void contest(crowd *crowd, uint32_t one, uint32_t other) {
    bool one_leads = ticket_leads(crowd, &crowd->bodies[one]);
    bool other_leads = ticket_leads(crowd, &crowd->bodies[other]);
    if (one_leads || other_leads) {
        bool one_wins = one_leads && (!other_leads || is_senior(crowd, one, other));
        uint32_t winner = one_wins ? one : other;
        uint32_t loser = one_wins ? other : one;
        if (can_yield(crowd, loser, winner))
            yielding_make_way(crowd, loser, winner);
        else if (can_yield(crowd, winner, loser))
            yielding_make_way(crowd, winner, loser);
        return;
    }

    refuge_path paths[2];
    double one_cost = cost_of_yielding(crowd, one, other, &paths[0]);
    double other_cost = cost_of_yielding(crowd, other, one, &paths[1]);
    if (one_cost < other_cost)
        yielding_begin(crowd, one, other, &paths[0]);
    else if (other_cost < INFINITY)
        yielding_begin(crowd, other, one, &paths[1]);
    else if (can_yield(crowd, other, one))
        yielding_begin(crowd, other, one, NULL);
}

/// The body in front of a leader has nowhere to go, so the leader lets it out.
static void let_out(crowd *crowd, uint32_t leader, uint32_t cornered) {
    body *leading = &crowd->bodies[leader];
    body *other = &crowd->bodies[cornered];
    if (other->yielding.has_given_up || !can_yield(crowd, leader, cornered)) return;

    // A walker is let go its own way. If that has been tried and has not helped, the two change places
    // instead.
    enum { SWAP_EVERY = 3 };
    bool walks = has_order(other) && other->arrival.state != ARRIVAL_SETTLED;
    bool prefers_swap = !walks || leading->progress.setbacks % SWAP_EVERY == SWAP_EVERY - 1;
    if (prefers_swap && yielding_swap(crowd, leader, cornered)) return;

    // The leader itself may be what corners it. The search is not repeated until the other has tried again.
    if (!walks) {
        retreat_of(crowd, other)->searches = UINT8_MAX;
        yielding_step_back(crowd, leader, cornered);
        return;
    }
    yielding_release(crowd, cornered);
    ticket_jump_ahead(crowd, other, leading);
    yielding_make_way(crowd, leader, cornered);
}

/// Whether `pusher`, or one that pushes it, is pushed by the body in `slot`.
static bool is_pushed_by(const crowd *crowd, uint32_t pusher, uint32_t slot) {
    for (int hop = 0; hop < LONGEST_CHAIN && crowd_has(crowd, pusher); hop++) {
        const retreat *retreat = retreat_of(crowd, &crowd->bodies[pusher]);
        if (!retreat) return false;
        if (retreat->pusher == slot) return true;
        pusher = retreat->pusher;
    }
    return false;
}

/// A body that retreats has come up against another, which must make way in turn.
static void clear_retreat(crowd *crowd, uint32_t slot, uint32_t blocker) {
    const body *body = &crowd->bodies[slot];
    const retreat *own = retreat_of(crowd, body);
    const retreat *theirs = retreat_of(crowd, &crowd->bodies[blocker]);
    if (own->state != RETREAT_MOVING || blocker == own->leader || !crowd_has(crowd, own->leader)) return;

    bool is_held = own->seconds >= PUSHING_SECONDS;
    if (!is_held && !meets_in_lane(body, &crowd->now[slot], &crowd->now[blocker])) return;

    if (theirs && theirs->leader == own->leader) {
        bool has_stopped = theirs->state == RETREAT_WAITING && theirs->seconds >= CORNERED_SECONDS / 2;
        bool is_head_on = theirs->state == RETREAT_MOVING && theirs->pusher != slot &&
                          is_opposed(&crowd->now[slot], &crowd->now[blocker]);
        if (theirs->state == RETREAT_CORNERED && own->leader != slot)
            yielding_make_way(crowd, slot, own->pusher);
        else if ((has_stopped || is_head_on) && !is_pushed_by(crowd, slot, blocker))
            yielding_make_way(crowd, blocker, slot);
        return;
    }

    // Where two groups meet, the one with the younger leader gives way.
    uint32_t rival = theirs ? theirs->leader : blocker;
    bool has_rival = crowd_has(crowd, rival) && ticket_leads(crowd, &crowd->bodies[rival]);
    bool is_free_to_move = theirs && theirs->state == RETREAT_WAITING && is_held;
    if (has_rival && is_senior(crowd, rival, own->leader) && !is_free_to_move) return;
    if (can_yield(crowd, blocker, slot)) yielding_make_way(crowd, blocker, slot);
}

/// A walker has come up against one that is yielding, to it or to another.
static void meet_retreat(crowd *crowd, uint32_t slot, uint32_t blocker, bool is_held) {
    const retreat *theirs = retreat_of(crowd, &crowd->bodies[blocker]);
    if (theirs->seconds < CORNERED_SECONDS) return;

    if (theirs->leader == slot) {
        if (theirs->state == RETREAT_CORNERED && theirs->searches < UINT8_MAX) let_out(crowd, slot, blocker);
        if (theirs->state == RETREAT_WAITING && crowd->bodies[slot].progress.stuck_time >= STANDER_SECONDS)
            yielding_make_way(crowd, blocker, slot);
        return;
    }

    // It has no need to wait for the other's leader, if that is younger than a group that it leads itself.
    bool outranks = ticket_leads(crowd, &crowd->bodies[slot]) && crowd_has(crowd, theirs->leader) &&
                    is_senior(crowd, slot, theirs->leader);
    if (is_held && outranks) yielding_make_way(crowd, blocker, slot);
}

/// Whether a walker may ask one that stands to walk out of its way.
static bool may_move_stander(const crowd *crowd, uint32_t slot, uint32_t stander) {
    const body *walker = &crowd->bodies[slot];
    const body *other = &crowd->bodies[stander];
    if (!can_yield(crowd, stander, slot) || stander == walker->order.target) return false;
    if (arrival_has_taken_goal(crowd, stander, slot) && !(walker->progress.met & MET_STANDER)) return false;

    // One of higher priority is asked only when a search for a way round it has failed, or the walker has had
    // to turn back already.
    bool is_superior = !(crowd->now[stander].flags & (WAITING | QUEUEING)) &&
                       other->build->priority > walker->build->priority;
    return !is_superior || walker->progress.detours > 0 || walker->progress.setbacks > 0;
}

/// Whether the right of way has had its chance with two walkers that have room to pass each other.
static bool has_waited_enough(const crowd *crowd, uint32_t slot, uint32_t blocker, bool is_cycle) {
    const progress *progress = &crowd->bodies[slot].progress;
    double waited = lesser(progress->stuck_time, crowd->bodies[blocker].progress.stuck_time);
    double needed = is_cycle ? CYCLE_SECONDS : STALEMATE_SECONDS;
    if (waited < needed || (!is_cycle && progress->queue_head != HEAD_IS_STUCK)) return false;

    const presence *me = &crowd->now[slot];
    double reach = THRONG_RADII * me->radius;
    uint32_t found[MOST_IN_THRONG];
    uint32_t count = crowd_gather(crowd, me->at, reach, found, MOST_IN_THRONG);
    int throng = 0;
    for (uint32_t i = 0; i < count; i++) {
        const presence *other = &crowd->now[found[i]];
        throng += other->flags & WALKING && vec2_distance(other->at, me->at) < reach;
    }

    // A throng that has come to a dead stop gets less time than one that still churns.
    double delay = THRONG_SECONDS * greater(throng - FEW_IN_THRONG, 0);
    if (progress->idle_time >= DEAD_STOP_SECONDS) delay = 0;
    return waited >= needed + delay;
}

void deadlock_resolve(crowd *crowd, uint32_t slot) {
    body *body = &crowd->bodies[slot];
    uint32_t blocker = body->right_of_way.blocker;
    if (!crowd_has(crowd, blocker)) return;
    if (body->yielding.retreat) {
        if (crowd->search_credit > 0) clear_retreat(crowd, slot, blocker);
        return;
    }
    if (!has_order(body) || is_on_link(body)) return;

    bool is_cycle;
    progress_note_queue(&body->progress, find_head(crowd, slot, &is_cycle));
    if (crowd->search_credit <= 0) return;
    if (body->progress.stuck_time > 0) neck_review(crowd, slot);

    const struct body *other = &crowd->bodies[blocker];
    const presence *theirs = &crowd->now[blocker];
    double stuck_time = body->progress.stuck_time;
    bool is_in_lane = meets_in_lane(body, &crowd->now[slot], theirs);
    if (other->yielding.retreat) {
        meet_retreat(crowd, slot, blocker, is_in_lane || stuck_time >= STANDER_SECONDS);
    } else if (!(theirs->flags & WALKING) || !has_order(other) || queueing_waits(&other->queueing)) {
        bool is_held = is_in_lane || stuck_time >= STANDER_SECONDS;
        if (is_held && may_move_stander(crowd, slot, blocker)) yielding_make_way(crowd, blocker, slot);
    } else if (blocker != body->order.target && slot != other->order.target && !is_on_link(other)) {
        if (is_in_lane || has_waited_enough(crowd, slot, blocker, is_cycle)) contest(crowd, slot, blocker);
    }
}
