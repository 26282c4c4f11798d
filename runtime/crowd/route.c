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
    const route_block *block = &pool->blocks.items[route->block];
    vec2 at = route_point(route, block->corners[left - 1]);
    return (vec3){at.x, at.y, route->end.z + (double)block->height_unit * block->heights[left - 1]};
}

uint32_t route_link(const route_pool *pool, const route *route) {
    if (route->left == 0) return NONE;
    const route_block *block = &pool->blocks.items[route->block];
    return block->link_at == route->left - 1 ? block->link : NONE;
}

bool route_has_link(const route_pool *pool, const route *route) {
    if (route->left == 0) return false;
    const route_block *block = &pool->blocks.items[route->block];
    return block->link != NONE && block->link_at < route->left;
}

void route_clear(route_pool *pool, route *route) {
    if (route->block != NONE) {
        pool->blocks.items[route->block].link = pool->unused;
        pool->unused = route->block;
    }
    *route = (struct route){.block = NONE};
}

bool route_reserve(const skulk_allocator *memory, route_pool *pool, route *route, uint32_t count) {
    if (count > 0 && route->block == NONE && pool->unused == NONE &&
        pool->blocks.count == pool->blocks.capacity) {
        // The pool is a good part of a walker's memory, so it grows by little at a time.
        uint32_t capacity = pool->blocks.capacity + pool->blocks.capacity / 32 + 32;
        route_block *items = memory_resize(memory, pool->blocks.items, capacity, sizeof *items);
        if (!items) return false;
        pool->blocks.items = items;
        pool->blocks.capacity = capacity;
    }
    route_clear(pool, route);
    if (count == 0) return true;
    route->left = (uint8_t)count;
    route->block = pool->unused != NONE ? pool->unused : pool->blocks.count++;
    if (pool->unused != NONE) pool->unused = pool->blocks.items[route->block].link;
    pool->blocks.items[route->block] = (route_block){.link = NONE};
    return true;
}

/// Works out how to take the corner ahead.
static void take_aim(const route_pool *pool, route *route, const body_build *build) {
    vec2 aim = offset_at(pool, route, route->left);
    route->aim = vec2_pack(aim);
    route->turn_speed = (float)VAST;
    route->at_link = route_link(pool, route) != NONE;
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
static uint32_t last_corner(const nav_path *path, uint32_t first) {
    uint32_t last = first, links = 0;
    for (; last + 1 < path->corners.count && last - first < ROUTE_CORNERS; last++)
        if (path->corners.items[last].link != NONE && ++links > 1) break;
    return last;
}

static void fill_block(route_block *block, route *route, const nav_corner *corners, uint32_t first,
                       uint32_t last) {
    double beyond = 0, highest = 0;
    for (uint32_t i = first; i < last; i++) highest = greater(highest, fabs(corners[i].at.z - route->end.z));
    block->height_unit = (float)(highest / (INT16_MAX - 1));
    for (uint32_t i = first; i < last; i++) {
        uint32_t at = last - 1 - i;
        vec2 offset = vec2_sub(plan(corners[i].at), plan(route->end));
        block->corners[at] = vec2_pack(i > 0 ? clear_of_wall(&corners[i], offset) : offset);
        if (block->height_unit > 0)
            block->heights[at] =
                (int16_t)clamp((corners[i].at.z - route->end.z) / block->height_unit, -INT16_MAX, INT16_MAX);
        if (corners[i].link != NONE) block->link = corners[i].link, block->link_at = (uint8_t)at;
        beyond += vec2_distance(plan(corners[i].at), plan(corners[i + 1].at));
    }
    route->beyond = (float)beyond;
}

bool route_set(const skulk_allocator *memory, route_pool *pool, route *route, const nav_path *path,
               const body_build *build) {
    const nav_corner *corners = path->corners.items;
    uint32_t first = path->corners.count == 1 || corners[0].link != NONE ? 0 : 1,
             last = last_corner(path, first);
    if (!route_reserve(memory, pool, route, last - first)) return false;
    route->end = corners[last].at;
    route->is_part = last + 1 < path->corners.count;
    route->behind = vec2_pack(vec2_sub(plan(corners[0].at), plan(route->end)));
    if (last > first) fill_block(&pool->blocks.items[route->block], route, corners, first, last);
    double rest = 0;
    for (uint32_t i = last; i + 1 < path->corners.count; i++)
        rest += vec2_distance(plan(corners[i].at), plan(corners[i + 1].at));
    route->rest = (float)rest;
    take_aim(pool, route, build);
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
