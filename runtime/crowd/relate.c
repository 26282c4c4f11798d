// Which of two bodies gives way. Both work it out from the same figures, so they agree.
#include "crowd/contact.h"

/// Between two who go the same way, being faster by the whole of one's speed counts as this far in front, and
/// meaning to be as this far. So a stream is not broken up by those who edge into it, and a close call, once
/// made, stays made.
static const double MOMENTUM = 0.5;
static const double RESOLVE = 0.4;
/// How much further in front one who insists counts, against one abreast of it.
static const double INSISTENCE = 1.8;

static relation relate_in_stream(const walker *walker, const contact *contact) {
    const presence *me = walker->was, *other = contact->other;
    if ((me->flags ^ other->flags) & FORCED) return me->flags & FORCED ? PRESSES : YIELDS;
    if (me->hops != other->hops) return me->hops < other->hops ? PRESSES : YIELDS;
    vec2 way = vec2_add(course_of(me), course_of(other)), place = vec2_seen(contact->normal, way);
    vec2 faster = vec2_scale(vec2_sub(vec2_unpack(other->velocity), vec2_unpack(me->velocity)), MOMENTUM);
    faster = vec2_along(faster, vec2_sub(vec2_unpack(other->intent), vec2_unpack(me->intent)), RESOLVE);
    double ahead = place.x + 2 * vec2_dot(way, faster) / (me->pace + other->pace);
    if ((me->flags ^ other->flags) & INSISTING && fabs(place.x) < fabs(place.y) && !(me->flags & FORCED))
        ahead += other->flags & INSISTING ? INSISTENCE : -INSISTENCE;
    return ahead > 0 || (ahead == 0 && contact->slot < walker->slot) ? FOLLOWS : PRESSES;
}

static relation relate_near_goal(const walker *walker, const contact *contact) {
    vec2 goal = plan(goal_point(walker->crowd, walker->body));
    bool is_nearer =
        vec2_square(vec2_sub(contact->other->at, goal)) < vec2_square(vec2_sub(walker->was->at, goal));
    return is_nearer ? FOLLOWS : PRESSES;
}

/// Whether the body must go round the other, and not ask it to make room.
static bool must_go_round(const walker *walker, const contact *contact) {
    const presence *me = walker->was, *other = contact->other;
    const body *body = walker->body;
    // Two driven walkers can give way to each other, through their hosts.
    if (other->flags & FIXED) return !(me->flags & other->flags & DRIVEN && other->flags & WALKING);
    if (other->flags & SHUFFLING && (me->flags & (SHUFFLING | WALKING)) == WALKING &&
        body->order.target != NONE)
        return true;
    if (other->flags & (WALKING | FORCED)) return false;
    if (other->rank.priority > me->rank.priority) return true;
    if (body->flags & RETURNING) return !(other->flags & AWAY) && me->rank.claim < BARGING_CLAIM;
    return has_order(body) && !(body->flags & WEDGING) && !(me->flags & FORCED) &&
           berth_is_mate(walker->crowd, walker->slot, contact->slot);
}

/// Whether a standing body may stay put: the other is one that goes round it.
static bool may_stand_firm(const walker *walker, const contact *contact) {
    const presence *me = walker->was, *other = contact->other;
    if (me->flags & WALKING || other->flags & FORCED) return false;
    if (other->flags & WALKING)
        return !(other->flags & SHUFFLING) &&
               (berth_is_mate(walker->crowd, contact->slot, walker->slot) ||
                walker->crowd->bodies[contact->slot].order.target == walker->slot);
    if (other->rank.claim == STANDING_CLAIM) return me->rank.claim == STANDING_CLAIM && !(me->flags & FORCED);
    return other->flags & AWAY && !(me->flags & AWAY) && other->rank.claim >= RETURNING_CLAIM &&
           other->rank.claim < BARGING_CLAIM;
}

relation relate(const walker *walker, const contact *contact) {
    const presence *me = walker->was, *other = contact->other;
    const body *body = walker->body;
    if (must_go_round(walker, contact)) return SKIRTS;
    if (contact->slot == body->order.target && body->order.kind != ORDER_FLEE) {
        if (!(other->flags & WALKING)) return SKIRTS;
        return has_order(body) && vec2_dot(course_of(other), contact->normal) > 0 ? FOLLOWS : YIELDS;
    }
    if (me->flags & DRIVEN && !(other->flags & DRIVEN)) return PRESSES;
    if (other->flags & ESCAPING && (me->flags & (ESCAPING | WALKING)) == WALKING) return FOLLOWS;
    if (may_stand_firm(walker, contact)) return SKIRTS;
    if (contact->is_fellow && !((me->flags | other->flags) & FORCED))
        return relate_near_goal(walker, contact);
    if (me->rank.priority == other->rank.priority && contact->alignment > SAME_WAY)
        return relate_in_stream(walker, contact);
    if (rank_is_above(me->rank, other->rank)) return PRESSES;
    return rank_is_above(other->rank, me->rank) || contact->slot < walker->slot ? YIELDS : PRESSES;
}
