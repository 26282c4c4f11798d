// Navigation, as the rest of the core sees it. Points are in the core's axes: z is up, and a z for which
// is_ground() holds means the lowest floor there. No cache may change a result or the work charged for it.
#ifndef SKULK_NAV_NAV_H
#define SKULK_NAV_NAV_H

#include "base/bytes.h"
#include "mesh/obstacle.h"
#include "mesh/queries.h"
#include "path/query.h"

/// One world's level, with its obstacles and switches.
typedef struct nav nav;

/// `memory` must outlive the nav; `level` need not. Fails if the level has no floor.
skulk_status nav_create(const skulk_allocator *memory, const skulk_level *level, nav **out,
                        skulk_error *error);
void nav_destroy(nav *nav);
box3 nav_bounds(const nav *nav);
/// Equal for equal levels, whatever their obstacles. A save carries it.
uint64_t nav_fingerprint(const nav *nav);
/// Whether a save that carries `fingerprint` is of this level, or of its former version.
bool nav_accepts_fingerprint(const nav *nav, uint64_t fingerprint);

/// The mesh for `radius`, with today's obstacles. It lasts until it is released. The mesh of radius 0 follows
/// every change, and any other catches up only when it is acquired again. Fails if the radius makes the level
/// too tangled.
skulk_status nav_mesh_acquire(nav *nav, double radius, nav_mesh **out, skulk_error *error);
/// Accepts NULL.
void nav_mesh_release(nav *nav, nav_mesh *mesh);

/// Each radius takes a mesh, so a script must not be able to bring a new one in every call. A radius that is
/// used between these two calls is leased for a minute of play. While 16 are leased, any other is rounded up
/// to one of four sizes between each power of two and the next.
void nav_begin_step(nav *nav);
void nav_end_step(nav *nav, double dt);

/// Whether nothing stops an eye's ray. Walls, obstacles, floors and solids do; pits and fences do not. Each
/// end is a point at the feet, and the ray runs `from_eye` and `to_eye` above them. `hit` may be NULL.
bool nav_sight(const nav *nav, vec3 from, double from_eye, vec3 to, double to_eye, vec3 *hit);

// Paths.

/// The id of an area's or a link's name; NONE if the level has none so named.
uint32_t nav_find_name(const nav *nav, const char *name);

/// The same for a name in an agent's costs, where "breaking" gives BREAKING_NAME unless the level has that
/// name.
uint32_t nav_find_price_name(const nav *nav, const char *name);
/// Whether nav_find_price_name could have given an id.
bool nav_has_price_name(const nav *nav, uint32_t name);

/// Adds to a list of `*count` prices, which has room for `most`, those that bar the areas under ceilings
/// lower than `height`. An area that has a price in the list keeps it.
void nav_bar_low_ceilings(const nav *nav, double height, nav_price *prices, uint32_t *count, uint32_t most);

uint32_t nav_name_count(const nav *nav);
const char *nav_name(const nav *nav, uint32_t name);

/// Whether any way can cost less than its length, at the level's prices and those of nav_set_cost.
bool nav_has_shortcuts(const nav *nav);

/// Finds the shortest path with today's obstacles and costs, however long that takes. Fails with
/// SKULK_NOT_FOUND if no floor is wide enough, and as nav_mesh_acquire does.
skulk_status nav_find_path(nav *nav, const nav_query *query, nav_path *path, skulk_error *error);

/// Builds now all that queries and the planner need for a radius, or about `most_work` nanoseconds of it. It
/// changes no result. `*progress`, unless that is NULL, goes from 0 to 1, which it is once all is done.
skulk_status nav_prepare_paths(nav *nav, double radius, int64_t most_work, double *progress,
                               skulk_error *error);
/// Does as much of that as can be shared among the host's threads. nav_prepare_paths does the rest.
skulk_status nav_prepare_on_threads(nav *nav, double radius, const skulk_jobs *jobs, skulk_error *error);

/// What the host plays to cross a link; NULL if it is walked.
const char *nav_link_action(const nav *nav, uint32_t link);
const char *nav_link_name(const nav *nav, uint32_t link);
/// How many bodies may be on a link at once; 0 for any number.
uint32_t nav_link_capacity(const nav *nav, uint32_t link);

// Changes during play. The next query sees each one.

/// Ids count up from 1 and are never used again. A stale one gets SKULK_GONE.
skulk_status nav_obstacle_add(nav *nav, const vec3 *points, size_t count, uint64_t *id, skulk_error *error);
skulk_status nav_obstacle_add_with(nav *nav, const vec3 *points, size_t count, obstacle_traits traits,
                                   uint64_t *id, skulk_error *error);
skulk_status nav_obstacle_move(nav *nav, uint64_t id, const vec3 *points, size_t count, skulk_error *error);
skulk_status nav_obstacle_remove(nav *nav, uint64_t id, skulk_error *error);

/// NULL if it has been removed. The pointer lasts until the obstacle changes.
const obstacle *nav_find_obstacle(const nav *nav, uint64_t id);
bool nav_has_breakables(const nav *nav);
/// Whether there are any that an agent with these prices may break.
bool nav_lets_break(const nav *nav, const nav_price *prices, uint32_t price_count);

/// Reprices the areas and links of one name for everybody: INFINITY bars them, and below zero gives them the
/// level's cost again.
skulk_status nav_set_cost(nav *nav, uint32_t name, double cost, skulk_error *error);

typedef enum change_kind {
    CHANGE_REBUILT, ///< The faces of the mesh of radius 0 there are new.
    /// The same of the airspace. It may concern only those who fly: whether a world in which nobody flies has
    /// an airspace depends on its history.
    CHANGE_REBUILT_IN_AIR,
    CHANGE_CLOSED, ///< A path through there may be cut, or dearer.
    CHANGE_OPENED, ///< A path through there may be better than before, but no better than on the bare level.
    CHANGE_CHEAPENED, ///< It may be better even than that.
    CHANGE_KINDS
} change_kind;

typedef struct nav_change {
    box3 box; ///< It does not allow for any radius.
    change_kind kind;
} nav_change;

/// The changes since nav_forget_changes. An obstacle that touches no floor or pit makes none.
const nav_change *nav_changes(const nav *nav, uint32_t *count);
void nav_forget_changes(nav *nav);

/// Makes a nav of the same level, to take the place of `old`. It shares all that has been built for the bare
/// level, and takes over the caches of `old`, which goes on working. Before any other use, fill it from a
/// save (save.h) or with nav_inherit: only the obstacles that differ are then carved.
skulk_status nav_create_successor(nav *old, nav **out, skulk_error *error);
/// The same, for a save that may have another form of the level.
skulk_status nav_create_successor_in_form(nav *old, level_form form, nav **out, skulk_error *error);
/// Gives a nav of an edited level the obstacles, with their ids, and the costs of the old one.
skulk_status nav_inherit(nav *nav, const struct nav *old, skulk_error *error);

// Drawing.

/// Every link's number is below this. One that has been removed has no name, action or capacity.
uint32_t nav_link_count(const nav *nav);
bool nav_link_exists(const nav *nav, uint32_t link);
void nav_link_ends(const nav *nav, uint32_t link, vec3 *from, vec3 *to);

#endif
