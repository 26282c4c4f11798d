// The right of way. Of two who go the same way, the one in front has it. Of two who are opposed, the higher
// priority has it, and then the one who was held up first: so nobody waits for ever. A file of walkers shares
// its oldest claim, and so passes a gap together. One that makes way borrows the rank of the one that it
// makes way for, so that those behind it make way too: priority inheritance, as in PIBT (Okumura and others,
// 2019).
#include "crowd/contact.h"

/// Courses within this cosine go the same way; within the second, they make a file; and beyond the third,
/// they are oncoming.
static const double SAME_WAY = 0;
static const double SAME_FILE = 0.5;
static const double ONCOMING = -0.55;
/// Between two who go the same way, being faster by the whole of one's speed counts as this far in front, so
/// that a stream is not broken up by those who edge into it.
static const double MOMENTUM = 0.49;
static const double RESOLVE = 0.41;
/// After this many seconds without progress, a body counts as this much further in front in a random half of
/// such spells. That frees two who wedge a door, and lets in one whom a stream keeps out.
static const double INSISTING_SECONDS = 3;
static const double INSISTENCE = 1.8;
/// Word of oncoming traffic comes from those within this cosine of straight ahead, and from those of the same
/// file within the second. It keeps this share in each body that passes it on, and fades in these seconds.
static const double TRAFFIC_CONE = 0.74;
static const double FILE_CONE = 0.05;
static const double TRAFFIC_HOP = 0.94;
static const double TRAFFIC_SECONDS = 1.4;
/// Seconds: of free walking before a claim lapses; of being unable to make way before a body takes the right
/// of way instead; and for which others may join a file that has it, so that the other side gets its turn.
static const double CALM_SECONDS = 1;
static const double CORNERED_SECONDS = 1.1;
static const double WEDGED_SECONDS = 5;
static const double TURN_SECONDS = 15;
/// One that has been backed out of a lane stays out for this many seconds after it last saw another coming,
/// and for no more than the second number in all.
static const double DEFERRING_SECONDS = 0.6;
static const double BACKING_SECONDS = 0.3;
static const double DEFERRING_LONGEST = 15;
/// In a passage of one lane, a second that a body would spend backing out counts as so many of waiting. It
/// looks back so many of its widths.
static const double BACKING_WEIGHT = 2;
enum { MOST_PACES = 40 };
/// A borrowed rank goes through so many bodies of one stream, and so many in all. It loses this much of its
/// claim in each, so that none outranks the one that it borrowed from.
static const double STREAM_HOPS = 6;
enum { MOST_HOPS = 100 };
static const float HOP_CLAIM = 0.002F;

static bool is_above(rank a, rank b) {
    return a.priority != b.priority ? a.priority > b.priority : a.claim > b.claim;
}

static relation relate_in_stream(const walker *walker, const contact *contact) {
    const presence *me = walker->was, *other = contact->other;
    if ((me->flags ^ other->flags) & FORCED) return me->flags & FORCED ? PRESSES : YIELDS;
    if (me->hops != other->hops) return me->hops < other->hops ? PRESSES : YIELDS;
    vec2 way = vec2_add(course_of(me), course_of(other));
    vec2 faster =
        vec2_along(vec2_scale(vec2_sub(vec2_unpack(other->velocity), vec2_unpack(me->velocity)), MOMENTUM),
                   vec2_sub(vec2_unpack(other->intent), vec2_unpack(me->intent)), RESOLVE);
    double ahead = vec2_dot(way, contact->normal) * (me->pace + other->pace) + 2 * vec2_dot(way, faster);
    bool is_abreast = fabs(vec2_dot(way, contact->normal)) < fabs(vec2_cross(way, contact->normal));
    if (is_abreast && !(me->flags & FORCED))
        ahead += ((other->flags & INSISTING) - (me->flags & INSISTING)) * (INSISTENCE / INSISTING) *
                 (me->pace + other->pace);
    return ahead > 0 || (ahead == 0 && contact->slot < walker->slot) ? FOLLOWS : PRESSES;
}

relation rank_relate(const walker *walker, const contact *contact) {
    const presence *me = walker->was, *other = contact->other;
    const body *body = walker->body;
    if (other->flags & FIXED && !(me->flags & other->flags & DRIVEN && other->flags & WALKING)) return SKIRTS;
    if (contact->slot == body->order.target && body->order.kind != ORDER_FLEE) {
        if (!(other->flags & WALKING)) return SKIRTS;
        return has_order(body) && vec2_dot(course_of(other), contact->normal) > 0 ? FOLLOWS : YIELDS;
    }
    if (other->flags & SHUFFLING && !(me->flags & SHUFFLING) && me->flags & WALKING &&
        body->order.target != NONE)
        return SKIRTS;
    if (!(other->flags & (WALKING | FORCED))) {
        if (other->rank.priority > me->rank.priority ||
            (body->flags & RETURNING && !(other->flags & AWAY) && me->rank.claim < BARGING_CLAIM))
            return SKIRTS;
        if (has_order(body) && !(body->flags & WEDGING) && !(me->flags & FORCED) &&
            berth_is_mate(walker->crowd, walker->slot, contact->slot))
            return SKIRTS;
    }
    if (me->flags & DRIVEN && !(other->flags & DRIVEN)) return PRESSES;
    if (other->flags & ESCAPING && !(me->flags & ESCAPING) && me->flags & WALKING) return FOLLOWS;
    if (!(me->flags & WALKING) && !(other->flags & FORCED)) {
        if (!(other->flags & WALKING) && other->rank.claim == STANDING_CLAIM && !(me->flags & FORCED) &&
            me->rank.claim == STANDING_CLAIM)
            return SKIRTS;
        if (other->flags & AWAY && !(me->flags & AWAY) && !(other->flags & WALKING) &&
            other->rank.claim >= RETURNING_CLAIM && other->rank.claim < BARGING_CLAIM)
            return SKIRTS;
        if (other->flags & WALKING && !(other->flags & SHUFFLING) &&
            (berth_is_mate(walker->crowd, contact->slot, walker->slot) ||
             walker->crowd->bodies[contact->slot].order.target == walker->slot))
            return SKIRTS;
    }

    if (contact->is_fellow && !((me->flags | other->flags) & FORCED)) {
        vec2 goal = plan(goal_point(walker->crowd, body));
        return vec2_square(vec2_sub(other->at, goal)) < vec2_square(vec2_sub(me->at, goal)) ? FOLLOWS
                                                                                            : PRESSES;
    }
    if (me->rank.priority == other->rank.priority && contact->alignment > SAME_WAY)
        return relate_in_stream(walker, contact);
    if (is_above(me->rank, other->rank)) return PRESSES;
    return is_above(other->rank, me->rank) || contact->slot < walker->slot ? YIELDS : PRESSES;
}

void rank_note_walker(const walker *walker, const contact *contact, relation relation, bool in_way,
                      standing *standing) {
    const presence *other = contact->other;
    double ahead = vec2_dot(course_of(walker->was), contact->normal);
    standing->contested |=
        contact->alignment <= SAME_WAY && (in_way || (walker->was->flags | other->flags) & FORCED);
    if (contact->alignment < ONCOMING && ahead > TRAFFIC_CONE) standing->traffic = 1;
    standing->has_lane |= contact->alignment <= SAME_WAY && other->flags & IN_LANE && relation == PRESSES;
    standing->is_followed |= contact->alignment > SAME_WAY && ahead < -FILE_CONE;
    if (contact->alignment < SAME_FILE) return;
    if (ahead > FILE_CONE)
        standing->traffic = (float)greater(standing->traffic, other->traffic * (TRAFFIC_HOP / UINT8_MAX));
    // One that came too late to share a file's claim carries it only while it is in the way of one who has
    // it.
    if (other->flags & FORCED) return;
    if (other->rank.claim - walker->body->waited < TURN_SECONDS ||
        (ahead < 0 && walker->was->flags & other->flags & IN_LANE))
        standing->file_claim = (float)greater(standing->file_claim, other->rank.claim);
}

void rank_note_retreat(const contact *contact, double speed, standing *standing) {
    const presence *other = contact->other;
    standing->pressure = greater(standing->pressure, speed);
    if (other->hops >= (contact->alignment > SAME_WAY ? STREAM_HOPS : MOST_HOPS)) return;
    if (!standing->forced_by || is_above(other->rank, standing->forced_by->rank)) standing->forced_by = other;
}

/// How far the body would have to back before another could pass it, counting up to `most_paces` widths.
static double way_to_back(const walker *walker, int most_paces) {
    const nav_mesh *mesh = walker->build->mesh;
    nav_spot spot = walker->body->spot;
    double width = 2 * walker->build->radius;
    vec2 back = vec2_scale(course_of(walker->me), -width);
    int paces = 0;
    for (; paces < most_paces && spot.face != NONE; paces++) {
        nav_spot left = spot, right = spot;
        if (nav_walk(mesh, &left, vec2_add(plan(spot.at), vec2_left(back)))) break;
        nav_walk(mesh, &right, vec2_sub(plan(spot.at), vec2_left(back)));
        if (vec2_distance(plan(left.at), plan(right.at)) > 0.99 * width) break;
        nav_slide(mesh, &spot, vec2_add(plan(spot.at), back));
    }
    return paces * width;
}

/// A claim starts when a body is first opposed, and lapses once it has walked freely for a while.
static void keep_claim(walker *walker, const standing *standing) {
    body *body = walker->body;
    float span = (float)walker->span;
    if (body->rank.claim > 0) body->waited += span;
    body->rank.claim = claim_after(body->rank.claim, span);
    if (standing->contested && (body->rank.claim == 0 || body->calm > LOOK_SECONDS)) {
        // Up to a second more, by slot, so that no two files ever have the same claim.
        double luck = (double)((random_mix(walker->slot) >> 54) + 1) / 1024;
        double claim = BACKING_WEIGHT * way_to_back(walker, MOST_PACES) / walker->build->speed + luck;
        body->rank.claim = (float)clamp(claim, body->rank.claim, URGENT_CLAIM / 4);
        body->waited = narrow(greater(body->waited, claim));
    }
    body->calm = standing->contested || body->stalled > 0.5F ? 0 : body->calm + span;
    float file_claim = claim_after(standing->file_claim, walker->dt);
    if (standing->file_claim > 0 && file_claim > body->rank.claim - HOP_CLAIM) {
        body->rank.claim = file_claim;
    } else if (body->calm >= CALM_SECONDS) {
        body->rank = (rank){walker->build->priority, 0};
        body->waited = 0;
    }
}

/// One that cannot make way, in a dead end say, is let out first.
static void notice_corner(walker *walker, const standing *standing) {
    body *body = walker->body;
    const presence *by = standing->forced_by;
    double speed = walker->build->speed;
    bool stuck =
        by && standing->pressure > 0.02 * speed && vec2_square(plan(body->velocity)) < 0.01 * speed * speed;
    body->cornered = (float)greater(body->cornered + (stuck ? walker->span : -walker->span), 0);
    if (!stuck ||
        body->cornered < (standing->is_followed ? WEDGED_SECONDS + body->waited / 4 : CORNERED_SECONDS) ||
        by->flags & DRIVEN || by->rank.claim > URGENT_CLAIM / 2)
        return;
    body->rank = (rank){by->rank.priority, (float)greater(by->rank.claim, 0) + 2 * MOST_HOPS * HOP_CLAIM};
    body->cornered = 0;
}

/// One that has been backed out of a lane lets the others through before it tries again.
static void defer(walker *walker, const standing *standing) {
    body *body = walker->body;
    const presence *by = standing->forced_by;
    if (body->deferring > 0) body->deferred += (float)walker->span;
    if (body->rank.claim == 0) body->deferred = 0;
    body->deferring = (float)greater(body->deferring - walker->span, 0);
    if (by && by->flags & IN_LANE && by->flags & WALKING && body->deferred < DEFERRING_LONGEST &&
        walker->me->flags & IN_LANE && vec2_dot(course_of(by), course_of(walker->me)) < ONCOMING)
        body->deferring = (float)DEFERRING_SECONDS;
    // Those behind it would else surge forward whenever a gap opened.
    else if (by && by->flags & FORCED && (by->flags | walker->me->flags) & IN_LANE &&
             by->rank.claim > body->rank.claim + 0.5F)
        body->deferring = (float)greater(body->deferring, BACKING_SECONDS);
}

void rank_watch_lane(walker *walker, const view *view) {
    body *body = walker->body;
    vec2 course = course_of(walker->was);
    for (uint32_t i = 0; i < view->count && body->deferred < DEFERRING_LONGEST; i++) {
        const presence *other = &walker->crowd->now[view->seen[i].slot];
        vec2 offset = vec2_unpack(view->seen[i].offset), velocity = vec2_unpack(other->velocity);
        if (other->flags & WALKING && vec2_dot(offset, course) > 0 && vec2_dot(offset, velocity) < 0 &&
            vec2_dot(course_of(other), course) < 0 && vec2_dot(velocity, course_of(other)) > other->pace / 4)
            body->deferring = (float)DEFERRING_SECONDS;
    }
    body->flags |= MET_TRAFFIC;
}

void rank_update(walker *walker, const standing *standing) {
    presence *me = walker->me;
    body *body = walker->body;
    bool is_held = standing->contested ||
                   (standing->forced_by && standing->is_by_wall && me->flags & WALKING) ||
                   (body->stalled > 1 && standing->is_by_wall && me->flags & WALKING);
    if (!is_held && (body->calm > LOOK_SECONDS || !(me->flags & WALKING))) me->flags &= (uint16_t)~IN_LANE;
    if (is_held && walker->has_looked)
        me->flags = way_to_back(walker, 1) > 0 ? me->flags | IN_LANE : me->flags & (uint16_t)~IN_LANE;
    if (me->flags & WALKING) {
        keep_claim(walker, standing);
        notice_corner(walker, standing);
        defer(walker, standing);
        me->rank = body->rank;

    } else {
        // Among those who stand, the deepest in a pile and the furthest from home have the best claims.
        me->rank = (rank){walker->build->priority, STANDING_CLAIM + (float)standing->depth / 4};
        if (body->flags & RETURNING) me->rank.claim = rest_claim(walker);
    }
    body->traffic = (float)greater(standing->traffic, body->traffic - walker->span / TRAFFIC_SECONDS);
    if (standing->has_lane) body->traffic = 0;
    me->traffic = (uint8_t)(body->traffic * UINT8_MAX);
    uint64_t spell = (uint64_t)lesser(body->stalled / INSISTING_SECONDS, 1e9);
    me->flags &= (uint16_t)~INSISTING;
    if (spell > 0 && me->flags & WALKING && random_mix(spell << 32 | walker->slot) & 1)
        me->flags |= INSISTING;
    me->hops = 0;
    const presence *by = standing->forced_by;
    if (walker->was->flags & me->flags & ESCAPING) {
        rank kept = {walker->was->rank.priority,
                     claim_after(walker->was->rank.claim, walker->dt) - HOP_CLAIM};
        if (is_above(kept, me->rank)) me->rank = kept;
        me->hops = walker->was->hops;
        me->flags |= FORCED;
        return;
    }
    if (!by) return;
    rank borrowed = {by->rank.priority, claim_after(by->rank.claim, walker->dt) - HOP_CLAIM};
    if (by->flags & DRIVEN)
        borrowed = (rank){(float)greater(borrowed.priority, me->rank.priority), URGENT_CLAIM};
    if (is_above(borrowed, me->rank)) me->rank = borrowed;
    // A lane must be cleared to its mouth, however long the file in it.
    me->hops = by->flags & IN_LANE && by->flags & WALKING ? 1 : (uint8_t)(by->hops + 1);
    me->flags |= FORCED | (by->flags & SHUFFLING);
}
