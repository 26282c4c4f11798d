// One body's step. It looks around, works out how it would like to move, decides among its neighbours, and
// moves. In most steps it does only the last.
#include "crowd/steering.h"

#include "crowd/arrival.h"
#include "crowd/avoidance.h"
#include "crowd/congestion.h"
#include "crowd/contacts.h"
#include "crowd/crossing.h"
#include "crowd/deadlock.h"
#include "crowd/driving.h"
#include "crowd/facing.h"
#include "crowd/following.h"
#include "crowd/formation.h"
#include "crowd/goal.h"
#include "crowd/motion.h"
#include "crowd/progress.h"
#include "crowd/queueing.h"
#include "crowd/rest.h"
#include "crowd/right_of_way.h"
#include "crowd/schedule.h"
#include "crowd/swarm.h"
#include "crowd/travel.h"
#include "crowd/yielding.h"

/// What decides where a body goes. Each comes before those below it.
typedef enum activity { STANDING_BY, YIELDING, RESTING, WAITING_IN_LINE, TRAVELLING } activity;

static activity activity_of(const steering *steering) {
    const body *body = steering->body;
    if (body->crossing.state == CROSSING_PLAYED || steering_has_reported(steering)) return STANDING_BY;
    if (body->yielding.retreat) return YIELDING;
    if (!has_order(body)) return RESTING;
    return queueing_waits(&body->queueing) ? WAITING_IN_LINE : TRAVELLING;
}

static preference prefer(steering *steering) {
    switch (activity_of(steering)) {
    case YIELDING: return yielding_prefer(steering);
    case WAITING_IN_LINE: return queueing_prefer(steering);
    case TRAVELLING: return travel_prefer(steering);
    default: return STAND_STILL;
    }
}

static preference review_travel(steering *steering, look look, const view *view) {
    if (!is_driven(steering->body) && steering->body->arrival.state != ARRIVAL_SETTLED)
        motion_measure_room(steering);
    travel_review(steering);
    if (look.is_far) {
        following_spread(steering, view);
        queueing_look_ahead(steering, view);
        arrival_review(steering, view);
    }

    preference preference = prefer(steering);
    if (look.is_due) {
        arrival_wait(steering);
        progress_review(steering, &preference);
    }
    if (look.is_far) avoidance_choose(steering, view, &preference);
    return preference;
}

static preference look_and_prefer(steering *steering, view *view) {
    body *body = steering->body;
    look look = schedule_begin_look(&body->schedule);
    neighbours_look(steering, look.is_far, view);
    if (look.is_far && steering->build->swarm_range > 0) swarm_review(steering, view);

    activity activity = activity_of(steering);
    preference preference = activity == TRAVELLING ? review_travel(steering, look, view) : prefer(steering);
    if (look.is_far && activity == WAITING_IN_LINE) avoidance_choose(steering, view, &preference);
    if (!look.is_due || activity == STANDING_BY || activity == RESTING) return preference;

    if (activity == YIELDING) {
        yielding_review(steering);
    } else {
        queueing_review(steering);
        if (!is_flying(body)) congestion_watch(steering);
    }
    deadlock_watch(steering);
    return preference;
}

/// Shows the neighbours what the body is about.
static void show_preference(steering *steering, const preference *preference) {
    const body *body = steering->body;
    presence *shown = steering->shown;
    activity activity = activity_of(steering);
    bool walks = preference->speed > 0;
    bool is_near_goal = preference->left < ARRIVAL_SIZES * steering->build->size && !body->route.is_part;
    bool waits =
        activity == YIELDING || activity == WAITING_IN_LINE || body->crossing.state == CROSSING_WAITS;

    shown->flags &= (uint16_t) ~(WALKING | MAKING_WAY | NEAR_GOAL | SHUFFLING | DISPLACED | WAITING |
                                 QUEUEING | ADMITTED);
    if (walks) shown->flags |= is_near_goal ? WALKING | NEAR_GOAL : WALKING;
    if (!walks && waits) shown->flags |= WAITING;
    if (activity == WAITING_IN_LINE) shown->flags |= QUEUEING;
    if (body->queueing.state == QUEUEING_ADMITTED) shown->flags |= ADMITTED;
    if (is_arriving(body, ARRIVAL_WEDGING)) shown->flags |= SHUFFLING;
    if (rest_is_away(body)) shown->flags |= DISPLACED;

    shown->pace = (float)preference->speed;
    vec2 bend = vec2_unpack(body->following.bend);
    bool leans = activity == TRAVELLING && !vec2_is_zero(bend);
    set_course(shown, leans ? vec2_unit_or(vec2_add(preference->direction, bend), preference->direction)
                            : preference->direction);
}

/// The preferred velocity, bent by all that is not a contact.
static vec2 wanted_velocity(steering *steering, const preference *preference) {
    const body *body = steering->body;
    activity activity = activity_of(steering);
    if (activity == RESTING) return rest_velocity(steering);

    vec2 wanted = avoidance_velocity(&body->avoidance, preference);
    if (activity != TRAVELLING) return wanted;
    wanted = right_of_way_keep_right(steering, preference, wanted);
    if (steering->build->swarm_range > 0 && !is_escort(body))
        wanted = swarm_deflect(&body->annex->swarm, preference, wanted);
    return vec2_at_most(wanted, preference->speed);
}

static void decide_and_move(steering *steering) {
    body *body = steering->body;
    view view;
    bool looks = schedule_must_look(&body->schedule);
    preference preference = looks ? look_and_prefer(steering, &view) : prefer(steering);
    preference.speed = formation_limit_speed(steering, preference.speed);

    uint32_t close[MOST_CONTACTS];
    steering->close_count = body->neighbours.count;
    if (body->neighbours.is_overfull) {
        if (!looks || view.close_count == 0) neighbours_glance(steering, &view);
        for (uint32_t i = 0; i < view.close_count; i++) close[i] = view.seen[i].slot;
        steering->close = close;
        steering->close_count = view.close_count;
    }

    show_preference(steering, &preference);
    facing_choose(steering, &preference);
    decision decision = contacts_decide(steering, &preference, wanted_velocity(steering, &preference));
    if (body->crossing.state == CROSSING_PLAYED || (is_driven(body) && preference.speed == 0)) {
        decision.intent = decision.chosen = (vec2){0, 0};
        motion_halt(&body->motion);
    }
    steering->shown->intent = vec2_pack(decision.intent);
    motion_choose(&body->motion, decision.chosen);

    schedule_end_decision(steering, &preference, decision.has_contacts);
    if (looks && schedule_try_skip(steering, &preference)) neighbours_note_skip(&body->neighbours);

    half_plane stop = {preference.direction, preference.straight / steering->dt};
    motion_step(steering, preference.stops && stop.most < steering->build->speed ? &stop : NULL);
    steering->close = body->neighbours.slots;
}

static void walk_link(steering *steering) {
    crossing_step(steering);
    steering->shown->intent = steering->body->motion.chosen;
    facing_choose(steering, &STAND_STILL);
}

/// A body that slides or is frozen decides nothing. Its neighbours see it stand.
static void hold(steering *steering) {
    presence *shown = steering->shown;
    shown->flags &= SOLID | FIXED | DRIVEN | FLYING;
    shown->intent = (vec2f){0, 0};
    shown->pace = 0;

    if (!steering->build->traits.frozen) facing_step(steering);
    if (shown->flags & DRIVEN) driving_step(steering);
}

bool steering_coast(steering *steering) {
    body *body = steering->body;
    schedule later = body->schedule;
    schedule_pass_time(&later, steering->dt);
    if (schedule_must_decide(&later) || is_held(body)) return false;

    uint16_t flags = steering->was->flags;
    if (flags & DRIVEN || (!(flags & SOLID) && body->crossing.state == CROSSING_WALKED)) return false;
    if (steering->crowd->has_lost_bodies && has_order(body) && goal_is_gone(steering->crowd, body))
        return false;

    schedule_pass_time(&body->schedule, steering->dt);
    steering->close = body->neighbours.slots;
    steering->close_count = body->neighbours.count;
    motion_step(steering, NULL);
    facing_step(steering);
    return true;
}

void steering_step(steering *steering) {
    body *body = steering->body;
    presence *shown = steering->shown;
    *shown = *steering->was;
    steering->request = (request){.wake = NONE};
    if (is_held(body)) {
        hold(steering);
        return;
    }

    steering->close = body->neighbours.slots;
    steering->close_count = body->neighbours.count;
    schedule_pass_time(&body->schedule, steering->dt);

    if (steering->crowd->has_lost_bodies && has_order(body) && goal_is_gone(steering->crowd, body)) {
        steering_report(steering, REPORT_GONE);
        schedule_decide_now(&body->schedule);
    }

    bool is_walking_link = !(shown->flags & SOLID) && body->crossing.state == CROSSING_WALKED;
    bool decides = schedule_must_decide(&body->schedule) || is_walking_link;
    if (decides) {
        steering->elapsed = schedule_begin_decision(&body->schedule);
        if (is_walking_link)
            walk_link(steering);
        else
            decide_and_move(steering);
    } else {
        shown->rank.seniority = seniority_after(shown->rank.seniority, steering->dt);
        motion_step(steering, NULL);
    }
    facing_step(steering);

    if (shown->flags & DRIVEN) driving_step(steering);
    steering_show_motion(body, shown);
    if (decides && !has_order(body)) rest_review(steering);
}
