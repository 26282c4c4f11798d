// Ranks, which settle the right of way between two who are opposed: the higher priority has it, and then the
// one who was held up first, so nobody waits for ever. A file of walkers shares its oldest claim, and so
// passes a gap together. One that makes way borrows the rank of the one that it makes way for, so that those
// behind it make way too: priority inheritance, as in PIBT (Okumura and others, 2019).
#include "crowd/contact.h"

/// Courses within this cosine make a file, and beyond the second they are oncoming.
static const double SAME_FILE = 0.5;
static const double ONCOMING = -0.55;
/// Word of oncoming traffic comes from those within this cosine of straight ahead, and from those of the same
/// file within the second. It keeps this share in each body that passes it on, and fades in these seconds.
static const double TRAFFIC_CONE = 0.75;
static const double FILE_CONE = 0.05;
static const double TRAFFIC_HOP = 0.94;
static const double TRAFFIC_SECONDS = 1.2;
/// Seconds of free walking before a claim lapses.
static const double CALM_SECONDS = 1;
/// Seconds for which others may join a file that has a claim, so that the other side gets its turn.
static const double TURN_SECONDS = 15;
/// Seconds of being unable to make way before a body takes the right of way instead: with a wall behind it,
/// and with walkers, who may yet move. The second grows as it waits, so that a long file has time to clear.
static const double CORNERED_SECONDS = 1.1;
static const double WEDGED_SECONDS = 5;
/// Seconds for which one that has been backed out of a lane stays out after it last saw another coming; and
/// for which those behind it hold back, who would else surge forward whenever a gap opened.
static const double DEFERRING_SECONDS = 0.6;
static const double BACKING_SECONDS = 0.3;
/// A body that has got nowhere for this many seconds insists on going first, in a random half of such spells.
/// That frees two who wedge a door, and lets in one whom a stream keeps out.
static const double INSISTING_SECONDS = 3;
/// In a passage of one lane, a second that a body would spend backing out counts as so many of waiting. It
/// looks back so many of its widths.
static const double BACKING_WEIGHT = 2;
enum { MOST_PACES = 40 };
/// A borrowed rank goes through so many bodies of one stream, and so many in all. It loses this much of its
/// claim in each, so that none outranks the one that it borrowed from.
enum { STREAM_HOPS = 6, MOST_HOPS = 100 };
static const float HOP_CLAIM = 0.002F;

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
    if (other->flags & FORCED) return;
    // One that came too late to share a claim takes it all the same if it is in front of it in a lane.
    if (other->rank.claim - walker->body->waited < TURN_SECONDS ||
        (ahead < 0 && walker->was->flags & other->flags & IN_LANE))
        standing->file_claim = (float)greater(standing->file_claim, other->rank.claim);
}

void rank_note_retreat(const contact *contact, double speed, standing *standing) {
    const presence *other = contact->other;
    standing->pressure = greater(standing->pressure, speed);
    if (other->hops >= (contact->alignment > SAME_WAY ? STREAM_HOPS : MOST_HOPS)) return;
    if (!standing->forced_by || rank_is_above(other->rank, standing->forced_by->rank))
        standing->forced_by = other;
}

/// How far the body would have to back before another could pass it, counting up to `most_paces` widths.
static double way_to_back(const walker *walker, int most_paces) {
    const disc *disc = &walker->build->disc;
    nav_spot spot = walker->body->spot;
    double width = 2 * walker->build->radius;
    vec2 back = vec2_scale(course_of(walker->me), -width);
    int paces = 0;
    for (; paces < most_paces && spot.face != NONE; paces++) {
        nav_spot left = spot, right = spot;
        if (disc_walk(disc, &left, vec2_add(plan(spot.at), vec2_left(back)))) break;
        disc_walk(disc, &right, vec2_sub(plan(spot.at), vec2_left(back)));
        if (vec2_distance(plan(left.at), plan(right.at)) > 0.99 * width) break;
        disc_slide(disc, &spot, vec2_add(plan(spot.at), back));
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
    bool stuck = by && standing->pressure > 0.02 * speed &&
                 vec2_square(vec2_unpack(body->velocity)) < 0.01 * speed * speed;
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
    const presence *by = standing->forced_by, *me = walker->me;
    if (body->deferring > 0) body->deferred += (float)walker->span;
    if (body->rank.claim == 0) body->deferred = 0;
    body->deferring = (float)greater(body->deferring - walker->span, 0);
    if (!by) return;
    bool is_oncoming = by->flags & WALKING && vec2_dot(course_of(by), course_of(me)) < ONCOMING;
    if (is_oncoming && by->flags & me->flags & IN_LANE && body->deferred < TURN_SECONDS)
        body->deferring = (float)DEFERRING_SECONDS;
    else if (by->flags & FORCED && (by->flags | me->flags) & IN_LANE &&
             by->rank.claim > body->rank.claim + 0.5F)
        body->deferring = (float)greater(body->deferring, BACKING_SECONDS);
}

void rank_watch_lane(walker *walker, const view *view) {
    body *body = walker->body;
    vec2 course = course_of(walker->was);
    for (uint32_t i = 0; i < view->count && body->deferred < TURN_SECONDS; i++) {
        const presence *other = &walker->crowd->now[view->seen[i].slot];
        vec2 offset = vec2_unpack(view->seen[i].offset), velocity = vec2_unpack(other->velocity);
        if (other->flags & WALKING && vec2_dot(offset, course) > 0 && vec2_dot(offset, velocity) < 0 &&
            vec2_dot(course_of(other), course) < 0 && vec2_dot(velocity, course_of(other)) > other->pace / 4)
            body->deferring = (float)DEFERRING_SECONDS;
    }
    body->flags |= MET_TRAFFIC;
}

/// Asks the mesh only of one that is held up, and only when it looks.
static void notice_lane(walker *walker, const standing *standing) {
    presence *me = walker->me;
    const body *body = walker->body;
    bool walks = me->flags & WALKING;
    bool is_held =
        standing->contested || (walks && standing->is_by_wall && (standing->forced_by || body->stalled > 1));
    if (is_held && walker->has_looked)
        presence_mark(me, IN_LANE, way_to_back(walker, 1) > 0);
    else if (!is_held && (body->calm > LOOK_SECONDS || !walks))
        presence_mark(me, IN_LANE, false);
}

static void borrow_rank(walker *walker, const presence *by) {
    presence *me = walker->me;
    // One that slips out of a corner has left the other's way, and keeps the rank that it had.
    bool escapes = walker->was->flags & me->flags & ESCAPING;
    if (escapes) by = walker->was;
    me->hops = 0;
    if (!by) return;
    rank borrowed = {by->rank.priority, claim_after(by->rank.claim, walker->dt) - HOP_CLAIM};
    if (by->flags & DRIVEN && !escapes)
        borrowed = (rank){(float)greater(borrowed.priority, me->rank.priority), URGENT_CLAIM};
    if (rank_is_above(borrowed, me->rank)) me->rank = borrowed;
    // A lane must be cleared to its mouth, however long the file in it.
    bool from_lane = by->flags & IN_LANE && by->flags & WALKING;
    me->hops = escapes ? by->hops : from_lane ? 1 : (uint8_t)(by->hops + 1);
    me->flags |= FORCED | (by->flags & SHUFFLING);
}

void rank_update(walker *walker, const standing *standing) {
    presence *me = walker->me;
    body *body = walker->body;
    notice_lane(walker, standing);
    if (me->flags & WALKING) {
        keep_claim(walker, standing);
        notice_corner(walker, standing);
        defer(walker, standing);
        me->rank = body->rank;
    } else {
        // The deepest in a pile have the best claim to room.
        float claim =
            body->flags & RETURNING ? rest_claim(walker) : STANDING_CLAIM + (float)standing->depth / 4;
        me->rank = (rank){walker->build->priority, claim};
    }
    body->traffic = standing->has_lane
                        ? 0
                        : (float)greater(standing->traffic, body->traffic - walker->span / TRAFFIC_SECONDS);
    me->traffic = (uint8_t)(body->traffic * UINT8_MAX);
    uint64_t spell =
        body->stalled < INSISTING_SECONDS ? 0 : (uint64_t)lesser(body->stalled / INSISTING_SECONDS, 1e9);
    presence_mark(me, INSISTING,
                  spell > 0 && me->flags & WALKING && random_mix(spell << 32 | walker->slot) & 1);
    borrow_rank(walker, standing->forced_by);
}
