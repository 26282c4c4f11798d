// The path that a body follows, kept small. Only its next few corners are stored, as floats, in a block from
// a shared pool; the rest of a longer path is in the body's itinerary, or is found again as they run out.
#ifndef SKULK_CROWD_ROUTE_H
#define SKULK_CROWD_ROUTE_H

#include "crowd/build.h"
#include "crowd/flat.h"

enum {
    ROUTE_CORNERS = 9,
    /// The most corners of a path that matter to a route: its start, those that are stored, the route's end,
    /// and one that shows that the path goes on.
    ROUTE_PATH_CORNERS = ROUTE_CORNERS + 3
};

typedef union route_block {
    vec2f corners[ROUTE_CORNERS]; ///< From the route's end, which is not one of them.
    uint32_t next_unused;
} route_block;

/// How far above the route's end each corner of a block is.
typedef struct route_heights {
    float unit;
    int16_t units[ROUTE_CORNERS];
} route_heights;

typedef struct route_pool {
    ARRAY(route_block) blocks;
    route_heights *heights; ///< One for each block; or NULL, as long as every route has been level.
    uint32_t unused;
} route_pool;

typedef struct route {
    vec3 end;
    vec2f aim, behind; ///< The corner ahead, and the last one passed; both from the end.
    vec2f past;        ///< The normal of the leg after `aim`, toward the outside of the turn.
    float beyond;      ///< The length from `aim` to the end.
    float turn_speed;  ///< How fast `aim` can be rounded.
    float rest;        ///< The length of the path beyond `end`.
    uint32_t block;    ///< NONE if it has no corners.
    uint32_t link;     ///< A route has at most one. It is NONE if the route has corners, but no link.
    uint8_t link_at;   ///< The corner of the block where `link` starts.
    uint8_t left;      ///< Corners ahead. They are the block's first so many, in reverse.
    uint8_t at_link;   ///< A link starts at `aim`.
    uint8_t is_part;   ///< The path goes on beyond `end`.
} route;

void route_pool_free(const skulk_allocator *memory, route_pool *pool);

/// Replaces a route with the start of a path of `count` corners, at least one. `end` becomes the index of the
/// corner at which the route ends. False, with no change, if memory runs out.
bool route_set(const skulk_allocator *memory, route_pool *pool, route *route, const nav_corner *corners,
               uint32_t count, const body_build *build, uint32_t *end);
/// Empties a route, and gives it a blank block if `count`, the corners that it is to have, is above 0. False,
/// with no change, if memory runs out. Unless it `is_level`, the pool then has heights.
bool route_reserve(const skulk_allocator *memory, route_pool *pool, route *route, uint32_t count,
                   bool is_level);
void route_clear(route_pool *pool, route *route);
/// Goes on to the next corner.
void route_advance(const route_pool *pool, route *route, const body_build *build);
/// Moves the end of a route that is on its last leg.
void route_redirect(route *route, vec2 from, vec3 end);

/// The length of a path from one of its corners to a later one.
double length_of_corners(const nav_corner *corners, uint32_t first, uint32_t last);

/// The corner that is ahead when `left` remain; for 0, the end.
vec3 route_corner(const route_pool *pool, const route *route, uint32_t left);
/// The link that starts at the corner ahead, or NONE.
uint32_t route_link(const route *route);

/// Whether a link starts at any corner ahead.
bool route_has_link(const route *route);

/// Whether the end of the whole path is the corner ahead.
static inline bool route_is_on_last_leg(const route *route) { return route->left == 0 && !route->is_part; }

static inline vec2 route_point(const route *route, vec2f offset) {
    return vec2_add(plan(route->end), vec2_unpack(offset));
}

static inline double route_length(const route *route, vec2 from) {
    return vec2_distance(route_point(route, route->aim), from) + route->beyond;
}

#endif
