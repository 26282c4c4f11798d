// What the rest of the core may ask of a mesh, without seeing inside it.
//
// No query allocates, and many threads may query one mesh at once. Points are in the core's axes: z is up,
// and a z for which is_ground() holds means the lowest floor at that position.
#ifndef SKULK_MESH_QUERIES_H
#define SKULK_MESH_QUERIES_H

#include "base/array.h"
#include "base/random.h"
#include "geometry/space.h"

/// Where the centre of a body of one radius can be. The pointer stays valid when obstacles change.
typedef struct nav_mesh nav_mesh;

/// A point on a mesh, in the level's units. `face` tells stacked floors apart. It goes stale when nav_changes
/// lists a change that covers the point, and nav_snap finds it again.
typedef struct nav_spot {
    vec3 at;
    uint32_t face;
} nav_spot;

/// A face that is always stale, so that each query finds the floor afresh.
#define UNKNOWN_FACE (NONE - 1)

/// One agent's own price for the areas and links that share a name. INFINITY bars them. It overrides
/// nav_set_cost.
typedef struct nav_price {
    uint32_t name;
    double cost;
} nav_price;

// Finding points.

/// Finds the point of the mesh that is nearest to `point`. False only if the mesh is empty.
bool nav_snap(const nav_mesh *mesh, vec3 point, nav_spot *out);

/// A distance within which `spot` can move and keep its face and its height. 0 on a slope or a stale face.
double nav_room(const nav_mesh *mesh, nav_spot spot);

/// Picks a point uniformly over the mesh's area. False if the mesh is empty.
bool nav_random_spot(const nav_mesh *mesh, random_stream *random, nav_spot *out);

// Moving points.

/// Moves `spot` straight toward `to`, following the floor. False if a wall stopped it on the way.
bool nav_walk(const nav_mesh *mesh, nav_spot *spot, vec2 to);

/// As nav_walk, but also stops where the cost changes.
bool nav_walk_even(const nav_mesh *mesh, nav_spot *spot, vec2 to, const nav_price *prices, uint32_t count);

/// As nav_walk, but slides along the walls that it meets.
void nav_slide(const nav_mesh *mesh, nav_spot *spot, vec2 to);

/// As nav_slide, but an area that is barred, by `prices` or for everybody, is a wall to a point outside it.
void nav_slide_priced(const nav_mesh *mesh, nav_spot *spot, vec2 to, const nav_price *prices, uint32_t count);

// Walls.

/// An edge of a mesh's boundary. The floor is on its left.
typedef struct nav_wall {
    vec2 from, to;
} nav_wall;

/// Lists the nearest `most` walls within `reach` of `spot` on its own floor, nearest first, and returns how
/// many it found. The borders of barred areas count as walls.
uint32_t nav_walls_near_priced(const nav_mesh *mesh, nav_spot spot, double reach, const nav_price *prices,
                               uint32_t price_count, nav_wall *out, uint32_t most);

// Drawing.

typedef enum nav_face_kind { NAV_FLOOR, NAV_PIT, NAV_OBSTACLE } nav_face_kind;

typedef struct nav_face_view {
    const vec3 *corners;
    const bool *is_wall; ///< For the edge from each corner to the next.
    uint32_t count;
    nav_face_kind kind;
    const char *area; ///< NULL outside every area.
    double cost;
} nav_face_view;

/// Calls `visit` with each convex face that meets `box`, seen from above. A view lasts only for its call.
void nav_visit_faces(const nav_mesh *mesh, box3 box, void (*visit)(void *user, const nav_face_view *face),
                     void *user);

#endif
