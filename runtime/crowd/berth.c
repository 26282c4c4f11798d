// Arriving where others already stand. From the goal, the body looks outward in every direction to see how
// near it could come from there, and walks round to the best. So groups settle in a disc, and attackers in a
// ring.
#include "crowd/walker.h"

enum { WAYS = 32, MOST_MATES = 96, MOST_TRIES = 8, MOST_WEDGES = 3 };

/// A place must be this much nearer to the goal for each unit walked round to it.
static const double DETOUR_COST = 0.09;
/// Walking round, a body aims this many ways ahead, and this many sizes clear of the others.
enum { LEAD_WAYS = 3 };
static const double CLEARANCE_SIZES = 0.3;
/// A place that is less than this many sizes better is not worth moving for.
static const double WORTH_SIZES = 0.5;
/// A settled body looks for a better place this often, in looks.
enum { SETTLED_LOOKS = 8 };

static const vec2 ONE_WAY = {0.98078528040323044913, 0.19509032201612826785};

typedef struct survey {
    vec2 centre;
    double reach;
    vec2 ways[WAYS];    ///< The first points at the body, and the rest follow anticlockwise.
    double stops[WAYS]; ///< How near to the centre the body could come along each.
    bool has_wedger;
    double ring_angle; ///< How much of the ring at `reach` the others take up, in radians.
} survey;

bool berth_is_mate(const crowd *crowd, uint32_t comer, uint32_t stander) {
    const presence *presence = &crowd->now[stander];
    if (presence->flags & WALKING) return false;
    const order *order = &crowd->bodies[comer].order;
    const body *them = &crowd->bodies[stander];
    if (is_pursuit(order)) return them->order.target == order->target;
    if ((order->kind != ORDER_GO_TO && order->kind != ORDER_WANDER) ||
        (has_order(them) && !(presence->flags & FIXED)))
        return false;
    double radius = crowd->now[comer].radius, covered = presence->radius + radius / 2;
    if (them->gathered)
        return vec2_square(vec2_sub(plan(them->order.point), plan(order->point))) < radius * radius;
    return vec2_square(vec2_sub(presence->at, plan(order->point))) < covered * covered;
}

bool berth_is_fellow(const walker *walker, uint32_t other) {
    const presence *me = walker->was, *presence = &walker->crowd->now[other];
    if (!(me->flags & presence->flags & NEAR_GOAL) || walker_has_reported(walker)) return false;
    const order *mine = &walker->body->order, *theirs = &walker->crowd->bodies[other].order;
    if (mine->kind == ORDER_GO_TO)
        return theirs->kind == ORDER_GO_TO &&
               vec2_square(vec2_sub(plan(mine->point), plan(theirs->point))) < me->radius * presence->radius;
    return is_chase(mine) && is_chase(theirs) && mine->target == theirs->target;
}

static void shade(survey *survey, vec2 offset, double contact) {
    for (int way = 0; way < WAYS; way++) {
        vec2 seen = vec2_seen(offset, survey->ways[way]);
        double room = contact * contact - seen.y * seen.y;
        if (room > 0) survey->stops[way] = greater(survey->stops[way], seen.x + sqrt(room));
    }
}

/// The angle that a body takes up on a ring.
static double ring_share(double radius, double ring) {
    double sine = lesser(radius / ring, 1);
    return 2 * vec2_angle((vec2){sqrt(1 - sine * sine), sine});
}

static void take_survey(const walker *walker, double distance, survey *survey) {
    const presence *me = walker->was;
    survey->ways[0] = vec2_unit_or(vec2_sub(me->at, survey->centre), (vec2){1, 0});
    for (int way = 0; way < WAYS; way++) {
        if (way > 0) survey->ways[way] = vec2_turn(survey->ways[way - 1], ONE_WAY);
        survey->stops[way] = survey->reach;
    }
    vec2 corner = {distance + me->radius, distance + me->radius};
    grid_query query = {vec2_sub(survey->centre, corner), vec2_add(survey->centre, corner), survey->centre,
                        false};
    uint32_t found[2 * MOST_MATES];
    uint32_t count = grid_gather(&walker->crowd->grid, &query, 2 * MOST_MATES, found, 2 * MOST_MATES);
    uint32_t ring_count = 0;
    double widest = me->radius;
    for (uint32_t i = 0; i < count; i++) {
        const presence *other = &walker->crowd->now[found[i]];
        vec2 offset = vec2_sub(other->at, survey->centre);
        double out = vec2_length(offset);
        // One at a time: the first to start, or else the lowest slot.
        if (other->flags & SHUFFLING && other->flags & WALKING && found[i] != walker->slot &&
            (!(me->flags & SHUFFLING) || found[i] < walker->slot))
            survey->has_wedger = true;
        if (out > distance + other->radius || found[i] == walker->slot || !(other->flags & SOLID) ||
            !look_is_level(me, other) || !berth_is_mate(walker->crowd, walker->slot, found[i]))
            continue;
        shade(survey, offset, me->radius + other->radius);
        if (out < survey->reach + other->radius) ring_count++, widest = greater(widest, other->radius);
    }
    if (survey->reach > 0) survey->ring_angle = ring_count * ring_share(widest, survey->reach);
}

static int turns_to(int way) { return way <= WAYS / 2 ? way : way - WAYS; }

/// The best way that no wall blocks, or 0.
static int best_way(const walker *walker, const survey *survey, double distance) {
    nav_spot centre = walker->body->spot;
    disc_walk(&walker->build->disc, &centre, survey->centre);
    uint32_t tried = 0;
    for (int i = 0; i < MOST_TRIES; i++) {
        int best = 0;
        double least = INFINITY;
        for (int way = 0; way < WAYS; way++) {
            double cost = survey->stops[way] + DETOUR_COST * (survey->stops[way] > survey->reach ? 2 : 1) *
                                                   distance * fabs(turns_to(way) * 2 * PI / WAYS);
            if (cost < least && !(tried >> way & 1)) least = cost, best = way;
        }
        nav_spot spot = centre;
        if (best == 0 || disc_walk(&walker->build->disc, &spot,
                                   vec2_along(survey->centre, survey->ways[best], survey->stops[best])))
            return best;
        tried |= 1U << best | 1U << (best + 1) % WAYS | 1U << (best - 1);
        tried &= ~1U;
    }
    return 0;
}

static void head_for(walker *walker, const survey *survey, int way) {
    body *body = walker->body;
    int turns = turns_to(way), step = turns < 0 ? WAYS - 1 : 1, lead = 0;
    double out = survey->stops[way];
    if (turns * turns > 1) {
        out = 0;
        for (int i = 0; i < LEAD_WAYS && lead != way; i++) {
            lead = (lead + step) % WAYS;
            out = greater(out, survey->stops[lead]);
        }
        if (lead != way) out += CLEARANCE_SIZES * walker->build->size;
        way = lead;
    }
    vec2 point = vec2_along(survey->centre, survey->ways[way], out);
    body->waypoint = vec2_pack(vec2_sub(point, plan(body->route.end)));
    body->flags = (body->flags & ~(uint32_t)SETTLED) | BERTHING;
}

static bool sees_mate(const walker *walker, const view *view, vec2 toward) {
    for (uint32_t i = 0; i < view->count; i++)
        if (vec2_dot(vec2_unpack(view->seen[i].offset), toward) > 0 &&
            berth_is_mate(walker->crowd, walker->slot, view->seen[i].slot))
            return true;
    return false;
}

void berth_review(walker *walker, const view *view) {
    body *body = walker->body;
    bool pursuit = is_pursuit(&body->order), settled = body->flags & SETTLED;
    body->flags &= ~(uint32_t)(BERTHING | WEDGING);
    if (!(body->flags & HAS_ROUTE) || body->flags & (REJOINING | ROUTE_OUTDATED) ||
        !(walker->was->flags & SOLID))
        return;
    if (!settled && (body->route.left > 0 || body->route.is_part || body->order.kind == ORDER_ESCORT)) return;
    survey survey = {.centre = plan(body->route.end)};
    if (body->flags & DIRECT || !pursuit) survey.reach = goal_reach(walker->crowd, body);
    vec2 toward = vec2_sub(survey.centre, walker->was->at);
    double distance = vec2_length(toward), size = walker->build->size, left = distance - survey.reach;
    if (left <= (settled ? WORTH_SIZES * size : 0) || (!settled && left > BERTH_SIZES * size)) return;
    if (!sees_mate(walker, view, toward)) {
        if (settled && body->stalled > SETTLED_LOOKS * LOOK_SECONDS) body->flags &= ~(uint32_t)SETTLED;
        return;
    }
    if (left > BERTH_SIZES * size || body->route.left > 0 || body->order.kind == ORDER_ESCORT) return;
    if (settled && body->looks % SETTLED_LOOKS > 1) return;
    take_survey(walker, distance, &survey);
    int way = best_way(walker, &survey, distance);
    if (way == 0 && survey.stops[0] == survey.reach && !settled) return;
    bool ring_has_room = pursuit && survey.reach > 0 &&
                         survey.ring_angle + ring_share(walker->was->radius, survey.reach) < 2.001 * PI;
    double gain = distance - survey.stops[way];
    bool may_wedge = !survey.has_wedger && (!settled || (left < 2.5 * size && body->detours < MOST_WEDGES));
    if (ring_has_room && may_wedge && gain < WORTH_SIZES * size && survey.stops[way] > survey.reach) {
        if (settled) body->detours++, body->stalled = 0;
        body->flags = (body->flags & ~(uint32_t)SETTLED) | WEDGING;
    } else if (gain > (settled ? 2 : 0.2) * WORTH_SIZES * size ||
               (!settled && survey.stops[way] == survey.reach)) {
        if (settled) body->stalled = 0;
        head_for(walker, &survey, way);
    } else if (!settled) {
        goal_settle(walker);
    }
}
