// Restores a crowd: as it was if the save's steering has today's layout, and else from the bodies alone,
// which then plan afresh.
#include "crowd/planner.h"
#include "save/crowd_codes.h"
#include "save/file.h"
#include "save/restore.h"
#include "save/version1_parts.h"

_Static_assert((int)V1_ROUTE_CORNERS <= (int)ROUTE_CORNERS, "a route must hold its saved corners");
_Static_assert((int)V1_MOST_NEIGHBOURS <= (int)MOST_CLOSE, "a body must hold its saved neighbours");
_Static_assert(COUNT_OF(((crowd *)NULL)->beacons) == V1_SHARED_GOALS, "a target's slot picks its beacon");
_Static_assert(V1_NONE == NONE, "slots and links are restored as they are");

/// A body that is within this fraction of its size from the mesh counts as on it.
enum { SNAP_TOLERANCE_DIVISOR = 1000 };

static vec3 point_from_v1(v1_point point) { return (vec3){point.x, point.y, point.z}; }

static vec2f vector_from_v1(v1_vector vector) { return (vec2f){vector.x, vector.y}; }

static rank rank_from_v1(v1_rank saved) {
    return (rank){.priority = saved.priority, .claim = saved.seniority};
}

// What keeps its meaning.

static skulk_status restore_traits(crowd *crowd, const v1_traits *saved, body *body, skulk_error *error) {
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
                          .driven = saved->flags & V1_TRAIT_DRIVEN};

    v1_list saved_prices = saved->prices;
    nav_price *prices = memory_take(crowd->memory, saved_prices.count, sizeof *prices);
    if (!prices) return error_no_memory(error);
    uint32_t price_count = 0;
    for (v1_price price; v1_next_price(&saved_prices, &price);)
        prices[price_count++] = (nav_price){.name = price.name, .cost = price.cost};

    skulk_status status = build_acquire(&crowd->shelf, &traits, prices, price_count, &body->build, error);
    memory_free(crowd->memory, prices);
    return status;
}

/// A face is a cache, so it is found again; but the body stays on the very point where it was saved.
static void restore_position(crowd *crowd, const v1_body *saved, body *body) {
    body->spot.at = point_from_v1(saved->position);

    nav_spot nearest;
    if (!crowd_find_place(crowd, body->build, body->spot.at, &nearest)) {
        body->spot.face = NONE;
        crowd->has_stranded = true;
        return;
    }

    double distance = vec2_distance(plan(nearest.at), plan(body->spot.at));
    bool is_on_mesh = distance < body->build->size / SNAP_TOLERANCE_DIVISOR;
    if (is_on_mesh || saved->flags & V1_BODY_ON_LINK)
        body->spot.face = nearest.face;
    else
        body->spot = nearest;
}

static void restore_motion(const v1_body *saved, body *body) {
    body->velocity = vector_from_v1(saved->velocity);
    body->climb = saved->vertical_velocity;
    body->facing = vector_from_v1(saved->facing);
    body->turn_to = vector_from_v1(saved->turn_to);

    if (body->build->traits.driven) {
        body->driven.time = saved->driven_time;
        body->driven.z = saved->driven_z;
    }
}

static void restore_order(const v1_body *saved, body *body) {
    body->order = (order){.kind = order_kind_from_v1(saved->order.kind),
                          .target = saved->order.target,
                          .point = point_from_v1(saved->order.point),
                          .distance = saved->order.distance};
    body->retired = saved->is_retired;
    body->gathered = saved->has_arrived;

    // Every slot's life is 0 after a load.
    body->target_life = saved->order.has_lost_target ? NONE : 0;
}

// What belongs to the steering.

static skulk_status restore_route(crowd *crowd, const v1_route *saved, route *route, skulk_error *error) {
    const v1_corners *corners = &saved->corners;
    if (corners->link != V1_NONE && corners->link >= nav_link_count(crowd->nav))
        return error_damaged_bodies(error);

    route->block = NONE;
    if (!route_reserve(crowd->memory, &crowd->routes, route, saved->corners_left))
        return error_no_memory(error);

    route->end = point_from_v1(saved->end);
    route->aim = vector_from_v1(saved->next_corner);
    route->behind = vector_from_v1(saved->last_corner);
    route->past = vector_from_v1(saved->turn_normal);
    route->beyond = saved->length_after_corner;
    route->turn_speed = saved->turn_speed;
    route->rest = saved->length_after_end;
    route->is_part = saved->is_partial;
    if (saved->corners_left == 0) return SKULK_OK;

    route_block *block = &crowd->routes.blocks.items[route->block];
    for (int i = 0; i < V1_ROUTE_CORNERS; i++) {
        block->corners[i] = vector_from_v1(corners->offsets[i]);
        block->heights[i] = corners->heights[i];
    }
    block->link_at = corners->link_corner;
    block->height_unit = corners->height_unit;
    block->link = corners->link;
    route->at_link = route_link(&crowd->routes, route) != NONE;
    return SKULK_OK;
}

static void restore_steering(const v1_steering *saved, body *body) {
    body->aim = vector_from_v1(saved->chosen_velocity);
    body->decide_at = saved->decide_at;
    body->span = saved->since_decision;
    body->touching = saved->contacts;
    body->looks = saved->look_count;
    body->drive = vector_from_v1(saved->free_velocity);
    body->bend = vector_from_v1(saved->bend);
    body->traffic = saved->traffic;
    body->deferring = saved->defer_for;
    body->deferred = saved->deferred_time;
    body->swerve = vector_from_v1(saved->swerve);
    body->waypoint = vector_from_v1(saved->waypoint);
    body->sought = vector_from_v1(saved->planned_goal);

    body->escort.lift = saved->escort_height;
    if (is_escort(body)) {
        body->escort.bearing = vector_from_v1(saved->escort_bearing);
        body->escort.post = vector_from_v1(saved->escort_offset);
    } else {
        body->single.blocked_at = vector_from_v1(saved->detour_start);
        body->single.drift = vector_from_v1(saved->swarm_pull);
    }

    body->sight = saved->look_share;
    body->nearest = saved->least_remaining;
    body->stalled = saved->stalled_time;
    body->hindered = saved->hindered_time;
    body->rank = rank_from_v1(saved->rank);
    body->waited = saved->waited_time;
    body->calm = saved->calm_time;
    body->cornered = saved->cornered_time;

    if (!body->build->traits.driven) {
        body->own.escape = vector_from_v1(saved->escape_direction);
        body->own.escape_for = saved->escape_for;
        body->own.pace_until = saved->wait_for_escort_until;
    }
}

static void restore_presence(const v1_presence *saved, presence *presence) {
    presence->at = (vec2){saved->x, saved->y};
    presence->z = saved->z;
    presence->velocity = vector_from_v1(saved->velocity);
    presence->pace = saved->free_speed;
    presence->course_x = saved->course_x;
    presence->course_y = saved->course_y;
    presence->intent = vector_from_v1(saved->intent);
    presence->rank = rank_from_v1(saved->rank);
    presence->flags = presence_flags_from_v1(saved->flags);
    presence->hops = saved->rank_hops;
    presence->traffic = saved->traffic;
}

/// A neighbour that was removed keeps its place in the list, as `empty_slot`.
static void restore_neighbours(const v1_body *saved, uint32_t empty_slot, body *body) {
    body->look_in = saved->look_in;
    body->close_count = saved->neighbour_count;
    for (uint32_t i = 0; i < saved->neighbour_count; i++)
        body->close[i] = saved->neighbours[i] == V1_NONE ? empty_slot : saved->neighbours[i];
}

static void restore_queue(crowd *crowd, v1_list slots, queue_kind kind) {
    for (uint32_t slot; v1_next_slot(&slots, &slot);) planner_enqueue(crowd, slot, kind);
}

static void restore_planner(crowd *crowd, const v1_crowd *saved) {
    crowd->work_credit = saved->planning_credit;
    for (int i = 0; i < V1_SHARED_GOALS; i++) {
        crowd->beacons[i].at = point_from_v1(saved->shared_goals[i].position);
        crowd->beacons[i].target = saved->shared_goals[i].target;
    }

    restore_queue(crowd, saved->urgent_queue, QUEUE_URGENT);
    restore_queue(crowd, saved->later_queue, QUEUE_LATER);
}

// The whole.

static skulk_status restore_body(crowd *crowd, const v1_body *saved, uint32_t empty_slot,
                                 skulk_error *error) {
    uint32_t slot = saved->slot;
    if (crowd_has(crowd, slot)) return error_damaged_bodies(error);

    body *body = &crowd->bodies[slot];
    TRY(restore_traits(crowd, &saved->traits, body, error));
    restore_position(crowd, saved, body);
    restore_motion(saved, body);
    restore_order(saved, body);

    presence *presence = &crowd->now[slot];
    body->flags = body_flags_from_v1(saved->flags);
    body->detours = saved->detours;
    TRY(restore_route(crowd, &saved->route, &body->route, error));
    restore_steering(&saved->steering, body);
    restore_presence(&saved->presence, presence);
    restore_neighbours(saved, empty_slot, body);

    crowd_file(crowd, slot);
    crowd->next[slot] = *presence;
    crowd_mark_awake(crowd, slot, !(presence->flags & ASLEEP) || has_order(body));
    return SKULK_OK;
}

static skulk_status restore_with_steering(crowd *crowd, reader in, uint32_t slot_count, skulk_error *error) {
    v1_crowd steering;
    const v1_crowd *saved = &steering;
    v1_read_crowd(&in, slot_count, &steering);
    if (in.failed) return error_damaged_bodies(error);

    uint32_t empty_slot = slot_count;
    if (!crowd_reserve(crowd, (size_t)empty_slot + 1)) return error_no_memory(error);

    crowd->has_lost_bodies = true;
    crowd->random.state = saved->random_state;
    crowd->time = saved->time;

    v1_list bodies = saved->bodies;
    for (v1_body body; v1_next_body(&bodies, &body);) TRY(restore_body(crowd, &body, empty_slot, error));
    restore_planner(crowd, saved);
    return SKULK_OK;
}

// Without steering.

/// Gives a body that is on a link a route to its far end. It plans again from there.
static skulk_status restore_crossing(crowd *crowd, const v2_body *saved, body *body, skulk_error *error) {
    bool is_played = saved->crossing == V2_CROSSING_PLAYED;
    if (is_played && (saved->link >= nav_link_count(crowd->nav) || !has_order(body)))
        return error_damaged_bodies(error);

    nav_corner corners[] = {{body->spot.at, is_played ? saved->link : NONE},
                            {point_from_v1(saved->link_end), NONE}};
    nav_path path = {.corners = {corners, COUNT_OF(corners), COUNT_OF(corners)}};
    if (!route_set(crowd->memory, &crowd->routes, &body->route, &path, body->build))
        return error_no_memory(error);

    body->flags |= HAS_ROUTE | ROUTE_OUTDATED | (is_played ? AT_LINK : ON_LINK);
    return SKULK_OK;
}

static skulk_status restore_bare_body(crowd *crowd, const v2_body *saved, skulk_error *error) {
    uint32_t slot = saved->slot;
    if (crowd_has(crowd, slot)) return error_damaged_bodies(error);

    body *body = &crowd->bodies[slot];
    body->route = (route){.block = NONE};
    TRY(restore_traits(crowd, &saved->traits, body, error));

    v1_body old = {.position = saved->position,
                   .flags = saved->crossing == V2_CROSSING_WALKED ? V1_BODY_ON_LINK : 0,
                   .velocity = saved->velocity,
                   .vertical_velocity = saved->vertical_velocity,
                   .facing = saved->facing,
                   .turn_to = saved->turn_to,
                   .driven_time = saved->driven_time,
                   .driven_z = saved->position.z,
                   .order = saved->order,
                   .is_retired = saved->flags & V2_BODY_RETIRED,
                   .has_arrived = saved->flags & V2_BODY_ARRIVED};
    restore_position(crowd, &old, body);
    restore_motion(&old, body);
    restore_order(&old, body);

    body->flags = NEWCOMER;
    if (saved->flags & V2_BODY_TURNING) body->flags |= TURNING;
    if (saved->flags & V2_BODY_VELOCITY_GIVEN) body->flags |= TOLD_VELOCITY;
    if (saved->flags & V2_BODY_POINT_CHOSEN) body->flags |= POINT_CHOSEN;
    if (saved->crossing != V2_CROSSING_NONE) TRY(restore_crossing(crowd, saved, body, error));

    body->drive = body->aim = body->velocity;
    body->swerve = (vec2f){1, 0};
    body->sight = 1;
    body->rank.priority = body->build->priority;
    if (is_escort(body)) body->escort.bearing = body->facing;

    vec3 at = body->build->traits.driven ? point_from_v1(saved->position) : body->spot.at;
    crowd->now[slot] = (presence){.at = plan(at),
                                  .z = narrow(at.z),
                                  .velocity = body->velocity,
                                  .rank = {body->build->priority, STANDING_CLAIM}};
    crowd_file(crowd, slot);
    crowd->next[slot] = crowd->now[slot];
    crowd_wake(crowd, slot);
    if (has_order(body)) planner_ask(crowd, slot);
    return SKULK_OK;
}

skulk_status restore_crowd(crowd *crowd, const v2_save *save, skulk_error *error) {
    uint32_t slot_count = save->counters.slot_count;
    if (save->steering.layout == STEERING_LAYOUT)
        return restore_with_steering(crowd, save->steering.state, slot_count, error);

    if (!crowd_reserve(crowd, (size_t)slot_count + 1)) return error_no_memory(error);
    crowd->has_lost_bodies = true;
    crowd->random.state = save->crowd.random_state;
    crowd->time = save->crowd.time;

    v2_body_list bodies = save->crowd.bodies;
    for (v2_body body; v2_next_body(&bodies, &body);) TRY(restore_bare_body(crowd, &body, error));
    return SKULK_OK;
}
