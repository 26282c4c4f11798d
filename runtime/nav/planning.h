// What a planner with a budget asks of a nav: the obstacles and costs of the moment, lower bounds from the
// bare level, and the bare level's own paths.
//
// No value here, and no figure of work, depends on a cache or on what has been prepared. A mesh, table or
// landmarks that are missing are built on the spot, and that is not counted. Work is in nanoseconds or so. A
// radius is never rounded.
#ifndef SKULK_NAV_PLANNING_H
#define SKULK_NAV_PLANNING_H

#include "nav/bare_level.h"
#include "nav/carved_mesh.h"
#include "nav/nav.h"

// The level as it is now. Each of these lasts as long as the nav.

const obstacle_list *nav_obstacles(const nav *nav);
/// The mesh of radius 0, with those obstacles. Its `name_costs` are those of nav_set_cost, one for each of
/// the level's names.
const carved_mesh *nav_current_mesh(const nav *nav);
/// The mesh of radius 0 with no obstacles, at the level's own costs.
const nav_mesh *nav_bare_mesh(const nav *nav);
/// Whether there are any edits or changed cells. The bare level's paths are then never the answer.
bool nav_is_edited(const nav *nav);
/// Whether searches may use the bare level's guides. Only the level's natural form can have been prepared,
/// and no step should have to build the tables of another.
bool nav_has_bare_guides(const nav *nav);
/// Whether the bare level's distances are lower bounds on a copy of the mesh, which may be NULL for the bare
/// one. They are not where an edit may have opened a way.
bool nav_mesh_is_bounded_by_bare(const nav *nav, const carved_mesh *carved);
/// A builder that any carved mesh of this level may use.
mesh_builder *nav_builder(nav *nav);

/// These grow with each change, the first also with an edit, and so tell cheaply that nothing has changed. A
/// load starts them anew.
uint64_t nav_obstacle_version(const nav *nav);
uint64_t nav_cost_version(const nav *nav);

// Lower bounds.

typedef enum nav_bound_kind { NAV_BOUND_NONE, NAV_BOUND_LANDMARKS, NAV_BOUND_TABLE } nav_bound_kind;

/// A lower bound on the cost of getting to one goal, whatever obstacles there are. Its owner may keep it
/// across steps while other queries run, and across a load. A zeroed one gives 0.
///
/// With a table it is the bare level's exact cost, less a margin for rounding, and is infinite where there is
/// no way. These cases differ:
/// - Where the level has areas that cost neither 1 nor infinity, the table's paths cross borders only at
///   vertices, so the bound may be a per cent or so above the true cost.
/// - With a radius, the table's paths go round corners by polygons, and a node's bound may be up to two radii
///   below that of the point where it lies.
/// - A guide for a smaller radius has its links' ends where they lie for that radius.
typedef struct nav_bound {
    nav_bound_kind kind;
    /// The radius of the mesh whose nodes it knows: the one that was asked for, or 0 if that has no table.
    double radius;
    int64_t work; ///< A running total for all the calls below. Its owner may reset it.

    bare_level *bare;
    bare_mesh *mesh;
    price_table prices;
    uint32_t area_count, link_count; ///< That `prices` has room for.
    double ratio;                    ///< The least ratio of the asker's prices to the guide's.
    double saving; ///< The most that the asker's prices for links can save, in the level's units.
    distance_bound distances;
    path_scratch scratch;
} nav_bound;

void nav_bound_free(nav_bound *bound);

typedef struct nav_bound_goal {
    vec3 at; ///< The nearest point of the bare mesh is meant.
    double radius;
    const double *name_costs; ///< As in a mesh. They and the prices are read only during the call.
    const nav_price *prices;
    uint32_t price_count;
} nav_bound_goal;

/// Aims a bound at a goal. It gets a table for that radius, or else one for radius 0, landmarks, or nothing.
/// Which, depends on the level, the radius and the prices alone. Fails if memory runs out, and then the bound
/// gives 0.
skulk_status nav_bound_aim(nav *nav, nav_bound *bound, const nav_bound_goal *goal, skulk_error *error);

/// The same by the tables for today's edits, whose bounds must be due for the goal's radius. The bound may be
/// used only until the next edit. It gets no guide if the goal's prices open what the level bars.
skulk_status nav_bound_aim_with_edits(nav *nav, nav_bound *bound, const nav_bound_goal *goal,
                                      skulk_error *error);

/// The bound, in the level's units, from the corner or gate of the bare mesh at a lattice point. `height`
/// matters only on stacked floors. The caller may know that the cost is `at_least` so many lattice
/// units, which can save a test of the straight line. False if there is no such node.
bool nav_bound_from_node(nav_bound *bound, ipoint at, double height, double at_least, double *cost);

/// The bound from any point on the floor or near it. It takes a few microseconds. Where it would take more
/// than about 0.15 ms, it gives 0. False if memory runs out.
bool nav_bound_from_point(nav_bound *bound, vec3 point, double *cost);

// The bare level's paths.

typedef struct nav_bare_query {
    double radius;
    vec3 from, to;
    bool is_for_body; ///< A body is on one side of a gap of no width, and keeps clear of the tips of ramps.
    const nav_price *prices;
    uint32_t price_count;
    bool has_edits; ///< The level is meant with today's edits. Their labels for the radius must be due.
} nav_bare_query;

typedef struct nav_bare_answer {
    bool has_table;  ///< If not, or if no floor is wide enough, no path was looked for.
    bool has_path;   ///< The path is the shortest on the bare level, at the level's own prices.
    bool is_current; ///< It is also the answer with today's obstacles and costs, at the asker's prices.
    int64_t work;
} nav_bare_answer;

/// Asks the bare level's table, and touches no carved mesh. Fails if memory runs out.
skulk_status nav_find_bare_path(nav *nav, const nav_bare_query *query, nav_path *path,
                                nav_bare_answer *answer, skulk_error *error);

#endif
