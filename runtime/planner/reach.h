// Finds a path to a goal or, if the goal is out of reach, to the nearest place that is not.
//
// The places where the disc fits are tried in order of their distance from the goal, and as a rule the first
// is reached at once. But A* can only show that a place is out of reach by going everywhere else. So a search
// that drags on is joined by two cheaper checks, each with a share of the work:
// - a flood from the start, which rules out all that lies behind a shut door;
// - a search back from the place, which soon runs out if that is in a pocket whose mouth is too narrow.
#ifndef SKULK_PLANNER_REACH_H
#define SKULK_PLANNER_REACH_H

#include "mesh/disc_places.h"
#include "planner/flood.h"
#include "planner/search.h"

typedef enum reach_stage {
    REACH_CHOOSING,      ///< It is looking for the next place to try.
    REACH_TRYING_POCKET, ///< It is finding out whether that place is in the last pocket too.
    REACH_SEARCHING
} reach_stage;

/// How far a search or a flood has come.
typedef enum reach_progress { NOT_BEGUN, UNDER_WAY, RUN_OUT } reach_progress;

/// A zeroed one is ready for reach_start. It must not move while it is in use.
typedef struct reach {
    search_space *space;
    estimator *estimator;
    mesh_point start;
    reach_stage stage;
    double greed;

    disc_places places;
    disc_place target;     ///< The place that is being tried.
    double least_distance; ///< All places nearer to the goal than this are known to be out of reach.

    disc_search forward;
    reach_progress forward_progress;
    uint64_t forward_work; ///< That it has spent on this target.

    flood flood;
    reach_progress flood_progress;
    uint64_t flood_work;

    disc_search backward;
    estimator backward_estimator;
    reach_progress backward_progress;
    uint64_t backward_work;

    bool is_target_reachable; ///< The search back has come to the start.
} reach;

/// `space` and `estimator` must last while it is in use.
void reach_start(reach *reach, search_space *space, estimator *estimator, mesh_point start);

/// Does one small step more. With SEARCH_FOUND, `forward` has the way to `target`. SEARCH_EXHAUSTED means
/// that there is no place left to try.
search_status reach_continue(reach *reach);

/// As disc_search_set_greed, for this and every later target.
void reach_set_greed(reach *reach, double greed);

/// Frees what one query took. It may be called at any time.
void reach_stop(reach *reach, const skulk_allocator *memory);

/// Sets aside the memory that grows with the mesh. False if there is none.
bool reach_reserve(reach *reach, const skulk_allocator *memory, const nav_mesh *mesh);
void reach_free(reach *reach, const skulk_allocator *memory);

#endif
