// Saving and loading a crowd.
#include "base/error.h"
#include "crowd/members.h"
#include "crowd/planner.h"

static const member CROWD_MEMBERS[] = {DOUBLES(crowd, work_credit), DOUBLES(crowd, time)};

static const member BEACON_MEMBERS[] = {DOUBLES(beacon, at), INTEGER(beacon, target)};

static const member PRESENCE_MEMBERS[] = {
    DOUBLES(presence, at),    FLOATS(presence, z),         FLOATS(presence, velocity),
    FLOATS(presence, pace),   INTEGER(presence, course_x), INTEGER(presence, course_y),
    FLOATS(presence, intent), FLOATS(presence, rank),      INTEGER(presence, flags),
    INTEGER(presence, hops),  INTEGER(presence, traffic)};

static const member BODY_MEMBERS[] = {
    INTEGER(body, order.target), INTEGER(body, retired), INTEGER(body, gathered), INTEGER(body, detours),
    INTEGER(body, flags),        FLOATS(body, look_in),  DOUBLES(body, spot.at),  FLOATS(body, velocity),
    FLOATS(body, climb),         FLOATS(body, facing),   FLOATS(body, turn_to),   FLOATS(body, aim),
    FLOATS(body, decide_at),     FLOATS(body, span),     INTEGER(body, touching), INTEGER(body, looks),
    FLOATS(body, drive),         FLOATS(body, bend),     FLOATS(body, traffic),   FLOATS(body, deferring),
    FLOATS(body, deferred),      FLOATS(body, swerve),   FLOATS(body, waypoint),  FLOATS(body, sought),
    FLOATS(body, escort),        FLOATS(body, sight),    FLOATS(body, nearest),   FLOATS(body, stalled),
    FLOATS(body, hindered),      FLOATS(body, rank),     FLOATS(body, waited),    FLOATS(body, calm),
    FLOATS(body, cornered),
};

static const member OWN_MEMBERS[] = {FLOATS(body, own)};
static const member DRIVEN_MEMBERS[] = {DOUBLES(body, driven)};

static const member *control_member(const body *body) {
    return body->build && body->build->traits.driven ? DRIVEN_MEMBERS : OWN_MEMBERS;
}

static bool has_lost_target(const crowd *crowd, const body *body) {
    uint32_t target = body->order.target;
    return !crowd_has(crowd, target) || crowd->bodies[target].life != body->target_life;
}

static void write_body(const crowd *crowd, uint32_t slot, writer *out) {
    const body *body = &crowd->bodies[slot];
    write_u32(out, slot);
    build_write(body->build, out);
    route_write(&crowd->routes, &body->route, out);
    write_u8(out, (uint8_t)body->order.kind);
    write_vec3(out, body->order.point);
    write_f64(out, body->order.distance);
    write_u8(out, has_lost_target(crowd, body));
    members_write(body, BODY_MEMBERS, COUNT_OF(BODY_MEMBERS), out);
    members_write(body, control_member(body), 1, out);
    members_write(&crowd->now[slot], PRESENCE_MEMBERS, COUNT_OF(PRESENCE_MEMBERS), out);
    write_u8(out, body->close_count);
    for (uint32_t i = 0; i < body->close_count; i++)
        write_u32(out, crowd_has(crowd, body->close[i]) ? body->close[i] : NONE);
}

void crowd_write(const crowd *crowd, writer *out) {
    write_u64(out, crowd->random.state);
    members_write(crowd, CROWD_MEMBERS, COUNT_OF(CROWD_MEMBERS), out);
    for (size_t i = 0; i < COUNT_OF(crowd->beacons); i++)
        members_write(&crowd->beacons[i], BEACON_MEMBERS, COUNT_OF(BEACON_MEMBERS), out);
    for (uint32_t slot = 0; slot < crowd->capacity; slot++)
        if (crowd_has(crowd, slot)) write_body(crowd, slot, out);
    write_u32(out, NONE);
    for (int kind = 0; kind < QUEUE_KINDS; kind++) {
        for (uint32_t slot = crowd->queues[kind].first; slot != NONE;
             slot = crowd->bodies[slot].queue_next[kind])
            if (crowd_has(crowd, slot)) write_u32(out, slot);
        write_u32(out, NONE);
    }
}

static bool is_direction(vec2f a) { return vec2_square(vec2_unpack(a)) < 1.01; }

static bool is_sound(const body *body, const presence *presence) {
    if (body->flags & ~(uint32_t)BODY_FLAGS || presence->flags & ~PRESENCE_FLAGS) return false;
    if (body->flags & AT_LINK && (!body->route.at_link || !has_order(body))) return false;
    if (is_pursuit(&body->order) && body->order.target == NONE) return false;
    return is_direction(body->facing) && is_direction(body->turn_to) &&
           (!is_escort(body) || is_direction(body->escort.bearing)) && is_direction(body->swerve) &&
           body->sight >= 0 && body->sight <= 1 && body->stalled >= 0 && body->traffic >= 0 &&
           body->traffic <= 1 && body->span >= 0 && is_direction(body->route.past) &&
           (body->build && body->build->traits.driven ? !(presence->flags & ESCAPING)
                                                      : is_direction(body->own.escape)) &&
           body->order.distance >= 0;
}

/// A face is a cache, so it is found again; but the body stays on the very point where it was saved.
static void find_face(crowd *crowd, body *body) {
    nav_spot spot;
    if (!nav_snap(body->build->mesh, body->spot.at, &spot)) {
        body->spot.face = NONE;
        crowd->has_stranded = true;
    } else if (body->flags & ON_LINK ||
               vec2_distance(plan(spot.at), plan(body->spot.at)) < body->build->size / 1000) {
        body->spot.face = spot.face;
    } else {
        body->spot = spot;
    }
}

static skulk_status read_body(crowd *crowd, uint32_t slot, uint32_t slot_count, reader *in,
                              skulk_error *error) {
    body *body = &crowd->bodies[slot];
    presence *presence = &crowd->now[slot];
    body->route.block = NONE;
    TRY(build_read(&crowd->shelf, in, &body->build, error));
    if (!route_read(crowd->memory, &crowd->routes, &body->route, nav_link_count(crowd->nav), in))
        return error_no_memory(error);
    uint8_t kind = read_u8(in);
    if (read_check(in, kind <= ORDER_WANDER)) body->order.kind = (order_kind)kind;
    body->order.point = read_vec3(in);
    body->order.distance = read_finite(in);
    // Every life is 0 after a load.
    body->target_life = read_u8(in) ? NONE : 0;
    members_read(body, BODY_MEMBERS, COUNT_OF(BODY_MEMBERS), in);
    members_read(body, control_member(body), 1, in);
    members_read(presence, PRESENCE_MEMBERS, COUNT_OF(PRESENCE_MEMBERS), in);
    body->close_count = read_u8(in);
    for (uint32_t i = 0; i < body->close_count && read_check(in, i < MOST_CLOSE); i++) {
        body->close[i] = read_u32(in);
        read_check(in, (body->close[i] < slot_count || body->close[i] == NONE) && body->close[i] != slot);
        // A neighbour that was removed keeps its place in the list, as a slot that is empty.
        if (body->close[i] == NONE) body->close[i] = slot_count;
    }
    if (!read_check(in, is_sound(body, presence))) return SKULK_OK;
    find_face(crowd, body);
    crowd_file(crowd, slot);
    crowd->next[slot] = *presence;
    crowd_mark_awake(crowd, slot, !(presence->flags & ASLEEP) || has_order(body));
    return SKULK_OK;
}

skulk_status crowd_read(crowd *crowd, reader *in, uint32_t slot_count, skulk_error *error) {
    if (!crowd_reserve(crowd, (size_t)slot_count + 1)) return error_no_memory(error);
    crowd->has_lost_bodies = true;
    crowd->random.state = read_u64(in);
    members_read(crowd, CROWD_MEMBERS, COUNT_OF(CROWD_MEMBERS), in);
    for (size_t i = 0; i < COUNT_OF(crowd->beacons); i++)
        members_read(&crowd->beacons[i], BEACON_MEMBERS, COUNT_OF(BEACON_MEMBERS), in);
    for (uint32_t slot = read_u32(in); slot != NONE; slot = read_u32(in)) {
        if (!read_check(in, slot < slot_count && !crowd_has(crowd, slot))) break;
        TRY(read_body(crowd, slot, slot_count, in, error));
    }
    for (int kind = 0; kind < QUEUE_KINDS; kind++)
        for (uint32_t slot = read_u32(in); slot != NONE && read_check(in, slot < slot_count);
             slot = read_u32(in))
            planner_enqueue(crowd, slot, (queue_kind)kind);
    return in->failed ? error_set(error, SKULK_BAD_DATA, "the save's bodies are damaged") : SKULK_OK;
}
