// Reads the bodies and the planner's queues in a save of version 1.
#include "save/version1_parts.h"

#include <float.h>
#include <string.h>

enum { STORED_PRICE_SIZE = 12 };

/// No number in a crowd is larger. The largest is the height that stands for "on the ground", -1e30.
static const double LARGEST_NUMBER = 2e30;
/// A direction is a unit vector, give or take rounding, or a shorter one.
static const double LARGEST_SQUARED_DIRECTION = 1.01;

// Numbers and vectors.

/// Steps over `size` bytes, at most 8, and gives them; or zeros, if the data ends first. A body is some 130
/// numbers, and is decoded twice in a load, so these few functions are inline where base/bytes.h's are not.
static inline const uint8_t *take_bytes(reader *in, size_t size) {
    static const uint8_t ZEROS[sizeof(uint64_t)] = {0};
    ASSERT(size <= sizeof ZEROS);
    if (size > in->left) {
        in->failed = true;
        return ZEROS;
    }

    const uint8_t *bytes = in->at;
    in->at += size;
    in->left -= size;
    return bytes;
}

static inline uint32_t u32_at(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

static uint16_t read_u16(reader *in) {
    const uint8_t *bytes = take_bytes(in, sizeof(uint16_t));
    return (uint16_t)(bytes[0] | bytes[1] << 8);
}

static int16_t read_i16(reader *in) {
    uint16_t bits = read_u16(in);
    int16_t number;
    memcpy(&number, &bits, sizeof number);
    return number;
}

static inline float read_float(reader *in) {
    uint32_t bits = u32_at(take_bytes(in, sizeof bits));
    float number;
    memcpy(&number, &bits, sizeof number);

    // NaN fails the comparison too.
    if (!(fabsf(number) <= LARGEST_NUMBER)) in->failed = true;
    return number;
}

static inline double read_double_between(reader *in, double least, double most) {
    const uint8_t *bytes = take_bytes(in, sizeof(uint64_t));
    uint64_t bits = u32_at(bytes) | (uint64_t)u32_at(bytes + sizeof(uint32_t)) << 32;
    double number;
    memcpy(&number, &bits, sizeof number);

    if (!(number >= least && number <= most)) in->failed = true;
    return number;
}

static double read_double(reader *in) { return read_double_between(in, -LARGEST_NUMBER, LARGEST_NUMBER); }

static double read_magnitude(reader *in) { return read_double_between(in, 0, DBL_MAX); }

static v1_point read_position(reader *in) {
    v1_point point;
    point.x = read_double(in);
    point.y = read_double(in);
    point.z = read_double(in);
    return point;
}

static v1_vector read_vector(reader *in) {
    v1_vector vector;
    vector.x = read_float(in);
    vector.y = read_float(in);
    return vector;
}

static v1_vector read_direction(reader *in) {
    v1_vector vector = read_vector(in);
    read_check(in, (double)vector.x * vector.x + (double)vector.y * vector.y < LARGEST_SQUARED_DIRECTION);
    return vector;
}

static float read_share(reader *in) {
    float share = read_float(in);
    read_check(in, share >= 0 && share <= 1);
    return share;
}

static v1_rank read_rank(reader *in) {
    v1_rank rank;
    rank.priority = read_float(in);
    rank.seniority = read_float(in);
    return rank;
}

// The parts of a body.

static void read_price(reader *in, v1_price *price) {
    price->name = read_u32(in);
    price->cost = read_f64(in);
    read_check(in, price->cost >= 0);
}

static void read_traits(reader *in, v1_traits *traits) {
    traits->radius = read_magnitude(in);
    traits->height = read_magnitude(in);
    traits->speed = read_magnitude(in);
    traits->acceleration = read_magnitude(in);
    traits->turn_rate = read_magnitude(in);
    traits->stop_distance = read_magnitude(in);
    traits->priority = read_finite(in);
    traits->separation = read_magnitude(in);
    traits->cohesion = read_magnitude(in);
    traits->alignment = read_magnitude(in);
    traits->swarm_range = read_magnitude(in);
    traits->swarm = read_u32(in);
    traits->flags = read_u8(in);
    read_check(in, traits->flags <= V1_TRAIT_FLAGS);

    traits->prices = v1_begin_list(in, STORED_PRICE_SIZE);
    for (uint32_t i = 0; i < traits->prices.count; i++) {
        v1_price price;
        read_price(in, &price);
    }
}

static void read_corners(reader *in, v1_corners *corners) {
    for (int i = 0; i < V1_ROUTE_CORNERS; i++) corners->offsets[i] = read_vector(in);
    for (int i = 0; i < V1_ROUTE_CORNERS; i++) corners->heights[i] = read_i16(in);
    corners->link_corner = read_u8(in);
    corners->height_unit = read_float(in);
    corners->link = read_u32(in);
}

static void read_route(reader *in, v1_route *route) {
    route->corners_left = read_u8(in);
    read_check(in, route->corners_left <= V1_ROUTE_CORNERS);
    route->end = read_position(in);
    route->next_corner = read_vector(in);
    route->last_corner = read_vector(in);
    route->turn_normal = read_direction(in);
    route->length_after_corner = read_float(in);
    route->turn_speed = read_float(in);
    route->length_after_end = read_float(in);
    route->is_partial = read_u8(in) != 0;

    route->corners.link = V1_NONE;
    if (route->corners_left > 0) read_corners(in, &route->corners);
}

static void read_order(reader *in, v1_order *order) {
    order->kind = read_u8(in);
    read_check(in, order->kind <= V1_ORDER_WANDER);
    order->point = v1_read_point(in);
    order->distance = read_magnitude(in);
    order->has_lost_target = read_u8(in) != 0;
    order->target = read_u32(in);
}

static void read_steering(reader *in, bool is_escort, bool is_driven, v1_steering *steering) {
    steering->chosen_velocity = read_vector(in);
    steering->decide_at = read_float(in);
    steering->since_decision = read_float(in);
    steering->contacts = read_u16(in);
    steering->look_count = read_u8(in);
    steering->free_velocity = read_vector(in);
    steering->bend = read_vector(in);
    steering->traffic = read_share(in);
    steering->defer_for = read_float(in);
    steering->deferred_time = read_float(in);
    steering->swerve = read_direction(in);
    steering->waypoint = read_vector(in);
    steering->planned_goal = read_vector(in);

    if (is_escort) {
        steering->escort_bearing = read_direction(in);
        steering->escort_offset = read_vector(in);
    } else {
        steering->detour_start = read_vector(in);
        steering->swarm_pull = read_vector(in);
    }

    steering->escort_height = read_float(in);
    steering->look_share = read_share(in);
    steering->least_remaining = read_float(in);
    steering->stalled_time = read_float(in);
    steering->hindered_time = read_float(in);
    steering->rank = read_rank(in);
    steering->waited_time = read_float(in);
    steering->calm_time = read_float(in);
    steering->cornered_time = read_float(in);
    read_check(in, steering->since_decision >= 0 && steering->stalled_time >= 0);

    if (!is_driven) {
        steering->escape_direction = read_direction(in);
        steering->escape_for = read_float(in);
        steering->wait_for_escort_until = read_float(in);
    }
}

static void read_presence(reader *in, v1_presence *presence) {
    presence->x = read_double(in);
    presence->y = read_double(in);
    presence->z = read_float(in);
    presence->velocity = read_vector(in);
    presence->free_speed = read_float(in);
    presence->course_x = read_i16(in);
    presence->course_y = read_i16(in);
    presence->intent = read_vector(in);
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

    read_traits(in, &body->traits);
    read_route(in, &body->route);
    read_order(in, &body->order);
    body->is_retired = read_u8(in) != 0;
    body->has_arrived = read_u8(in) != 0;
    body->detours = read_u8(in);
    body->flags = read_u32(in);
    read_check(in, body->flags <= V1_BODY_FLAGS);

    body->look_in = read_float(in);
    body->position = read_position(in);
    body->velocity = read_vector(in);
    body->vertical_velocity = read_float(in);
    body->facing = read_direction(in);
    body->turn_to = read_direction(in);

    read_steering(in, body->order.kind == V1_ORDER_ESCORT, is_driven(body), &body->steering);
    if (is_driven(body)) {
        body->driven_time = read_double(in);
        body->driven_z = read_double(in);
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

static bool needs_target(uint8_t kind) {
    return kind == V1_ORDER_APPROACH || kind == V1_ORDER_FOLLOW || kind == V1_ORDER_ESCORT;
}

static void check_body(reader *in, uint32_t slot_count, const v1_body *body) {
    read_check(in, body->slot < slot_count);
    if (needs_target(body->order.kind)) read_check(in, body->order.target != V1_NONE);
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
    out->planning_credit = read_double(in);
    out->time = read_double(in);
    for (int i = 0; i < V1_SHARED_GOALS; i++) {
        out->shared_goals[i].position = read_position(in);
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
