// What searches for points work in. point_requests.c says which request is next, and a save reads all of it.
//
// A search is a pure function of its query, its snapshot of the level, and the answers to its looks. So a
// save holds those and the work that has been done, and a load does that work again.
#ifndef SKULK_BRAIN_POINT_FINDER_H
#define SKULK_BRAIN_POINT_FINDER_H

#include "brain/core_fields.h"
#include "brain/point_requests.h"
#include "sense/random_point.h"

/// The points that so many of the latest searches have tried are kept, for drawing.
enum { SHOWN_SEARCHES = 32 };

typedef struct shown_search {
    uint64_t seeker; ///< Its serial, or 0.
    double time;
    ARRAY(weighed_point) points;
} shown_search;

/// The answers to a search's tests of sight, in order.
typedef struct look_record {
    ARRAY(uint8_t) answers;
    uint32_t used;     ///< While it is below their count, the search is given these.
    sight_test source; ///< Of new ones.
    const skulk_allocator *memory;
    bool has_failed; ///< Memory has run out.
} look_record;

typedef struct point_finder {
    /// The level stands still for the length of a search.
    level_snapshot snapshot, air_snapshot;
    point_request *request; ///< The one that is being searched for, or NULL.
    bool is_in_air;
    point_query query;
    nav_price prices[MOST_PRICES];
    point_array taken;
    look_record looks;
    point_search search;

    point_picker picker;

    shown_search shown[SHOWN_SEARCHES];
    uint32_t next_shown;
} point_finder;

/// Gives the simulation's finder, which it makes if need be.
skulk_status point_finder_obtain(brain *brain, point_finder **out);

/// Works on a request for as long as the queue's allowance lasts. `is_done` says whether it can be answered.
skulk_status point_finder_work_on(brain *brain, point_request *request, bool *is_done);

/// Where the finder's search works, by its `is_in_air`.
skulk_status point_finder_site(const brain *brain, job_site *out);

/// Starts a search whose query, taken points, looks and snapshot are in the finder, and does this much of it.
skulk_status point_finder_resume(brain *brain, point_request *request, bool is_elsewhere, vec3 position,
                                 uint64_t work);

#endif
