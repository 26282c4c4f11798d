// Measures a body's progress, and acts when there is none.
#include "crowd/progress.h"

#include "crowd/arrival.h"
#include "crowd/following.h"
#include "crowd/routing.h"

/// Getting this many sizes nearer counts as progress.
static const double PROGRESS_SIZES = 0.5;
/// Seconds without progress before a body settles for where it is: next to its goal, behind others who have
/// settled there, and among others who are still looking for places.
static const double NEAR_GOAL_SECONDS = 0.6;
static const double BEHIND_OTHERS_SECONDS = 0.8;
static const double JOSTLING_SECONDS = 2;
/// Walking round to a free place brings a body no nearer. Its time counts as stuck by only this share.
static const double CIRCLING_SHARE = 0.25;
/// Seconds of hindrance before each try of another route.
static const double DETOUR_SECONDS = 1.2;
/// A body gives up after this many seconds in which neither it nor those that it waits for get any further,
/// or when it has backed off so many times without getting further than before.
static const double IDLE_SECONDS = 30;
/// Walking freely but getting no further counts by this share: it may be walking back after a retreat.
static const double WALKING_IDLE_SHARE = 0.1;
enum { MOST_SETBACKS = 40, MOST_DETOURS = 3 };
/// Turning away from a barred way counts as so many, or it could go to and fro between two of them for ever.
enum { DETOUR_SETBACKS = 8 };

void progress_start(progress *progress) {
    *progress = (struct progress){.least_left = (float)VAST, .record_left = (float)VAST};
}

static double speed_of(const steering *steering) {
    return vec2_length(vec2_unpack(steering->body->motion.velocity));
}

/// Ends the move, unless it is of a kind that never ends.
static void give_up(steering *steering) {
    body *body = steering->body;
    if (body->order.kind == ORDER_FOLLOW || body->order.kind == ORDER_ESCORT)
        progress_start(&body->progress);
    else
        steering_report(steering, REPORT_BLOCKED);
}

/// `share` is how much of the time since the last look counts as idle.
static void check_patience(steering *steering, double share) {
    progress *progress = &steering->body->progress;
    progress->idle_time += (float)(share * LOOK_SECONDS);
    if (progress->idle_time > IDLE_SECONDS || progress->setbacks > MOST_SETBACKS) give_up(steering);
}

/// Whether the body has come as near to its goal as others will let it.
static bool should_settle(const steering *steering, const preference *preference) {
    const body *body = steering->body;
    const progress *progress = &body->progress;
    if (routing_is_outdated(body)) return false;

    // A wall may bar the way round to a free place.
    if (progress->met == 0)
        return body->arrival.state == ARRIVAL_CIRCLING && progress->stuck_time > JOSTLING_SECONDS;

    bool is_next_to_goal = preference->left < steering->build->size && !body->route.is_part &&
                           body->order.kind != ORDER_APPROACH;
    if (is_next_to_goal && progress->stuck_time > NEAR_GOAL_SECONDS) return true;

    bool jostles = body->arrival.state != ARRIVAL_APPROACHING || progress->met & MET_TRAFFIC;
    return progress->met & MET_GOAL_TAKEN &&
           progress->stuck_time > (jostles ? JOSTLING_SECONDS : BEHIND_OTHERS_SECONDS);
}

/// How fast what the body has met makes it try another route, from 0 to 1.
static double hindrance(const steering *steering) {
    const progress *progress = &steering->body->progress;
    if (progress->met & MET_FIXTURE) return progress->met & MET_TRAFFIC ? 0.5 : 1;
    if (progress->queue_head == HEAD_IS_BARRED) return 0.5;

    // Whatever stops a body that has met nobody, another route may miss it.
    return progress->met == 0 && speed_of(steering) < steering->build->speed / 10 ? 0.5 : 0;
}

/// Whether a body that has no detours left should give up at once. It may have spent them further back, and
/// one that only outranks it can still be asked to make way.
static bool is_hopeless(const steering *steering) {
    const body *body = steering->body;
    if (body->progress.stuck_time < MOST_DETOURS * DETOUR_SECONDS) return false;

    uint32_t blocker = body->right_of_way.blocker;
    return blocker == NONE || steering->crowd->now[blocker].flags & FIXED ||
           body->progress.queue_head == HEAD_IS_BARRED;
}

static void review_stuck(steering *steering, const preference *preference) {
    body *body = steering->body;
    progress *progress = &body->progress;
    bool is_walking = speed_of(steering) > steering->build->speed / 3;
    bool is_circling = is_walking && body->arrival.state == ARRIVAL_CIRCLING;
    progress->stuck_time += (float)(is_circling ? CIRCLING_SHARE * LOOK_SECONDS : LOOK_SECONDS);
    following_note_stray(&body->following);
    if (should_settle(steering, preference)) {
        arrival_settle(steering);
        return;
    }

    progress->hindered_time += (float)(LOOK_SECONDS * hindrance(steering));
    if (progress->hindered_time < DETOUR_SECONDS) {
        bool is_idle =
            body->right_of_way.blocker == NONE ? !is_walking : progress->queue_head != HEAD_GETS_ON;
        check_patience(steering, is_idle ? 1 : is_walking * WALKING_IDLE_SHARE);
        return;
    }

    progress->hindered_time = 0;
    if (progress->detours < MOST_DETOURS) {
        if (progress->detours++ == 0)
            progress->setbacks = (uint8_t)lesser(progress->setbacks + DETOUR_SETBACKS, UINT8_MAX);
        routing_request_detour(steering);
    } else if (is_hopeless(steering)) {
        give_up(steering);
    }
}

/// No record holds for long while the goal moves.
static bool has_still_goal(const steering *steering) {
    const order *order = &steering->body->order;
    if (order->kind != ORDER_APPROACH) return order->kind == ORDER_GO_TO;
    return vec2_is_zero(vec2_unpack(steering->crowd->now[order->target].velocity));
}

static void note_progress(steering *steering, double left, double enough) {
    body *body = steering->body;
    progress *progress = &body->progress;
    bool has_met_standers = progress->met & (MET_FIXTURE | MET_STANDER | MET_GOAL_TAKEN);
    if (progress->stuck_time == 0 && !has_met_standers && !routing_is_on_detour(body)) progress->detours = 0;

    // Setting out afresh is no progress in itself.
    bool has_set_out = progress->least_left == (float)VAST;
    progress->least_left = narrow(left);
    if (has_set_out) return;
    progress->stuck_time = progress->hindered_time = 0;
    progress->queue_head = HEAD_GETS_ON;

    if (left >= progress->record_left - enough && has_still_goal(steering)) return;
    progress->record_left = narrow(left);
    progress->idle_time = 0;
    progress->setbacks = 0;
}

void progress_review(steering *steering, const preference *preference) {
    body *body = steering->body;
    progress *progress = &body->progress;
    const body_build *build = steering->build;

    if (body->arrival.state == ARRIVAL_SETTLED) {
        progress_start(progress);
    } else if (preference->speed > 0 && preference->left < INFINITY && !steering_has_reported(steering)) {
        // A slow body is given the time that it needs.
        double enough = lesser(PROGRESS_SIZES * build->size, build->speed * LOOK_SECONDS);
        double left = preference->left + body->route.rest;
        bool keeps_up = body->following.is_direct && progress->met == 0 && left < build->size;
        if (left < progress->least_left - enough || keeps_up)
            note_progress(steering, left, enough);
        else if (progress->met != 0 || !is_driven(body))
            review_stuck(steering, preference);
    }
    progress->met = 0;
}

void progress_review_wait(steering *steering, bool is_idle) {
    progress *progress = &steering->body->progress;
    progress->met = 0;
    progress->stuck_time = progress->hindered_time = 0;
    progress_set_out(progress);
    if (!steering_has_reported(steering)) check_patience(steering, is_idle ? 1 : 0);
}
