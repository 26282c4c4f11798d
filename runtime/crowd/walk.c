// One body's step. It looks around ten times a second, decides how to move at each look and, among others or
// at a corner, once between; and in every step it takes a stride.
#include "crowd/walker.h"

/// A driven body that the host has not placed for this many seconds is taken to have stopped.
static const double DRIVEN_SECONDS = 0.25;
/// The share of its speed at which a leader waits for its escort.
static const double WAITING_PACE = 0.75;
/// How hard a body that is held up by oncoming traffic bears to its right, and how fast that eases as it gets
/// going again.
static const double KEEP_RIGHT = 1.7;
static const double HELD_EASING = 1.1;

static vec2 wanted_velocity(walker *walker, const wish *wish) {
    const body *body = walker->body;
    if (!has_order(body)) return rest_velocity(walker);
    if (body->deferring > 0 && wish->speed > 0) return (vec2){0, 0};
    vec2 wanted = vec2_turn(vec2_scale(wish->direction, wish->speed), vec2_unpack(body->swerve));
    if (body->traffic > 0 && wish->speed > 0) {
        double going = vec2_dot(vec2_unpack(body->velocity), wish->direction) / wish->speed;
        double bearing = KEEP_RIGHT * body->traffic *
                         lesser(wish->left / (BERTH_SIZES * walker->build->size), 1) *
                         clamp(1 - HELD_EASING * going, 0, 1);
        wanted = vec2_along(wanted, vec2_left(wish->direction), -bearing * wish->speed);
    }
    // The swarm's pull fades as the body brakes for its goal, and never turns it back.
    if (walker->build->swarm_range > 0 && !is_escort(body))
        wanted = vec2_add(wanted, vec2_at_most(vec2_unpack(body->single.drift), 0.8 * wish->speed));
    return vec2_at_most(wanted, wish->speed);
}

static wish look_and_wish(walker *walker, view *view) {
    body *body = walker->body;
    bool due = body->look_in <= 0, far = body->flags & LOOK_NOW || body->looks % 2 == 0;
    if (due) body->look_in = (float)greater(body->look_in + LOOK_SECONDS, 0), body->looks++;
    // Something has cut short a skipped look.
    if (body->look_in > LOOK_SECONDS) body->look_in -= (float)LOOK_SECONDS, body->looks--;
    body->flags &= ~(uint32_t)LOOK_NOW;
    if (body->room < walker->build->speed * LOOK_SECONDS && has_order(body) &&
        !(walker->was->flags & DRIVEN) && !(body->flags & SETTLED))
        body->room = (float)(0.999 * lesser(disc_room(&walker->build->disc, body->spot), VAST));
    look_around(walker, far, view);
    if (far && walker->build->swarm_range > 0 && !is_escort(body)) group_swarm(walker, view);
    if (!has_order(body) || walker_has_reported(walker) || body->flags & AT_LINK) return goal_wish(walker);
    goal_review(walker);
    if (far && body->deferring > 0) rank_watch_lane(walker, view);
    if (far) berth_review(walker, view);
    wish wish = goal_wish(walker);
    if (due) progress_review(walker, &wish);
    if (far) avoid_choose(walker, view, &wish);
    return wish;
}

/// A body faces the way that it walks; but backing away or edging aside, it keeps its eyes on its route.
static void choose_facing(walker *walker, const wish *wish) {
    body *body = walker->body;
    vec2 velocity = vec2_unpack(body->velocity), to;
    if (body->flags & TURNING || walker->was->flags & DRIVEN) return;
    if (wish->speed > 0)
        to = vec2_along(velocity, wish->direction,
                        greater(wish->speed - 2 * vec2_dot(velocity, wish->direction), 0));
    else if (body->flags & ON_LINK || (walker->build->swarm_range > 0 && !has_order(body)))
        to = velocity;
    else
        return;
    body->turn_to = vec2_pack(vec2_unit_or(to, vec2_unpack(body->facing)));
}

static void turn(walker *walker) {
    body *body = walker->body;
    if (body->facing.x != body->turn_to.x || body->facing.y != body->turn_to.y) {
        double angle = lesser(walker->build->traits.turn_rate * RADIANS_PER_DEGREE * walker->dt, PI);
        if (angle != walker->turn_angle) walker->turn_angle = angle, walker->turn = vec2_from_angle(angle);
        if (angle == 0) body->turn_to = body->facing;
        body->facing =
            vec2_pack(vec2_turn_toward(vec2_unpack(body->facing), vec2_unpack(body->turn_to), walker->turn));
    } else {
        body->flags &= ~(uint32_t)TURNING;
    }
}

static void show_wish(walker *walker, const wish *wish) {
    presence *me = walker->me;
    me->flags &= (uint16_t) ~(WALKING | FORCED | NEAR_GOAL | SHUFFLING);
    if (wish->speed > 0 && wish->left < BERTH_SIZES * walker->build->size && !walker->body->route.is_part)
        me->flags |= NEAR_GOAL;
    if (walker->body->flags & WEDGING) me->flags |= SHUFFLING;
    me->pace = (float)wish->speed;
    if (wish->speed > 0) me->flags |= WALKING;
    vec2 bend = vec2_unpack(walker->body->bend);
    set_course(me, vec2_is_zero(bend) ? wish->direction
                                      : vec2_unit_or(vec2_add(wish->direction, bend), wish->direction));
}

/// The `look_in` at which the body is to decide again.
static float next_decision(const walker *walker, const wish *wish, bool has_contacts) {
    const body *body = walker->body;
    double speed = walker->build->speed,
           coasting = speed * speed / walker->build->acceleration + speed * LOOK_SECONDS;
    bool is_near = wish->speed > 0 && wish->straight < coasting;
    bool must_stop = is_near && (wish->stops || body->route.at_link || wish->left < coasting);
    if (must_stop || body->flags & (CROWDED | RETURNING) || walker->was->flags & DRIVEN) return 1;
    bool is_busy =
        has_contacts || is_near || body->order.kind == ORDER_ESCORT || body->order.kind == ORDER_FLEE;
    return is_busy && body->look_in > BEAT_SECONDS ? (float)BEAT_SECONDS : 0;
}

/// One that walks freely to a fixed point, with nobody near, has nothing to decide for a while.
static bool may_skip_look(const walker *walker, const wish *wish) {
    const body *body = walker->body;
    double speed = walker->build->speed;
    return body->flags & LOOKED_LONG && body->close_count == 0 && body->looks % 2 == 1 &&
           body->look_in <= LOOK_SECONDS && body->order.target == NONE && body->stalled == 0 &&
           !(body->flags & REJOINING) &&
           wish->straight > speed * (speed / walker->build->acceleration + 2 * LOOK_SECONDS);
}

static void decide_and_stride(walker *walker) {
    body *body = walker->body;
    view view;
    uint32_t close[MOST_CONTACTS];
    bool looks = body->look_in <= 0 || body->flags & LOOK_NOW;
    walker->has_looked = looks;
    wish wish = looks ? look_and_wish(walker, &view) : goal_wish(walker);
    walker->close_count = body->close_count;
    if (body->flags & CROWDED) {
        if (!looks) look_close(walker, &view);
        for (uint32_t i = 0; i < view.close_count; i++) close[i] = view.seen[i].slot;
        walker->close = close;
        walker->close_count = view.close_count;
    }
    if (!(walker->was->flags & DRIVEN) && body->own.pace_until > walker->crowd->time)
        wish.speed = lesser(wish.speed, WAITING_PACE * walker->build->speed);
    show_wish(walker, &wish);
    choose_facing(walker, &wish);
    decision decision = contact_decide(walker, wanted_velocity(walker, &wish));
    if (body->flags & AT_LINK || (walker->was->flags & DRIVEN && wish.speed == 0)) {
        decision.intent = decision.aim = (vec2){0, 0};
        body->drive = (vec2f){0, 0};
    }
    walker->me->intent = vec2_pack(decision.intent);
    body->aim = vec2_pack_down(decision.aim);
    body->decide_at = next_decision(walker, &wish, decision.has_contacts);
    if (looks && may_skip_look(walker, &wish)) {
        body->look_in += (float)LOOK_SECONDS;
        body->looks++;
        body->flags &= ~(uint32_t)LOOKED_LONG;
    }
    limit stop = {wish.direction, wish.straight / walker->dt};
    stride_take(walker, decision.aim, wish.stops && stop.most < walker->build->speed ? &stop : NULL);
    walker->close = body->close;
}

static void walk_on_link(walker *walker) {
    body *body = walker->body;
    vec3 velocity = follow_cross_link(walker);
    body->room = 0;
    if (!(walker->me->flags & DRIVEN)) body_set_velocity(body, velocity);
    body->drive = body->aim = walker->me->intent = vec2_pack_down(plan(velocity));
    choose_facing(walker, &(wish){0});
}

static void show_standing(walker *walker) {
    body *body = walker->body;
    presence *me = walker->me;
    me->flags &= (uint16_t) ~(SOLID | FIXED | AWAY);
    if (body->flags & HAS_HOME) me->flags |= AWAY;
    if (me->radius > 0 && !(body->flags & ON_LINK)) me->flags |= SOLID;
    if (me->flags & DRIVEN || walker->build->speed == 0 || body->flags & AT_LINK) me->flags |= FIXED;
    if (!(me->flags & DRIVEN)) return;
    if (walker->crowd->time - body->driven.time >= DRIVEN_SECONDS) {
        me->velocity = (vec2f){0, 0};
        if (!(body->flags & TOLD_VELOCITY)) body_set_velocity(body, (vec3){0, 0, 0});
    }
    me->intent = me->velocity;
    me->pace = (float)greater(me->pace, vec2_length(vec2_unpack(me->velocity)));
}

void walk_step(walker *walker) {
    body *body = walker->body;
    presence *me = walker->me;
    *me = *walker->was;
    walker->errand = (errand){.body = walker->slot, .wake = NONE};
    walker->close = body->close;
    walker->close_count = body->close_count;
    body->look_in -= (float)walker->dt;
    body->span += (float)walker->dt;
    if (walker->crowd->has_lost_bodies && has_order(body) && goal_is_gone(walker->crowd, body)) {
        walker_report(walker, REPORT_GONE);
        body->decide_at = 1;
    }
    bool decides = body->look_in <= body->decide_at || body->flags & (LOOK_NOW | ON_LINK);
    if (decides) {
        walker->span = body->span;
        body->span = 0;
        if (body->flags & ON_LINK)
            walk_on_link(walker);
        else
            decide_and_stride(walker);
        show_standing(walker);
    } else {
        me->rank.claim = claim_after(me->rank.claim, walker->dt);
        stride_take(walker, vec2_unpack(body->aim), NULL);
    }
    turn(walker);
    if (!(me->flags & DRIVEN)) {
        me->at = plan(body->spot.at);
        me->z = (float)body->spot.at.z;
        me->velocity = body->velocity;
        if (grid_is_stale(&walker->crowd->grid, walker->slot, me->at)) walker->errand.flags |= ERRAND_REFILE;
    }
    if (decides && !has_order(body)) rest_review(walker);
}
