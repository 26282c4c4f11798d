// Navigation, as the rest of the core sees it. Points are in the core's axes: z is up, and a z for which
// is_ground() holds means the lowest floor there. No cache may change a result or the work charged for it.
#ifndef SKULK_NAV_NAV_H
#define SKULK_NAV_NAV_H

#include "base/bytes.h"
#include "base/random.h"

/// One world's level, with its obstacles and switches.
typedef struct nav nav;

/// Where the centre of a body of one radius can be. The pointer stays good across obstacle changes.
typedef struct nav_mesh nav_mesh;

/// A point on a mesh. `face` tells stacked floors apart; it goes stale when nav_changes lists a change that
/// covers the point, and nav_snap finds it again.
typedef struct nav_spot {
    vec3 at;
    uint32_t face;
} nav_spot;

typedef struct nav_box {
    vec3 low, high;
} nav_box;

/// `memory` must outlive the nav; `level` need not. Fails if the level has no floor.
skulk_status nav_create(const skulk_allocator *memory, const skulk_level *level, nav **out,
                        skulk_error *error);
void nav_destroy(nav *nav);
nav_box nav_bounds(const nav *nav);
/// Equal for equal levels, whatever their obstacles. A save carries it.
uint64_t nav_fingerprint(const nav *nav);

/// The mesh for `radius`, made on demand, and kept at least until it is released.
skulk_status nav_mesh_acquire(nav *nav, double radius, nav_mesh **out, skulk_error *error);
void nav_mesh_release(nav *nav, nav_mesh *mesh);
/// Whether so many meshes are in use that `radius` would now get the mesh of a larger one.
bool nav_must_round(const nav *nav, double radius);
/// Acquires with that answer given. Whoever holds a mesh across steps saves the answer, and loads with it.
skulk_status nav_mesh_acquire_as(nav *nav, double radius, bool rounded, nav_mesh **out, skulk_error *error);

/// A new radius that is acquired between these two stays among those in use for a minute of play.
void nav_begin_step(nav *nav);
void nav_end_step(nav *nav, double dt);

/// One agent's own price for the areas and links that share a name. INFINITY bars them. It overrides
/// nav_set_cost.
typedef struct nav_price {
    uint32_t name;
    double cost;
} nav_price;

// Questions about a mesh. They allocate nothing, and many threads may ask at once, even while one other is in
// nav_find_path.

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

/// Whether nothing stops an eye's ray. Walls, obstacles, floors and solids do; pits do not. Each end is a
/// point at the feet, and the ray runs `from_eye` and `to_eye` above them. `hit` may be NULL.
bool nav_sight(const nav *nav, vec3 from, double from_eye, vec3 to, double to_eye, vec3 *hit);

// Paths.

/// The id of an area's or a link's name; NONE if the level has none so named.
uint32_t nav_find_name(const nav *nav, const char *name);

/// Whether any way can cost less than its length, at the level's prices and those of nav_set_cost.
bool nav_has_shortcuts(const nav *nav);

/// Ground that the centre of a body must keep out of, for one query.
typedef struct nav_disc {
    vec3 centre;
    double radius;
} nav_disc;

enum { NAV_MOST_DISCS = 32 };

/// Queries with the same mesh, prices and goal share one search, so give a horde the very same `to`.
typedef struct nav_query {
    nav_mesh *mesh;
    nav_spot from; ///< With NONE for its face, it need not be on the mesh, and is no body's.
    vec3 to;       ///< Need not be on the mesh.
    const nav_price *prices;
    uint32_t price_count;
    /// If a search of bounded size finds no way round these, the path is its start alone, and not complete.
    const nav_disc *avoid;
    uint32_t avoid_count;
} nav_query;

typedef struct nav_corner {
    vec3 at;
    uint32_t link; ///< The link that leads from this corner to the next, or NONE.
} nav_corner;

/// Keep one and pass it again, and searches stop allocating. Free it with array_free on `corners`.
typedef struct nav_path {
    ARRAY(nav_corner) corners; ///< From the start to the end, both included.
    double length, cost;
    /// It ends at the goal or, if the goal is on a floor but too near a wall for this radius, as near as
    /// fits. Otherwise it ends at the nearest point that can be reached.
    bool complete;
    uint32_t work; ///< What to charge against a step's budget; one unit is about half a microsecond.
} nav_path;

skulk_status nav_find_path(nav *nav, const nav_query *query, nav_path *path, skulk_error *error);

/// Builds now the table that queries at the level's prices would else build bit by bit, or as much of it as
/// `most_work` allows. It changes no result.
skulk_status nav_prepare(nav *nav, nav_mesh *mesh, uint64_t most_work, skulk_error *error);

/// What the host plays to cross a link; NULL if it is walked.
const char *nav_link_action(const nav *nav, uint32_t link);
const char *nav_link_name(const nav *nav, uint32_t link);

// Changes during play. The next query sees each one.

/// Ids count up from 1 and are never used again. A stale one gets SKULK_GONE.
skulk_status nav_obstacle_add(nav *nav, const vec3 *points, size_t count, uint64_t *id, skulk_error *error);
skulk_status nav_obstacle_move(nav *nav, uint64_t id, const vec3 *points, size_t count, skulk_error *error);
skulk_status nav_obstacle_remove(nav *nav, uint64_t id, skulk_error *error);

/// Reprices the areas and links of one name for everybody: INFINITY bars them, and below zero gives them the
/// level's cost again.
skulk_status nav_set_cost(nav *nav, uint32_t name, double cost, skulk_error *error);

typedef struct nav_change {
    nav_box box; ///< Covers every face that was rebuilt or repriced, in every mesh.
    bool opened; ///< Some way may have become shorter.
} nav_change;

/// The changes since nav_forget_changes.
const nav_change *nav_changes(const nav *nav, uint32_t *count);
void nav_forget_changes(nav *nav);

/// Obstacles, costs and the radii that count as in use, for saves.
void nav_write(const nav *nav, writer *out);
/// Reads them into a nav of the same level that has had no changes. On failure, destroy it.
skulk_status nav_read(nav *nav, reader *in, skulk_error *error);
/// Makes a nav of the same level with no obstacles or switches, to read a save into.
skulk_status nav_create_bare(const nav *like, nav **out, skulk_error *error);
/// Gives a nav of an edited level the obstacles, with their ids, and the costs of the old one.
skulk_status nav_inherit(nav *nav, const struct nav *old, skulk_error *error);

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

/// Shows each convex face whose plan meets `box`. A view lasts for its call.
void nav_visit_faces(const nav_mesh *mesh, nav_box box, void (*visit)(void *user, const nav_face_view *face),
                     void *user);
uint32_t nav_link_count(const nav *nav);
void nav_link_ends(const nav *nav, uint32_t link, vec3 *from, vec3 *to);

#endif
