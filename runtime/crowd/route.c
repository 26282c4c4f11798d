// Cuts a route from a path, and works out how to take each of its corners.
#include "crowd/route.h"

/// A corner is stored this share of its distance from the end clear of its wall, which is more than rounding
/// to a float can move it.
static const double ROUNDING_ROOM = 2.5e-7;
/// Corners within this many sizes are taken as one turn.
static const double TURN_SIZES = 2;
/// A body may swing this many sizes wide of a turn.
static const double SWING_SIZES = 1.5;

static vec2 offset_at(const route_pool *pool, const route *route, uint32_t left) {
    return left > 0 ? vec2_unpack(pool->blocks.items[route->block].corners[left - 1]) : (vec2){0, 0};
}

vec3 route_corner(const route_pool *pool, const route *route, uint32_t left) {
    if (left == 0) return route->end;
    vec2 at = route_point(route, pool->blocks.items[route->block].corners[left - 1]);
    if (!pool->heights) return (vec3){at.x, at.y, route->end.z};

    const route_heights *heights = &pool->heights[route->block];
    return (vec3){at.x, at.y, route->end.z + (double)heights->unit * heights->units[left - 1]};
}

uint32_t route_link(const route *route) {
    return route->left > 0 && route->link_at == route->left - 1 ? route->link : NONE;
}

bool route_has_link(const route *route) { return route->link != NONE && route->link_at < route->left; }

void route_clear(route_pool *pool, route *route) {
    if (route->block != NONE) {
        pool->blocks.items[route->block].next_unused = pool->unused;
        pool->unused = route->block;
    }
    *route = (struct route){.block = NONE};
}

void route_pool_free(const skulk_allocator *memory, route_pool *pool) {
    array_free(memory, &pool->blocks);
    memory_free(memory, pool->heights);
}

/// The pool is a good part of a walker's memory, so it grows by little at a time.
static bool grow_pool(const skulk_allocator *memory, route_pool *pool) {
    uint32_t capacity = pool->blocks.capacity + pool->blocks.capacity / 32 + 32;
    route_block *items = memory_resize(memory, pool->blocks.items, capacity, sizeof *items);
    if (!items) return false;
    pool->blocks.items = items;

    if (pool->heights) {
        route_heights *heights = memory_resize(memory, pool->heights, capacity, sizeof *heights);
        if (!heights) return false;
        pool->heights = heights;
    }
    pool->blocks.capacity = capacity;
    return true;
}

bool route_reserve(const skulk_allocator *memory, route_pool *pool, route *route, uint32_t count,
                   bool is_level) {
    bool is_full = pool->unused == NONE && pool->blocks.count == pool->blocks.capacity;
    if (count > 0 && route->block == NONE && is_full && !grow_pool(memory, pool)) return false;
    if (count > 0 && !is_level && !pool->heights) {
        pool->heights = memory_zeroed(memory, pool->blocks.capacity, sizeof *pool->heights);
        if (!pool->heights) return false;
    }

    route_clear(pool, route);
    if (count == 0) return true;

    route->left = (uint8_t)count;
    route->link = NONE;
    route->block = pool->unused != NONE ? pool->unused : pool->blocks.count++;
    if (pool->unused != NONE) pool->unused = pool->blocks.items[route->block].next_unused;
    pool->blocks.items[route->block] = (route_block){0};
    if (pool->heights) pool->heights[route->block] = (route_heights){0};
    return true;
}

/// Works out how to take the corner ahead.
static void take_aim(const route_pool *pool, route *route, const body_build *build) {
    vec2 aim = offset_at(pool, route, route->left);
    route->aim = vec2_pack(aim);
    route->turn_speed = (float)VAST;
    route->at_link = route_link(route) != NONE;
    if (route->left == 0) {
        route->beyond = 0;
        return;
    }
    uint32_t next = route->left - 1U;
    vec2 in = vec2_unit_or(vec2_sub(aim, vec2_unpack(route->behind)), (vec2){1, 0});
    vec2 out = vec2_unit_or(vec2_sub(offset_at(pool, route, next), aim), in);
    route->past = vec2_pack(vec2_scale(vec2_left(out), vec2_cross(in, out) > 0 ? -1 : 1));
    double near = TURN_SIZES * build->size;
    while (next > 0 && vec2_square(vec2_sub(offset_at(pool, route, next), aim)) < near * near) next--;
    out = vec2_unit_or(vec2_sub(offset_at(pool, route, next), offset_at(pool, route, next + 1)), out);
    // Changing velocity by `chord` times the speed takes a body about (chord * speed)^2 / 2a off its line.
    double chord = vec2_distance(in, out);
    if (chord > 0)
        route->turn_speed = narrow(sqrt(2 * build->acceleration * SWING_SIZES * build->size) / chord);
}

/// `corner` has others before and after it.
static vec2 clear_of_wall(const nav_corner *corner, vec2 offset) {
    if (corner->link != NONE || corner[-1].link != NONE) return offset;
    vec2 in = vec2_unit_or(vec2_sub(plan(corner->at), plan(corner[-1].at)), (vec2){0, 0});
    vec2 out = vec2_unit_or(vec2_sub(plan(corner[1].at), plan(corner->at)), (vec2){0, 0});
    vec2 outward = vec2_unit_or(vec2_sub(in, out), (vec2){0, 0});
    return vec2_along(offset, outward, ROUNDING_ROOM * (fabs(offset.x) + fabs(offset.y)));
}

/// The corner of the path at which the route must end: as far on as fits, with no more than one link.
static uint32_t last_corner(const nav_corner *corners, uint32_t count, uint32_t first) {
    uint32_t last = first;
    uint32_t links = 0;
    for (; last + 1 < count && last - first < ROUTE_CORNERS; last++)
        if (corners[last].link != NONE && ++links > 1) break;
    return last;
}

double length_of_corners(const nav_corner *corners, uint32_t first, uint32_t last) {
    double length = 0;
    for (uint32_t i = first; i < last; i++)
        length += vec2_distance(plan(corners[i].at), plan(corners[i + 1].at));
    return length;
}

/// How far above or below the last of these corners any of them is.
static double greatest_rise(const nav_corner *corners, uint32_t first, uint32_t last) {
    double rise = 0;
    for (uint32_t i = first; i < last; i++) rise = greater(rise, fabs(corners[i].at.z - corners[last].at.z));
    return rise;
}

static void fill_block(route_pool *pool, route *route, const nav_corner *corners, uint32_t first,
                       uint32_t last) {
    float height_unit = (float)(greatest_rise(corners, first, last) / (INT16_MAX - 1));
    if (height_unit > 0) pool->heights[route->block].unit = height_unit;

    for (uint32_t i = first; i < last; i++) {
        uint32_t at = last - 1 - i;
        vec2 offset = vec2_sub(plan(corners[i].at), plan(route->end));
        pool->blocks.items[route->block].corners[at] =
            vec2_pack(i > 0 ? clear_of_wall(&corners[i], offset) : offset);

        if (height_unit > 0) {
            double units = (corners[i].at.z - route->end.z) / height_unit;
            pool->heights[route->block].units[at] = (int16_t)clamp(units, -INT16_MAX, INT16_MAX);
        }

        if (corners[i].link == NONE) continue;
        route->link = corners[i].link;
        route->link_at = (uint8_t)at;
    }
}

bool route_set(const skulk_allocator *memory, route_pool *pool, route *route, const nav_corner *corners,
               uint32_t count, const body_build *build, uint32_t *end) {
    ASSERT(count > 0);

    // The path's start is behind the body, unless a link starts there.
    uint32_t first = count == 1 || corners[0].link != NONE ? 0 : 1;
    uint32_t last = last_corner(corners, count, first);
    if (!route_reserve(memory, pool, route, last - first, greatest_rise(corners, first, last) == 0))
        return false;

    route->end = corners[last].at;
    route->is_part = last + 1 < count;
    route->behind = vec2_pack(vec2_sub(plan(corners[0].at), plan(route->end)));
    route->beyond = (float)length_of_corners(corners, first, last);
    route->rest = (float)length_of_corners(corners, last, count - 1);
    if (last > first) fill_block(pool, route, corners, first, last);

    take_aim(pool, route, build);
    *end = last;
    return true;
}

void route_advance(const route_pool *pool, route *route, const body_build *build) {
    route->behind = route->aim;
    route->left--;
    double leg = vec2_distance(offset_at(pool, route, route->left), vec2_unpack(route->behind));
    route->beyond = (float)greater(route->beyond - leg, 0);
    take_aim(pool, route, build);
}

void route_redirect(route *route, vec2 from, vec3 end) {
    route->end = end;
    route->is_part = false;
    route->rest = 0;
    route->behind = vec2_pack(vec2_sub(from, plan(end)));
}
