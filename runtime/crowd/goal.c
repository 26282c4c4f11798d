// Reads a body's order.
#include "crowd/goal.h"

bool goal_is_gone(const crowd *crowd, const body *body) {
    if (body->order.target == NONE) return false;
    if (body->order.target >= crowd->capacity) return true;

    const struct body *target = &crowd->bodies[body->order.target];
    return !target->build || target->retired || target->life != body->target_life;
}

vec3 goal_point(const crowd *crowd, const body *body) {
    if (body->order.target == NONE) return body->order.point;

    vec3 at = presence_point(&crowd->now[body->order.target]);
    if (!is_escort(body) || !body->annex) return at;
    const formation *formation = &body->annex->formation;
    return (vec3){at.x + formation->offset.x, at.y + formation->offset.y, at.z + formation->rise};
}

double goal_reach(const crowd *crowd, const body *body) {
    double stop = lesser(body->build->traits.stop_distance, VAST);
    if (body->order.kind == ORDER_GO_TO) return stop;
    if (!is_chase(&body->order)) return 0;
    return greater(stop, body->build->radius + crowd->bodies[body->order.target].build->radius);
}
