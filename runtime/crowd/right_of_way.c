// Relates two bodies that touch, and keeps each body's rank.
#include "crowd/right_of_way.h"

#include "crowd/arrival.h"
#include "crowd/goal.h"
#include "crowd/queueing.h"
#include "crowd/rest.h"

/// Between two who go the same way, being faster by the whole of one's speed counts as this far in front, and
/// meaning to be as this far. So a stream is not broken up by those who edge into it, and a close call, once
/// made, stays made.
static const double MOMENTUM = 0.5;
static const double RESOLVE = 0.4;
/// How much further in front one who insists counts, against one abreast of it; and one of higher priority.
static const double INSISTENCE = 1.8;
static const double PRECEDENCE = 0.5;
/// A body that has been stuck for this many seconds insists on going first, in a random half of such spells.
/// That frees two who wedge a door, and lets in one whom a stream keeps out.
static const double INSISTING_SECONDS = 3;

/// Courses within the first cosine make a file, and beyond the second they are oncoming.
static const double SAME_FILE = 0.5;
static const double ONCOMING = -0.55;
/// Word of oncoming traffic comes from those within the first cosine of straight ahead, and from those of the
/// same file within the second. It keeps TRAFFIC_HOP of its strength in each body that passes it on, and
/// fades in TRAFFIC_SECONDS.
static const double TRAFFIC_CONE = 0.75;
static const double FILE_CONE = 0.05;
static const double TRAFFIC_HOP = 0.94;
static const double TRAFFIC_SECONDS = 1.2;
/// How hard a body that traffic holds up bears to its right, and how fast that eases as it gets going again.
static const double KEEP_RIGHT = 1.7;
static const double HELD_EASING = 1.1;

/// Seconds of free walking before seniority lapses, and of being stuck that count as being held up.
static const double CALM_SECONDS = 1;
static const float HELD_SECONDS = 0.5F;
/// Seconds for which others may join a file that has seniority, so that the other side gets its turn.
static const double TURN_SECONDS = 15;
/// A borrowed rank goes through so many bodies of one stream, and so many in all. It loses HOP_SENIORITY in
/// each, so that none outranks the one that it borrowed from.
enum { STREAM_HOPS = 6, MOST_HOPS = 100 };
static const float HOP_SENIORITY = 0.002F;
/// Those who are untying a deadlock outrank every priority, and those who wait their turn none.
static const float HIGHEST_PRIORITY = (float)(2 * VAST);

static bool rank_is_above(rank one, rank other) {
    return one.priority != other.priority ? one.priority > other.priority : one.seniority > other.seniority;
}

/// Of two that are bound for one point, the nearer goes first.
static relation relate_by_distance(const steering *steering, const contact *contact, vec2 point) {
    double lead = squared_distance(steering->was->at, point) - squared_distance(contact->other->at, point);
    return lead > 0 || (lead == 0 && contact->slot < steering->slot) ? FOLLOWS : PRESSES;
}

static relation relate_in_stream(const steering *steering, const contact *contact) {
    const presence *me = steering->was;
    const presence *other = contact->other;
    if ((me->flags ^ other->flags) & MAKING_WAY) return me->flags & MAKING_WAY ? PRESSES : YIELDS;
    if (me->hops != other->hops) return me->hops < other->hops ? PRESSES : YIELDS;

    // At the mouth of a lane the nearer goes first. That orders them all, so no three can wedge each other.
    const queueing *queueing = &steering->body->queueing;
    if (me->flags & other->flags & ADMITTED && queueing->state == QUEUEING_ADMITTED) {
        const lane *lane = &steering->crowd->lanes.items[queueing->lane];
        if (lane->count > 0)
            return relate_by_distance(steering, contact, plan(lane_mouth(lane, queueing->end)));
    }

    vec2 stream = vec2_add(course_of(me), course_of(other));
    vec2 place = vec2_seen(contact->normal, stream);
    vec2 faster = vec2_scale(vec2_sub(vec2_unpack(other->velocity), vec2_unpack(me->velocity)), MOMENTUM);
    faster = vec2_along(faster, vec2_sub(vec2_unpack(other->intent), vec2_unpack(me->intent)), RESOLVE);
    double lead = place.x + 2 * vec2_dot(stream, faster) / greater(me->pace + other->pace, 1 / VAST);

    // Rank only settles a close call. It never lets one push through from behind.
    bool is_abreast = fabs(place.x) < fabs(place.y) && !(me->flags & MAKING_WAY);
    if (is_abreast && (me->flags ^ other->flags) & INSISTING)
        lead += other->flags & INSISTING ? INSISTENCE : -INSISTENCE;
    else if (is_abreast && me->rank.priority != other->rank.priority)
        lead += other->rank.priority > me->rank.priority ? PRECEDENCE : -PRECEDENCE;
    return lead > 0 || (lead == 0 && contact->slot < steering->slot) ? FOLLOWS : PRESSES;
}

/// Whether the body must go round the other, and not ask it to make room.
static bool must_go_round(const steering *steering, const contact *contact) {
    const presence *me = steering->was;
    const presence *other = contact->other;
    const body *body = steering->body;

    // Two driven walkers can give way to each other, through their hosts.
    if (other->flags & FIXED) return !(me->flags & other->flags & DRIVEN && other->flags & WALKING);

    bool is_next_to_wedge = (me->flags & (SHUFFLING | WALKING)) == WALKING && body->order.target != NONE;
    if (other->flags & SHUFFLING && is_next_to_wedge) return true;
    if (other->flags & (WALKING | MAKING_WAY)) return false;
    if (other->rank.priority > me->rank.priority) return true;

    if (!has_order(body)) {
        bool may_press = other->flags & DISPLACED || me->rank.seniority >= BARGING_SENIORITY;
        return body->rest.state == REST_RETURNING && !may_press;
    }
    bool is_polite =
        body->arrival.state != ARRIVAL_WEDGING && !(me->flags & MAKING_WAY) && !body->yielding.retreat;
    return is_polite && arrival_has_taken_goal(steering->crowd, contact->slot, steering->slot);
}

/// Whether a standing body may stay put, because the other is one that goes round it.
static bool may_stand_firm(const steering *steering, const contact *contact) {
    const presence *me = steering->was;
    const presence *other = contact->other;
    if (me->flags & WALKING || other->flags & MAKING_WAY) return false;

    if (other->flags & WALKING) {
        bool is_its_target = steering->crowd->bodies[contact->slot].order.target == steering->slot;
        bool is_its_goal =
            is_its_target || arrival_has_taken_goal(steering->crowd, steering->slot, contact->slot);
        return is_its_goal && !(other->flags & SHUFFLING);
    }

    if (other->rank.seniority == STANDING_SENIORITY)
        return me->rank.seniority == STANDING_SENIORITY && !(me->flags & MAKING_WAY);
    bool is_politely_returning =
        other->rank.seniority >= RETURNING_SENIORITY && other->rank.seniority < BARGING_SENIORITY;
    return is_politely_returning && other->flags & DISPLACED && !(me->flags & DISPLACED);
}

relation right_of_way_relate(const steering *steering, const contact *contact) {
    const presence *me = steering->was;
    const presence *other = contact->other;
    const body *body = steering->body;
    if (must_go_round(steering, contact)) return SKIRTS;

    if (contact->slot == body->order.target && body->order.kind != ORDER_FLEE) {
        if (!(other->flags & WALKING)) return SKIRTS;
        if (!has_order(body) || vec2_dot(course_of(other), contact->normal) <= 0) return YIELDS;

        // One that means to catch its target leaves no room before it.
        return body->order.kind == ORDER_APPROACH ? SKIRTS : FOLLOWS;
    }

    if (me->flags & DRIVEN && !(other->flags & DRIVEN)) return PRESSES;
    if (may_stand_firm(steering, contact)) return SKIRTS;
    if (contact->shares_goal && !((me->flags | other->flags) & MAKING_WAY))
        return relate_by_distance(steering, contact, plan(goal_point(steering->crowd, body)));
    if (contact->alignment > SAME_WAY) return relate_in_stream(steering, contact);
    if (rank_is_above(me->rank, other->rank)) return PRESSES;
    return rank_is_above(other->rank, me->rank) || contact->slot < steering->slot ? YIELDS : PRESSES;
}

void right_of_way_note_walker(const steering *steering, const contact *contact, bool is_in_way,
                              encounters *encounters) {
    const presence *other = contact->other;
    bool either_makes_way = (steering->was->flags | other->flags) & MAKING_WAY;
    encounters->is_contested |= contact->alignment <= SAME_WAY && (is_in_way || either_makes_way);

    double ahead = vec2_dot(course_of(steering->was), contact->normal);
    if (contact->alignment < ONCOMING && ahead > TRAFFIC_CONE) encounters->traffic = 1;
    if (contact->alignment < SAME_FILE) return;
    if (ahead > FILE_CONE)
        encounters->traffic = (float)greater(encounters->traffic, other->traffic * (TRAFFIC_HOP / UINT8_MAX));

    bool is_own_seniority = !(other->flags & MAKING_WAY) && other->rank.priority < HIGHEST_PRIORITY;
    if (is_own_seniority && other->rank.seniority - steering->body->right_of_way.waited < TURN_SECONDS)
        encounters->file_seniority = (float)greater(encounters->file_seniority, other->rank.seniority);
}

void right_of_way_note_backing(const contact *contact, encounters *encounters) {
    const presence *other = contact->other;
    if (other->hops >= (contact->alignment > SAME_WAY ? STREAM_HOPS : MOST_HOPS)) return;
    if (!encounters->pressed_by || rank_is_above(other->rank, encounters->pressed_by->rank))
        encounters->pressed_by = other;
}

/// Seniority starts when a body is first opposed, and lapses once it has walked freely for a while.
static void keep_seniority(steering *steering, const encounters *encounters) {
    right_of_way *own = &steering->body->right_of_way;
    float elapsed = (float)steering->elapsed;
    if (own->seniority > 0) own->waited += elapsed;
    own->seniority = seniority_after(own->seniority, elapsed);

    // It starts with up to a second, by slot, so that no two files ever have the same.
    if (encounters->is_contested && own->seniority == 0) {
        enum { LUCK_BITS = 10 };
        float luck = (float)((random_mix(steering->slot) >> (64 - LUCK_BITS)) + 1) / (1 << LUCK_BITS);
        own->seniority = own->waited = luck;
    }

    bool is_held = encounters->is_contested || stuck_time_of(steering->body) > HELD_SECONDS;
    own->calm = is_held ? 0 : own->calm + elapsed;
    float file_seniority = seniority_after(encounters->file_seniority, steering->dt);
    if (encounters->file_seniority > 0 && file_seniority > own->seniority - HOP_SENIORITY)
        own->seniority = file_seniority;
    else if (own->calm >= CALM_SECONDS)
        own->seniority = own->waited = 0;
}

static rank own_rank(steering *steering, const encounters *encounters) {
    const body *body = steering->body;
    float priority = steering->build->priority;
    if (steering->shown->flags & WALKING) {
        keep_seniority(steering, encounters);
        double ticket_age = retreat_precedence(steering->crowd, body);
        if (ticket_age > 0) return (rank){HIGHEST_PRIORITY, (float)lesser(ticket_age, URGENT_SENIORITY / 4)};
        if (steering->shown->flags & QUEUEING) priority = -HIGHEST_PRIORITY;
        return (rank){priority, body->right_of_way.seniority};
    }

    if (!has_order(body) && body->rest.state == REST_RETURNING)
        return (rank){priority, rest_seniority(steering)};

    // The deepest in a pile have the best claim to room.
    if (steering->shown->flags & WAITING) priority = -HIGHEST_PRIORITY;
    return (rank){priority, STANDING_SENIORITY + (float)encounters->depth / 4};
}

static void borrow_rank(steering *steering, const presence *from) {
    presence *shown = steering->shown;
    shown->hops = 0;
    if (!from) return;

    rank borrowed = {from->rank.priority,
                     seniority_after(from->rank.seniority, steering->dt) - HOP_SENIORITY};
    if (from->flags & DRIVEN)
        borrowed = (rank){(float)greater(borrowed.priority, shown->rank.priority), URGENT_SENIORITY};
    if (rank_is_above(borrowed, shown->rank)) shown->rank = borrowed;
    shown->hops = (uint8_t)(from->hops + 1);
    shown->flags |= MAKING_WAY | (from->flags & SHUFFLING);
}

static bool insists(const steering *steering) {
    if (!(steering->shown->flags & WALKING)) return false;
    double spells = stuck_time_of(steering->body) / INSISTING_SECONDS;
    return spells >= 1 && random_mix((uint64_t)lesser(spells, INT32_MAX) << 32 | steering->slot) & 1;
}

void right_of_way_update(steering *steering, const encounters *encounters) {
    presence *shown = steering->shown;
    right_of_way *own = &steering->body->right_of_way;
    own->blocker = encounters->blocker;
    shown->rank = own_rank(steering, encounters);

    own->traffic = (float)greater(encounters->traffic, own->traffic - steering->elapsed / TRAFFIC_SECONDS);
    shown->traffic = (uint8_t)(own->traffic * UINT8_MAX);
    presence_mark(shown, INSISTING, insists(steering));
    borrow_rank(steering, encounters->pressed_by);
}

vec2 right_of_way_keep_right(const steering *steering, const preference *preference, vec2 velocity) {
    const body *body = steering->body;
    bool has_own_line =
        steering->was->rank.priority >= HIGHEST_PRIORITY || queueing_is_in_file(steering->crowd, body);
    if (body->right_of_way.traffic == 0 || preference->speed == 0 || has_own_line) return velocity;

    double going = vec2_dot(vec2_unpack(body->motion.velocity), preference->direction) / preference->speed;
    double held = clamp(1 - HELD_EASING * going, 0, 1);
    double far_from_goal = lesser(preference->left / (ARRIVAL_SIZES * steering->build->size), 1);
    double bearing = KEEP_RIGHT * body->right_of_way.traffic * far_from_goal * held;
    return vec2_along(velocity, vec2_left(preference->direction), -bearing * preference->speed);
}
