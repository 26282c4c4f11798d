// Another route, round bodies that will not move.
#include "base/error.h"
#include "crowd/planner.h"

/// Bodies within this many sizes of where it was stopped are kept clear of.
static const double RANGE_SIZES = 20;
/// Those that could make room count too, if they are this near and have not.
static const double STUCK_SIZES = 4;
/// Gaps narrower than this share over a body's width count as closed.
static const double ROOM = 1.03;

enum { MOST_FOUND = 256 };

typedef struct blockers {
    nav_disc discs[NAV_MOST_DISCS];
    double distances[NAV_MOST_DISCS];
    uint32_t slots[NAV_MOST_DISCS];
    uint32_t count;
} blockers;

static void keep_nearest(blockers *blockers, uint32_t slot, nav_disc disc, double distance) {
    for (uint32_t i = 0; i < blockers->count; i++)
        if (blockers->slots[i] == slot) return;
    uint32_t at = blockers->count;
    if (at < NAV_MOST_DISCS) blockers->count++;
    for (; at > 0 && (blockers->distances[at - 1] > distance ||
                      (blockers->distances[at - 1] == distance && blockers->slots[at - 1] > slot));
         at--) {
        if (at == NAV_MOST_DISCS) continue;
        blockers->discs[at] = blockers->discs[at - 1];
        blockers->distances[at] = blockers->distances[at - 1];
        blockers->slots[at] = blockers->slots[at - 1];
    }
    if (at == NAV_MOST_DISCS) return;
    blockers->discs[at] = disc;
    blockers->distances[at] = distance;
    blockers->slots[at] = slot;
}

static void find_blockers(const crowd *crowd, uint32_t slot, vec2 around, blockers *blockers) {
    const body *body = &crowd->bodies[slot];
    const presence *me = &crowd->now[slot];
    double size = body->build->size;
    vec2 corner = {RANGE_SIZES * size, RANGE_SIZES * size};
    grid_query query = {vec2_sub(around, corner), vec2_add(around, corner), around, false};
    uint32_t found[MOST_FOUND];
    uint32_t count = grid_gather(&crowd->grid, &query, MOST_FOUND, found, MOST_FOUND);
    for (uint32_t i = 0; i < count; i++) {
        const presence *other = &crowd->now[found[i]];
        if (found[i] == slot || found[i] == body->order.target || (other->flags & (SOLID | WALKING)) != SOLID)
            continue;
        double distance = vec2_distance(other->at, around) - other->radius;
        bool is_fixed = other->flags & FIXED || other->rank.priority > body->build->priority;
        if (distance > (is_fixed ? RANGE_SIZES : STUCK_SIZES) * size) continue;
        // The search must not start inside a disc.
        double radius = lesser((me->radius + other->radius) * ROOM, 0.98 * vec2_distance(other->at, me->at));
        keep_nearest(blockers, found[i], (nav_disc){presence_point(other), radius}, distance);
    }
}

skulk_status detour_search(crowd *crowd, uint32_t slot, vec3 to, bool *found, skulk_error *error) {
    body *body = &crowd->bodies[slot];
    blockers blockers;
    blockers.count = 0;
    if (body->flags & WANTS_DETOUR) find_blockers(crowd, slot, crowd->now[slot].at, &blockers);
    if (body->flags & ON_DETOUR) find_blockers(crowd, slot, vec2_unpack(body->blocked_at), &blockers);
    *found = false;
    if (blockers.count == 0) return SKULK_OK;
    nav_query query = planner_query(body, to);
    query.avoid = blockers.discs;
    query.avoid_count = blockers.count;
    TRY(planner_run(crowd, body, &query, error));
    *found = crowd->path.complete;
    if (*found && body->flags & WANTS_DETOUR) body->blocked_at = vec2_pack(plan(body->spot.at));
    return SKULK_OK;
}
