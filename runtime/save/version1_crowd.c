// Reads the bodies and the planner's queues in a save of version 1.
#include "save/version1_parts.h"

#include <string.h>

enum { STORED_PRICE_SIZE = 12 };

/// No number in a crowd is larger. The largest is the height that stands for "on the ground", -1e30.
static const double LARGEST_NUMBER = 2e30;
/// A direction is a unit vector, give or take rounding, or a shorter one.
static const double LARGEST_SQUARED_DIRECTION = 1.01;

// Numbers and vectors.

static int16_t read_i16(reader *in) {
    uint16_t bits = read_u16(in);
    int16_t number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

float v1_read_float(reader *in) {
    float number = read_f32(in);

    // NaN fails the comparison too.
    if (!(fabsf(number) <= LARGEST_NUMBER)) in->failed = true;
    return number;
}

double v1_read_double(reader *in) {
    double number = read_f64(in);
    if (!(fabs(number) <= LARGEST_NUMBER)) in->failed = true;
    return number;
}

double v1_read_magnitude(reader *in) {
    double number = read_finite(in);
    read_check(in, number >= 0);
    return number;
}

v1_point v1_read_position(reader *in) {
    v1_point point;
    point.x = v1_read_double(in);
    point.y = v1_read_double(in);
    point.z = v1_read_double(in);
    return point;
}

v1_vector v1_read_vector(reader *in) {
    v1_vector vector;
    vector.x = v1_read_float(in);
    vector.y = v1_read_float(in);
    return vector;
}

v1_vector v1_read_direction(reader *in) {
    v1_vector vector = v1_read_vector(in);
    read_check(in, (double)vector.x * vector.x + (double)vector.y * vector.y < LARGEST_SQUARED_DIRECTION);
    return vector;
}

static float read_share(reader *in) {
    float share = v1_read_float(in);
    read_check(in, share >= 0 && share <= 1);
    return share;
}

static v1_rank read_rank(reader *in) {
    v1_rank rank;
    rank.priority = v1_read_float(in);
    rank.seniority = v1_read_float(in);
    return rank;
}

// The parts of a body.

static void read_price(reader *in, v1_price *price) {
    price->name = read_u32(in);
    price->cost = read_f64(in);
    read_check(in, price->cost >= 0);
}

void v1_read_prices(reader *in, v1_list *prices) {
    *prices = v1_begin_list(in, STORED_PRICE_SIZE);
    for (uint32_t i = 0; i < prices->count; i++) {
        v1_price price;
        read_price(in, &price);
    }
}

void v1_read_traits(reader *in, v1_traits *traits) {
    traits->radius = v1_read_magnitude(in);
    traits->height = v1_read_magnitude(in);
    traits->speed = v1_read_magnitude(in);
    traits->acceleration = v1_read_magnitude(in);
    traits->turn_rate = v1_read_magnitude(in);
    traits->stop_distance = v1_read_magnitude(in);
    traits->priority = read_finite(in);
    traits->separation = v1_read_magnitude(in);
    traits->cohesion = v1_read_magnitude(in);
    traits->alignment = v1_read_magnitude(in);
    traits->swarm_range = v1_read_magnitude(in);
    traits->swarm = read_u32(in);
    traits->flags = read_u8(in);
    read_check(in, traits->flags <= V1_TRAIT_FLAGS);
    v1_read_prices(in, &traits->prices);
}

static void read_corners(reader *in, v1_corners *corners) {
    for (int i = 0; i < V1_ROUTE_CORNERS; i++) corners->offsets[i] = v1_read_vector(in);
    for (int i = 0; i < V1_ROUTE_CORNERS; i++) corners->heights[i] = read_i16(in);
    corners->link_corner = read_u8(in);
    corners->height_unit = v1_read_float(in);
    corners->link = read_u32(in);
}

static void read_route(reader *in, v1_route *route) {
    route->corners_left = read_u8(in);
    read_check(in, route->corners_left <= V1_ROUTE_CORNERS);
    route->end = v1_read_position(in);
    route->next_corner = v1_read_vector(in);
    route->last_corner = v1_read_vector(in);
    route->turn_normal = v1_read_direction(in);
    route->length_after_corner = v1_read_float(in);
    route->turn_speed = v1_read_float(in);
    route->length_after_end = v1_read_float(in);
    route->is_partial = read_u8(in) != 0;

    route->corners.link = V1_NONE;
    if (route->corners_left > 0) read_corners(in, &route->corners);
}

void v1_read_order(reader *in, v1_order *order) {
    order->kind = read_u8(in);
    read_check(in, order->kind <= V1_ORDER_WANDER);
    order->point = v1_read_point(in);
    order->distance = v1_read_magnitude(in);
    order->has_lost_target = read_u8(in) != 0;
    order->target = read_u32(in);
}

static void read_steering(reader *in, bool is_escort, bool is_driven, v1_steering *steering) {
    steering->chosen_velocity = v1_read_vector(in);
    steering->decide_at = v1_read_float(in);
    steering->since_decision = v1_read_float(in);
    steering->contacts = read_u16(in);
    steering->look_count = read_u8(in);
    steering->free_velocity = v1_read_vector(in);
    steering->bend = v1_read_vector(in);
    steering->traffic = read_share(in);
    steering->defer_for = v1_read_float(in);
    steering->deferred_time = v1_read_float(in);
    steering->swerve = v1_read_direction(in);
    steering->waypoint = v1_read_vector(in);
    steering->planned_goal = v1_read_vector(in);

    if (is_escort) {
        steering->escort_bearing = v1_read_direction(in);
        steering->escort_offset = v1_read_vector(in);
    } else {
        steering->detour_start = v1_read_vector(in);
        steering->swarm_pull = v1_read_vector(in);
    }

    steering->escort_height = v1_read_float(in);
    steering->look_share = read_share(in);
    steering->least_remaining = v1_read_float(in);
    steering->stalled_time = v1_read_float(in);
    steering->hindered_time = v1_read_float(in);
    steering->rank = read_rank(in);
    steering->waited_time = v1_read_float(in);
    steering->calm_time = v1_read_float(in);
    steering->cornered_time = v1_read_float(in);
    read_check(in, steering->since_decision >= 0 && steering->stalled_time >= 0);

    if (!is_driven) {
        steering->escape_direction = v1_read_direction(in);
        steering->escape_for = v1_read_float(in);
        steering->wait_for_escort_until = v1_read_float(in);
    }
}

static void read_presence(reader *in, v1_presence *presence) {
    presence->x = v1_read_double(in);
    presence->y = v1_read_double(in);
    presence->z = v1_read_float(in);
    presence->velocity = v1_read_vector(in);
    presence->free_speed = v1_read_float(in);
    presence->course_x = read_i16(in);
    presence->course_y = read_i16(in);
    presence->intent = v1_read_vector(in);
    presence->rank = read_rank(in);
    presence->flags = read_u16(in);
    read_check(in, presence->flags <= V1_PRESENCE_FLAGS);
    presence->rank_hops = read_u8(in);
    presence->traffic = read_u8(in);
}

static bool is_driven(const v1_body *body) { return body->traits.flags & V1_TRAIT_DRIVEN; }

/// False at the end of the list, and once `in` has failed.
static bool read_body(reader *in, v1_body *body) {
    *body = (v1_body){.slot = read_u32(in)};
    if (body->slot == V1_NONE) return false;

    v1_read_traits(in, &body->traits);
    read_route(in, &body->route);
    v1_read_order(in, &body->order);
    body->is_retired = read_u8(in) != 0;
    body->has_arrived = read_u8(in) != 0;
    body->detours = read_u8(in);
    body->flags = read_u32(in);
    read_check(in, body->flags <= V1_BODY_FLAGS);

    body->look_in = v1_read_float(in);
    body->position = v1_read_position(in);
    body->velocity = v1_read_vector(in);
    body->vertical_velocity = v1_read_float(in);
    body->facing = v1_read_direction(in);
    body->turn_to = v1_read_direction(in);

    read_steering(in, body->order.kind == V1_ORDER_ESCORT, is_driven(body), &body->steering);
    if (is_driven(body)) {
        body->driven_time = v1_read_double(in);
        body->driven_z = v1_read_double(in);
    }
    read_presence(in, &body->presence);

    body->neighbour_count = read_u8(in);
    if (!read_check(in, body->neighbour_count <= V1_MOST_NEIGHBOURS)) return false;
    for (uint32_t i = 0; i < body->neighbour_count; i++) body->neighbours[i] = read_u32(in);
    return !in->failed;
}

// What must agree between the parts of a body.

static bool has_link_at_next_corner(const v1_route *route) {
    return route->corners.link != V1_NONE && route->corners.link_corner + 1 == route->corners_left;
}

bool v1_order_needs_target(uint8_t kind) {
    return kind == V1_ORDER_APPROACH || kind == V1_ORDER_FOLLOW || kind == V1_ORDER_ESCORT;
}

static void check_body(reader *in, uint32_t slot_count, const v1_body *body) {
    read_check(in, body->slot < slot_count);
    if (v1_order_needs_target(body->order.kind)) read_check(in, body->order.target != V1_NONE);
    if (is_driven(body)) read_check(in, !(body->presence.flags & V1_PRESENCE_ESCAPING));
    if (body->flags & V1_BODY_AT_LINK)
        read_check(in, has_link_at_next_corner(&body->route) && body->order.kind != V1_ORDER_NONE);

    for (uint32_t i = 0; i < body->neighbour_count; i++) {
        uint32_t neighbour = body->neighbours[i];
        read_check(in, neighbour < slot_count || neighbour == V1_NONE);
        read_check(in, neighbour != body->slot);
    }
}

// The whole.

static v1_list read_queue(reader *in, uint32_t slot_count) {
    v1_list queue = {0, *in};
    for (uint32_t slot = read_u32(in); slot != V1_NONE; slot = read_u32(in)) {
        if (!read_check(in, slot < slot_count)) break;
        queue.count++;
    }
    return queue;
}

void v1_read_crowd(reader *in, uint32_t slot_count, v1_crowd *out) {
    out->random_state = read_u64(in);
    out->planning_credit = v1_read_double(in);
    out->time = v1_read_double(in);
    for (int i = 0; i < V1_SHARED_GOALS; i++) {
        out->shared_goals[i].position = v1_read_position(in);
        out->shared_goals[i].target = read_u32(in);
    }

    out->bodies = (v1_list){0, *in};
    for (v1_body body; read_body(in, &body); out->bodies.count++) check_body(in, slot_count, &body);

    out->urgent_queue = read_queue(in, slot_count);
    out->later_queue = read_queue(in, slot_count);
}

bool v1_next_body(v1_list *list, v1_body *out) {
    if (!v1_take_record(list)) return false;
    return read_body(&list->records, out);
}

bool v1_next_price(v1_list *list, v1_price *out) {
    if (!v1_take_record(list)) return false;
    read_price(&list->records, out);
    return true;
}

bool v1_next_slot(v1_list *list, uint32_t *out) {
    if (!v1_take_record(list)) return false;
    *out = read_u32(&list->records);
    return true;
}
