#include "crowd/route.h"

#include "crowd/fields.h"

/// A corner is stored this share of its distance from the end clear of its wall, which is more than rounding
/// to a float can move it.
static const double ROUNDING_ROOM = 2.5e-7;
/// Corners within this many sizes are taken as one turn.
static const double TURN_SIZES = 2;
/// A body may swing this many sizes wide of a turn.
static const double SWING_SIZES = 1;

static route_corner *corner_in(const route_pool *pool, uint32_t index) {
    return &pool->chunks.items[index / CHUNK_CORNERS].corners[index % CHUNK_CORNERS];
}

static vec2 offset_at(const route_pool *pool, route_cursor cursor) {
    return cursor.left > 0 ? vec2_unpack(corner_in(pool, cursor.index)->at) : (vec2){0, 0};
}

route_cursor route_next(const route_pool *pool, route_cursor cursor) {
    if (cursor.left <= 1) return (route_cursor){0, 0};
    if ((cursor.index + 1) % CHUNK_CORNERS != 0) return (route_cursor){cursor.index + 1, cursor.left - 1};
    return (route_cursor){pool->chunks.items[cursor.index / CHUNK_CORNERS].next * CHUNK_CORNERS,
                          cursor.left - 1};
}

nav_corner route_corner_at(const route_pool *pool, const route *route, route_cursor cursor) {
    if (cursor.left == 0) return (nav_corner){route->end, NONE};
    const route_corner *corner = corner_in(pool, cursor.index);
    vec2 at = route_point(route, corner->at);
    return (nav_corner){{at.x, at.y, route->end.z + corner->z}, corner->link};
}

void route_clear(route_pool *pool, route *route) {
    for (uint32_t chunk = route->first_chunk; chunk != NONE;) {
        uint32_t next = pool->chunks.items[chunk].next;
        pool->chunks.items[chunk].next = pool->free;
        pool->free = chunk;
        pool->free_count++;
        chunk = next;
    }
    *route = (struct route){.link = NONE, .first_chunk = NONE};
}

/// The pool is most of a walker's memory, so it grows by a quarter and no more.
static bool reserve_chunks(const skulk_allocator *memory, route_pool *pool, uint32_t count) {
    size_t wanted = (size_t)pool->chunks.count + (count > pool->free_count ? count - pool->free_count : 0);
    if (wanted <= pool->chunks.capacity) return true;
    wanted += wanted / 4 + 64;
    if (wanted > UINT32_MAX / CHUNK_CORNERS) return false;
    route_chunk *items = memory_resize(memory, pool->chunks.items, wanted, sizeof *items);
    if (!items) return false;
    pool->chunks.items = items;
    pool->chunks.capacity = (uint32_t)wanted;
    return true;
}

/// Empties the route, and gives it room for `count` corners.
static bool make_room(const skulk_allocator *memory, route_pool *pool, route *route, uint32_t count) {
    uint32_t chunk_count = (count + CHUNK_CORNERS - 1) / CHUNK_CORNERS;
    if (!reserve_chunks(memory, pool, chunk_count)) return false;
    route_clear(pool, route);
    uint32_t *tail = &route->first_chunk;
    for (uint32_t i = 0; i < chunk_count; i++) {
        if (pool->free_count > 0) {
            *tail = pool->free;
            pool->free = pool->chunks.items[*tail].next;
            pool->free_count--;
        } else {
            *tail = pool->chunks.count++;
        }
        tail = &pool->chunks.items[*tail].next;
    }
    *tail = NONE;
    if (count > 0) route->ahead = (route_cursor){route->first_chunk * CHUNK_CORNERS, count};
    return true;
}

/// Works out how to take the corner ahead.
static void take_aim(const route_pool *pool, route *route, const body_build *build) {
    vec2 aim = offset_at(pool, route->ahead);
    route->aim = vec2_pack(aim);
    route->turn_speed = (float)VAST;
    route->link = route_corner_at(pool, route, route->ahead).link;
    if (route->ahead.left == 0) {
        route->beyond = 0;
        return;
    }
    route_cursor next = route_next(pool, route->ahead);
    vec2 in = vec2_unit_or(vec2_sub(aim, vec2_unpack(route->behind)), (vec2){1, 0});
    vec2 out = vec2_unit_or(vec2_sub(offset_at(pool, next), aim), in);
    route->past = vec2_pack(vec2_scale(vec2_left(out), vec2_cross(in, out) > 0 ? -1 : 1));
    while (next.left > 0 && vec2_distance(offset_at(pool, next), aim) < TURN_SIZES * build->size) {
        vec2 from = offset_at(pool, next);
        next = route_next(pool, next);
        out = vec2_unit_or(vec2_sub(offset_at(pool, next), from), out);
    }
    // Changing velocity by `chord` times the speed takes a body about (chord * speed)^2 / 2a off its line.
    double chord = vec2_distance(in, out);
    if (chord > 0)
        route->turn_speed = narrow(sqrt(2 * build->acceleration * SWING_SIZES * build->size) / chord);
}

static route_corner pack_corner(const nav_corner *corner, bool is_first, vec3 end) {
    vec2 at = plan(corner->at), offset = vec2_sub(at, plan(end));
    if (!is_first && corner->link == NONE && corner[-1].link == NONE) {
        vec2 in = vec2_unit_or(vec2_sub(at, plan(corner[-1].at)), (vec2){0, 0});
        vec2 out = vec2_unit_or(vec2_sub(plan(corner[1].at), at), (vec2){0, 0});
        vec2 outward = vec2_unit_or(vec2_sub(in, out), (vec2){0, 0});
        offset = vec2_along(offset, outward, ROUNDING_ROOM * (fabs(offset.x) + fabs(offset.y)));
    }
    return (route_corner){vec2_pack(offset), (float)(corner->at.z - end.z), corner->link};
}

bool route_set(const skulk_allocator *memory, route_pool *pool, route *route, const nav_path *path,
               const body_build *build) {
    const nav_corner *corners = path->corners.items;
    uint32_t last = path->corners.count - 1;
    uint32_t first = last == 0 || corners[0].link != NONE ? 0 : 1;
    if (!make_room(memory, pool, route, last - first)) return false;
    route->end = corners[last].at;
    route->behind = vec2_pack(vec2_sub(plan(corners[0].at), plan(route->end)));
    double beyond = 0;
    route_cursor cursor = route->ahead;
    for (uint32_t i = first; i < last; i++, cursor = route_next(pool, cursor)) {
        *corner_in(pool, cursor.index) = pack_corner(&corners[i], i == 0, route->end);
        beyond += vec2_distance(plan(corners[i].at), plan(corners[i + 1].at));
    }
    route->beyond = (float)beyond;
    take_aim(pool, route, build);
    return true;
}

void route_advance(const route_pool *pool, route *route, const body_build *build) {
    route->behind = vec2_pack(offset_at(pool, route->ahead));
    route->ahead = route_next(pool, route->ahead);
    double leg = vec2_distance(offset_at(pool, route->ahead), vec2_unpack(route->behind));
    route->beyond = (float)greater(route->beyond - leg, 0);
    take_aim(pool, route, build);
}

void route_redirect(route *route, vec2 from, vec3 end) {
    route->end = end;
    route->aim = (vec2f){0, 0};
    route->behind = vec2_pack(vec2_sub(from, plan(end)));
}

static const field CORNER_FIELDS[] = {FLOATS(route_corner, at), FLOATS(route_corner, z),
                                      INTEGER(route_corner, link)};

void route_write(const route_pool *pool, const route *route, writer *out) {
    write_u32(out, route->ahead.left);
    for (route_cursor cursor = route->ahead; cursor.left > 0; cursor = route_next(pool, cursor))
        fields_write(corner_in(pool, cursor.index), CORNER_FIELDS, COUNT_OF(CORNER_FIELDS), out);
}

bool route_read(const skulk_allocator *memory, route_pool *pool, route *route, uint32_t link_count,
                reader *in) {
    if (!make_room(memory, pool, route, read_count(in, sizeof(route_corner)))) return false;
    for (route_cursor cursor = route->ahead; cursor.left > 0; cursor = route_next(pool, cursor)) {
        route_corner *corner = corner_in(pool, cursor.index);
        fields_read(corner, CORNER_FIELDS, COUNT_OF(CORNER_FIELDS), in);
        read_check(in, corner->link == NONE || corner->link < link_count);
    }
    route->link = route_corner_at(pool, route, route->ahead).link;
    return true;
}
