// Archives a body's route, its itinerary, and how it came by them.
#include "crowd/routing.h"
#include "save/archive_steering.h"

enum { STORED_CORNER_SIZE = 28 };

static void archive_link(archive *archive, const crowd *crowd, uint32_t *link) {
    archive_u32(archive, link);
    archive_check(archive, *link == NONE || *link < nav_link_count(crowd->nav));
}

/// Only a route that is not level stores heights, whether or not the pool has any.
static void archive_block(archive *archive, route_pool *pool, uint32_t block, bool is_level) {
    for (int i = 0; i < ROUTE_CORNERS; i++) archive_vec2f(archive, &pool->blocks.items[block].corners[i]);
    if (is_level) return;

    archive_float(archive, &pool->heights[block].unit);
    for (int i = 0; i < ROUTE_CORNERS; i++) archive_i16(archive, &pool->heights[block].units[i]);
}

static bool archive_route(archive *archive, crowd *crowd, route *route) {
    uint8_t left = route->left;
    archive_u8(archive, &left);
    if (!archive_check(archive, left <= ROUTE_CORNERS)) return true;

    route_pool *pool = &crowd->routes;
    bool is_level = route->left == 0 || !pool->heights || pool->heights[route->block].unit == 0;
    archive_bool(archive, &is_level);
    if (archive_is_reading(archive) && !route_reserve(crowd->memory, pool, route, left, is_level))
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

    archive_block(archive, pool, route->block, is_level);
    archive_u8(archive, &route->link_at);
    archive_link(archive, crowd, &route->link);
    route->at_link = route_link(route) != NONE;
    return true;
}

static void archive_corner(archive *archive, const crowd *crowd, nav_corner *corner) {
    archive_vec3(archive, &corner->at);
    archive_link(archive, crowd, &corner->link);
}

static bool read_itinerary(archive *archive, crowd *crowd, uint32_t count, itinerary *itinerary) {
    nav_corner *corners = memory_take(crowd->memory, count, sizeof *corners);
    bool has_memory = corners && itinerary_reserve(crowd->memory, &crowd->itineraries, count);
    if (has_memory) {
        for (uint32_t i = 0; i < count; i++) archive_corner(archive, crowd, &corners[i]);
        itinerary_set(&crowd->itineraries, itinerary, corners, count);
    }

    memory_free(crowd->memory, corners);
    return has_memory;
}

static bool archive_itinerary(archive *archive, crowd *crowd, itinerary *itinerary) {
    uint32_t count = itinerary->count;
    archive_count(archive, &count, STORED_CORNER_SIZE);
    if (archive_is_reading(archive)) return count == 0 || read_itinerary(archive, crowd, count, itinerary);

    for (struct itinerary cursor = *itinerary; cursor.count > 0;) {
        nav_corner corner = *itinerary_next(&crowd->itineraries, &cursor);
        archive_corner(archive, crowd, &corner);
    }
    return true;
}

/// The state's highest bit says that the path ends at an obstacle, whose id then follows.
static bool archive_route_state(archive *archive, const crowd *crowd, body *body) {
    enum { ENDS_AT_OBSTACLE = 0x80 };
    routing *routing = &body->routing;
    uint8_t stored = routing->ends_at_obstacle ? routing->state | ENDS_AT_OBSTACLE : routing->state;
    archive_u8(archive, &stored);
    routing->state = stored & (ENDS_AT_OBSTACLE - 1);
    archive_check(archive, routing->state < ROUTE_STATES);
    if (!(stored & ENDS_AT_OBSTACLE)) return true;

    if (!body_need_annex(crowd->memory, body)) return false;
    routing->ends_at_obstacle = true;
    archive_u64(archive, &body->annex->obstacle_ahead);
    return true;
}

bool archive_body_route(archive *archive, crowd *crowd, body *body) {
    routing *routing = &body->routing;
    if (!archive_route_state(archive, crowd, body)) return false;

    archive_bool(archive, &routing->is_wanted);
    archive_bool(archive, &routing->wants_detour);
    archive_bool(archive, &routing->is_detour);
    archive_bool(archive, &routing->is_complete);
    archive_bool(archive, &routing->is_unobstructed);
    archive_bool(archive, &routing->is_priced);
    archive_bool(archive, &routing->avoids_queue);
    archive_vec2f(archive, &routing->planned_goal);
    archive_vec2f(archive, &routing->detour_start);
    archive_u64(archive, &routing->footprint.words[0]);
    archive_u64(archive, &routing->footprint.words[1]);

    return archive_route(archive, crowd, &body->route) &&
           archive_itinerary(archive, crowd, &routing->itinerary);
}

void archive_escape(archive *archive, crowd *crowd) {
    escape *escape = &crowd->escape;
    archive_u32(archive, &escape->slot);
    if (escape->slot == NONE) return;

    archive_u8(archive, &escape->stage);
    archive_u8(archive, &escape->tried);
    archive_vec2(archive, &escape->threat);
    archive_vec2(archive, &escape->away);
    archive_vec3(archive, &escape->best);
    archive_cost(archive, &escape->best_score);

    bool has_points_left = escape->stage != ESCAPE_WEIGHING || escape->tried < 2 * ESCAPE_RING;
    archive_check(archive,
                  crowd_has(crowd, escape->slot) && escape->stage < ESCAPE_STAGES && has_points_left);
}
