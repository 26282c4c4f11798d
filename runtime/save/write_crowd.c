// Writes the bodies as a v2_crowd, and their steering.
#include "crowd/state.h"
#include "save/crowd_codes.h"
#include "save/version2.h"
#include "save/write.h"

_Static_assert((int)ROUTE_CORNERS == (int)V1_ROUTE_CORNERS, "a route is written whole");
_Static_assert((int)MOST_CLOSE <= (int)V1_MOST_NEIGHBOURS, "the reader must accept every neighbour");
_Static_assert(COUNT_OF(((crowd *)NULL)->beacons) == V1_SHARED_GOALS, "every beacon is written");
_Static_assert(NONE == V1_NONE, "slots and links are written as they are");

static void write_i16(writer *out, int16_t number) { write_u16(out, (uint16_t)number); }

static void write_vector(writer *out, vec2f vector) {
    write_f32(out, vector.x);
    write_f32(out, vector.y);
}

static void write_rank(writer *out, rank rank) {
    write_f32(out, rank.priority);
    write_f32(out, rank.claim);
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

static void write_route(writer *out, const route_pool *pool, const route *route) {
    write_u8(out, route->left);
    write_vec3(out, route->end);
    write_vector(out, route->aim);
    write_vector(out, route->behind);
    write_vector(out, route->past);
    write_f32(out, route->beyond);
    write_f32(out, route->turn_speed);
    write_f32(out, route->rest);
    write_u8(out, route->is_part);
    if (route->left == 0) return;

    const route_block *block = &pool->blocks.items[route->block];
    for (int i = 0; i < V1_ROUTE_CORNERS; i++) write_vector(out, block->corners[i]);
    for (int i = 0; i < V1_ROUTE_CORNERS; i++) write_i16(out, block->heights[i]);
    write_u8(out, block->link_at);
    write_f32(out, block->height_unit);
    write_u32(out, block->link);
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

static void write_body_steering(writer *out, const body *body) {
    write_vector(out, body->aim);
    write_f32(out, body->decide_at);
    write_f32(out, body->span);
    write_u16(out, body->touching);
    write_u8(out, body->looks);
    write_vector(out, body->drive);
    write_vector(out, body->bend);
    write_f32(out, body->traffic);
    write_f32(out, body->deferring);
    write_f32(out, body->deferred);
    write_vector(out, body->swerve);
    write_vector(out, body->waypoint);
    write_vector(out, body->sought);

    if (is_escort(body)) {
        write_vector(out, body->escort.bearing);
        write_vector(out, body->escort.post);
    } else {
        write_vector(out, body->single.blocked_at);
        write_vector(out, body->single.drift);
    }

    write_f32(out, body->escort.lift);
    write_f32(out, body->sight);
    write_f32(out, body->nearest);
    write_f32(out, body->stalled);
    write_f32(out, body->hindered);
    write_rank(out, body->rank);
    write_f32(out, body->waited);
    write_f32(out, body->calm);
    write_f32(out, body->cornered);

    if (!body->build->traits.driven) {
        write_vector(out, body->own.escape);
        write_f32(out, body->own.escape_for);
        write_f32(out, body->own.pace_until);
    }
}

static void write_presence(writer *out, const presence *presence) {
    write_f64(out, presence->at.x);
    write_f64(out, presence->at.y);
    write_f32(out, presence->z);
    write_vector(out, presence->velocity);
    write_f32(out, presence->pace);
    write_i16(out, presence->course_x);
    write_i16(out, presence->course_y);
    write_vector(out, presence->intent);
    write_rank(out, presence->rank);
    write_u16(out, presence_flags_to_v1(presence->flags));
    write_u8(out, presence->hops);
    write_u8(out, presence->traffic);
}

static void write_body(writer *out, const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    write_u32(out, slot);
    write_traits(out, body->build);
    write_route(out, &crowd->routes, &body->route);
    write_order(out, crowd, body);
    write_u8(out, body->retired);
    write_u8(out, body->gathered);
    write_u8(out, body->detours);
    write_u32(out, body_flags_to_v1(body->flags));

    write_f32(out, body->look_in);
    write_vec3(out, body->spot.at);
    write_vector(out, body->velocity);
    write_f32(out, body->climb);
    write_vector(out, body->facing);
    write_vector(out, body->turn_to);

    write_body_steering(out, body);
    if (body->build->traits.driven) {
        write_f64(out, body->driven.time);
        write_f64(out, body->driven.z);
    }
    write_presence(out, &crowd->now[slot]);

    write_u8(out, body->close_count);
    for (uint32_t i = 0; i < body->close_count; i++)
        write_u32(out, crowd_has(crowd, body->close[i]) ? body->close[i] : V1_NONE);
}

static void write_queue(writer *out, const crowd *crowd, queue_kind kind) {
    uint32_t slot = crowd->queues[kind].first;
    for (; slot != NONE; slot = crowd->bodies[slot].queue_next[kind])
        if (crowd_has(crowd, slot)) write_u32(out, slot);
    write_u32(out, V1_NONE);
}

void write_steering(writer *out, crowd *crowd) {
    write_u32(out, STEERING_LAYOUT);
    write_u64(out, crowd->random.state);
    write_f64(out, crowd->work_credit);
    write_f64(out, crowd->time);
    for (int i = 0; i < V1_SHARED_GOALS; i++) {
        write_vec3(out, crowd->beacons[i].at);
        write_u32(out, crowd->beacons[i].target);
    }

    for (uint32_t slot = 0; slot < crowd->capacity; slot++)
        if (crowd_has(crowd, slot)) write_body(out, crowd, slot);
    write_u32(out, V1_NONE);

    write_queue(out, crowd, QUEUE_URGENT);
    write_queue(out, crowd, QUEUE_LATER);
}

static uint8_t stored_flags(const body *body) {
    uint8_t flags = 0;
    if (body->retired) flags |= V2_BODY_RETIRED;
    if (body->gathered) flags |= V2_BODY_ARRIVED;
    if (body->flags & TURNING) flags |= V2_BODY_TURNING;
    if (body->flags & TOLD_VELOCITY) flags |= V2_BODY_VELOCITY_GIVEN;
    if (body->flags & POINT_CHOSEN) flags |= V2_BODY_POINT_CHOSEN;
    return flags;
}

static void write_crossing(writer *out, const crowd *crowd, const body *body) {
    const route *route = &body->route;
    if (body->flags & AT_LINK) {
        write_u8(out, V2_CROSSING_PLAYED);
        write_u32(out, route_link(&crowd->routes, route));
        write_vec3(out, route_corner(&crowd->routes, route, route->left - 1U));
    } else if (body->flags & ON_LINK) {
        write_u8(out, V2_CROSSING_WALKED);
        write_u32(out, V1_NONE);
        write_vec3(out, route_corner(&crowd->routes, route, route->left));
    } else {
        write_u8(out, V2_CROSSING_NONE);
    }
}

static void write_bare_body(writer *out, const crowd *crowd, uint32_t slot) {
    const body *body = &crowd->bodies[slot];
    uint32_t begun = write_begin_sized(out);
    write_u32(out, slot);
    write_traits(out, body->build);
    write_order(out, crowd, body);
    write_u8(out, stored_flags(body));

    write_vec3(out, crowd_position(crowd, slot));
    write_vector(out, body->velocity);
    write_f32(out, body->climb);
    write_vector(out, body->facing);
    write_vector(out, body->turn_to);

    if (body->build->traits.driven) write_f64(out, body->driven.time);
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
        if (crowd_has(crowd, slot)) write_bare_body(out, crowd, slot);
}
