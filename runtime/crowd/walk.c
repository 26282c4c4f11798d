// One body's step.
#include "crowd/walker.h"

/// A driven body that the host has not placed for this many seconds is taken to have stopped.
static const double DRIVE_SECONDS = 0.25;
/// The share of its speed at which a leader waits for its escort.
static const double WAITING_PACE = 0.75;
/// Sliding along others takes speed from a body; it may make up this many times what is left.
static const double DRIVE_MEMORY = 0.3;
static const double HELD_PACE = 1;
static const double KEEP_RIGHT = 2;
static const double FIDGET = 0.4;
static const double EAGER = 0.1;
static const double SLIDE_GAIN = 1.3;

static vec2 wanted_velocity(walker *walker, const wish *wish) {
    const body *body = walker->body;
    if (!has_order(body)) return rest_velocity(walker);
    vec2 wanted = vec2_turn(vec2_scale(wish->direction, wish->speed), vec2_unpack(body->swerve));
    if (body->traffic > 0) {
        double held = clamp(
            1 - HELD_PACE * vec2_dot(plan(body->velocity), wish->direction) / walker->build->speed, 0, 1);
        wanted = vec2_at_most(vec2_along(wanted, vec2_left(wish->direction),
                                         -KEEP_RIGHT * held * wish->speed * body->traffic / 255),
                              wish->speed);
    }
    if (walker->build->swarm_range == 0) return wanted;
    // The swarm's pull fades as the body brakes for its goal, and never turns it back.
    return vec2_at_most(vec2_add(wanted, vec2_at_most(vec2_unpack(body->drift), 0.8 * wish->speed)),
                        wish->speed);
}

static vec2 accelerate(const walker *walker, vec2 to) {
    vec2 from = vec2_unpack(walker->body->drive);
    vec2 change = vec2_sub(to, from);
    double most = walker->build->acceleration * walker->dt, square = vec2_square(change);
    return square <= most * most ? to : vec2_along(from, change, most / sqrt(square));
}

/// The velocity for this step. Sets the body's intent.
static vec2 steer(walker *walker, const wish *wish, vec2 wanted, contacts *contacts) {
    double speed = walker->build->speed;
    vec2 aim = wanted;
    if (contacts->count > 0 || !vec2_is_zero(contacts->apart)) {
        vec2 apart = vec2_at_most(contacts->apart, speed);
        wanted = vec2_along(vec2_add(apart, contacts->sidestep), wanted, 1 - vec2_length(apart) / speed);
        vec2 free = wanted;
        wanted = solver_nearest(contacts->yielding, contacts->yielding_count, free, speed);
        if (contacts->queues) {
            double headway = vec2_dot(wanted, free) / (vec2_square(free) + 1e-300);
            if (headway < FIDGET)
                wanted = solver_nearest(contacts->yielding, contacts->yielding_count,
                                        vec2_scale(free, greater(headway / FIDGET, EAGER)), speed);
        }
        aim = solver_nearest(contacts->easing, contacts->count, vec2_scale(wanted, SLIDE_GAIN),
                             vec2_length(wanted));
        walker->body->flags |= STRAYED;
    }
    walker->me->intent = vec2_pack(wanted);
    vec2 velocity = accelerate(walker, aim);
    walker->body->drive = vec2_pack(velocity);
    if (wish->stops && wish->straight < speed * walker->dt) {
        contacts->hard[contacts->count] = (limit){wish->direction, wish->straight / walker->dt};
        contacts->allowance[contacts->count++] = INFINITY;
    }
    return solver_nearest(contacts->hard, contacts->count, velocity, speed);
}

/// The mesh has the last word; and where a wall turns the body toward another, it stops short.
static void move(walker *walker, vec2 velocity, const contacts *contacts) {
    body *body = walker->body;
    nav_spot from = body->spot;
    double dt = walker->dt;
    if (vec2_is_zero(velocity) || from.face == NONE) {
        body->velocity = (vec3){0, 0, 0};
        return;
    }
    vec2 to = vec2_along(plan(from.at), velocity, dt);
    nav_slide_priced(walker->build->mesh, &body->spot, to, walker->build->prices, walker->build->price_count);
    if (body->spot.at.x != to.x || body->spot.at.y != to.y) {
        velocity = vec2_scale(vec2_sub(plan(body->spot.at), plan(from.at)), 1 / dt);
        double share = lesser(walker->build->speed / vec2_length(velocity), 1);
        for (uint32_t i = 0; i < contacts->count; i++) {
            double toward = vec2_dot(velocity, contacts->hard[i].normal);
            double most = contacts->hard[i].most + contacts->allowance[i];
            if (toward * share > most) share = most / toward;
        }
        if (share < 1 - 1e-6) {
            body->spot = from;
            nav_walk(walker->build->mesh, &body->spot, vec2_along(plan(from.at), velocity, share * dt));
            velocity = vec2_scale(vec2_sub(plan(body->spot.at), plan(from.at)), 1 / dt);
        }
        velocity = vec2_at_most(velocity, walker->build->speed);
        body->flags |= STRAYED;
    }
    body->velocity =
        (vec3){velocity.x, velocity.y, body->spot.at.z == from.at.z ? 0 : (body->spot.at.z - from.at.z) / dt};
}

/// A body faces the way that it walks; but backing away or edging aside, it keeps its eyes on its route.
static void turn(walker *walker, const wish *wish) {
    body *body = walker->body;
    vec2 facing = vec2_unpack(body->facing), to;
    if (body->flags & TURNING) {
        to = vec2_unpack(body->turn_to);
    } else if (walker->was->flags & DRIVEN) {
        return;
    } else if (wish->speed > 0) {
        vec2 velocity = plan(body->velocity);
        double forward = vec2_dot(velocity, wish->direction);
        to = vec2_unit_or(vec2_along(velocity, wish->direction, greater(wish->speed / 2 - forward, 0) * 2),
                          wish->direction);
    } else if (body->flags & ON_LINK || (walker->build->swarm_range > 0 && !has_order(body))) {
        to = vec2_unit_or(plan(body->velocity), facing);
    } else {
        return;
    }
    double angle = lesser(walker->build->traits.turn_rate * RADIANS_PER_DEGREE * walker->dt, PI);
    if (angle != walker->turn_angle) walker->turn_angle = angle, walker->turn = vec2_from_angle(angle);
    facing = vec2_turn_toward(facing, to, walker->turn);
    if ((facing.x == to.x && facing.y == to.y) || angle == 0) body->flags &= ~(uint32_t)TURNING;
    body->facing = vec2_pack(facing);
}

static wish look_and_wish(walker *walker, view *view) {
    body *body = walker->body;
    bool due = body->look_in <= 0;
    if (due) body->look_in = (float)greater(body->look_in + LOOK_SECONDS, 0);
    body->flags &= ~(uint32_t)LOOK_NOW;
    look_around(walker, view);
    if (walker->build->swarm_range > 0) group_swarm(walker, view);
    if (!has_order(body) || walker_has_reported(walker) || body->flags & AT_LINK) return goal_wish(walker);
    goal_review(walker);
    berth_review(walker, view);
    wish wish = goal_wish(walker);
    if (due) progress_review(walker, &wish);
    avoid_choose(walker, view, &wish);
    return wish;
}

static void weigh_contacts(walker *walker, view *view, bool has_looked, vec2 wanted, contacts *contacts) {
    const body *body = walker->body;
    if (!(body->flags & CROWDED)) {
        contact_weigh(walker, body->close, body->close_count, wanted, contacts);
        return;
    }
    if (!has_looked) look_close(walker, view);
    uint32_t slots[MOST_CONTACTS];
    for (uint32_t i = 0; i < view->close_count; i++) slots[i] = view->seen[i].slot;
    contact_weigh(walker, slots, view->close_count, wanted, contacts);
}

static void walk_on_floor(walker *walker) {
    body *body = walker->body;
    presence *me = walker->me;
    view view;
    bool looks = body->look_in <= 0 || body->flags & LOOK_NOW;
    wish wish = looks ? look_and_wish(walker, &view) : goal_wish(walker);
    if (body->pace_until > walker->crowd->time)
        wish.speed = lesser(wish.speed, WAITING_PACE * walker->build->speed);
    if (looks) body->bend = vec2_pack(follow_bend(walker));
    me->wish = vec2_pack(
        vec2_scale(vec2_is_zero(vec2_unpack(body->bend))
                       ? wish.direction
                       : vec2_unit_or(vec2_add(wish.direction, vec2_unpack(body->bend)), wish.direction),
                   wish.speed));
    if (wish.speed > 0) me->flags |= WALKING;
    vec2 wanted = wanted_velocity(walker, &wish), velocity = {0, 0};
    contacts contacts;
    weigh_contacts(walker, &view, looks, wanted, &contacts);
    me->intent = (vec2f){0, 0};
    bool rooted =
        walker->build->speed == 0 || body->flags & AT_LINK || (me->flags & DRIVEN && wish.speed == 0);
    if (!rooted) velocity = steer(walker, &wish, wanted, &contacts);
    body->desired = me->flags & DRIVEN ? vec2_pack(velocity) : me->intent;
    if (!(me->flags & DRIVEN)) move(walker, velocity, &contacts);
    vec2 kept = me->flags & DRIVEN ? velocity : plan(body->velocity);
    body->drive =
        vec2_pack(contacts.count == 0 || rooted
                      ? kept
                      : vec2_along(vec2_unpack(body->drive), vec2_sub(kept, vec2_unpack(body->drive)),
                                   walker->dt / (walker->dt + DRIVE_MEMORY)));
    turn(walker, &wish);
}

static void walk_on_link(walker *walker) {
    vec3 velocity = follow_cross_link(walker);
    if (!(walker->me->flags & DRIVEN)) walker->body->velocity = velocity;
    walker->body->desired = walker->me->wish = walker->me->intent = vec2_pack(plan(velocity));
    walker->me->flags |= WALKING;
    turn(walker, &(wish){0});
}

static void show(walker *walker) {
    body *body = walker->body;
    presence *me = walker->me;
    if (me->flags & DRIVEN) {
        if (walker->crowd->time - body->driven_at >= DRIVE_SECONDS) {
            me->velocity = (vec2f){0, 0};
            if (!(body->flags & TOLD_VELOCITY)) body->velocity = (vec3){0, 0, 0};
        }
        me->intent = me->velocity;
    } else {
        me->at = plan(body->spot.at);
        me->z = (float)body->spot.at.z;
        me->velocity = vec2_pack(plan(body->velocity));
        if (grid_is_stale(&walker->crowd->grid, walker->slot, me->at)) walker->errand.flags |= ERRAND_REFILE;
    }
    if (me->radius > 0 && !(body->flags & ON_LINK)) me->flags |= SOLID;
    if (me->flags & DRIVEN || walker->build->speed == 0 || body->flags & AT_LINK) me->flags |= FIXED;
}

void walk_step(walker *walker) {
    body *body = walker->body;
    *walker->me = *walker->was;
    walker->me->flags &= DRIVEN;
    walker->errand = (errand){.body = walker->slot, .wake = NONE};
    body->look_in -= (float)walker->dt;
    if (has_order(body) && goal_is_gone(walker->crowd, body)) walker_report(walker, REPORT_GONE);
    if (body->flags & ON_LINK)
        walk_on_link(walker);
    else
        walk_on_floor(walker);
    show(walker);
    if (!has_order(body)) rest_review(walker);
}
