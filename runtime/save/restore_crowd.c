// Restores a crowd. Each body is first made anew from what it is. If the save's steering has today's layout,
// that is then laid over it; and else the body plans afresh.
#include "brain/core_fields.h"
#include "crowd/crossing.h"
#include "crowd/grounding.h"
#include "crowd/motion.h"
#include "crowd/routing.h"
#include "save/archive_steering.h"
#include "save/body_grid.h"
#include "save/crowd_codes.h"
#include "save/faces_underfoot.h"
#include "save/file.h"
#include "save/members.h"
#include "save/restore.h"

_Static_assert(V1_NONE == NONE, "slots and links are restored as they are");

static vec2f vector_from_v1(v1_vector vector) { return (vec2f){vector.x, vector.y}; }

static skulk_status restore_traits(crowd *crowd, const v2_body *body, body_build **build,
                                   skulk_error *error) {
    const v1_traits *saved = &body->traits;
    body_traits traits = {.radius = saved->radius,
                          .height = saved->height,
                          .speed = saved->speed,
                          .acceleration = saved->acceleration,
                          .turn_rate = saved->turn_rate,
                          .stop_distance = saved->stop_distance,
                          .priority = saved->priority,
                          .separation = saved->separation,
                          .cohesion = saved->cohesion,
                          .alignment = saved->alignment,
                          .swarm_range = saved->swarm_range,
                          .swarm = saved->swarm,
                          .driven = saved->flags & V1_TRAIT_DRIVEN,
                          .passes = body->flags & V2_BODY_PASSES,
                          .frozen = body->flags & V2_BODY_FROZEN,
                          .flying = body->flags & V2_BODY_FLYING};

    nav_price prices[MOST_PRICES];
    if (!restore_prices(crowd->nav, saved->prices, prices)) return error_damaged_bodies(error);
    return build_acquire(&crowd->shelf, &traits, prices, saved->prices.count, build, error);
}

static void restore_order(const v2_body *saved, body *body) {
    body->order = (order){.kind = order_kind_from_v1(saved->order.kind),
                          .target = saved->order.target,
                          .point = point_from_v1(saved->order.point),
                          .distance = saved->order.distance};
    body->retired = saved->flags & V2_BODY_RETIRED;
    body->gathered = saved->flags & V2_BODY_ARRIVED;
    body->routing.has_chosen_point = saved->flags & V2_BODY_POINT_CHOSEN;

    // Every slot's life is 0 after a load.
    body->target_life = saved->order.has_lost_target ? NONE : 0;
}

static void restore_pose(const v2_body *saved, body *body, presence *presence) {
    body->motion.velocity = presence->velocity = vector_from_v1(saved->velocity);
    body->motion.climb = saved->vertical_velocity;
    motion_carry_on(&body->motion, vec2_unpack(body->motion.velocity));

    body->facing = (facing){.now = vector_from_v1(saved->facing),
                            .wanted = vector_from_v1(saved->turn_to),
                            .is_told = saved->flags & V2_BODY_TURNING};

    if (!is_driven(body)) return;
    body->annex->driving.placed_at = saved->driven_time;
    body->annex->driving.is_velocity_given = saved->flags & V2_BODY_VELOCITY_GIVEN;
}

/// Gives a body that is on a link a route to its far end. It plans again from there.
static skulk_status restore_crossing(crowd *crowd, const v2_body *saved, skulk_error *error) {
    body *body = &crowd->bodies[saved->slot];
    bool is_played = saved->crossing == V2_CROSSING_PLAYED;
    bool is_known = saved->link != NONE;
    if (is_known ? saved->link >= nav_link_count(crowd->nav) : is_played) return error_damaged_bodies(error);

    crossing crossing = {is_played ? CROSSING_PLAYED : CROSSING_WALKED, saved->link};
    if (!routing_set_landing(crowd, body, point_from_v1(saved->link_end)) ||
        !crossing_enter(crowd, saved->slot, crossing))
        return error_no_memory(error);
    return SKULK_OK;
}

static skulk_status restore_body(crowd *crowd, const v2_body *saved, skulk_error *error) {
    uint32_t slot = saved->slot;
    if (slot >= crowd->grid.capacity || crowd_has(crowd, slot)) return error_damaged_bodies(error);
    body_build *build;
    TRY(restore_traits(crowd, saved, &build, error));
    if (!body_prepare_for(crowd->memory, &crowd->bodies[slot], build)) {
        build_release(&crowd->shelf, build);
        return error_no_memory(error);
    }

    // The body stays on the very point where it was saved. Its face is found afterwards.
    vec3 at = point_from_v1(saved->position);
    crowd_start_body(crowd, slot, build, at, (nav_spot){at, NONE});
    body *body = &crowd->bodies[slot];
    restore_order(saved, body);
    body_start_move(crowd, slot);
    restore_pose(saved, body, &crowd->now[slot]);
    return saved->crossing == V2_CROSSING_NONE ? SKULK_OK : restore_crossing(crowd, saved, error);
}

/// Has every body find the floor, and ask for a route.
static void start_steering(crowd *crowd) {
    for (uint32_t slot = 0; slot < crowd->capacity; slot++) {
        if (!crowd_has(crowd, slot)) continue;
        grounding_follow_level(crowd, slot);
        if (has_order(&crowd->bodies[slot])) routing_ask(crowd, slot);
    }
}

skulk_status restore_crowd(crowd *crowd, const v2_save *save, skulk_error *error) {
    bool has_steering = save->steering.layout == STEERING_LAYOUT;
    reader grid = has_steering ? save->body_grid : (reader){0};
    TRY(restore_grid_size(crowd, &grid, save->counters.slot_count, error));
    crowd->has_lost_bodies = crowd->has_evictions = true;
    crowd->random.state = save->crowd.random_state;
    crowd->time = save->crowd.time;

    v2_body_list bodies = save->crowd.bodies;
    for (v2_body body; v2_next_body(&bodies, &body);) TRY(restore_body(crowd, &body, error));
    TRY(restore_grid_order(crowd, grid, error));

    if (!has_steering) {
        start_steering(crowd);
        return SKULK_OK;
    }

    reader in = save->steering.state;
    if (!archive_steering(&(archive){.in = &in}, crowd)) return error_no_memory(error);
    if (in.failed) return error_damaged_bodies(error);
    return restore_faces_underfoot(crowd, save->faces_underfoot, error);
}
