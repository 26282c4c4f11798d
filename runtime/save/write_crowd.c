// Writes the bodies as a v2_crowd, and their steering.
#include "crowd/crossing.h"
#include "save/archive_steering.h"
#include "save/crowd_codes.h"
#include "save/version2.h"
#include "save/write.h"

_Static_assert(NONE == V1_NONE, "slots and links are written as they are");

static void write_vector(writer *out, vec2f vector) {
    write_f32(out, vector.x);
    write_f32(out, vector.y);
}

static void write_traits(writer *out, const body_build *build) {
    const body_traits *traits = &build->traits;
    write_f64(out, traits->radius);
    write_f64(out, traits->height);
    write_f64(out, traits->speed);
    write_f64(out, traits->acceleration);
    write_f64(out, traits->turn_rate);
    write_f64(out, traits->stop_distance);
    write_f64(out, traits->priority);
    write_f64(out, traits->separation);
    write_f64(out, traits->cohesion);
    write_f64(out, traits->alignment);
    write_f64(out, traits->swarm_range);
    write_u32(out, traits->swarm);

    uint8_t flags = 0;
    if (traits->driven) flags |= V1_TRAIT_DRIVEN;
    write_u8(out, flags);

    write_u32(out, build->price_count);
    for (uint32_t i = 0; i < build->price_count; i++) {
        write_u32(out, build->prices[i].name);
        write_f64(out, build->prices[i].cost);
    }
}

static void write_order(writer *out, const crowd *crowd, const body *body) {
    uint32_t target = body->order.target;
    bool has_lost_target = !crowd_has(crowd, target) || crowd->bodies[target].life != body->target_life;

    write_u8(out, order_kind_to_v1(body->order.kind));
    write_vec3(out, body->order.point);
    write_f64(out, body->order.distance);
    write_u8(out, has_lost_target);
    write_u32(out, target);
}

static uint8_t stored_flags(const body *body) {
    uint8_t flags = 0;
    if (body->retired) flags |= V2_BODY_RETIRED;
    if (body->gathered) flags |= V2_BODY_ARRIVED;
    if (body->facing.is_told) flags |= V2_BODY_TURNING;
    if (is_driven(body) && body->annex->driving.is_velocity_given) flags |= V2_BODY_VELOCITY_GIVEN;
    if (body->routing.has_chosen_point) flags |= V2_BODY_POINT_CHOSEN;
    if (body->build->traits.passes) flags |= V2_BODY_PASSES;
    if (body->build->traits.frozen) flags |= V2_BODY_FROZEN;
    if (body->build->traits.flying) flags |= V2_BODY_FLYING;
    return flags;
}

static void write_crossing(writer *out, const crowd *crowd, const body *body) {
    if (!is_on_link(body)) {
        write_u8(out, V2_CROSSING_NONE);
        return;
    }
    write_u8(out, body->crossing.state == CROSSING_PLAYED ? V2_CROSSING_PLAYED : V2_CROSSING_WALKED);
    write_u32(out, body->crossing.link);
    write_vec3(out, crossing_far_end(crowd, body));
}

static void write_body(writer *out, const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    uint32_t begun = write_begin_sized(out);
    write_u32(out, slot);
    write_traits(out, body->build);
    write_order(out, crowd, body);
    write_u8(out, stored_flags(body));

    write_vec3(out, crowd_position(crowd, slot));
    write_vector(out, body->motion.velocity);
    write_f32(out, body->motion.climb);
    write_vector(out, body->facing.now);
    write_vector(out, body->facing.wanted);

    if (body->build->traits.driven) write_f64(out, body->annex->driving.placed_at);
    write_crossing(out, crowd, body);
    write_end_sized(out, begun);
}

void write_bodies(writer *out, const crowd *crowd) {
    write_u64(out, crowd->random.state);
    write_f64(out, crowd->time);

    uint32_t count = 0;
    for (uint32_t slot = 0; slot < crowd->capacity; slot++) count += crowd_has(crowd, slot);
    write_u32(out, count);

    for (uint32_t slot = 0; slot < crowd->capacity; slot++)
        if (crowd_has(crowd, slot)) write_body(out, crowd, slot);
}

void write_steering(writer *out, crowd *crowd) {
    write_u32(out, STEERING_LAYOUT);
    archive_steering(&(archive){.out = out}, crowd);
}
