// Bodies that touch, or nearly do. Nothing is ever shoved. Each pair shares out the gap between them, which
// keeps them apart whatever else happens; and of each pair one has the right of way, and the other steps out
// of it on its own feet. One that makes way borrows the rank of the one that it makes way for, so that those
// behind it make way too: priority inheritance, as in PIBT (Okumura and others, 2019), in open space.
#include "crowd/walker.h"

/// Seconds in which a body that gives way lets a gap close, and in which overlapping bodies part.
static const double YIELD_SECONDS = 0.12;
static const double PARTING_SECONDS = 0.1;
/// Shares of the two radii: how far a wall may deflect a body into another, from where they part, and from
/// where they are so deep in each other that nothing is gained by holding them.
static const double DEFLECTION = 0.004;
static const double OVERLAP = 0.006;
static const double PILE = 0.2;
static const double EASE = 0.0;
static const double COMFORT = 0.25;
static const double COMFORT_YIELD = 0.1;
static const double COMFORT_FADE = 1;
static const double TRUST = 0.8;
static const double HEED = 0.5;
static const double MOMENTUM = 1.5;
static const double WALKER_HOPS = 4;
static const double FILE_CONE = 0.2;
static const double TRAFFIC_CONE = 0.5;
static const double ONCOMING = -0.3;
static const double WALL_COMFORT = 0.05;
static const double STRIDE = 0.5;
static const double TRAFFIC_HOP = 0.95;
static const double TRAFFIC_SECONDS = 1;
static const double RETREAT_MOST = 0.2;
static const double RETREAT_STALL = 0.05;
/// How hard a body steps off the line of one that it makes way for.
static const double SIDESTEP = 0.7;
/// Seconds: of free walking before a claim lapses; of being unable to make way before a body takes the right
/// of way instead; and for which others may join a file that has it, so that the other side gets its turn.
static const double CALM_SECONDS = 1;
static const double CORNERED_SECONDS = 1;
static const double TURN_SECONDS = 15;
/// In a passage of one lane, a second that a body would spend backing out counts as so many of waiting. It
/// looks back so many of its widths.
static const double BACKING_WEIGHT = 2;
enum { MOST_PACES = 40 };
/// Wishes within this cosine of each other settle the right of way by who is in front, and within the second
/// make a file.
static const double SAME_WAY = 0;
static const double SAME_FILE = 0.5;
/// A borrowed rank loses this much of its claim in each body, and goes through no more than so many.
static const float HOP_CLAIM = 0.001F;
enum { MOST_HOPS = 100 };

static const float STANDING_CLAIM = -1;

typedef enum relation {
    PRESSES, ///< The other makes way.
    FOLLOWS, ///< The other goes first, the same way.
    YIELDS,  ///< This one makes way.
    SKIRTS   ///< Neither does: the other is as a wall.
} relation;

typedef struct contact {
    const presence *other;
    uint32_t slot;
    vec2 normal; ///< Toward the other.
    double gap, radii;
    double alignment; ///< The cosine between the two wishes; -2 unless both are walking.
} contact;

/// What the contacts of one step do to a body's rank.
typedef struct standing {
    const presence *forced_by;
    float file_claim; ///< The best claim in the file that it walks in.
    double pressure;  ///< How fast it is asked to retreat.
    double depth;     ///< Of its deepest overlap, as a share of the two radii.
    float traffic;
    bool contested;
} standing;

static bool is_above(rank a, rank b) {
    return a.priority != b.priority ? a.priority > b.priority : a.claim > b.claim;
}

/// Two bodies on one point part along a line that both work out alike.
static vec2 parting_line(uint32_t slot, uint32_t other) {
    uint64_t pair = slot < other ? (uint64_t)slot << 32 | other : (uint64_t)other << 32 | slot;
    uint64_t bits = random_mix(pair);
    vec2 line = {(double)(bits & 0xffff) - 32767.5, (double)(bits >> 16 & 0xffff) - 32767.5};
    return vec2_scale(line, (slot < other ? 1 : -1) / vec2_length(line));
}

static relation relate(const walker *walker, const contact *contact) {
    const presence *me = walker->was, *other = contact->other;
    const body *body = walker->body;
    if (other->flags & FIXED && !(me->flags & other->flags & DRIVEN && other->flags & WALKING)) return SKIRTS;
    if (contact->slot == body->order.target && body->order.kind != ORDER_FLEE)
        return other->flags & WALKING && has_order(body) ? FOLLOWS : other->flags & WALKING ? YIELDS : SKIRTS;
    if (!(other->flags & (WALKING | FORCED))) {
        if (other->rank.priority > me->rank.priority || body->flags & RETURNING) return SKIRTS;
        if (has_order(body) && !(body->flags & WEDGING) && !(me->flags & FORCED) &&
            berth_is_mate(walker, contact->slot))
            return SKIRTS;
    }
    if (me->flags & DRIVEN && !(other->flags & DRIVEN)) return PRESSES;
    if (me->rank.priority == other->rank.priority && contact->alignment > SAME_WAY) {
        if ((me->flags ^ other->flags) & FORCED) return me->flags & FORCED ? PRESSES : YIELDS;
        if (me->hops != other->hops) return me->hops < other->hops ? PRESSES : YIELDS;
        vec2 way = vec2_add(vec2_unpack(me->wish), vec2_unpack(other->wish));
        double ahead = vec2_dot(way, contact->normal) +
                       MOMENTUM * (vec2_dot(vec2_unpack(other->velocity), vec2_unit_or(way, way)) -
                                   vec2_dot(vec2_unpack(me->velocity), vec2_unit_or(way, way)));
        return ahead > 0 || (ahead == 0 && contact->slot < walker->slot) ? FOLLOWS : PRESSES;
    }
    if (is_above(me->rank, other->rank)) return PRESSES;
    return is_above(other->rank, me->rank) || contact->slot < walker->slot ? YIELDS : PRESSES;
}

/// This body's share of the gap. Both work it out from the same figures, so the two shares make one.
static double share_of_gap(const walker *walker, const contact *contact) {
    const presence *me = walker->was, *other = contact->other;
    if (other->flags & (ASLEEP | FIXED)) return 1;
    double floor = 0.02 * contact->radii;
    double mine = greater(vec2_dot(vec2_unpack(me->intent), contact->normal), 0) + floor;
    double theirs = greater(-vec2_dot(vec2_unpack(other->intent), contact->normal), 0) + floor;
    return mine / (mine + theirs);
}

static void keep_apart(const walker *walker, const contact *contact, contacts *out) {
    double gap = greater(contact->gap, 0), dt = walker->dt;
    double receding = greater(vec2_dot(vec2_unpack(contact->other->velocity), contact->normal), 0);
    out->easing[out->count] =
        (limit){contact->normal, receding + braking_speed(walker, gap) + EASE * walker->build->speed};
    out->hard[out->count] = (limit){contact->normal, gap * share_of_gap(walker, contact) / dt};
    out->allowance[out->count++] =
        clamp(contact->gap + (DEFLECTION - CONTACT_SLOP) * contact->radii, 0, DEFLECTION * contact->radii) /
        (2 * dt);
}

static void note_obstruction(walker *walker, const contact *contact, relation relation) {
    const presence *other = contact->other;
    uint32_t met = MET_TRAFFIC;
    if (!(other->flags & WALKING) &&
        vec2_square(vec2_unpack(other->velocity)) < 0.01 * walker->build->speed * walker->build->speed) {
        met = relation == SKIRTS ? MET_FIXED : MET_STANDING;
        if (berth_is_mate(walker, contact->slot) || contact->slot == walker->body->order.target)
            met = MET_MATE;
    }
    walker->body->flags |= met;
}

static void join_file(const walker *walker, const contact *contact, relation relation, standing *standing) {
    float claim = contact->other->rank.claim;
    if (contact->alignment < SAME_FILE || contact->other->flags & FORCED || claim <= standing->file_claim)
        return;
    if (relation == PRESSES || claim - walker->body->waited < TURN_SECONDS) standing->file_claim = claim;
}

static void make_way(const walker *walker, const contact *contact, double most, contacts *out,
                     standing *standing) {
    const presence *other = contact->other;
    if (other->hops < (contact->alignment > SAME_WAY ? WALKER_HOPS : MOST_HOPS) &&
        (!standing->forced_by || is_above(other->rank, standing->forced_by->rank)))
        standing->forced_by = other;
    standing->pressure = greater(standing->pressure, -most);
    vec2 line = vec2_unit_or(vec2_unpack(other->intent), (vec2){0, 0});
    double side = vec2_cross(line, contact->normal) > 0.05 ? -1 : 1;
    out->sidestep =
        vec2_along(out->sidestep, vec2_left(line), side * SIDESTEP * lesser(-most, walker->build->speed));
}

static void weigh(walker *walker, const contact *contact, vec2 wanted, contacts *out, standing *standing) {
    const presence *other = contact->other;
    double speed = walker->build->speed, depth = -contact->gap / contact->radii;
    if (depth > OVERLAP) {
        double parting = lesser(-contact->gap / PARTING_SECONDS + speed / 20, speed);
        if (!(walker->was->flags & DRIVEN)) out->apart = vec2_along(out->apart, contact->normal, -parting);
        standing->depth = greater(standing->depth, depth);
        if (other->flags & ASLEEP && !(other->flags & FIXED)) walker->errand.wake = contact->slot;
        if (depth < PILE) keep_apart(walker, contact, out);
        return;
    }
    keep_apart(walker, contact, out);
    relation relation = relate(walker, contact);
    double toward = vec2_dot(wanted, contact->normal);
    double theirs = vec2_dot(vec2_unpack(other->intent), contact->normal);
    double room = greater(contact->gap - fabs(theirs) * walker->dt, 0) / YIELD_SECONDS;
    bool in_way = toward > room + greater(vec2_dot(vec2_unpack(other->velocity), contact->normal), 0);
    if ((in_way || other->flags & (WALKING | FORCED)) && has_order(walker->body))
        note_obstruction(walker, contact, relation);
    if (contact->alignment > -2) {
        standing->contested |= contact->alignment <= SAME_WAY && (in_way || -theirs > room);
        join_file(walker, contact, relation, standing);
        double facing = vec2_dot(vec2_unit_or(vec2_unpack(walker->was->wish), (vec2){0, 0}), contact->normal);
        if (contact->alignment > 0.5 && facing > FILE_CONE)
            standing->traffic = (float)greater(standing->traffic, other->traffic * TRAFFIC_HOP);
        if (contact->alignment < ONCOMING && facing > TRAFFIC_CONE) standing->traffic = 255;
    }
    if (relation == PRESSES) {
        if (other->flags & ASLEEP && vec2_dot(vec2_unpack(walker->was->intent), contact->normal) > room)
            walker->errand.wake = contact->slot;
        return;
    }
    double most = theirs + room;
    if (relation == FOLLOWS || relation == YIELDS) {
        double pace = vec2_length(vec2_unpack(other->velocity)) / speed;
        double comfort = (relation == FOLLOWS ? COMFORT : COMFORT_YIELD) * contact->radii *
                         greater(1 - COMFORT_FADE * pace, 0);
        double actual = vec2_dot(vec2_unpack(other->velocity), contact->normal);
        if (relation == FOLLOWS)
            theirs = theirs > actual ? actual + (theirs - actual) * TRUST : actual + (theirs - actual) * HEED;
        most = theirs + (contact->gap - comfort - STRIDE * fabs(theirs) * walker->dt) / YIELD_SECONDS;
        if (relation == FOLLOWS && !(other->flags & FORCED))
            most = greater(most, -(RETREAT_MOST + RETREAT_STALL * walker->body->stalled) * speed);
        if (relation == FOLLOWS && toward > most) out->queues = true;
    }
    if (relation == SKIRTS) most = (other->flags & DRIVEN ? theirs : 0) + braking_speed(walker, contact->gap);

    if (most < 0 && relation != FOLLOWS) make_way(walker, contact, most, out, standing);
    out->yielding[out->yielding_count++] = (limit){contact->normal, most};
}

static void add_walls(const walker *walker, contacts *out) {
    nav_wall walls[MOST_WALLS];
    nav_spot spot = walker->body->spot;
    double seconds = greater(walker->dt, YIELD_SECONDS / 2), slack = walker->build->size / 1000;
    uint32_t count = walker_walls(walker, walker->build->speed * seconds, walls);
    for (uint32_t i = 0; i < count; i++) {
        vec2 leg = vec2_sub(walls[i].to, walls[i].from);
        double length = vec2_length(leg);
        if (length == 0) continue;
        vec2 along = vec2_scale(leg, 1 / length),
             at = vec2_seen(vec2_sub(plan(spot.at), walls[i].from), along);
        // The line of a wall that it is not beside would bar the way round that wall's end.
        if (at.x < 0 || at.x > length || at.y < -slack) continue;
        limit wall = {{along.y, -along.x}, greater(at.y, 0) / seconds};
        if (walker->me->flags & WALKING)
            out->sidestep =
                vec2_along(out->sidestep, wall.normal, -WALL_COMFORT * (walker->build->speed - wall.most));
        out->yielding[out->yielding_count++] = out->easing[out->count] = wall;
        wall.most = greater(at.y, 0) / walker->dt;
        out->hard[out->count] = wall;
        out->allowance[out->count++] = INFINITY;
    }
}

/// How far the body would have to back before another could pass it.
static double way_to_back(const walker *walker) {
    const nav_mesh *mesh = walker->build->mesh;
    nav_spot spot = walker->body->spot;
    double width = 2 * walker->build->radius;
    vec2 back = vec2_scale(vec2_unit_or(vec2_unpack(walker->me->wish), (vec2){0, 0}), -width);
    int paces = 0;
    for (; paces < MOST_PACES && spot.face != NONE; paces++) {
        nav_spot left = spot, right = spot;
        nav_walk(mesh, &left, vec2_add(plan(spot.at), vec2_left(back)));
        nav_walk(mesh, &right, vec2_sub(plan(spot.at), vec2_left(back)));
        if (vec2_distance(plan(left.at), plan(right.at)) > 0.99 * width) break;
        nav_slide(mesh, &spot, vec2_add(plan(spot.at), back));
    }
    return paces * width;
}

/// A claim starts when a body is first opposed, and lapses once it has walked freely for a while.
static void keep_claim(walker *walker, const standing *standing) {
    body *body = walker->body;
    float dt = (float)walker->dt, own_priority = narrow(walker->build->traits.priority);
    bool in_file = standing->file_claim > 0 && standing->file_claim >= body->rank.claim;
    if (standing->contested && (body->rank.claim == 0 || body->calm > LOOK_SECONDS)) {
        body->rank.claim =
            (float)greater(body->rank.claim, BACKING_WEIGHT * way_to_back(walker) / walker->build->speed +
                                                 (double)(random_mix(walker->slot) >> 56) / 256);
        body->waited = (float)greater(body->waited, body->rank.claim);
    }
    body->calm = standing->contested || body->stalled > 0.5F ? 0 : body->calm + dt;
    if (in_file) body->rank.claim = standing->file_claim;
    if (standing->contested || in_file || (body->rank.claim > 0 && body->calm < CALM_SECONDS)) {
        body->rank.claim += dt;
        body->waited += dt;
    } else {
        body->rank = (rank){own_priority, 0};
        body->waited = 0;
    }
    double speed = walker->build->speed;
    bool stuck = standing->forced_by && standing->pressure > 0.02 * speed &&
                 vec2_square(plan(body->velocity)) < 0.01 * speed * speed;
    body->cornered = stuck ? body->cornered + dt : (float)greater(body->cornered - dt, 0);
    if (stuck && body->cornered > CORNERED_SECONDS && !(standing->forced_by->flags & DRIVEN)) {
        body->rank = standing->forced_by->rank;
        body->rank.claim += dt + 2 * MOST_HOPS * HOP_CLAIM;
        body->cornered = 0;
    }
}

static void set_rank(walker *walker, const standing *standing) {
    presence *me = walker->me;
    if (me->flags & WALKING) {
        keep_claim(walker, standing);
        me->rank = walker->body->rank;
    } else {
        me->rank = (rank){narrow(walker->build->traits.priority), STANDING_CLAIM + (float)standing->depth};
    }
    me->hops = 0;
    walker->body->traffic =
        (float)greater(standing->traffic, walker->body->traffic - 255 * walker->dt / TRAFFIC_SECONDS);
    me->traffic = (uint8_t)walker->body->traffic;
    const presence *by = standing->forced_by;
    if (!by) return;
    rank borrowed = {by->rank.priority, by->flags & DRIVEN ? 1e3F : by->rank.claim - HOP_CLAIM};
    if (by->flags & DRIVEN) borrowed.priority = (float)greater(borrowed.priority, me->rank.priority);
    if (is_above(borrowed, me->rank)) me->rank = borrowed;
    me->hops = (uint8_t)(by->hops + 1);
    me->flags |= FORCED;
}

static uint32_t find_contacts(const walker *walker, const uint32_t *slots, uint32_t count, contact *found) {
    const presence *me = walker->was;
    vec2 way = vec2_unpack(me->wish);
    double speed = walker->build->speed, seconds = YIELD_SECONDS + walker->dt;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const presence *other = &walker->crowd->now[slots[i]];
        vec2 offset = vec2_sub(other->at, me->at);
        double radii = me->radius + other->radius, square = vec2_square(offset);
        // Neighbours who walk along together need no more room than a step.
        vec2 closing = vec2_sub(vec2_unpack(me->intent), vec2_unpack(other->intent));
        double range = radii * (1 + COMFORT) + 2 * speed * walker->dt +
                       (fabs(closing.x) + fabs(closing.y) + speed / 2) * seconds;
        if (square > range * range || !(other->flags & SOLID)) continue;
        double distance = sqrt(square);
        contact *contact = &found[kept++];
        *contact = (struct contact){.other = other, .slot = slots[i], .radii = radii, .alignment = -2};
        contact->gap = distance - radii * (1 - CONTACT_SLOP);
        contact->normal =
            distance > radii * 1e-9 ? vec2_scale(offset, 1 / distance) : parting_line(walker->slot, slots[i]);
        if (me->flags & other->flags & WALKING) {
            vec2 theirs = vec2_unpack(other->wish);
            contact->alignment =
                vec2_dot(way, theirs) / sqrt(vec2_square(way) * vec2_square(theirs) + 1e-300);
        }
    }
    return kept;
}

void contact_weigh(walker *walker, const uint32_t *slots, uint32_t count, vec2 wanted, contacts *out) {
    contact found[MOST_CONTACTS];
    standing standing = {0};
    out->count = out->yielding_count = 0;
    out->queues = false;
    out->apart = out->sidestep = (vec2){0, 0};
    count = find_contacts(walker, slots, count, found);
    if (count > 0) add_walls(walker, out);
    for (uint32_t i = 0; i < count; i++) weigh(walker, &found[i], wanted, out, &standing);
    set_rank(walker, &standing);
}
