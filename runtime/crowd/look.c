// Finding a body's neighbours.
#include "crowd/walker.h"

/// A body looks as far ahead as it walks in this many seconds, within these numbers of its radii.
static const double AHEAD_SECONDS = 2;
static const double AHEAD_LEAST_RADII = 6;
static const double AHEAD_MOST_RADII = 24;
static const double LEAST_SIGHT = 0.25;
/// Neighbours are close if the two could meet before the next look, or within this many seconds of it.
static const double SPARE_SECONDS = 0.03;
/// A body looks less far while it sees more than the first number, and further while it sees under the
/// second.
enum { MANY_SEEN = 20, FEW_SEEN = 10, FEW_CLOSE = 5, MOST_FROM_LAYER = 128, MOST_FOUND = 256 };

bool look_is_level(const presence *a, const presence *b) {
    return a->z <= b->z + b->height && b->z <= a->z + a->height;
}

/// Heights alone cannot tell a step from a low ceiling, so this asks the mesh.
static bool shares_floor(const walker *walker, const presence *other) {
    if (fabsf(other->z - walker->was->z) <= walker->build->headroom / 2) return true;
    if ((other->flags | walker->was->flags) & DRIVEN || walker->body->spot.face == NONE) return true;
    nav_spot spot = walker->body->spot;
    nav_walk(walker->build->mesh, &spot, other->at);
    return fabs(spot.at.z - other->z) <= walker->build->headroom + vec2_distance(plan(spot.at), other->at);
}

static bool is_nearer(const neighbour *a, const neighbour *b) {
    return a->gap < b->gap || (a->gap == b->gap && a->slot < b->slot);
}

/// Keeps the close ones first, in an order that does not depend on the grid's.
static void add_close(view *view, neighbour found) {
    uint32_t at = view->close_count;
    if (at == MOST_CONTACTS) {
        if (!is_nearer(&found, &view->seen[--at])) return;
    } else {
        if (view->count < MOST_SEEN) view->count++;
        if (at < view->count - 1) view->seen[view->count - 1] = view->seen[at];
        view->close_count++;
    }
    for (; at > 0 && is_nearer(&found, &view->seen[at - 1]); at--) view->seen[at] = view->seen[at - 1];
    view->seen[at] = found;
}

static double own_speed(const walker *walker) {
    return walker->was->flags & DRIVEN ? greater(walker->build->speed, 2 * walker->was->pace)
                                       : walker->build->speed;
}

/// Sees the bodies that it could meet within `until` seconds, and all others within `range` of the point
/// `ahead` of this one.
static void look(walker *walker, vec2 ahead, double range, double until, view *view) {
    const presence *me = walker->was, *all = walker->crowd->now;
    double speed = own_speed(walker), seconds = until + greater(walker->dt, SPARE_SECONDS),
           near = me->radius + 2 * speed * seconds;
    grid_query query = {
        .low = {me->at.x + lesser(ahead.x - range, -near), me->at.y + lesser(ahead.y - range, -near)},
        .high = {me->at.x + greater(ahead.x + range, near), me->at.y + greater(ahead.y + range, near)},
        .first = me->at};
    uint32_t found[MOST_FOUND];
    uint32_t count = grid_gather(&walker->crowd->grid, &query, MOST_FROM_LAYER, found, MOST_FOUND);
    // A list that is cut short may lack some that are close.
    if (count >= MOST_FROM_LAYER && range > 0) {
        look(walker, (vec2){0, 0}, 0, LOOK_SECONDS, view);
        walker->body->sight = (float)LEAST_SIGHT;
        return;
    }
    view->count = view->close_count = 0;
    // Sifted with no branch, so that all the loads are under way at once.
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const presence *other = &all[found[i]];
        vec2 offset = vec2_sub(other->at, me->at);
        double close = near + other->radius, far = range + other->radius;
        uint32_t is_in_range = (uint32_t)(vec2_square(offset) <= close * close) |
                               (vec2_square(vec2_sub(offset, ahead)) <= far * far);
        found[kept] = found[i];
        kept += is_in_range & (found[i] != walker->slot);
    }
    for (uint32_t i = 0; i < kept; i++) {
        const presence *other = &all[found[i]];
        if (!look_is_level(me, other)) continue;
        vec2 offset = vec2_sub(other->at, me->at);
        double square = vec2_square(offset);
        neighbour seen = {found[i], (float)(sqrt(square) - me->radius - other->radius), vec2_pack(offset)};
        double closing = speed + greater(speed, other->pace);
        if (seen.gap <= closing * seconds && me->flags & other->flags & SOLID) {
            if (shares_floor(walker, other)) add_close(view, seen);
        } else if (view->count < MOST_SEEN) {
            view->seen[view->count++] = seen;
        }
    }
}

void look_close(walker *walker, view *view) { look(walker, (vec2){0, 0}, 0, LOOK_SECONDS, view); }

static void remember_close(walker *walker, const view *view) {
    body *body = walker->body;
    body->close_count = (uint8_t)(view->close_count < MOST_CLOSE ? view->close_count : MOST_CLOSE);
    for (uint32_t i = 0; i < body->close_count; i++) body->close[i] = view->seen[i].slot;
    body->flags &= ~(uint32_t)CROWDED;
    // In a pile, where bodies lie deep in each other, a few more touching make no difference.
    if (view->close_count > MOST_CLOSE && view->seen[MOST_CLOSE].gap < own_speed(walker) * LOOK_SECONDS &&
        view->seen[2].gap > -0.25F * walker->was->radius)
        body->flags |= CROWDED;
    if (body->flags & NEWCOMER && view->close_count > 0) walker->errand.flags |= ERRAND_ANNOUNCE;
    body->flags &= ~(uint32_t)NEWCOMER;
}

void look_around(walker *walker, bool far, view *view) {
    body *body = walker->body;
    const body_build *build = walker->build;
    bool may_skip = !far && (body->flags & (LOOKED_LONG | CROWDED)) == LOOKED_LONG;
    body->flags &= ~(uint32_t)LOOKED_LONG;
    if (may_skip) return;
    double range = 0;
    vec2 ahead = {0, 0};
    if (far && build->swarm_range > 0) {
        range = build->swarm_range;
    } else if (build->radius == 0) {
        view->count = view->close_count = body->close_count = 0;
        return;
    }
    far &= has_order(body) && !(body->flags & SETTLED);
    if (far) {
        double reach = (body->deferring > 0 ? 1 : body->sight) * clamp(build->speed * AHEAD_SECONDS,
                                                                       build->radius * AHEAD_LEAST_RADII,
                                                                       build->radius * AHEAD_MOST_RADII);
        ahead = vec2_scale(course_of(walker->was), 0.45 * reach);
        range = greater(0.55 * reach, range > 0 ? range + 0.45 * reach : 0);
    }
    // With few about, one look can do for two.
    bool is_long =
        far && body->sight == 1 && body->close_count <= FEW_CLOSE && !(walker->was->flags & DRIVEN);
    look(walker, ahead, range, is_long ? 2 * LOOK_SECONDS : LOOK_SECONDS, view);
    if (is_long && body->sight == 1 && view->close_count <= MOST_CLOSE) body->flags |= LOOKED_LONG;
    if (far && view->count > MANY_SEEN) body->sight = (float)greater(body->sight * 0.8, LEAST_SIGHT);
    if (far && view->count < FEW_SEEN) body->sight = (float)lesser(body->sight * 1.2, 1);
    remember_close(walker, view);
}
