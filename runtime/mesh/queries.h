// What the rest of the core may ask of a mesh. The questions allocate nothing, and many threads may ask at
// once. Points are in the core's axes: z is up, and a z for which is_ground() holds means the lowest floor
// there.
#ifndef SKULK_MESH_QUERIES_H
#define SKULK_MESH_QUERIES_H

#include "base/array.h"
#include "base/random.h"
#include "geometry/space.h"

/// Where the centre of a body of one radius can be. The pointer stays good across obstacle changes.
typedef struct nav_mesh nav_mesh;

/// A point on a mesh. `face` tells stacked floors apart; it goes stale when nav_changes lists a change that
/// covers the point, and nav_snap finds it again.
typedef struct nav_spot {
    vec3 at;
    uint32_t face;
} nav_spot;

/// One agent's own price for the areas and links that share a name. INFINITY bars them. It overrides
/// nav_set_cost.
typedef struct nav_price {
    uint32_t name;
    double cost;
} nav_price;

/// The nearest point of the mesh. False only if the mesh is empty.
bool nav_snap(const nav_mesh *mesh, vec3 point, nav_spot *out);
/// Moves `spot` straight toward `to`, following the ground. False if a wall stopped it on the way.
bool nav_walk(const nav_mesh *mesh, nav_spot *spot, vec2 to);
/// As nav_walk, but slides along the walls that it meets.
void nav_slide(const nav_mesh *mesh, nav_spot *spot, vec2 to);
/// As nav_slide, but areas that are barred, by `prices` or for everybody, are walls to a spot outside them.
void nav_slide_priced(const nav_mesh *mesh, nav_spot *spot, vec2 to, const nav_price *prices, uint32_t count);
/// As nav_walk, but also stops where the cost changes.
bool nav_walk_even(const nav_mesh *mesh, nav_spot *spot, vec2 to, const nav_price *prices, uint32_t count);
/// A distance within which `spot` can move and keep its face and its height. 0 on a slope or a stale face.
double nav_room(const nav_mesh *mesh, nav_spot spot);
/// Even over the mesh's area. False if the mesh is empty.
bool nav_random_spot(const nav_mesh *mesh, random_stream *random, nav_spot *out);

/// A piece of a mesh's border. The floor is on its left.
typedef struct nav_wall {
    vec2 from, to;
} nav_wall;

/// The nearest `most` walls within `reach` of `spot` on its own floor, nearest first. Returns how many.
/// The borders of barred areas count as walls.
uint32_t nav_walls_near_priced(const nav_mesh *mesh, nav_spot spot, double reach, const nav_price *prices,
                               uint32_t price_count, nav_wall *out, uint32_t most);

typedef enum nav_face_kind { NAV_FLOOR, NAV_PIT, NAV_OBSTACLE } nav_face_kind;

typedef struct nav_face_view {
    const vec3 *corners;
    const bool *is_wall; ///< For the edge from each corner to the next.
    uint32_t count;
    nav_face_kind kind;
    const char *area; ///< NULL outside every area.
    double cost;
} nav_face_view;

/// Shows each convex face whose plan meets `box`. A view lasts for its call.
void nav_visit_faces(const nav_mesh *mesh, box3 box, void (*visit)(void *user, const nav_face_view *face),
                     void *user);
#endif
