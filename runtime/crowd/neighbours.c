// Searches the grid for a body's neighbours, and sorts them into the close and the merely seen.
#include "crowd/neighbours.h"

/// A body looks as far ahead as it walks in this many seconds, within these numbers of its radii.
static const double AHEAD_SECONDS = 2;
static const double AHEAD_LEAST_RADII = 6;
static const double AHEAD_MOST_RADII = 24;
/// What it sees is a disc that starts a little behind it. The disc's centre is this share of the way ahead.
static const double AHEAD_CENTRE = 0.45;
/// In a throng it looks less far, by this factor at each look, down to this share of the whole way.
static const double SIGHT_FACTOR = 0.8;
static const double LEAST_SIGHT = 0.25;
/// Neighbours are close if the two could meet before the next look, or within this many seconds of it.
static const double SPARE_SECONDS = 0.03;
/// A body watches for others who cover up to this many of its radii in a second. It costs every body in the
/// crowd time to watch for faster ones, so those have to do the watching themselves.
static const double FASTEST_RADII = 64;
/// No slope between two neighbours is steeper.
static const double STEEPEST = 2;
/// Bodies that lie this share of a radius deep in each other are a pile.
static const float PILE_DEPTH = 0.25F;

/// A body looks less far while it sees more than MANY_SEEN, and further while it sees under FEW_SEEN.
enum { MANY_SEEN = 20, FEW_SEEN = 10, FEW_CLOSE = 5, MOST_FROM_LAYER = 128, MOST_FOUND = 256 };
enum { PILE_SAMPLE = 8 };

/// One search of the grid.
typedef struct search {
    double seconds; ///< It finds the bodies that this one could meet within so long.
    vec2 ahead;     ///< It also sees those within `range` of the point at this offset.
    double range;
} search;

void neighbours_start(neighbours *neighbours) {
    *neighbours = (struct neighbours){.is_newcomer = true, .sight = 1};
}

bool neighbours_are_level(const presence *one, const presence *other) {
    if (!presences_can_meet(one, other)) return false;

    double rise = other->z - one->z;
    double beyond = rise > 0 ? rise - coarse_value(one->height) : -rise - coarse_value(other->height);
    if (beyond <= 0) return true;

    // A driven body may be in the air, so only the gap between the two can be a slope.
    double run = vec2_distance(one->at, other->at);
    if ((one->flags | other->flags) & DRIVEN) run -= one->radius + other->radius;
    return beyond <= STEEPEST * run;
}

bool neighbours_share_floor(const body_build *build, nav_spot spot, const presence *me,
                            const presence *other) {
    if (fabsf(other->z - me->z) <= build->headroom / 2 || !build->mesh->level->stacked) return true;
    if ((other->flags | me->flags) & DRIVEN || spot.face == NONE) return true;

    nav_walk(build->mesh, &spot, other->at);
    return fabs(spot.at.z - other->z) <= build->headroom + vec2_distance(plan(spot.at), other->at);
}

static bool is_nearer(const neighbour *one, const neighbour *other) {
    return one->gap < other->gap || (one->gap == other->gap && one->slot < other->slot);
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

/// Keeps, of the bodies in `found`, those that are within `near` of the body or that the search sees. It has
/// no branch, so that all the loads from memory are under way at once. Returns how many are left.
static uint32_t sift(const steering *steering, search search, double near, uint32_t *found, uint32_t count) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < count; i++) {
        const presence *other = &steering->crowd->now[found[i]];
        vec2 offset = vec2_sub(other->at, steering->was->at);
        double close = near + other->radius;
        double far = search.range + other->radius;
        uint32_t is_in_range = (uint32_t)(vec2_square(offset) <= close * close) |
                               (vec2_square(vec2_sub(offset, search.ahead)) <= far * far);
        found[kept] = found[i];
        kept += is_in_range & (found[i] != steering->slot);
    }
    return kept;
}

/// Whether the first few that were found all lie deep in the body. Those are then enough to push it out.
static bool is_in_pile(const steering *steering, const uint32_t *found) {
    const presence *me = steering->was;
    for (uint32_t i = 0; i < PILE_SAMPLE; i++)
        if (squared_distance(steering->crowd->now[found[i]].at, me->at) > me->radius * me->radius)
            return false;
    return true;
}

/// Fills the view. Returns false, and leaves it alone, if the search saw too many to be sure of the close
/// ones.
static bool search_grid(const steering *steering, search search, view *view) {
    const presence *me = steering->was;
    double speed = coarse_value(me->top_speed);
    double fastest = greater(speed, lesser(steering->crowd->top_speed, FASTEST_RADII * me->radius));
    double seconds = search.seconds + greater(steering->dt, SPARE_SECONDS);
    double near = me->radius + (speed + fastest) * seconds;

    vec2 low = {lesser(search.ahead.x - search.range, -near), lesser(search.ahead.y - search.range, -near)};
    vec2 high = {greater(search.ahead.x + search.range, near), greater(search.ahead.y + search.range, near)};
    grid_query query = {.low = vec2_add(me->at, low), .high = vec2_add(me->at, high), .first = me->at};
    uint32_t found[MOST_FOUND];
    uint32_t count = grid_gather(&steering->crowd->grid, &query, MOST_FROM_LAYER, found, MOST_FOUND);
    if (count >= MOST_FROM_LAYER && is_in_pile(steering, found))
        count = PILE_SAMPLE;
    else if (count >= MOST_FROM_LAYER && search.range > 0)
        return false;
    count = sift(steering, search, near, found, count);

    view->count = view->close_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        const presence *other = &steering->crowd->now[found[i]];
        bool is_level = other->z == me->z && presences_can_meet(me, other);
        if (!is_level && !neighbours_are_level(me, other)) continue;

        vec2 offset = vec2_sub(other->at, me->at);
        neighbour seen = {found[i], (float)(vec2_length(offset) - me->radius - other->radius),
                          vec2_pack(offset)};
        double closing = speed + lesser(coarse_value(other->top_speed), fastest);
        bool is_close = seen.gap <= closing * seconds && me->flags & other->flags & SOLID;
        if (!is_close && view->count == MOST_SEEN) continue;
        if (!is_level && !neighbours_share_floor(steering->build, steering->body->spot, me, other)) continue;

        if (is_close)
            add_close(view, seen);
        else
            view->seen[view->count++] = seen;
    }
    return true;
}

void neighbours_glance(steering *steering, view *view) {
    search_grid(steering, (search){.seconds = DECISION_SECONDS}, view);
}

/// Whether any of the close neighbours that the body cannot remember matters.
static bool forgets_too_much(const steering *steering, const view *view) {
    if (view->close_count <= MOST_CLOSE) return false;

    // In a pile, a few more touching make no difference.
    if (view->seen[2].gap <= -PILE_DEPTH * steering->was->radius) return false;

    // So many stand between that those who are forgotten come no faster than one of the two can walk.
    double speed = coarse_value(steering->was->top_speed);
    for (uint32_t i = MOST_CLOSE; i < view->close_count; i++) {
        double theirs = coarse_value(steering->crowd->now[view->seen[i].slot].top_speed);
        if (view->seen[i].gap < greater(speed, theirs) * LOOK_SECONDS) return true;
    }
    return false;
}

static void remember_close(steering *steering, const view *view) {
    neighbours *neighbours = &steering->body->neighbours;
    neighbours->count = (uint8_t)(view->close_count < MOST_CLOSE ? view->close_count : MOST_CLOSE);
    for (uint32_t i = 0; i < neighbours->count; i++) neighbours->slots[i] = view->seen[i].slot;
    neighbours->is_overfull = forgets_too_much(steering, view);

    if (neighbours->is_newcomer && view->close_count > 0) steering->request.flags |= REQUEST_ANNOUNCE;
    neighbours->is_newcomer = false;
}

/// Widens a search to take in the way ahead.
static void look_ahead(const body *body, const presence *me, search *search) {
    const body_build *build = body->build;
    double whole = clamp(build->speed * AHEAD_SECONDS, build->radius * AHEAD_LEAST_RADII,
                         build->radius * AHEAD_MOST_RADII);
    double reach = body->neighbours.sight * whole;
    double to_centre = AHEAD_CENTRE * reach;
    search->ahead = vec2_scale(course_of(me), to_centre);
    search->range = greater(reach - to_centre, search->range > 0 ? search->range + to_centre : 0);
}

grid_query neighbours_box_ahead(const body *body, const presence *me) {
    search search = {0};
    look_ahead(body, me, &search);
    vec2 centre = vec2_add(me->at, search.ahead);
    vec2 corner = {search.range, search.range};
    return (grid_query){.low = vec2_sub(centre, corner), .high = vec2_add(centre, corner), .first = me->at};
}

void neighbours_look(steering *steering, bool is_far, view *view) {
    body *body = steering->body;
    neighbours *neighbours = &body->neighbours;
    view->count = view->close_count = 0;

    bool still_holds = !is_far && neighbours->lasts_two_looks && !neighbours->is_overfull;
    neighbours->lasts_two_looks = false;
    if (still_holds) return;

    search search = {.seconds = LOOK_SECONDS, .range = is_far ? steering->build->swarm_range : 0};
    if (search.range == 0 && steering->build->radius == 0) {
        neighbours->count = 0;
        return;
    }

    bool looks_ahead = is_far && has_order(body) && body->arrival.state != ARRIVAL_SETTLED;
    if (looks_ahead) look_ahead(body, steering->was, &search);

    // With few about, one look can do for two.
    bool is_long =
        looks_ahead && neighbours->sight == 1 && neighbours->count <= FEW_CLOSE && !is_driven(body);
    if (is_long) search.seconds *= 2;

    if (!search_grid(steering, search, view)) {
        search_grid(steering, (struct search){.seconds = LOOK_SECONDS}, view);
        neighbours->sight = (float)LEAST_SIGHT;
    }
    neighbours->lasts_two_looks = is_long && neighbours->sight == 1 && view->close_count <= MOST_CLOSE;

    if (looks_ahead && view->count > MANY_SEEN)
        neighbours->sight = (float)greater(neighbours->sight * SIGHT_FACTOR, LEAST_SIGHT);
    if (looks_ahead && view->count < FEW_SEEN)
        neighbours->sight = (float)lesser(neighbours->sight / SIGHT_FACTOR, 1);
    remember_close(steering, view);
}
