// Deciding how to move among bodies that touch, or nearly do. Nobody is ever shoved: of each pair one has the
// right of way, and the other keeps clear of it on its own feet. No pressure builds up from behind, so a
// queue stays loose, and there is always room to make way.
#include "crowd/contact.h"

/// Seconds in which a body that gives way lets a gap close, and in which overlapping bodies part.
static const double YIELD_SECONDS = 0.1;
static const double PARTING_SECONDS = 0.1;
/// The room that a body leaves before one that it follows and one that it makes way for, as shares of the two
/// radii. It shrinks by this share as the other gets up to speed.
static const double FOLLOWING_ROOM = 0.15;
static const double YIELDING_ROOM = 0.1;
static const double ROOM_FADE = 1.4;
/// How far a follower believes the one in front that it will go on, and that it will back.
static const double TRUST = 0.85;
static const double HEED = 0.6;
/// A follower backs at no more than this share of its speed, and this much more for each second that it has
/// got nowhere; unless the one in front is making way.
static const double RETREAT = 0.06;
static const double RETREAT_GROWTH = 0.025;
/// How hard a body steps off the line of one that it makes way for, and away from a wall in a crush.
static const double SIDESTEP = 0.7;
static const double WALL_SHYNESS = 0.3;
/// Sliding along others takes speed from a body; it may make up this many times what is left.
static const double SLIDE_GAIN = 1.8;
/// It brakes for the speed that the other will have in this many seconds, so that a file starts off together.
static const double FORESIGHT_SECONDS = 0.1;
/// How far a body slips along a wall, in sizes.
static const double ESCAPE_SIZES = 2;
/// Seconds in which one that shuffles along a ring gets back onto it.
static const double RING_SECONDS = 0.25;

typedef struct bounds {
    limit yielding[MOST_WALLS + 2 + MOST_CONTACTS]; ///< On its intent: walls, and those that it gives way to.
    limit braking[MOST_WALLS + MOST_CONTACTS];      ///< On its aim: in time for everything.
    uint32_t wall_count;                            ///< Both lists start with these.
    uint32_t yielding_count, braking_count;
    vec2 apart;    ///< The velocity that takes it out of overlaps.
    vec2 sidestep; ///< The velocity that takes it off the line of those that it makes way for.
} bounds;

/// Two bodies on one point part along a line that both work out alike.
static vec2 parting_line(uint32_t slot, uint32_t other) {
    uint64_t bits = random_mix(slot < other ? (uint64_t)slot << 32 | other : (uint64_t)other << 32 | slot);
    vec2 line = {(double)(bits & 0xffff) - 32767.5, (double)(bits >> 16 & 0xffff) - 32767.5};
    return vec2_scale(line, (slot < other ? 1 : -1) / vec2_length(line));
}

/// The fastest that the body may close a gap.
static double closing_speed(const walker *walker, double gap) {
    return gap > 0 ? lesser(sqrt(2 * walker->build->acceleration * gap), gap * (1 / BEAT_SECONDS)) : 0;
}

static void note_obstruction(walker *walker, const contact *contact, relation relation, bool in_way) {
    const presence *other = contact->other;
    double speed = walker->build->speed;
    uint32_t met = MET_TRAFFIC;
    if (!(other->flags & WALKING) && vec2_square(vec2_unpack(other->velocity)) < 0.01 * speed * speed) {
        if (!in_way) return;
        met = relation == SKIRTS ? MET_FIXED : MET_STANDING;
        if (berth_is_mate(walker->crowd, walker->slot, contact->slot) ||
            contact->slot == walker->body->order.target)
            met = MET_MATE;
    }
    walker->body->flags |= met;
}

static void part(walker *walker, const contact *contact, bounds *bounds, standing *standing) {
    double speed = walker->build->speed;
    double parting = lesser(-contact->gap / PARTING_SECONDS + speed / 20, speed);
    if (!(walker->was->flags & DRIVEN)) bounds->apart = vec2_along(bounds->apart, contact->normal, -parting);
    if (contact->other->flags & DRIVEN && !(walker->was->flags & DRIVEN))
        rank_note_retreat(contact, parting, standing);
    standing->depth = greater(standing->depth, -contact->gap / contact->radii);
    if ((contact->other->flags & (ASLEEP | FIXED)) == ASLEEP) walker->errand.wake = contact->slot;
}

/// The fastest that the body may go toward one that has the right of way.
static double give_way(const walker *walker, const contact *contact, relation relation) {
    const presence *other = contact->other;
    double theirs = vec2_dot(vec2_unpack(other->intent), contact->normal), speed = walker->build->speed;
    if (relation == SKIRTS) {
        if (!(other->flags & DRIVEN) || theirs >= 0)
            return greater(theirs, 0) + closing_speed(walker, contact->gap);
        // A driven body does not wait for the way to clear.
        return theirs + (contact->gap + theirs * (BEAT_SECONDS - theirs / walker->build->acceleration / 2)) /
                            (2 * YIELD_SECONDS);
    }
    vec2 velocity = vec2_unpack(other->velocity);
    double fade = !(other->flags & WALKING)
                      ? 0
                      : greater(1 - ROOM_FADE * fabs(vec2_dot(velocity, course_of(other))) / speed, 0);
    double room = (relation == FOLLOWS ? FOLLOWING_ROOM : YIELDING_ROOM) * contact->radii * fade;
    if (relation == FOLLOWS) {
        double actual = vec2_dot(velocity, contact->normal);
        theirs = actual + (theirs - actual) * (theirs > actual ? TRUST : HEED);
    }
    double most = theirs + (contact->gap - room - fabs(theirs) * walker->dt / 2) * (1 / YIELD_SECONDS);
    if (relation == YIELDS || other->flags & FORCED) return most;
    return greater(most, -(RETREAT + RETREAT_GROWTH * walker->body->stalled) * speed);
}

static void weigh(walker *walker, const contact *contact, vec2 wanted, bounds *bounds, standing *standing) {
    const presence *other = contact->other;
    if (contact->gap < -OVERLAP * contact->radii) {
        part(walker, contact, bounds, standing);
        if (contact->gap < -PILE * contact->radii) return;
        // Two who stand have nothing to settle but the overlap.
        if (!((walker->was->flags | other->flags) & WALKING)) {
            bounds->braking[bounds->braking_count++] = (limit){contact->normal, 0};
            return;
        }
    }
    double receding = greater(vec2_dot(vec2_unpack(other->velocity), contact->normal), 0);
    double meant_to = vec2_dot(vec2_unpack(other->intent), contact->normal);
    double gain = clamp(meant_to - receding, 0, walker->build->acceleration * FORESIGHT_SECONDS);
    bounds->braking[bounds->braking_count++] =
        (limit){contact->normal, receding + gain + closing_speed(walker, contact->gap)};
    relation relation = relate(walker, contact);
    double toward = vec2_dot(wanted, contact->normal), room = greater(contact->gap, 0) * (1 / YIELD_SECONDS);
    bool in_way = toward > room + receding;
    if (has_order(walker->body)) note_obstruction(walker, contact, relation, in_way);
    if (contact->alignment != NOT_ALIGNED)
        rank_note_walker(walker, contact, relation,
                         in_way || -vec2_dot(vec2_unpack(other->intent), contact->normal) > room, standing);
    if (relation == PRESSES) {
        double meant = vec2_dot(vec2_unpack(walker->was->intent), contact->normal);
        if (other->flags & ASLEEP && meant > (walker->was->flags & DRIVEN ? room / 4 : room))
            walker->errand.wake = contact->slot;
        return;
    }
    double most = give_way(walker, contact, relation);
    bounds->yielding[bounds->yielding_count++] = (limit){contact->normal, most};
    if (most >= 0 ||
        (relation == FOLLOWS && (other->flags & (FORCED | IN_LANE | ESCAPING)) != (FORCED | IN_LANE)))
        return;
    vec2 line = vec2_unpack(other->intent);
    double closing = -vec2_dot(line, contact->normal);
    if (closing <= 0) return;
    rank_note_retreat(contact, -most, standing);
    line = vec2_unit_or(line, line);
    double side = vec2_cross(line, contact->normal) > 0.05 ? -1 : 1;
    bounds->sidestep =
        vec2_along(bounds->sidestep, vec2_left(line), side * SIDESTEP * lesser(-most, walker->build->speed));
}

uint32_t contact_walls(const walker *walker, double seconds, limit *out) {
    nav_wall walls[MOST_WALLS];
    vec2 centre = plan(walker->body->spot.at);
    uint32_t count = walker_walls(walker, walker->build->speed * seconds, walls), kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        vec2 leg = vec2_sub(walls[i].to, walls[i].from), at = vec2_seen(vec2_sub(centre, walls[i].from), leg);
        double square = vec2_square(leg);
        // The line of a wall that it is not beside would bar the way round that wall's end.
        if (square == 0 || at.x < 0 || at.x > square) continue;
        double per_length = 1 / sqrt(square), away = at.y * per_length;
        if (away > -walker->build->size / 1000)
            out[kept++] = (limit){{leg.y * per_length, -leg.x * per_length}, greater(away, 0) / seconds};
    }
    return kept;
}

static void mind_walls(const walker *walker, bounds *bounds) {
    uint32_t count = contact_walls(walker, BEAT_SECONDS, bounds->yielding);
    bounds->wall_count = bounds->yielding_count = bounds->braking_count = count;
    for (uint32_t i = 0; i < count; i++) {
        limit wall = bounds->braking[i] = bounds->yielding[i];
        if (walker->me->flags & WALKING)
            bounds->sidestep =
                vec2_along(bounds->sidestep, wall.normal, -WALL_SHYNESS * (walker->build->speed - wall.most));
    }
}

/// One that shuffles along a ring keeps its distance from the middle.
static void mind_ring(const walker *walker, bounds *bounds) {
    const body *body = walker->body;
    if (!(walker->was->flags & SHUFFLING) || body->flags & WEDGING || body->order.target == NONE ||
        goal_is_gone(walker->crowd, body))
        return;
    const presence *target = &walker->crowd->now[body->order.target];
    vec2 offset = vec2_sub(target->at, walker->was->at), inward = vec2_unit_or(offset, (vec2){1, 0});
    double reach = greater(walker->build->traits.stop_distance, walker->was->radius + target->radius);
    double outside = vec2_length(offset) - 0.99 * reach;
    if (outside > walker->build->size) return;
    double closing = outside / RING_SECONDS;
    bounds->yielding[bounds->yielding_count++] = (limit){inward, closing};
    bounds->yielding[bounds->yielding_count++] = (limit){vec2_scale(inward, -1), greater(-closing, 0) * 1.5};
}

/// In a bend of one lane, two who are head to head may both be leaning the same way.
static double alignment(const presence *me, const presence *other, vec2 offset) {
    if (me->flags & other->flags & IN_LANE && vec2_dot(course_of(me), offset) > 0 &&
        vec2_dot(course_of(other), offset) < 0)
        return -1;
    return vec2_dot(course_of(me), course_of(other));
}

/// Also marks the close neighbours that the body could touch before it next decides.
static uint32_t find_contacts(walker *walker, contact *found) {
    const presence *me = walker->was;
    double speed = walker->build->speed;
    uint32_t count = 0, within_beat = 0, within_look = 0;
    for (uint32_t i = 0; i < walker->close_count; i++) {
        const presence *other = &walker->crowd->now[walker->close[i]];
        vec2 offset = vec2_sub(other->at, me->at);
        double radii = me->radius + other->radius, square = vec2_square(offset);
        double meeting = speed + greater(speed, other->pace);
        double in_beat = radii + meeting * (BEAT_SECONDS + walker->dt),
               in_look = in_beat + meeting * BEAT_SECONDS;
        within_beat |= (uint32_t)(square < in_beat * in_beat) << i;
        within_look |= (uint32_t)(square < in_look * in_look) << i;
        // Neighbours who walk along together are no concern until they are very near.
        vec2 closing = vec2_sub(vec2_unpack(me->intent), vec2_unpack(other->intent));
        double seconds =
            (me->flags | other->flags) & DRIVEN ? 4 * YIELD_SECONDS : YIELD_SECONDS + BEAT_SECONDS;
        double range =
            radii * (1 + FOLLOWING_ROOM) + (fabs(closing.x) + fabs(closing.y) + speed / 4) * seconds;
        if (square > range * range || !(other->flags & SOLID)) continue;
        double distance = sqrt(square);
        bool is_fellow = me->flags & other->flags & NEAR_GOAL && berth_is_fellow(walker, walker->close[i]);
        found[count++] =
            (contact){.other = other,
                      .slot = walker->close[i],
                      .normal = distance > radii * 1e-9 ? vec2_scale(offset, 1 / distance)
                                                        : parting_line(walker->slot, walker->close[i]),
                      .gap = distance - radii * (1 - CONTACT_SLOP),
                      .radii = radii,
                      .is_fellow = is_fellow,
                      .alignment = NOT_ALIGNED};
        if (me->flags & other->flags & WALKING && !is_fellow)
            found[count - 1].alignment = alignment(me, other, offset);
    }
    walker->body->touching = (uint16_t)(count > 0 ? within_beat : within_look);
    return count;
}

static vec2 find_intent(bounds *bounds, vec2 wanted, double speed) {
    if (!vec2_is_zero(bounds->apart)) {
        vec2 apart = vec2_at_most(bounds->apart, speed);
        wanted = vec2_along(apart, wanted, 1 - vec2_length(apart) / speed);
    }
    wanted = vec2_add(wanted, bounds->sidestep);
    return solver_nearest(bounds->yielding, bounds->yielding_count, wanted, speed);
}

/// One that has backed into a wall goes on along it: round the bend, or into the branch that the other does
/// not want.
static void seek_escape(walker *walker, const bounds *bounds, const standing *standing, vec2 intent) {
    const presence *by = standing->forced_by;
    body *body = walker->body;
    double speed = walker->build->speed, length = ESCAPE_SIZES * walker->build->size, best = -INFINITY;
    vec2 toward = vec2_unit_or(vec2_sub(by->at, walker->was->at), (vec2){0, 0});
    if (standing->pressure < speed / 10 ||
        -vec2_dot(intent, toward) > lesser(standing->pressure, speed) / 5 ||
        vec2_length(vec2_unpack(body->velocity)) > speed / 4)
        return;
    for (uint32_t i = 0; i < 2 * bounds->wall_count; i++) {
        vec2 way = vec2_scale(vec2_left(bounds->yielding[i / 2].normal), i % 2 ? 1 : -1);
        double score = -vec2_dot(way, course_of(by)) - vec2_dot(way, toward);
        if (vec2_dot(way, toward) > 0.5 || score <= best) continue;
        nav_spot spot = body->spot;
        disc_slide(&walker->build->disc, &spot, vec2_along(plan(spot.at), way, length));
        if (vec2_distance(plan(spot.at), plan(body->spot.at)) < 0.9 * length) continue;
        best = score;
        body->own.escape = vec2_pack(way);
        body->own.escape_for = (float)(sqrt(2 * length / walker->build->acceleration) + 2 * BEAT_SECONDS);
        walker->me->flags |= ESCAPING;
    }
}

static bool is_escaping(walker *walker) {
    if (!(walker->was->flags & ESCAPING)) return false;
    walker->body->own.escape_for -= (float)walker->span;
    if (walker->body->own.escape_for <= 0) walker->me->flags &= (uint16_t)~ESCAPING;
    return walker->body->own.escape_for > 0;
}

static decision decide_among(walker *walker, const contact *found, uint32_t count, vec2 wanted,
                             standing *standing) {
    double speed = walker->build->speed;
    bounds bounds;
    bounds.apart = bounds.sidestep = (vec2){0, 0};
    mind_walls(walker, &bounds);
    mind_ring(walker, &bounds);
    for (uint32_t i = 0; i < count; i++) weigh(walker, &found[i], wanted, &bounds, standing);
    standing->is_by_wall = bounds.wall_count > 0;
    walker->body->flags |= STRAYED;
    if (speed == 0) return (decision){.has_contacts = true};
    vec2 intent = walker->me->flags & ESCAPING ? wanted : find_intent(&bounds, wanted, speed);
    if (standing->forced_by && standing->is_by_wall &&
        !(walker->was->flags & (ESCAPING | SHUFFLING | DRIVEN)))
        seek_escape(walker, &bounds, standing, intent);
    double length = vec2_length(intent);
    // A standing body does not creep.
    if (length < speed / 100 && !(walker->me->flags & WALKING) && vec2_is_zero(wanted))
        return (decision){.has_contacts = true};
    return (decision){
        intent, solver_nearest(bounds.braking, bounds.braking_count, vec2_scale(intent, SLIDE_GAIN), length),
        true};
}

decision contact_decide(walker *walker, vec2 wanted) {
    if (is_escaping(walker)) wanted = vec2_scale(vec2_unpack(walker->body->own.escape), walker->build->speed);
    contact found[MOST_CONTACTS];
    standing standing = {0};
    uint32_t count = find_contacts(walker, found);
    decision decision = count > 0 ? decide_among(walker, found, count, wanted, &standing)
                                  : (struct decision){wanted, wanted, false};
    rank_update(walker, &standing);
    return decision;
}
