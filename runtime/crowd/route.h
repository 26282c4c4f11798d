// The path that a body follows, kept small: its corners are floats, counted from its end, in a shared pool.
#ifndef SKULK_CROWD_ROUTE_H
#define SKULK_CROWD_ROUTE_H

#include "crowd/build.h"
#include "crowd/flat.h"

enum { CHUNK_CORNERS = 4 };

typedef struct route_corner {
    vec2f at;
    float z;
    uint32_t link; ///< Leads from this corner to the next, or is NONE.
} route_corner;

typedef struct route_chunk {
    route_corner corners[CHUNK_CORNERS];
    uint32_t next;
} route_chunk;

typedef struct route_pool {
    ARRAY(route_chunk) chunks;
    uint32_t free, free_count;
} route_pool;

/// A place in the pool, and how many corners lie from there on. The route's end is not counted, or stored.
typedef struct route_cursor {
    uint32_t index, left;
} route_cursor;

typedef struct route {
    vec3 end;
    vec2f aim, behind; ///< The corner ahead, and the last one passed.
    vec2f past;        ///< The normal of the leg after `aim`, toward the outside of the turn.
    float beyond;      ///< The length from `aim` to the end.
    float turn_speed;  ///< How fast `aim` can be rounded.
    uint32_t link;     ///< The link that starts at `aim`, or NONE.
    route_cursor ahead;
    uint32_t first_chunk;
} route;

/// Replaces a route with `path`, which has at least one corner. False, with no change, if memory runs out.
bool route_set(const skulk_allocator *memory, route_pool *pool, route *route, const nav_path *path,
               const body_build *build);
void route_clear(route_pool *pool, route *route);
/// Goes on to the next corner.
void route_advance(const route_pool *pool, route *route, const body_build *build);
/// Moves the end of a route that is on its last leg.
void route_redirect(route *route, vec2 from, vec3 end);

/// The corner at `cursor`, or the end once none is left.
nav_corner route_corner_at(const route_pool *pool, const route *route, route_cursor cursor);
route_cursor route_next(const route_pool *pool, route_cursor cursor);

static inline vec2 route_point(const route *route, vec2f offset) {
    return vec2_add(plan(route->end), vec2_unpack(offset));
}

/// Corners alone; the rest of a route is saved with its body.
void route_write(const route_pool *pool, const route *route, writer *out);
/// False only if memory runs out.
bool route_read(const skulk_allocator *memory, route_pool *pool, route *route, uint32_t link_count,
                reader *in);

#endif
