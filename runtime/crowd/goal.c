// Reads a body's order.
#include "crowd/goal.h"

/// A chaser has come to its target's obstacle within this many sizes of touching it.
static const double SIDE_SIZES = 0.05;

bool goal_is_gone(const crowd *crowd, const body *body) {
    if (body->order.target == NONE) return false;
    if (body->order.target >= crowd->capacity) return true;

    const struct body *target = &crowd->bodies[body->order.target];
    return !target->build || target->retired || target->life != body->target_life;
}

static bool find_home_side(const crowd *crowd, const body *body, vec2 *side) {
    if (crowd->homes.count == 0 || !is_chase(&body->order)) return false;
    return homes_find_side(crowd, body->order.target, crowd->now[body - crowd->bodies].at, side);
}

vec3 goal_point(const crowd *crowd, const body *body) {
    if (body->order.target == NONE) return body->order.point;

    vec3 at = presence_point(&crowd->now[body->order.target]);

    // A driven body may be in the air, and nearer to a balcony than to the floor that it will come down on.
    const struct body *target = &crowd->bodies[body->order.target];
    bool may_be_over_other_floor = target->build && is_driven(target) && target->build->mesh->level->stacked;
    if (may_be_over_other_floor && target->spot.face != NONE) at.z = target->spot.at.z;

    vec2 side;
    if (find_home_side(crowd, body, &side)) return (vec3){side.x, side.y, at.z};
    if (!is_escort(body) || !body->annex) return at;
    const formation *formation = &body->annex->formation;
    return (vec3){at.x + formation->offset.x, at.y + formation->offset.y, at.z + formation->rise};
}

double goal_reach(const crowd *crowd, const body *body) {
    double stop = lesser(body->build->traits.stop_distance, VAST);
    if (body->order.kind == ORDER_GO_TO) return stop;
    if (!is_chase(&body->order)) return 0;

    vec2 side;
    if (find_home_side(crowd, body, &side))
        return greater(stop, body->build->radius + SIDE_SIZES * body->build->size);
    return greater(stop, body->build->radius + crowd->bodies[body->order.target].build->radius);
}
