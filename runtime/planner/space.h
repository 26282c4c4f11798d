// The space that one query is searched in: a mesh of radius 0, the size of the disc that must get through it,
// what the ground costs, and the discs to keep out of. It also holds the count of the query's work.
//
// Lengths and costs are in lattice units.
#ifndef SKULK_PLANNER_SPACE_H
#define SKULK_PLANNER_SPACE_H

#include "level/link_index.h"
#include "mesh/disc_contact.h"
#include "mesh/locate.h"
#include "mesh/obstacle_tree.h"
#include "planner/breakables.h"
#include "planner/query.h"

typedef struct space_disc {
    vec2 centre;
    double height;
    double radius;
    double toll; ///< As in plan_disc.
} space_disc;

/// A zeroed one is ready for space_open.
typedef struct search_space {
    const skulk_allocator *memory;
    const nav_mesh *mesh;
    const plan_query *query;
    vec3 goal; ///< The query's, in the level's units, at the height of the floor that it means.

    disc_probe probe; ///< Its clearance is 0 for a disc too small for the lattice.
    double radius;

    ARRAY(double) area_costs;
    double dearest;     ///< The greatest cost of any ground that is not barred.
    double cheapest;    ///< The least cost of any ground.
    bool is_plain;      ///< Every area costs 1.
    bool is_uniform;    ///< Every area costs 1 or is barred, and no disc takes a toll.
    bool counts_length; ///< Whatever is not barred costs its length, links too.

    space_disc discs[PLAN_MOST_DISCS];
    uint32_t disc_count;

    /// NULL once the space is opened. Its owner may then set it to obstacles whose breakable ones the mesh
    /// lacks, and a leg pays for going through those.
    const obstacle_tree *breakables;
    double breaking_rate; ///< What a unit of such an obstacle's cost comes to.

    uint64_t work;
} search_space;

/// Sets the space up for a query, and starts its count of work. All the arguments must last while the space
/// is in use. False if memory runs out.
bool space_open(search_space *space, const skulk_allocator *memory, const nav_mesh *mesh,
                const plan_query *query);
void space_free(search_space *space);

/// Has an open space count the length of a way, and not its cost. What is barred stays so.
void space_count_length(search_space *space);

/// Shrinks the discs to keep out of, so that none holds `point`.
void space_clear_discs_from(search_space *space, ipoint point);

/// Whether the disc is clear of the walls at a point.
bool space_fits(search_space *space, mesh_point point);

/// What the straight walk from a point where the disc fits costs, tolls included; infinite if the disc cannot
/// make it.
double space_leg_cost(search_space *space, mesh_point from, mesh_point to);

/// The same for a short leg that has one end inside a corner's polygon, and so may dip into the corner's
/// circle.
double space_grazing_leg_cost(search_space *space, mesh_point from, mesh_point to);

/// The toll for the straight walk between two points: that of each disc which it enters.
double space_leg_toll(const search_space *space, mesh_point from, mesh_point to);

/// The same for a link, which enters only the discs that it ends in.
double space_landing_toll(const search_space *space, mesh_point from, mesh_point to);

/// The straight walk between two points, as breakable obstacles meet it. It may be a grazing leg.
swept_leg space_swept_leg(const search_space *space, mesh_point from, mesh_point to, bool is_grazing);
/// The same for either end of a link.
swept_leg space_swept_link_end(const search_space *space, mesh_point end);

/// Moves a goal that is only too near a wall or an obstacle to where the disc fits, so that no path breaks
/// anything to get nearer. False if memory runs out.
bool space_fit_goal(search_space *space, vec3 *goal);

/// Finds the nearest allowed place to `point` where the disc fits, no further off than `within` in plan.
/// Gives `out` no face if there is none. False if memory runs out.
bool space_place_near(search_space *space, vec3 point, double within, mesh_point *out);

/// Whether a path that ends at `end` has done all that was asked: it is at the query's goal or, if that is
/// too near a wall, as near as fits.
bool space_counts_as_goal(const search_space *space, mesh_point end);

/// Goes through the ends of links that could be in a face once they have moved to where the disc fits.
typedef struct link_cursor {
    ibox box;
    uint32_t next; ///< In the index.
} link_cursor;

link_cursor space_links_near(const search_space *space, uint32_t face);
/// NONE when there are no more.
uint32_t space_next_link_end(search_space *space, link_cursor *cursor);

/// The furthest that a link's end, or a pivot round a disc, moves to where the disc fits.
static inline double space_furthest_move(const search_space *space) { return 2 * space->radius + ROUNDING; }

/// In the level's units; below zero for a link that costs its length.
double space_link_price(const search_space *space, uint32_t link);
/// Whether a path may enter a link at this end.
bool space_can_enter_link(const search_space *space, uint32_t end);
/// What crossing a link costs, if its ends are at these points.
double space_link_cost(const search_space *space, uint32_t link, mesh_point from, mesh_point to);

static inline double space_face_cost(const search_space *space, uint32_t face) {
    return space->area_costs.items[space->mesh->faces.items[face].area];
}

static inline bool space_allows(const search_space *space, uint32_t face) {
    return space->is_plain || !isinf(space_face_cost(space, face));
}

/// A filter that passes the faces which the space allows.
face_filter space_allowed_faces(const search_space *space);

/// The other side of an edge, unless that is wall or barred.
static inline uint32_t space_across(const search_space *space, uint32_t edge) {
    const mesh_edge *edges = space->mesh->edges.items;
    uint32_t beyond = edges[edge].across;
    return beyond != NONE && space_allows(space, edges[beyond].face) ? beyond : NONE;
}

/// The other side of an edge, if a scan should look through it. A disc's centre passes beside the line from
/// one corner to the next, so for a disc a barred area on that line hides nothing.
static inline uint32_t space_sight_across(const search_space *space, uint32_t edge) {
    return space->radius > 0 ? space->mesh->edges.items[edge].across : space_across(space, edge);
}

#endif
