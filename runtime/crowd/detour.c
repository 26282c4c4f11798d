// Lists the nearest bodies that stand round a stuck one, as discs for its next search.
#include "crowd/detour.h"

/// Bodies within this many sizes of where it was stopped are kept clear of.
static const double RANGE_SIZES = 20;
/// Those that could make room count too, if they are this near and have not.
static const double STUCK_SIZES = 4;
/// Gaps narrower than this share over a body's width count as closed.
static const double ROOM = 1.03;

enum { MOST_FOUND = 256 };

typedef struct blocker {
    uint32_t slot;
    double distance;
    plan_disc disc;
} blocker;

/// The nearest first. The last place holds one that is about to drop out.
typedef struct blockers {
    blocker items[PLAN_MOST_DISCS + 1];
    uint32_t count;
} blockers;

static bool is_nearer(const blocker *one, const blocker *other) {
    return one->distance != other->distance ? one->distance < other->distance : one->slot < other->slot;
}

static void keep_nearest(blockers *blockers, blocker found) {
    for (uint32_t i = 0; i < blockers->count; i++)
        if (blockers->items[i].slot == found.slot) return;

    uint32_t at = blockers->count;
    for (; at > 0 && is_nearer(&found, &blockers->items[at - 1]); at--)
        blockers->items[at] = blockers->items[at - 1];
    blockers->items[at] = found;
    if (blockers->count < PLAN_MOST_DISCS) blockers->count++;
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
        if (!presences_can_meet(me, other)) continue;

        double distance = vec2_distance(other->at, around) - other->radius;
        bool is_fixed = other->flags & FIXED || other->rank.priority > body->build->priority;
        if (distance > (is_fixed ? RANGE_SIZES : STUCK_SIZES) * size) continue;

        // The search must not start inside a disc.
        double radius = lesser((me->radius + other->radius) * ROOM, 0.98 * vec2_distance(other->at, me->at));
        keep_nearest(blockers, (blocker){found[i], distance, {presence_point(other), radius, INFINITY}});
    }
}

void detour_add_blockers(const crowd *crowd, uint32_t slot, plan_query *query) {
    ASSERT(query->disc_count == 0);
    const routing *routing = &crowd->bodies[slot].routing;
    if (!routing->wants_detour && !routing->is_detour) return;

    blockers blockers = {.count = 0};
    if (routing->wants_detour) find_blockers(crowd, slot, crowd->now[slot].at, &blockers);
    if (routing->is_detour) find_blockers(crowd, slot, vec2_unpack(routing->detour_start), &blockers);

    for (uint32_t i = 0; i < blockers.count; i++) query->discs[i] = blockers.items[i].disc;
    query->disc_count = blockers.count;
}
