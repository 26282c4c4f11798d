// Turns each contact into half-planes of velocity, and solves for the velocity that is nearest to the wanted
// one.
#include "crowd/contacts.h"

#include "crowd/arrival.h"
#include "crowd/following.h"
#include "crowd/goal.h"
#include "crowd/motion.h"
#include "crowd/poise.h"
#include "crowd/progress.h"
#include "crowd/right_of_way.h"

/// Seconds in which a body that gives way lets a gap close, and in which overlapping bodies part.
static const double YIELD_SECONDS = 0.12;
static const double PARTING_SECONDS = 0.1;
/// However slight an overlap, a body leaves it at this share of its speed.
static const double LEAST_PARTING = 0.05;
/// The room that a body leaves before one that it follows and one that it makes way for, as shares of the two
/// radii. It shrinks by ROOM_FADE as the other gets up to speed.
static const double FOLLOWING_ROOM = 0.2;
static const double YIELDING_ROOM = 0.1;
static const double ROOM_FADE = 1.4;
/// At the mouth of a lane it leaves this much more, and backs as fast as it must, so that the first can turn
/// in.
static const double MOUTH_ROOM = 0.2;
/// How far a follower believes the one in front that it will go on, and that it will back.
static const double TRUST = 0.85;
static const double HEED = 0.75;
/// A follower backs at no more than this share of its speed, and BACKING_GROWTH more for each second that it
/// has been stuck; unless the one in front is making way.
static const double BACKING = 0.1;
static const double BACKING_GROWTH = 0.025;
/// How hard a body steps off the line of one that it makes way for, and away from a wall in a crush.
static const double SIDESTEP = 0.7;
static const double WALL_SHYNESS = 0.3;
/// One that is on that line, to within this sine, steps to the left of it.
static const double ON_THE_LINE = 0.05;
/// Sliding along others takes speed from a body. It may make up this many times what is left.
static const double SLIDE_GAIN = 1.8;
/// It brakes for the speed that the other will have in this many seconds, so that a file starts off together.
static const double FORESIGHT_SECONDS = 0.1;
/// A neighbour that moves at less than this share of the body's speed stands.
static const double STANDING_SPEED = 0.1;
/// After so many seconds without progress, one that is within this cosine of ahead may count as a blocker.
static const double WEDGED_SECONDS = 2;
static const double BESIDE = -0.6;
/// One that shuffles along a ring gets back on to it in this many seconds. The ring is this share of its
/// reach.
static const double RING_SECONDS = 0.25;
static const double RING_SHARE = 0.99;

/// All that the contacts ask of a body's velocity.
typedef struct bounds {
    /// On its intent: walls, the two sides of a ring, and those that it gives way to.
    half_plane yielding[MOST_WALLS + 2 + MOST_CONTACTS];
    /// On the velocity that it chooses, which must brake in time for every wall and body.
    half_plane braking[MOST_WALLS + MOST_CONTACTS];
    uint32_t yielding_count, braking_count;
    vec2 apart;    ///< The velocity that takes it out of overlaps.
    vec2 sidestep; ///< The velocity that takes it off the line of those that it makes way for.
} bounds;

/// Two bodies on one point part along a line that both work out alike.
static vec2 parting_line(uint32_t slot, uint32_t other) {
    uint64_t bits = random_mix(slot < other ? (uint64_t)slot << 32 | other : (uint64_t)other << 32 | slot);
    const double middle = UINT16_MAX / 2.0;
    vec2 line = {(double)(bits & UINT16_MAX) - middle, (double)(bits >> 16 & UINT16_MAX) - middle};
    return vec2_scale(line, (slot < other ? 1 : -1) / vec2_length(line));
}

/// How near a neighbour must be to count as a contact. Those who walk along together must be very near.
static double contact_range(const steering *steering, const presence *other) {
    const presence *me = steering->was;
    vec2 closing = vec2_sub(vec2_unpack(me->intent), vec2_unpack(other->intent));
    double seconds =
        (me->flags | other->flags) & DRIVEN ? 4 * YIELD_SECONDS : YIELD_SECONDS + DECISION_SECONDS;
    double speed = fabs(closing.x) + fabs(closing.y) + steering->build->speed / 4;
    return (me->radius + other->radius) * (1 + FOLLOWING_ROOM) + speed * seconds;
}

static contact make_contact(const steering *steering, uint32_t slot, vec2 offset) {
    const presence *me = steering->was;
    const presence *other = &steering->crowd->now[slot];
    double radii = me->radius + other->radius;
    double distance = vec2_length(offset);
    bool is_on_same_point = distance <= radii * 1e-9;
    bool shares_goal = me->flags & other->flags & NEAR_GOAL && arrival_shares_goal(steering, slot);
    bool both_travel = me->flags & other->flags & WALKING && !shares_goal;
    double alignment = both_travel ? vec2_dot(course_of(me), course_of(other)) : NOT_ALIGNED;

    // Two who come to a mouth from its two sides face each other, but are not opposed.
    if (both_travel && me->flags & other->flags & ADMITTED) alignment = 1;
    return (contact){
        .other = other,
        .slot = slot,
        .normal = is_on_same_point ? parting_line(steering->slot, slot) : vec2_scale(offset, 1 / distance),
        .gap = distance - radii * (1 - CONTACT_SLOP),
        .radii = radii,
        .shares_goal = shares_goal,
        .alignment = alignment,
    };
}

/// Lists the contacts, and marks the close neighbours that the body could touch before it next decides.
static uint32_t find_contacts(steering *steering, contact *found) {
    const presence *me = steering->was;
    uint32_t count = 0;
    uint32_t before_decision = 0;
    uint32_t before_look = 0;
    for (uint32_t i = 0; i < steering->close_count; i++) {
        const presence *other = &steering->crowd->now[steering->close[i]];
        vec2 offset = vec2_sub(other->at, me->at);
        double square = vec2_square(offset);
        double closing = coarse_value(me->top_speed) + coarse_value(other->top_speed);
        double soon = me->radius + other->radius + closing * (DECISION_SECONDS + steering->dt);
        double later = soon + closing * DECISION_SECONDS;
        before_decision |= (uint32_t)(square < soon * soon) << i;
        before_look |= (uint32_t)(square < later * later) << i;

        double range = contact_range(steering, other);
        if (square <= range * range && other->flags & SOLID)
            found[count++] = make_contact(steering, steering->close[i], offset);
    }

    // A body with contacts decides between its looks too.
    neighbours_mark_touchable(&steering->body->neighbours, count > 0 ? before_decision : before_look);
    return count;
}

/// The fastest that the body may close a gap.
static double closing_speed(const steering *steering, double gap) {
    if (gap <= 0) return 0;
    return lesser(sqrt(2 * steering->build->acceleration * gap), gap * (1 / DECISION_SECONDS));
}

static void note_obstruction(steering *steering, const contact *contact, relation relation, bool is_in_way) {
    const presence *other = contact->other;
    body *body = steering->body;
    double standing_speed = STANDING_SPEED * steering->build->speed;
    bool stands = !(other->flags & (WALKING | WAITING)) &&
                  vec2_square(vec2_unpack(other->velocity)) < standing_speed * standing_speed;
    if (stands && !is_in_way) return;

    obstruction met = MET_TRAFFIC;
    if (stands) {
        bool is_goal = contact->slot == body->order.target ||
                       arrival_has_taken_goal(steering->crowd, contact->slot, steering->slot);
        met = relation == SKIRTS ? MET_FIXTURE : MET_STANDER;
        if (is_goal) met = MET_GOAL_TAKEN;
    }
    progress_note_obstruction(&body->progress, met);
}

/// Has the body walk out of one that it overlaps.
static void part(steering *steering, const contact *contact, bounds *bounds, encounters *encounters) {
    const presence *other = contact->other;
    if (!(steering->was->flags & DRIVEN)) {
        double speed = steering->build->speed;
        double parting = lesser(-contact->gap / PARTING_SECONDS + LEAST_PARTING * speed, speed);
        bounds->apart = vec2_along(bounds->apart, contact->normal, -parting);
        if (other->flags & DRIVEN) right_of_way_note_backing(contact, encounters);
    }

    encounters->depth = greater(encounters->depth, -contact->gap / contact->radii);
    if ((other->flags & (ASLEEP | FIXED)) == ASLEEP) steering->request.wake = contact->slot;
}

/// The fastest that the body may go toward one that it has to go round.
static double skirting_speed(const steering *steering, const contact *contact) {
    double theirs = vec2_dot(vec2_unpack(contact->other->intent), contact->normal);
    if (!(contact->other->flags & DRIVEN) || theirs >= 0)
        return greater(theirs, 0) + closing_speed(steering, contact->gap);

    // A driven body does not wait for the way to clear.
    double lost = -theirs * (DECISION_SECONDS - theirs / steering->build->acceleration / 2);
    return theirs + (contact->gap - lost) / (2 * YIELD_SECONDS);
}

/// The fastest that the body may go toward one that has the right of way.
static double yielding_speed(const steering *steering, const contact *contact, relation relation) {
    if (relation == SKIRTS) return skirting_speed(steering, contact);

    const presence *other = contact->other;
    double speed = steering->build->speed;
    vec2 velocity = vec2_unpack(other->velocity);
    bool is_at_mouth = steering->was->flags & other->flags & ADMITTED;
    double room = 0;
    if (other->flags & WALKING) {
        double fade = greater(1 - ROOM_FADE * fabs(vec2_dot(velocity, course_of(other))) / speed, 0);
        room = (relation == FOLLOWS ? FOLLOWING_ROOM : YIELDING_ROOM) * contact->radii * fade;
        if (is_at_mouth) room += MOUTH_ROOM * contact->radii * fade;
    }

    double theirs = vec2_dot(vec2_unpack(other->intent), contact->normal);
    if (relation == FOLLOWS) {
        double actual = vec2_dot(velocity, contact->normal);
        theirs = actual + (theirs - actual) * (theirs > actual ? TRUST : HEED);
    }

    double most = theirs + (contact->gap - room - fabs(theirs) * steering->dt / 2) * (1 / YIELD_SECONDS);
    if (relation == YIELDS || other->flags & MAKING_WAY || is_at_mouth) return most;
    return greater(most, -(BACKING + BACKING_GROWTH * stuck_time_of(steering->body)) * speed);
}

/// Keeps the body's intent clear of one that has the right of way, and steps off its line if it comes on.
static void give_way(const steering *steering, const contact *contact, relation relation, bounds *bounds,
                     encounters *encounters) {
    double most = yielding_speed(steering, contact, relation);
    bounds->yielding[bounds->yielding_count++] = (half_plane){contact->normal, most};

    vec2 line = vec2_unpack(contact->other->intent);
    if (most >= 0 || relation == FOLLOWS || vec2_dot(line, contact->normal) >= 0) return;
    right_of_way_note_backing(contact, encounters);

    line = vec2_unit_or(line, line);
    double side = vec2_cross(line, contact->normal) > ON_THE_LINE ? -1 : 1;
    double speed = SIDESTEP * lesser(-most, steering->build->speed);
    bounds->sidestep = vec2_along(bounds->sidestep, vec2_left(line), side * speed);
}

/// Makes the contact the body's blocker, if it takes more of the preferred velocity than any other has.
static void weigh_blocker(const preference *preference, const contact *contact, double allowed,
                          encounters *encounters) {
    double ahead = vec2_dot(preference->direction, contact->normal);
    double blocking = (preference->speed * ahead - allowed) * ahead;
    if (ahead <= 0 || blocking <= encounters->blocking) return;
    encounters->blocker = contact->slot;
    encounters->blocking = blocking;
}

/// A body that is stuck with nobody ahead of it is wedged between a wall and somebody beside it.
static uint32_t find_wedger(const steering *steering, const preference *preference, const contact *contacts,
                            uint32_t count) {
    if (stuck_time_of(steering->body) < WEDGED_SECONDS || preference->speed == 0) return NONE;

    uint32_t wedger = NONE;
    double most_ahead = BESIDE;
    for (const contact *contact = contacts; contact < contacts + count; contact++) {
        double ahead = vec2_dot(preference->direction, contact->normal);
        if (contact->gap > YIELDING_ROOM * contact->radii || ahead <= most_ahead) continue;
        most_ahead = ahead;
        wedger = contact->slot;
    }
    return wedger;
}

static void weigh(steering *steering, const contact *contact, const preference *preference, vec2 wanted,
                  bounds *bounds, encounters *encounters) {
    const presence *other = contact->other;
    if (contact->gap < -OVERLAP * contact->radii) {
        part(steering, contact, bounds, encounters);
        if (contact->gap < -PILE * contact->radii) return;

        // Two who stand have nothing to settle but the overlap.
        if (!((steering->was->flags | other->flags) & WALKING)) {
            bounds->braking[bounds->braking_count++] = (half_plane){contact->normal, 0};
            return;
        }
    }

    // Whoever has the right of way, the body brakes in time.
    double receding = greater(vec2_dot(vec2_unpack(other->velocity), contact->normal), 0);
    double meant = vec2_dot(vec2_unpack(other->intent), contact->normal);
    double gain = clamp(meant - receding, 0, steering->build->acceleration * FORESIGHT_SECONDS);
    double most = receding + gain + closing_speed(steering, contact->gap);
    bounds->braking[bounds->braking_count++] = (half_plane){contact->normal, most};

    relation relation = right_of_way_relate(steering, contact);
    double room = greater(contact->gap, 0) * (1 / YIELD_SECONDS);
    bool is_in_way = vec2_dot(wanted, contact->normal) > room + receding;
    double beyond_room = greater(contact->gap - FOLLOWING_ROOM * contact->radii, 0) * (1 / YIELD_SECONDS);
    weigh_blocker(preference, contact, beyond_room + receding, encounters);
    if (has_order(steering->body)) note_obstruction(steering, contact, relation, is_in_way);
    if (contact->alignment != NOT_ALIGNED)
        right_of_way_note_walker(steering, contact, is_in_way || -meant > room, encounters);

    if (relation != PRESSES) {
        give_way(steering, contact, relation, bounds, encounters);
        return;
    }
    double pressing = vec2_dot(vec2_unpack(steering->was->intent), contact->normal);
    if (other->flags & ASLEEP && pressing > (steering->was->flags & DRIVEN ? room / 4 : room))
        steering->request.wake = contact->slot;
}

static void mind_walls(const steering *steering, const preference *preference, bounds *bounds) {
    uint32_t count = motion_wall_planes(steering, DECISION_SECONDS, bounds->yielding);
    bounds->yielding_count = bounds->braking_count = count;

    // Its goal may be right by the wall.
    bool is_stopping = preference->stops && preference->straight < 2 * steering->build->size;
    bool is_shy = steering->shown->flags & WALKING && !is_stopping;
    for (uint32_t i = 0; i < count; i++) {
        half_plane wall = bounds->braking[i] = bounds->yielding[i];
        double shyness = WALL_SHYNESS * (steering->build->speed - wall.most);
        if (is_shy) bounds->sidestep = vec2_along(bounds->sidestep, wall.normal, -shyness);
    }
}

/// One that shuffles along the ring round a target keeps its distance from the middle.
static void mind_ring(const steering *steering, bounds *bounds) {
    const body *body = steering->body;
    if (!(steering->was->flags & SHUFFLING) || is_arriving(body, ARRIVAL_WEDGING)) return;
    if (body->order.target == NONE || goal_is_gone(steering->crowd, body)) return;

    const presence *target = &steering->crowd->now[body->order.target];
    vec2 offset = vec2_sub(target->at, steering->was->at);
    double reach = greater(steering->build->traits.stop_distance, steering->was->radius + target->radius);
    double outside = vec2_length(offset) - RING_SHARE * reach;
    if (outside > steering->build->size) return;

    const double leeway = 1.5;
    vec2 inward = vec2_unit_or(offset, (vec2){1, 0});
    double closing = outside / RING_SECONDS;
    bounds->yielding[bounds->yielding_count++] = (half_plane){inward, closing};
    bounds->yielding[bounds->yielding_count++] =
        (half_plane){vec2_scale(inward, -1), greater(-closing, 0) * leeway};
}

static decision solve(const steering *steering, const bounds *bounds, vec2 wanted) {
    double speed = steering->build->speed;
    if (speed == 0) return (decision){.has_contacts = true};

    // Getting out of an overlap comes before going anywhere.
    vec2 apart = vec2_at_most(bounds->apart, speed);
    vec2 blend = vec2_is_zero(apart) ? wanted : vec2_along(apart, wanted, 1 - vec2_length(apart) / speed);
    vec2 intent =
        solver_nearest(bounds->yielding, bounds->yielding_count, vec2_add(blend, bounds->sidestep), speed);

    // A standing body does not creep.
    double length = vec2_length(intent);
    bool stands = !(steering->shown->flags & WALKING) && vec2_is_zero(wanted);
    if (stands && length < speed / 100) return (decision){.has_contacts = true};

    vec2 chosen =
        solver_nearest(bounds->braking, bounds->braking_count, vec2_scale(intent, SLIDE_GAIN), length);
    return (decision){intent, chosen, true};
}

decision contacts_decide(steering *steering, const preference *preference, vec2 wanted) {
    contact found[MOST_CONTACTS];
    uint32_t count = find_contacts(steering, found);
    encounters encounters = {.blocker = NONE};
    decision decision = {wanted, wanted, false};

    if (count > 0) {
        bounds bounds;
        bounds.apart = bounds.sidestep = (vec2){0, 0};
        mind_walls(steering, preference, &bounds);
        mind_ring(steering, &bounds);
        for (uint32_t i = 0; i < count; i++)
            weigh(steering, &found[i], preference, wanted, &bounds, &encounters);
        if (encounters.blocker == NONE) encounters.blocker = find_wedger(steering, preference, found, count);
        decision = solve(steering, &bounds, wanted);
        following_note_stray(&steering->body->following);
    }

    right_of_way_update(steering, &encounters);
    decision.chosen = poise_steady(steering, &encounters, decision.has_contacts, decision.chosen);
    return decision;
}
