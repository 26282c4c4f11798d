// Archives the bodies' routes, and the planner's queues.
#include "crowd/planner.h"
#include "save/archive_steering.h"

static void archive_corners(archive *archive, const crowd *crowd, route_block *block) {
    for (int i = 0; i < ROUTE_CORNERS; i++) {
        archive_vec2f(archive, &block->corners[i]);
        archive_i16(archive, &block->heights[i]);
    }
    archive_u8(archive, &block->link_at);
    archive_float(archive, &block->height_unit);
    archive_u32(archive, &block->link);
    archive_check(archive, block->link == NONE || block->link < nav_link_count(crowd->nav));
}

bool archive_body_route(archive *archive, crowd *crowd, body *body) {
    archive_u32(archive, &body->flags);
    archive_vec2f(archive, &body->sought);
    archive_vec2f(archive, &body->blocked_at);

    route *route = &body->route;
    uint8_t left = route->left;
    archive_u8(archive, &left);
    if (!archive_check(archive, left <= ROUTE_CORNERS && body->flags <= BODY_FLAGS)) return true;
    if (archive_is_reading(archive) && !route_reserve(crowd->memory, &crowd->routes, route, left))
        return false;

    archive_vec3(archive, &route->end);
    archive_vec2f(archive, &route->aim);
    archive_vec2f(archive, &route->behind);
    archive_vec2f(archive, &route->past);
    archive_float(archive, &route->beyond);
    archive_float(archive, &route->turn_speed);
    archive_float(archive, &route->rest);
    archive_u8(archive, &route->is_part);
    if (left == 0) return true;

    archive_corners(archive, crowd, &crowd->routes.blocks.items[route->block]);
    route->at_link = route_link(&crowd->routes, route) != NONE;
    return true;
}

/// A queue is its slots, and then NONE.
static void archive_queue(archive *archive, crowd *crowd, queue_kind kind) {
    if (!archive_is_reading(archive)) {
        uint32_t slot = crowd->queues[kind].first;
        for (; slot != NONE; slot = crowd->bodies[slot].queue_next[kind])
            if (crowd_has(crowd, slot)) archive_u32(archive, &slot);
        archive_u32(archive, &slot);
        return;
    }

    for (;;) {
        uint32_t slot;
        archive_u32(archive, &slot);
        if (slot == NONE || !archive_check(archive, crowd_has(crowd, slot))) return;
        planner_enqueue(crowd, slot, kind);
    }
}

bool archive_planner(archive *archive, crowd *crowd) {
    archive_double(archive, &crowd->work_credit);
    for (size_t i = 0; i < COUNT_OF(crowd->beacons); i++) {
        archive_vec3(archive, &crowd->beacons[i].at);
        archive_u32(archive, &crowd->beacons[i].target);
    }

    for (int kind = 0; kind < QUEUE_KINDS; kind++) archive_queue(archive, crowd, (queue_kind)kind);
    return true;
}
