// A* for a disc, from pivot to pivot. It keeps nothing from one query to the next, so its work follows from
// the query and the mesh alone, and it can be stopped and taken up again at any point.
//
// A node is a way of coming to a pivot. It is offered when a scan sees the pivot, at the least that it could
// cost. Only when it comes to the top of the queue is its leg checked against the walls, and most never do.
#ifndef SKULK_PLANNER_SEARCH_H
#define SKULK_PLANNER_SEARCH_H

#include "planner/estimate.h"
#include "planner/face_set.h"
#include "planner/scan.h"
#include "planner/tangent.h"

typedef enum node_stage {
    /// Its estimate comes from the straight line and from its parent, and not yet from the table.
    NODE_GUESSED,
    NODE_ESTIMATED, ///< Its cost is the least that it could be.
    NODE_CHECKED,   ///< The disc can make its leg, and its cost is the true one.
    /// No cheaper way leads to it. It is in the queue again if its scan has left something out, and then its
    /// estimate is the least by way of that.
    NODE_SETTLED
} node_stage;

typedef struct search_node {
    double cost;     ///< From the start.
    double estimate; ///< Of the cost from here to the goal.
    uint32_t parent;
    uint32_t pivot;
    uint32_t settled_before; ///< The node that was settled at its pivot before it, or NONE.
    uint8_t departure;       ///< The vertex of its parent's pivot that its leg starts from.
    uint8_t vertex;          ///< The vertex of its own pivot that its leg ends at.
    int8_t turn;             ///< A turn_direction.
    uint8_t stage;           ///< A node_stage.
    bool is_by_link;

    // Until it is checked, these two are its parent's. See rebates.h.
    bool has_broken;        ///< The way to it may have paid for some obstacle.
    uint8_t broken_concave; ///< A bit for each of the search's `concave` obstacles that it has paid for.
} search_node;

enum { MOST_CONCAVE_OBSTACLES = 4 };

typedef enum search_status {
    SEARCH_GOING,
    SEARCH_FOUND,
    SEARCH_EXHAUSTED, ///< It has been everywhere that the disc can go, and the goal is not there.
    SEARCH_NO_MEMORY
} search_status;

/// What a search that has no goal is for. Such a search goes everywhere, the nearest places first.
typedef struct exploration {
    double furthest; ///< It leaves out what costs more than this.
    /// Is told of each face that comes into view of a settled node, perhaps twice. False if memory runs out.
    bool (*see_face)(void *user, uint32_t face, uint32_t node);
    void *user;
    bool is_backward; ///< It takes links against their direction.
} exploration;

/// A zeroed one is ready for disc_search_start.
typedef struct disc_search {
    search_space *space;
    estimator *estimator;           ///< NULL if it has no goal.
    const exploration *exploration; ///< NULL if it has a goal.
    bool is_backward;               ///< It takes links against their direction.

    pivot_set pivots;
    ARRAY(search_node) nodes; ///< The first is the start.
    sort_array open;
    uint32_t goal; ///< A pivot.
    double greed;  ///< What estimates are multiplied by. At 1 the path is the shortest.

    scan scan;
    uint32_t scanning; ///< The node that the scan is from, or NONE if it is from the goal.
    vec2 heading;      ///< From which a path may turn at that node.
    uint32_t scan_count;
    face_set seen; ///< Holds every face that the disc has been found to reach.

    bool may_meet_concave; ///< Some breakable obstacle is concave.
    const obstacle *concave[MOST_CONCAVE_OBSTACLES];
    uint32_t concave_count;

    double best_estimate;
    uint32_t best; ///< The goal's node once it is found, and until then the settled node that seems nearest.
    uint32_t best_to_goal; ///< The cheapest node at the goal so far, which may yet be bettered; or NONE.
} disc_search;

/// Whether the straight leg to a node has an end inside the polygon of the corner at its other end.
bool disc_search_is_grazing(const disc_search *search, const search_node *node);

/// `estimator` must be aimed at `goal`. It and `space` must last while the search is in use.
search_status disc_search_start(disc_search *search, search_space *space, estimator *estimator,
                                bool is_backward, mesh_point start, mesh_point goal);

/// Starts a search that has no goal, and so ends with SEARCH_EXHAUSTED. `space` and `exploration` must last
/// while it is in use.
search_status disc_search_explore(disc_search *search, search_space *space, const exploration *exploration,
                                  mesh_point start);

/// What the way to `point` costs whose last bend is at a settled node; infinite if there is no such way. The
/// disc must fit at `point`. False if memory runs out.
bool disc_search_cost_by(disc_search *search, uint32_t node, mesh_point point, double *cost);

/// Makes such a way, which must exist, the search's `best` until disc_search_drop_end. False if memory runs
/// out.
bool disc_search_add_end(disc_search *search, uint32_t node, mesh_point point);
void disc_search_drop_end(disc_search *search);

/// Does one small step more.
search_status disc_search_continue(disc_search *search);

/// Has the search make for the goal more directly. The path will cost at most `greed` times the least.
void disc_search_set_greed(disc_search *search, double greed);

/// Gives another goal to a search that has been exhausted. That takes only one scan, from the new goal.
search_status disc_search_retarget(disc_search *search, mesh_point goal);

/// Sets aside the memory that grows with the mesh, so that no later step waits for it. False if there is
/// none.
bool disc_search_reserve(disc_search *search, const skulk_allocator *memory, const nav_mesh *mesh);
/// Gives back the memory of an unusually long search.
void disc_search_trim(disc_search *search, const skulk_allocator *memory);
void disc_search_free(disc_search *search, const skulk_allocator *memory);

#endif
