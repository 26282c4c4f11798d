// Turns a body toward where it walks.
#include "crowd/facing.h"

void facing_choose(steering *steering, const preference *preference) {
    body *body = steering->body;
    if (body->facing.is_told || steering->was->flags & DRIVEN) return;

    vec2 toward = vec2_unpack(body->motion.velocity);
    bool drifts = steering->build->swarm_range > 0 && !has_order(body);
    if (preference->speed > 0) {
        // One that backs away or edges aside keeps its eyes on its route.
        double shortfall = preference->speed - 2 * vec2_dot(toward, preference->direction);
        toward = vec2_along(toward, preference->direction, greater(shortfall, 0));
    } else if (!drifts && body->crossing.state != CROSSING_WALKED) {
        return;
    }
    body->facing.wanted = vec2_pack(vec2_unit_or(toward, vec2_unpack(body->facing.now)));
}

void facing_turn(steering *steering) {
    facing *facing = &steering->body->facing;
    double angle = lesser(steering->build->traits.turn_rate * RADIANS_PER_DEGREE * steering->dt, PI);
    if (angle != steering->turn_angle) {
        steering->turn_angle = angle;
        steering->turn = vec2_from_angle(angle);
    }

    if (angle == 0) facing->wanted = facing->now;
    facing->now =
        vec2_pack(vec2_turn_toward(vec2_unpack(facing->now), vec2_unpack(facing->wanted), steering->turn));
}
